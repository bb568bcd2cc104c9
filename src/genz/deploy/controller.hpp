#pragma once

#include <array>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// The installed library's one header. It needs nothing but the standard library.
namespace genz {

struct ControllerSetup;

/// An agent for the user's own control loop: the one that `genz run` evaluates, for as long as it
/// is stepped. Bad input throws a std::runtime_error, and changes nothing.
class __attribute__((visibility("default"))) Controller {
 public:
  /// A label is an index into labels().
  struct Decision {
    std::span<const float> action;  ///< for one world step; on a grid, one whole number
    int goal;                       ///< the label that it is making for, or −1
    std::span<const int> avoid;     ///< the labels that it is keeping out of
    std::string_view outcome;       ///< satisfied, violated, holding or pending
    int visits;
    std::string_view status;  ///< while pending: underway, stuck, no_way or unsettled; else empty
    bool replanned;           ///< whether this tick chose a new subgoal or task
    std::string_view fault;   ///< why drive() has stopped the robot; else empty
  };

  /// What a robot in a building senses at one tick, in the map's frame, in metres, radians and
  /// seconds.
  struct Sensed {
    std::array<float, 3> pose{};    ///< x, y and heading
    std::array<float, 2> speeds{};  ///< forward, and the turn rate

    // A scan, as in ROS's LaserScan.
    std::span<const float> ranges;
    float angle_min = 0;
    float angle_increment = 0;
    float range_min = 0;
    float range_max = 0;
    std::array<float, 3> mount{};  ///< the lidar's pose on the robot

    std::span<const std::array<float, 4>> people;  ///< x, y and the speed along each
    float age = 0;                                 ///< of the oldest of these
    int label = -1;                                ///< by default, that of the pose
  };

  /// A disc if it has a radius, and else a polygon.
  struct Shape {
    std::vector<std::array<float, 2>> points;
    float radius = 0;
  };

  /// `policy` is a file or a run's folder, or empty for the one that fits the world. `world` is a
  /// built-in name or a file, or empty for the policy's own. `planner` and `method` are those of
  /// `genz run`, and have the same defaults.
  explicit Controller(const std::string& formula, const std::string& policy = "",
                      const std::string& world = "", const std::string& planner = "",
                      const std::string& method = "");
  Controller(const std::string& formula, const ControllerSetup& setup);
  Controller(Controller&&) noexcept;
  Controller& operator=(Controller&&) noexcept;
  ~Controller();

  /// Replaces the formula. The next step is position 0 of its trace.
  void follow(const std::string& formula);

  /// Starts the same formula again.
  void reset();

  /// Takes one tick's readings and label. It allocates nothing unless it replans, and with `greedy`
  /// not even then. The spans last until the next tick.
  /// `terminated` says that your own environment has ended its episode.
  Decision step(std::span<const float> readings, int label, bool terminated = false);

  /// Takes the place of step() in a building. Its action is a forward speed and a turn rate. If the
  /// input is stale or impossible, that is to stop, `fault` says why, and the tick is not counted.
  Decision drive(const Sensed& sensed);

  /// Gives a building's region these shapes in place of any that it has; none removes it. The
  /// mission goes on from where it is. Labels keep their numbers, and there may be more.
  void set_region(const std::string& name, const std::vector<Shape>& shapes);

  /// The points of the way that it is following, if it has one.
  [[nodiscard]] std::vector<std::array<float, 2>> route() const;

  /// The label in which exactly these propositions are true.
  [[nodiscard]] int label(const std::vector<std::string>& names) const;

  /// The true propositions of every label that can occur.
  [[nodiscard]] const std::vector<std::vector<std::string>>& labels() const;

  [[nodiscard]] int readings() const;  ///< how many step() takes
  [[nodiscard]] bool is_discrete() const;

  /// The episode's state. Only a controller of the same build and arguments can restore it.
  [[nodiscard]] std::string save_state() const;
  void restore_state(std::string_view bytes);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace genz
