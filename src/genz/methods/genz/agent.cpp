#include <climits>

#include "genz/methods/genz/planner.hpp"

namespace genz {
namespace {

class GenzAgent final : public Agent {
 public:
  GenzAgent(const Assignment& assignment, const GenzPolicy& policy, Planning planning)
      : pilot_(policy), automata_(assignment.mission), lanes_(assignment.lanes) {
    const World& world = assignment.world;
    const Strategy strategy(automata_, {false, planning.written_order, assignment.horizon,
                                        world.alphabet.background()});
    deciding_.reserve(lanes_.size());
    for (Lane& lane : lanes_) {
      if (planning.kind == Planning::Kind::greedy) {
        lane.planner =
            make_greedy_planner(world, planning.switching ? greedy_patience(world) : INT_MAX);
      } else {
        lane.planner =
            world.is_grid() ? make_grid_lookahead(strategy) : make_zone_lookahead(strategy);
      }
    }
  }

  [[nodiscard]] Sensors sensors() const override { return pilot_.policy.sensors; }

  void begin(Batch& batch, int lane, Tracker& tracker) override {
    lanes_[lane].planner->begin({batch, lane, tracker, pilot_});
  }

  /// As in training, an action is held until its time is up or the label changes.
  void act(Batch& batch, std::span<Tracker> trackers, std::span<const std::uint8_t> active,
           ColumnView actions) override {
    deciding_.clear();
    for (int lane = 0; lane < std::ssize(lanes_); ++lane) {
      if (active[lane] == 0) continue;
      Lane& own = lanes_[lane];
      Tracker& tracker = trackers[lane];
      const bool refocused =
          tracker.steps() == 0 || own.planner->update({batch, lane, tracker, pilot_});
      if (refocused) batch.attend(lane, own.planner->focus);
      if (!refocused && ++own.held < pilot_.policy.hold && own.label == tracker.label()) continue;
      own.held = 0;
      own.label = tracker.label();
      deciding_.push_back(lane);
    }
    pilot_.steer(batch, deciding_, actions);
  }

  [[nodiscard]] std::optional<Label> goal(int lane) const override {
    return lanes_[lane].planner->goal();
  }

  [[nodiscard]] LabelSet avoided(int lane) const override {
    return lanes_[lane].planner->focus.avoid;
  }

 private:
  struct Lane {
    std::unique_ptr<Planner> planner;
    int held = 0;
    Label label = 0;
  };

  Pilot pilot_;
  Automata automata_;
  std::vector<Lane> lanes_;
  std::vector<int> deciding_;
};

}  // namespace

std::unique_ptr<Agent> GenzPolicy::agent(const Assignment& assignment, Planning planning) const {
  if (planning.kind == Planning::Kind::lookahead && !shows_places(assignment.world, sensors)) {
    throw InputError(
        "the lookahead planner needs a map of places and sensors that show them, "
        "which this policy in {} lacks; use greedy",
        assignment.world.name);
  }
  return std::make_unique<GenzAgent>(assignment, *this, planning);
}

}  // namespace genz
