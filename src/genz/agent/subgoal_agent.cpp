#include "genz/agent/action_repeat.hpp"
#include "genz/agent/parking.hpp"
#include "genz/agent/planner.hpp"
#include "genz/agent/shield.hpp"
#include "genz/percept/region_tracker.hpp"
#include "genz/percept/scan_tracker.hpp"

namespace genz {
namespace {

class SubgoalAgent final : public Agent {
 public:
  SubgoalAgent(const Assignment& assignment, Planners planners,
               std::unique_ptr<SubgoalPolicy> policy, const Safeguards& safeguards)
      : world_(assignment.world),
        planners_(std::move(planners)),
        policy_(std::move(policy)),
        may_recover_(safeguards.recovery),
        repeat_(policy_->repeat, assignment.envs),
        episodes_(assignment.envs),
        proposals_(world_.actions.size, assignment.envs) {
    const auto* regions = std::get_if<RegionSensor>(&world_.sensor);
    if (safeguards.tracker && regions != nullptr && RegionTracker::is_needed(*regions))
      tracker_ = std::make_unique<RegionTracker>(*regions, assignment.envs);
    if (const auto* scans = std::get_if<ScanSensor>(&world_.sensor))
      tracker_ = std::make_unique<ScanTracker>(*scans, assignment.envs);
    for (int env = 0; env < assignment.envs; ++env)
      shields_.push_back(safeguards.shield ? make_shield(world_) : nullptr);
    // Reserved so that a controller, which has one environment, never allocates in a step.
    queries_.reserve(label_limit + 1);
    values_.reserve(label_limit + 1);
    deciding_.reserve(planners_.size());
  }

  std::vector<int> begin(const Percept& percept, const MonitorState& monitor) override {
    forget(percept.env);
    const Percepts& estimates = track(percept.all, {&percept.env, 1});
    return planners_[percept.env]->begin({estimates, percept.env}, monitor);
  }

  void forget(int env) override {
    episodes_[env] = {};
    if (tracker_) tracker_->reset(env);
  }

  void act(const Percepts& percepts, std::span<const MonitorState> monitors,
           std::span<const int> envs, ColumnView actions) override {
    deciding_.clear();
    for (const int env : envs) {
      if (tracker_ && episodes_[env].started) deciding_.push_back(env);  // begin() took position 0
    }
    const Percepts& estimates = track(percepts, deciding_);
    const Percepts& shown = policy_->reads_estimates ? estimates : percepts;
    update_subgoals(estimates, shown, monitors, envs);
    propose(estimates, shown, envs, true);

    for (const int env : envs) {
      Episode& own = episodes_[env];
      const ColumnView action = copy_proposal(env, actions);
      if (policy_->yields_controls)
        own.driver = planners_[env]->steer({estimates, env}, action, may_recover_);
      else
        own.driver = Driver::policy;
      own.is_parked = own.driver == Driver::parking;
      const MonitorState& monitor = monitors[env];
      shield({estimates, env}, monitor.state(), [&] { return rule_of(monitor); }, action);
    }
  }

  void rest(const Percept& percept, const LabelSet& hazards, ColumnView actions) override {
    const std::span<const int> envs(&percept.env, 1);
    const Percepts& estimates = track(percept.all, envs);
    const Percepts& shown = policy_->reads_estimates ? estimates : percept.all;
    const Subgoal keep_safe{.avoid = hazards};
    Episode& own = episodes_[percept.env];
    own.replanned = own.is_parked = false;
    own.driver = Driver::policy;
    if (!own.started || own.subgoal != keep_safe) adopt({shown, percept.env}, keep_safe);
    propose(estimates, shown, envs, false);
    // A robot that is in a hazard must be free to leave it.
    const auto rule = [&] { return SafetyRule{hazards & ~only(percept.label())}; };
    shield({estimates, percept.env}, -1 - percept.label(), rule,
           copy_proposal(percept.env, actions));
  }

  [[nodiscard]] Intent intent(int env) const override {
    const std::optional<Status> planned = planners_[env]->status();
    return {planners_[env]->goal(), episodes_[env].subgoal.avoid,
            policy_->has_stalled(env) && planned != Status::no_way ? Status::stuck : planned,
            episodes_[env].replanned};
  }

  [[nodiscard]] Driver driver(int env) const override { return episodes_[env].driver; }

  [[nodiscard]] std::span<const Point> route(int env) const override {
    return planners_[env]->route();
  }

  [[nodiscard]] bool reads_accelerations() const override { return policy_->reads_accelerations; }

