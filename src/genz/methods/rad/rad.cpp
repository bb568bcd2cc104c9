// RAD-embeddings (Yalcinkaya, Lauffer, Vazquez-Chanlatte and Seshia, NeurIPS 2024): the policy sees
// a conjunction of finite automata, through an attention network that was pretrained on such tasks.
#include <set>

#include "genz/logic/translate.hpp"
#include "genz/methods/conditioned/policy.hpp"
#include "genz/methods/rad/attention.hpp"

namespace genz {
namespace {

constexpr int most_states = 2000;

Attention attention_for(const ConditionedRecipe& recipe) {
  return {recipe.width, recipe.counts.at("heads"), recipe.counts.at("rounds")};
}

class AutomataSpace final : public TaskSpace {
 public:
  explicit AutomataSpace(const ConditionedPolicy& policy)
      : attention_(attention_for(policy.settings)),
        labels_(policy.alphabet.size()),
        blank_(*policy.alphabet.background()) {}

  /// The first stage has single steps alone.
  int draw(int stage, Random& random) override {
    if (stage == 0) return conjoin({sample_dfa(labels_, blank_, 1, 0, random)});
    while (true) {
      std::vector<Dfa> parts{sample_dfa(labels_, blank_, 8, 5, random)};
      while (parts.size() <= 5 && random.chance(0.5F))
        parts.push_back(sample_dfa(labels_, blank_, 8, 5, random));
      const int task = parts.size() <= 5 ? conjoin(parts) : failed;
      if (task >= 0) return task;
    }
  }

  int next(int task, Label label) override {
    const std::size_t cell = static_cast<std::size_t>(task) * labels_ + label;
    if (successors_[cell] != unknown) return successors_[cell];
    if (std::ranges::all_of(conjunctions_[task],
                            [&](const Dfa* part) { return part->next(0, label) == 0; }))
      return successors_[cell] = task;
    std::vector<Dfa> parts;
    for (const Dfa* part : conjunctions_[task])
      parts.push_back(part->minimal_from(part->next(0, label)));
    const int successor = conjoin(parts);
    return successors_[cell] = successor;
  }

  std::vector<int> tasks_for(const Mission& mission, const Alphabet& names) override {
    std::vector<Dfa> parts;
    for (const Part& part : translate(mission.formula(), names).parts) {
      const Dfa& dfa =
          parts.emplace_back(dfa_of(Monitor(part.accepts, {&part.refutes}), labels_, blank_));
      if (!can_all_accept({&dfa}))
        throw UnsupportedFormula("RAD needs a task that can be finished, and `{}` never is",
                                 part.text);
      if (dfa.states() > most_states)
        throw UnsupportedFormula("`{}` has more than RAD's {} states", part.text, most_states);
      for (int state = 0; state < dfa.states(); ++state) {
        if (dfa.next(state, blank_) != state)
          throw UnsupportedFormula(
              "RAD's automata ignore steps on which nothing is true, and `{}` does not", part.text);
      }
    }
    const int task = conjoin(parts);
    if (task == failed)
      throw UnsupportedFormula("RAD needs a task that can be finished, and this one never is");
    return {task == solved ? number({&*dfas_.insert(parts[0]).first}) : task};
  }

  Tape::Table encode(Tape& tape, std::span<const int> tasks) override {
    std::vector<std::vector<const Dfa*>> wanted;
    for (const int task : tasks) wanted.push_back(conjunctions_[task]);
    return attention_.encode(tape, wanted);
  }

 private:
  static constexpr int unknown = -3;

  /// Parts that accept everything are left out, and the rest are sorted.
  int conjoin(std::vector<Dfa> parts) {
    std::erase_if(parts,
                  [](const Dfa& part) { return part.states() == 1 && part.accepting[0] != 0; });
    if (parts.empty()) return solved;
    std::ranges::sort(parts);
    parts.erase(std::unique(parts.begin(), parts.end()), parts.end());
    std::vector<const Dfa*> conjunction;
    for (const Dfa& part : parts) conjunction.push_back(&*dfas_.insert(part).first);
    return numbers_.contains(conjunction) || can_all_accept(conjunction) ? number(conjunction)
                                                                         : failed;
  }

  int number(const std::vector<const Dfa*>& conjunction) {
    const auto [entry, added] = numbers_.try_emplace(conjunction, conjunctions_.size());
    if (added) {
      conjunctions_.push_back(conjunction);
      successors_.insert(successors_.end(), labels_, unknown);
    }
    return entry->second;
  }

  Attention attention_;
  int labels_;
  Label blank_;
  std::set<Dfa> dfas_;
  std::vector<std::vector<const Dfa*>> conjunctions_;
  std::map<std::vector<const Dfa*>, int> numbers_;
  std::vector<int> successors_;  ///< by task and label
};

class Rad final : public ConditionedMethod {
 public:
  Rad() : ConditionedMethod("rad", "RAD-embeddings") { needs_single_names = true; }

  [[nodiscard]] std::vector<Block> encoder(const ConditionedRecipe& recipe,
                                           const Alphabet& alphabet) const override {
    return attention_for(recipe).blocks(alphabet.size());
  }

  [[nodiscard]] std::unique_ptr<TaskSpace> tasks(const ConditionedPolicy& policy) const override {
    return std::make_unique<AutomataSpace>(policy);
  }

  [[nodiscard]] std::vector<float> thresholds(const ConditionedPolicy& /*policy*/) const override {
    return {0.85F};
  }

 private:
  void add_settings(ConfigSchema& schema, ConditionedRecipe& recipe) const override {
    schema.add("rounds", recipe.counts["rounds"], 1, 64);
    schema.add("heads", recipe.counts["heads"], 1, 16);
  }
};

}  // namespace

const Method& rad_method() {
  static const Rad definition;
  return definition;
}

}  // namespace genz
