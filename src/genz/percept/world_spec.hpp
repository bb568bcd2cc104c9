#pragma once

#include <span>
#include <string>
#include <variant>

#include "genz/percept/cell_sensor.hpp"
#include "genz/percept/channel_sensor.hpp"
#include "genz/percept/region_sensor.hpp"
#include "genz/percept/scan_sensor.hpp"

namespace genz {

struct ActionSpace {
  /// A number from outside the engine, as this control takes it: clipped to its bounds. Throws
  /// InputError if it is not a number, or not one of the choices.
  [[nodiscard]] float admit(float value, int control) const;

  [[nodiscard]] int controls() const { return choices > 0 ? size - 1 : size; }
  [[nodiscard]] bool is_choice(int index) const { return index == controls(); }

  int size = 1;     ///< numbers in one action
  int choices = 0;  ///< if not 0, the last of them is one of this many whole numbers

  // The bounds of each control, where they are not −1 and 1.
  std::vector<float> low;
  std::vector<float> high;

  /// For each of a robot's controls, the value that applies no effort.
  std::vector<float> neutral;

  int first_choice = 0;
};

/// How a world is sensed. Observations, roadmaps and measurements are written for each of these,
/// and so serve every kind of world that has that sensor.
using Sensor = std::variant<ChannelSensor, CellSensor, RegionSensor, ScanSensor>;

inline constexpr int horizon_limit = 10'000'000;

/// What an agent may know of a world before it starts. It has no way to simulate.
struct WorldSpec {
  /// "grid", "zones", "building" or "custom": which policies, presets and suites apply.
  [[nodiscard]] std::string kind() const;

  /// 0 where there is no map to plan on.
  [[nodiscard]] int place_count() const;

  [[nodiscard]] std::unique_ptr<Percepts> make_percepts(int count) const;

  // A measurement is a percept as the row of numbers that users call "readings". It is what a real
  // agent tells its controller, beside the label.
  [[nodiscard]] int measurement_size() const;
  void measure(const Percept& percept, float* row) const;

  /// Fills the first row of `percepts`. Throws InputError if the world could not give it.
  void set_measurement(std::span<const float> row, Label label, Percepts& percepts) const;

  /// To the nearest place in sight that has one of these labels; infinite where there is no map.
  [[nodiscard]] float distance_to(const Percept& percept, const LabelSet& labels) const;

  [[nodiscard]] Label label_at(const Percept& percept, int place) const;

  /// A place such as a planner might set as the waypoint; if `near`, one beside the agent.
  int random_place(const Percept& percept, bool near, Random& random) const;

  /// The steps after which a subgoal has taken too long: the paper's 300 in a horizon of 1,000.
  [[nodiscard]] int patience() const {
    return std::max(1, static_cast<int>(0.3F * static_cast<float>(horizon)));
  }

  std::string name;
  Alphabet alphabet;
  ActionSpace actions;
  int horizon = 0;
  Sensor sensor;
};

}  // namespace genz
