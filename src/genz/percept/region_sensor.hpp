#pragma once

#include <complex>
#include <memory>

#include "genz/core/random.hpp"
#include "genz/percept/percepts.hpp"
#include "genz/percept/region_kernels.hpp"

namespace genz {

struct Circle {
  float x = 0;
  float y = 0;
  float radius = 0;

  bool operator==(const Circle&) const = default;
};

/// The distance between two circles' edges, which is negative where they overlap.
inline float gap(const Circle& first, const Circle& second) {
  const float across = first.x - second.x;
  const float up = first.y - second.y;
  return std::sqrt(across * across + up * up) - first.radius - second.radius;
}

/// Senses a robot in a rectangular arena, and the discs around it. The shapes are known
/// beforehand, and a percept says where they are.
struct RegionSensor {
  static constexpr const char* kind = "zones";

  /// A measurement starts with this many of the body's columns.
  static constexpr int measured_columns = body::cosine;

  /// One disc, or several that overlap and move as one. Groups never touch each other.
  struct Group {
    int first_circle;  ///< its discs come first, and then the circles that fill their overlaps
    int end_circle;
    int discs;
    int first_place;
    int end_place;
  };

  /// The ground that is covered by exactly one choice among a group's discs.
  struct Place {
    int group;
    std::uint32_t cover;  ///< a bit for each of those discs
    Label label;
    int first_circle;  ///< of those that roughly fill it, largest first
    int circles;
  };

  /// A disc, or a circle that fills an overlap. As complex numbers, the centre of the second kind
  /// is first + along · (last − first) + shift, where those are its group's first and last discs.
  struct CircleShape {
    float radius;
    std::complex<float> along;
    std::complex<float> shift;
  };

  /// A disc under one of its names. Measurements and layouts list these.
  struct Zone {
    int circle;
    int proposition;
  };

  [[nodiscard]] int place_count() const { return static_cast<int>(places.size()); }
  [[nodiscard]] int first_pending_column() const { return body::column_count + own_sensors; }
  [[nodiscard]] int body_columns() const { return first_pending_column() + 2 * delay; }

  /// The robot's state and accelerations, x and y of each zone, and the rest of the body's columns.
  [[nodiscard]] int measurement_size() const {
    return measured_columns + 2 * static_cast<int>(zones.size()) + own_sensors + 2 * delay;
  }

  [[nodiscard]] std::unique_ptr<Percepts> make_percepts(int count) const;
  void measure(const Percept& percept, float* row) const;
  void set_measurement(const float* row, Label label, const Alphabet& alphabet,
                       Percepts& percepts) const;

  [[nodiscard]] Circle circle(const Percept& percept, int index) const {
    const ColumnView centre = percept.all.centres.from_column(2 * index);
    return {centre[0][percept.env], centre[1][percept.env], circles[index].radius};
  }

  /// Places the circles that fill a group's overlaps, once its discs are in place.
  void place_overlaps(const Group& group, Percepts& percepts, int env) const;

  /// Derives the rest of some percepts from their robots' poses and their discs' centres: the
  /// heading's direction, the place, the label, and whether the robot has left the arena.
  void locate(Percepts& percepts, int first_env, int count) const;

  /// In metres, to the edge of the nearest place that has one of these labels.
  [[nodiscard]] float distance_to(const Percept& percept, const LabelSet& labels) const;

  /// A place such as a planner might set as the waypoint; if `near`, one beside the robot.
  int random_place(const Percept& percept, bool near, Random& random) const;

  float half_width = 0;
  float half_height = 0;
  Label ground = 0;     ///< the label outside every disc
  float top_speed = 0;  ///< the robot's, in metres a step
  int own_sensors = 0;  ///< numbers from the robot's own sensors, in units that only it knows
  int delay = 0;        ///< steps before an action takes effect

  /// The robot drives alike forward and backward, with thrust and turn.
  bool is_point_like = true;
  bool has_moving_discs = false;

  std::vector<Group> groups;
  std::vector<Place> places;
  std::vector<CircleShape> circles;
  std::vector<Zone> zones;
  std::vector<ContactDisc> contact_discs;

 private:
  [[nodiscard]] int place_of(const Group& group, std::uint32_t cover) const;

  /// The place with one of these labels whose edge is nearest, and how far off that is.
  [[nodiscard]] std::pair<int, float> nearest(const Percept& percept, const LabelSet& labels) const;
};

}  // namespace genz
