#include "genz/agent/action_repeat.hpp"
#include "genz/agent/parking.hpp"
#include "genz/agent/planner.hpp"

namespace genz {
namespace {

class SubgoalAgent final : public Agent {
 public:
  SubgoalAgent(const WorldSpec& world, Planners planners, std::unique_ptr<SubgoalPolicy> policy)
      : world_(world),
        planners_(std::move(planners)),
        policy_(std::move(policy)),
        repeat_(policy_->repeat, static_cast<int>(planners_.size())),
        episodes_(planners_.size()) {
    // Reserved so that a controller, which has one environment, never allocates in a step.
    queries_.reserve(label_limit + 1);
    values_.reserve(label_limit + 1);
    deciding_.reserve(planners_.size());
  }

  std::vector<int> begin(const Percept& percept, const MonitorState& monitor) override {
    forget(percept.env);
    return planners_[percept.env]->begin(percept, monitor);
  }

  void forget(int env) override { episodes_[env] = {}; }

  void act(const Percepts& percepts, std::span<const MonitorState> monitors,
           std::span<const int> envs, ColumnView actions) override {
    update_subgoals(percepts, monitors, envs);
    steer(percepts, envs, actions);
  }

  void rest(const Percept& percept, const LabelSet& hazards, ColumnView actions) override {
    const Subgoal keep_safe{.avoid = hazards};
    Episode& own = episodes_[percept.env];
    own.replanned = false;
    if (!own.started || own.subgoal != keep_safe) adopt(percept, keep_safe);
    steer(percept.all, {&percept.env, 1}, actions);
  }

  [[nodiscard]] Intent intent(int env) const override {
    return {planners_[env]->goal(), episodes_[env].subgoal.avoid, planners_[env]->status(),
            episodes_[env].replanned};
  }

  [[nodiscard]] bool reads_accelerations() const override { return policy_->reads_accelerations; }

  void archive(Archive& archive, std::span<const MonitorState> monitors) override {
    archive(*policy_, repeat_, episodes_);
    for (std::size_t env = 0; env < planners_.size(); ++env)
      planners_[env]->archive(archive, monitors[env]);
  }

 private:
  struct Episode {
    Subgoal subgoal;
    bool started = false;
    bool replanned = false;  ///< at this step
  };

  void update_subgoals(const Percepts& percepts, std::span<const MonitorState> monitors,
                       std::span<const int> envs) {
    const auto choose = [&](int env, std::span<const SubgoalValue> values) {
      Subgoal subgoal = planners_[env]->choose({percepts, env}, monitors[env], values);
      if (policy_->reads_destination) subgoal.destination = planners_[env]->goal();
      adopt({percepts, env}, subgoal);
    };
    queries_.clear();
    for (const int env : envs) {
      episodes_[env].replanned = false;
      const auto candidates = planners_[env]->propose({percepts, env}, monitors[env]);
      if (candidates.size() > 1 && policy_->can_evaluate(candidates[0])) {
        for (const Subgoal& candidate : candidates) queries_.push_back({env, &candidate});
      } else if (!candidates.empty()) {
        choose(env, {});
      }
    }
    if (queries_.empty()) return;
    values_.clear();
    policy_->evaluate(percepts, queries_, values_);
    for (std::size_t first = 0, end = 1; first < queries_.size(); ++end) {
      if (end < queries_.size() && queries_[end].env == queries_[first].env) continue;
      choose(queries_[first].env, std::span(values_).subspan(first, end - first));
      first = end;
    }
  }

  void adopt(const Percept& percept, const Subgoal& subgoal) {
    policy_->set_subgoal(percept, subgoal, !episodes_[percept.env].started);
    episodes_[percept.env] = {subgoal, true, true};
  }

  /// Queries the policy wherever the subgoal is new or the action repeat has ended.
  void steer(const Percepts& percepts, std::span<const int> envs, ColumnView actions) {
    deciding_.clear();
    for (const int env : envs) {
      if (!episodes_[env].replanned && repeat_.continues({percepts, env})) continue;
      repeat_.begin({percepts, env});
      deciding_.push_back(env);
    }
    if (deciding_.empty()) return;
    policy_->act(percepts, deciding_, actions);
    for (const int env : deciding_) park(world_, {percepts, env}, episodes_[env].subgoal, actions);
  }

  const WorldSpec& world_;
  Planners planners_;
  std::unique_ptr<SubgoalPolicy> policy_;
  ActionRepeat repeat_;
  std::vector<Episode> episodes_;

  std::vector<SubgoalPolicy::Query> queries_;
  std::vector<SubgoalValue> values_;
  std::vector<int> deciding_;
};

}  // namespace

std::unique_ptr<Agent> make_subgoal_agent(const WorldSpec& world, Planners planners,
                                          std::unique_ptr<SubgoalPolicy> policy) {
  return std::make_unique<SubgoalAgent>(world, std::move(planners), std::move(policy));
}

}  // namespace genz
