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
        ConditionedAgent(policy, *space, assignment.lanes),
        automaton_(assignment.mission),
        states_(assignment.lanes) {
    options(automaton_.start());
  }

  [[nodiscard]] std::optional<Label> goal(int lane) const override {
    const LabelSet reach = space->first(tasks_[lane]).reach;
    return reach.count() == 1 ? std::optional(listed(reach)[0]) : std::nullopt;
  }

 private:
  int follow(Batch& batch, int lane, const Tracker& tracker) override {
    const int last = states_[lane];
    states_[lane] =
        tracker.steps() == 0 ? automaton_.state_of(tracker) : automaton_.follow(last, tracker);
    return tracker.steps() > 0 && states_[lane] == last ? tasks_[lane] : plan(batch, lane, tracker);
  }

  int jump(Batch& batch, int lane, const Tracker& tracker) override {
    states_[lane] = automaton_.jump(states_[lane]);
    return plan(batch, lane, tracker);
  }

  const std::vector<int>& options(int state) {
    if (const auto known = options_.find(state); known != options_.end()) return known->second;
    std::vector<int> tasks;
    for (const Sequence& sequence : accepting_sequences(automaton_, state))
      tasks.push_back(space->task_of(sequence));
    return options_[state] = tasks;
  }

  /// The most valuable sequence from a state, judged from where the agent is now.
  std::pair<int, float> best(Batch& batch, int lane, int state) {
    std::vector<Driver::Question> questions;
    for (const int task : options(state)) questions.push_back({lane, 2 * task});
    if (questions.empty()) return {TaskSpace::failed, -INFINITY};
    const float* values = driver_.ask(batch, questions)[policy_.value_output()];
    const float* greatest = std::max_element(values, values + questions.size());
    return {options(state)[greatest - values], *greatest};
  }

  int plan(Batch& batch, int lane, const Tracker& tracker) {
    const int state = states_[lane];
    const auto [task, value] = best(batch, lane, state);
    if (task == TaskSpace::failed) {
      const LabelSet fatal = tracker.mission().monitor().violating(tracker.state());
      return space->prepend({policy_.alphabet.all() & ~fatal, fatal}, TaskSpace::solved);
    }
    Pair first = space->first(task);
    for (int label = 0; label < automaton_.labels(); ++label) {
      const int target = automaton_.next(state, label).target;
      if (first.reach[label] || first.avoid[label] || target == state ||
          automaton_.is_final(target))
        continue;
      first.avoid[label] =
          value - best(batch, lane, target).second > policy_.settings.numbers.at("value_gap");
    }
    return space->prepend(first, space->rest(task));
  }

  LimitAutomaton automaton_;
  std::vector<int> states_;
  std::map<int, std::vector<int>> options_;
};

class DeepLtl final : public ConditionedKit {
 public:
  DeepLtl() : ConditionedKit("deepltl", "DeepLTL") { can_jump = true; }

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
  void add_knobs(Knobs& knobs, ConditionedRecipe& recipe) const override {
    knobs.add("value_gap", recipe.numbers["value_gap"], 0, 1e6);
  }
};

}  // namespace

const MethodKit& deepltl_kit() {
  static const DeepLtl kit;
  return kit;
}

}  // namespace genz
