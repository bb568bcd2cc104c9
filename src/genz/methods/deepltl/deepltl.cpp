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
        ConditionedAgent(policy, *space, assignment),
        automaton_(assignment.mission),
        states_(assignment.envs) {
    options(automaton_.start());
    std::ranges::fill(tasks_, TaskSpace::solved);
  }

 private:
  void archive_task(Archive& archive, int env) override {
    Sequence sequence;
    for (int task = tasks_[env]; task >= 0; task = space->rest(task))
      sequence.push_back(space->first(task));
    archive(sequence, states_[env]);
    tasks_[env] = space->task_of(sequence);
  }

  [[nodiscard]] std::optional<Label> goal(int env) const override {
    const LabelSet reach = space->first(tasks_[env]).reach;
    return reach.count() == 1 ? std::optional(first_of(reach)) : std::nullopt;
  }

  int follow(const Percept& percept, const MonitorState& monitor) override {
    const int last = states_[percept.env];
    states_[percept.env] =
        monitor.steps() == 0 ? automaton_.state_of(monitor) : automaton_.follow(last, monitor);
    return monitor.steps() > 0 && states_[percept.env] == last ? tasks_[percept.env]
                                                               : plan(percept, monitor);
  }

  int jump(const Percept& percept, const MonitorState& monitor) override {
    states_[percept.env] = automaton_.jump(states_[percept.env]);
    return plan(percept, monitor);
  }

  const std::vector<int>& options(int state) {
    if (const auto known = options_.find(state); known != options_.end()) return known->second;
    std::vector<int> tasks;
    for (const Sequence& sequence : accepting_sequences(automaton_, state))
      tasks.push_back(space->task_of(sequence));
    return options_[state] = tasks;
  }

  /// The most valuable sequence from a state, judged from where the agent is now.
  std::pair<int, float> best(const Percept& percept, int state) {
    std::vector<Query> queries;
    for (const int task : options(state)) queries.push_back({percept.env, handle_of(task)});
    if (queries.empty()) return {TaskSpace::failed, -INFINITY};
    const float* values = runner_.ask(percept.all, queries)[policy_.value_output()];
    const float* greatest = std::max_element(values, values + queries.size());
    return {options(state)[greatest - values], *greatest};
  }

  int plan(const Percept& percept, const MonitorState& monitor) {
    const int state = states_[percept.env];
    const auto [task, value] = best(percept, state);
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
          value - best(percept, target).second > policy_.settings.numbers.at("value_gap");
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