  void archive(Archive& archive, std::span<const MonitorState> monitors) override {
    archive(*policy_, repeat_, episodes_, proposals_);
    if (tracker_) archive(*tracker_);
    for (std::size_t env = 0; env < planners_.size(); ++env) {
      const MonitorState& monitor = monitors[env];
      planners_[env]->archive(archive, monitor);
      if (shields_[env]) {
        shields_[env]->archive(archive, episodes_[env].rule_key < 0
                                            ? SafetyRule{monitor.hazards() & ~only(monitor.label())}
                                            : rule_of(monitor));
      }
    }
  }

 private:
  struct Episode {
    Subgoal subgoal;
    bool started = false;
    bool replanned = false;  ///< at this step
    bool is_parked = false;  ///< the planner has the controls, so the policy need not be asked
    Driver driver = Driver::policy;
    std::optional<int> rule_key;  ///< it changes whenever the shield's rule does
  };

  static SafetyRule rule_of(const MonitorState& monitor) {
    return {monitor.hazards(), &monitor.mission().monitor(), monitor.state()};
  }

  const Percepts& track(const Percepts& percepts, std::span<const int> envs) {
    if (tracker_) tracker_->update(percepts, envs);
    return *(tracker_ ? &tracker_->estimates() : &percepts);
  }

  /// The planners see `percepts`, and the policy sees `shown`.
  void update_subgoals(const Percepts& percepts, const Percepts& shown,
                       std::span<const MonitorState> monitors, std::span<const int> envs) {
    const auto choose = [&](int env, std::span<const SubgoalValue> values) {
      Subgoal subgoal = planners_[env]->choose({percepts, env}, monitors[env], values);
      if (policy_->reads_destination) subgoal.destination = planners_[env]->goal();
      adopt({shown, env}, subgoal);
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
    policy_->evaluate(shown, queries_, values_);
    for (std::size_t first = 0, end = 1; first < queries_.size(); ++end) {
      if (end < queries_.size() && queries_[end].env == queries_[first].env) continue;
      choose(queries_[first].env, std::span(values_).subspan(first, end - first));
      first = end;
    }
  }

  void adopt(const Percept& percept, const Subgoal& subgoal) {
    Episode& own = episodes_[percept.env];
    policy_->set_subgoal(percept, subgoal, !own.started);
    own.subgoal = subgoal;
    own.started = own.replanned = true;
  }

  /// Queries the policy wherever the subgoal is new or the action repeat has ended.
  void propose(const Percepts& percepts, const Percepts& shown, std::span<const int> envs,
               bool follows_plan) {
    deciding_.clear();
    for (const int env : envs) {
      const Episode& own = episodes_[env];
      if (!own.replanned && (own.is_parked || repeat_.continues({percepts, env}))) continue;
      repeat_.begin({percepts, env});
      if (follows_plan) policy_->set_detour(env, planners_[env]->detour({percepts, env}));
      deciding_.push_back(env);
    }
    if (deciding_.empty()) return;
    policy_->act(shown, deciding_, proposals_);
    for (const int env : deciding_) park(world_, {shown, env}, episodes_[env].subgoal, proposals_);
  }

  /// Gives the environment's row.
  ColumnView copy_proposal(int env, ColumnView actions) const {
    for (int control = 0; control < proposals_.columns(); ++control)
      actions[control][env] = proposals_[control][env];
    return actions.from_row(env);
  }

  /// `make_rule` is called only when `rule_key` is new.
  void shield(const Percept& percept, int rule_key, const auto& make_rule, ColumnView action) {
    Shield* shield = shields_[percept.env].get();
    if (shield == nullptr) return;
    Episode& own = episodes_[percept.env];
    if (own.rule_key != rule_key) shield->set_rule(percept, make_rule(), !own.rule_key);
    own.rule_key = rule_key;
    if (shield->filter(percept, action)) own.driver = Driver::shield;
  }

  const WorldSpec& world_;
  Planners planners_;
  std::unique_ptr<SubgoalPolicy> policy_;
  std::unique_ptr<Tracker> tracker_;              ///< null where the percepts need none
  std::vector<std::unique_ptr<Shield>> shields_;  ///< each is null if there is none
  bool may_recover_;
  ActionRepeat repeat_;
  std::vector<Episode> episodes_;
  Columns proposals_;  ///< the policy's actions

  std::vector<SubgoalPolicy::Query> queries_;
  std::vector<SubgoalValue> values_;
  std::vector<int> deciding_;
};

}  // namespace

std::unique_ptr<Agent> make_subgoal_agent(const Assignment& assignment, Planners planners,
                                          std::unique_ptr<SubgoalPolicy> policy,
                                          const Safeguards& safeguards) {
  return std::make_unique<SubgoalAgent>(assignment, std::move(planners), std::move(policy),
                                        safeguards);
}

}  // namespace genz
