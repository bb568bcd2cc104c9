#include <climits>

#include "genz/methods/genz/planner.hpp"

namespace genz {
namespace {

class GenzAgent final : public Agent {
 public:
  GenzAgent(const Assignment& assignment, const GenzPolicy& policy, Planning planning)
      : runner_(policy), automata_(assignment.mission), envs_(assignment.envs) {
    const World& world = assignment.world;
    const ProductPlanner product(automata_, {false, planning.written_order, assignment.horizon,
                                             world.alphabet.background()});
    deciding_.reserve(envs_.size());
    for (EnvState& env : envs_) {
      if (planning.kind == Planning::Kind::greedy) {
        env.planner =
            make_greedy_planner(world, planning.switching ? greedy_patience(world) : INT_MAX);
      } else {
        env.planner = world.is_grid() ? make_grid_lookahead(product) : make_zone_lookahead(product);
      }
    }
  }

  [[nodiscard]] ObservationForm sensors() const override { return runner_.policy.sensors; }

  void begin(VectorEnv& batch, int env, MonitorState& monitor) override {
    envs_[env].planner->begin({batch, env, monitor, runner_});
  }

  /// As in training, an action is held until its time is up or the label changes.
  void act(VectorEnv& batch, std::span<MonitorState> monitors, std::span<const std::uint8_t> active,
           ColumnView actions) override {
    deciding_.clear();
    for (int env = 0; env < std::ssize(envs_); ++env) {
      if (active[env] == 0) continue;
      EnvState& own = envs_[env];
      MonitorState& monitor = monitors[env];
      const bool refocused =
          monitor.steps() == 0 || own.planner->update({batch, env, monitor, runner_});
      if (refocused) batch.set_subgoal(env, own.planner->subgoal);
      if (!refocused && ++own.held < runner_.policy.hold && own.label == monitor.label()) continue;
      own.held = 0;
      own.label = monitor.label();
      deciding_.push_back(env);
    }
    runner_.steer(batch, deciding_, actions);
  }

  [[nodiscard]] std::optional<Label> goal(int env) const override {
    return envs_[env].planner->goal();
  }

  [[nodiscard]] LabelSet avoided(int env) const override {
    return envs_[env].planner->subgoal.avoid;
  }

 private:
  struct EnvState {
    std::unique_ptr<Planner> planner;
    int held = 0;
    Label label = 0;
  };

  GenzRunner runner_;
  Automata automata_;
  std::vector<EnvState> envs_;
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
