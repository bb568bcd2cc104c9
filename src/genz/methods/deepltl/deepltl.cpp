// DeepLTL (Jackermeier and Abate, ICLR 2025): the policy sees a sequence of reach-avoid pairs, and
// its critic picks the best sequence through the formula's automaton.
#include "genz/methods/conditioned/agent.hpp"
#include "genz/methods/deepltl/sequences.hpp"

namespace genz {
namespace {

class SequenceAgent final : SpaceOwner<SequenceSpace>, public ConditionedAgent {
 public:
  SequenceAgent(const ConditionedPolicy& policy, const Assignment& assignment)
      : SpaceOwner{std::make_unique<SequenceSpace>(policy)},
        ConditionedAgent(policy, *space, assignment.envs),
        automaton_(assignment.mission),
        states_(assignment.envs) {
    options(automaton_.start());
  }

  [[nodiscard]] std::optional<Label> goal(int env) const override {
    const LabelSet reach = space->first(tasks_[env]).reach;
    return reach.count() == 1 ? std::optional(listed(reach)[0]) : std::nullopt;
  }

 private:
  int follow(VectorEnv& batch, int env, const MonitorState& monitor) override {
    const int last = states_[env];
    states_[env] =
        monitor.steps() == 0 ? automaton_.state_of(monitor) : automaton_.follow(last, monitor);
    return monitor.steps() > 0 && states_[env] == last ? tasks_[env] : plan(batch, env, monitor);
  }

  int jump(VectorEnv& batch, int env, const MonitorState& monitor) override {
    states_[env] = automaton_.jump(states_[env]);
    return plan(batch, env, monitor);
  }

  const std::vector<int>& options(int state) {
    if (const auto known = options_.find(state); known != options_.end()) return known->second;
    std::vector<int> tasks;
    for (const Sequence& sequence : accepting_sequences(automaton_, state))
      tasks.push_back(space->task_of(sequence));
    return options_[state] = tasks;
  }

  /// The most valuable sequence from a state, judged from where the agent is now.
  std::pair<int, float> best(VectorEnv& batch, int env, int state) {
    std::vector<ConditionedRunner::Query> queries;
    for (const int task : options(state)) queries.push_back({env, 2 * task});
    if (queries.empty()) return {TaskSpace::failed, -INFINITY};
    const float* values = runner_.ask(batch, queries)[policy_.value_output()];
    const float* greatest = std::max_element(values, values + queries.size());
    return {options(state)[greatest - values], *greatest};
  }

  int plan(VectorEnv& batch, int env, const MonitorState& monitor) {
    const int state = states_[env];
    const auto [task, value] = best(batch, env, state);
    if (task == TaskSpace::failed) {
      const LabelSet fatal = monitor.mission().monitor().violating(monitor.state());
      return space->prepend({policy_.alphabet.all() & ~fatal, fatal}, TaskSpace::solved);
    }
    Pair first = space->first(task);
    for (int label = 0; label < automaton_.labels(); ++label) {
      const int target = automaton_.next(state, label).target;
      if (first.reach[label] || first.avoid[label] || target == state ||
          automaton_.is_final(target))
        continue;
      first.avoid[label] =
          value - best(batch, env, target).second > policy_.settings.numbers.at("value_gap");
    }
    return space->prepend(first, space->rest(task));
  }

  LimitAutomaton automaton_;
  std::vector<int> states_;
  std::map<int, std::vector<int>> options_;
};

class DeepLtl final : public ConditionedMethod {
 public:
  DeepLtl() : ConditionedMethod("deepltl", "DeepLTL") { can_jump = true; }

  [[nodiscard]] std::vector<Block> encoder(const ConditionedRecipe& recipe,
                                           const Alphabet& alphabet) const override {
    return SequenceSpace::blocks(recipe.width, alphabet.size());
  }

  [[nodiscard]] std::unique_ptr<TaskSpace> tasks(const ConditionedPolicy& policy) const override {
    return std::make_unique<SequenceSpace>(policy);
  }

  [[nodiscard]] std::unique_ptr<Agent> agent(const ConditionedPolicy& policy,
                                             const Assignment& assignment) const override {
    return std::make_unique<SequenceAgent>(policy, assignment);
  }

  [[nodiscard]] std::vector<float> thresholds(const ConditionedPolicy& policy) const override {
    return SequenceSpace::thresholds(policy.is_on_grid());
  }

 private:
  void add_settings(ConfigSchema& schema, ConditionedRecipe& recipe) const override {
    schema.add("value_gap", recipe.numbers["value_gap"], 0, 1e6);
  }
};

}  // namespace

const Method& deepltl_method() {
  static const DeepLtl definition;
  return definition;
}

}  // namespace genz
