#pragma once

#include "genz/logic/automaton.hpp"
#include "genz/plan/roadmap.hpp"
#include "genz/plan/route.hpp"

namespace genz {

/// Among discs, a vertex stands for a stay of about this many steps.
inline constexpr int dwell_steps = 32;

/// The places among discs. An edge is priced as a straight line at the robot's top speed, until it
/// is measured: then by its route round the hazards.
class RegionRoadmap : public Roadmap {
 public:
  /// Lone discs whose labels are among the `scenery` are treated as open ground.
  RegionRoadmap(const RegionSensor& sensor, const LabelSet& scenery);

  /// The labels that are never worth going to: each is always fatal, or no different from ground.
  static LabelSet scenery_of(const Automaton& accepts, Label ground);

  /// The agent's place, unless that is scenery.
  [[nodiscard]] int place_of(const Percept& percept) const {
    return percept.place() == nowhere || is_scenery_[percept.place()] != 0 ? nowhere
                                                                           : percept.place();
  }

  /// Notes where the agent and each place are now. The edges stay as they are.
  void observe(const Percept& percept);

  /// Forgets the measurements from where the agent was or, with `everything`, all that it learned.
  void forget(bool everything);

  /// Makes the edges into a place dearer.
  void penalise(int place, int steps) { penalties_[place] += steps; }

  /// Lays the edges.
  void connect();

  /// How many more steps than a straight line it takes from the agent to a place, round `hazards`.
  /// Gives nothing if there is no way.
  std::optional<int> extra_steps(const Percept& percept, int to, const LabelSet& hazards) {
    return extra_steps(percept, percept.position(), to, hazards);
  }

  /// Measures the edge from a vertex of open ground to a place, unless that has been done. Says
  /// whether it is enough dearer to connect and plan again. With `is_first_leg`, the agent can get
  /// to its start, so a place that it cannot reach from there cannot be reached at all.
  bool measure(const Percept& percept, int from, int to, LabelSet hazards, bool is_first_leg);

  [[nodiscard]] int steps_for(float metres) const;

  /// The largest circle in a place, at its offset from the agent along the compass axes.
  [[nodiscard]] const Circle& circle(int place) const { return circles_[place]; }

  void archive(Archive& archive) {
    archive_graph(archive);
    archive(circles_, penalties_, measurements_);
  }

 private:
  static constexpr int anywhere = -1;

  struct Measurement {
    int from;  ///< a vertex, or `anywhere`
    int to;
    Surcharge surcharge;
  };

  std::optional<int> extra_steps(const Percept& percept, Point from, int to,
                                 const LabelSet& hazards);
  [[nodiscard]] bool borders_ground(int place) const;
  void add_journey(int from, int to);

  const RegionSensor& sensor_;
  std::vector<std::uint8_t> is_scenery_;
  std::vector<int> entrances_;  ///< the places that can be entered from open ground, less scenery
  std::vector<Circle> circles_;
  std::vector<int> penalties_;
  std::vector<Measurement> measurements_;

  // Scratch space.
  Obstacles obstacles_;
  Route route_;
};

}  // namespace genz
