// GCRL-LTL (Qiu, Mao and Zhu, NeurIPS 2023): the policy is taught only to reach one proposition. A
// search weighted by its values orders the goals, and a filter on its actions does the avoiding.
#include "genz/methods/gcrl/goals.hpp"

namespace genz {
namespace {

class Gcrl final : public ConditionedMethod {
 public:
  Gcrl() : ConditionedMethod("gcrl", "GCRL-LTL") { needs_single_names = needs_choices = true; }

  [[nodiscard]] std::vector<Block> encoder(const ConditionedRecipe& recipe,
                                           const Alphabet& alphabet) const override {
    return {{"goals", alphabet.size(), recipe.width, 1}};
  }

  [[nodiscard]] std::vector<Block> second_encoder(const ConditionedRecipe& recipe,
                                                  const Alphabet& alphabet) const override {
    return {{"goals", 2 * alphabet.size(), recipe.width, 0.7F}};
  }

  [[nodiscard]] std::unique_ptr<TaskSpace> tasks(const ConditionedPolicy& policy) const override {
    return std::make_unique<GoalSpace>(policy.alphabet);
  }

  [[nodiscard]] std::unique_ptr<Agent> agent(const ConditionedPolicy& policy,
                                             const Assignment& assignment) const override {
    return make_goal_agent(policy, assignment);
  }

  void fit_second(ConditionedPolicy& policy, const World& world, const InputScale& scale,
                  const TrainOptions& options) const override {
    fit_onward_values(policy, world, scale, options);
  }

 private:
  void add_settings(ConfigSchema& schema, ConditionedRecipe& recipe) const override {
    schema.add("threshold", recipe.numbers["threshold"], 0, 1e6);
    schema.add("onward_samples", recipe.counts["onward_samples"], 0, 1e9);
  }
};

}  // namespace

const Method& gcrl_method() {
  static const Gcrl definition;
  return definition;
}

}  // namespace genz
