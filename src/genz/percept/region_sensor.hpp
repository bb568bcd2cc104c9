#pragma once

#include <complex>
#include <memory>

#include "genz/core/random.hpp"
#include "genz/percept/percepts.hpp"
#include "genz/percept/region_kernels.hpp"

namespace genz {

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
    float travel = 0;     ///< the radius of the orbit on which it moves
    float turn_rate = 0;  ///< round that orbit, in radians a step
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

  /// What is known of a circle beside where it is.
  struct Track {
    Point arm;        ///< from the centre of its orbit to its own
    float error = 0;  ///< how far from the truth it, or any point of its orbit, may be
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

  [[nodiscard]] static Track track(const Percept& percept, int circle) {
    if (percept.all.tracks.columns() == 0) return {};
    const ColumnView own = percept.all.tracks.from_column(3 * circle).from_row(percept.env);
    return {{*own[0], *own[1]}, *own[2]};
  }

  [[nodiscard]] const Group& group_of(int circle) const {
    return *std::ranges::upper_bound(groups, circle, {}, &Group::end_circle);
  }

  /// The largest circle in a place.
  [[nodiscard]] Circle core(const Percept& percept, int place) const {
    return circle(percept, places[place].first_circle);
  }

  [[nodiscard]] Label label_of(int place) const {
    return place == nowhere ? ground : places[place].label;
  }

  /// Where a point is, given that it is in no other group.
  [[nodiscard]] int place_at(const Percept& percept, const Group& group, Point point) const;

  /// The place that these discs of a group cover. With none it is `nowhere`.
  [[nodiscard]] int place_of(const Group& group, std::uint32_t cover) const;

  /// A bit for each of a group's discs that has only places for which `holds` is true.
  [[nodiscard]] std::uint32_t discs_where(const Group& group, const auto& holds) const {
    std::uint32_t discs = (1U << group.discs) - 1;
    for (int place = group.first_place; place < group.end_place; ++place) {
      if (!holds(place)) discs &= ~places[place].cover;
    }
    return discs;
  }

  /// In metres. A route's clearances are multiples of it, and legs keep to a line less well.
  [[nodiscard]] float clearance_unit() const { return (has_legs ? 2.0F : 1.0F) * top_speed; }

  /// Whether what is sensed of the discs differs from step to step.
  [[nodiscard]] bool is_restless() const { return has_moving_discs || noise > 0; }

  /// Places the circles that fill a group's overlaps, once its discs are in place.
  void place_overlaps(const Group& group, Percepts& percepts, int env) const;

  /// Derives the rest of some percepts from their robots' poses and their discs' centres: the
  /// heading's direction, the place, the label, and whether the robot has left the arena.
  void locate(Percepts& percepts, int first_env, int count) const;

  /// The place with one of these labels whose edge is nearest, and how far off that is.
  [[nodiscard]] std::pair<int, float> nearest(const Percept& percept, const LabelSet& labels) const;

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
  float noise = 0;      ///< the deviation of sensed speeds, and of the discs' positions

  /// The robot moves as point_robot.hpp says, so the agent can predict what an action does.
  bool has_known_dynamics = true;

  /// The robot drives alike forward and backward, with thrust and turn.
  bool is_point_like = true;
  bool has_legs = false;
  bool has_moving_discs = false;

  std::vector<Group> groups;
  std::vector<Place> places;
  std::vector<CircleShape> circles;
  std::vector<Zone> zones;
  std::vector<ContactDisc> contact_discs;
};

}  // namespace genz
