#pragma once

#include "genz/methods/conditioned/recipe.hpp"
#include "genz/methods/conditioned/task_space.hpp"
#include "genz/methods/config_schema.hpp"
#include "genz/methods/registry.hpp"

namespace genz {

class ConditionedPolicy;

/// A method whose policy sees every proposition, beside a learned encoding of its task. Its
/// settings are in NAME/NAME.toml.
class ConditionedMethod : public Method {
 public:
  using Method::Method;

  [[nodiscard]] std::string recipe(const Training& training) const override;
  std::shared_ptr<const Policy> train(const Training& training,
                                      const TrainOptions& options) const override;
  [[nodiscard]] std::shared_ptr<const Policy> read(const TensorFile& file) const override;

  /// The shared settings, then the method's own, then `preset`, then each KEY=VALUE. The batch
  /// is fitted to any `copies` of a user's world.
  [[nodiscard]] ConditionedRecipe settings(const std::string& kind, Robot robot,
                                           const std::string& preset,
                                           const std::vector<std::string>& overrides,
                                           int copies = 0) const;
  [[nodiscard]] std::string to_toml(ConditionedRecipe recipe) const {
    return schema_of(recipe).to_toml();
  }

  // What each method supplies.

  /// The parameters of its task encoder.
  [[nodiscard]] virtual std::vector<Block> encoder(const ConditionedRecipe& recipe,
                                                   const Alphabet& alphabet) const = 0;

  /// The policy must outlive it.
  [[nodiscard]] virtual std::unique_ptr<TaskSpace> tasks(const ConditionedPolicy& policy) const = 0;

  /// By default, one that shows the policy what is left of the formula's one task.
  [[nodiscard]] virtual std::unique_ptr<Agent> agent(const ConditionedPolicy& policy,
                                                     const Assignment& assignment) const;

  /// The success that ends each stage of its curriculum, but the last.
  [[nodiscard]] virtual std::vector<float> thresholds(const ConditionedPolicy& /*policy*/) const {
    return {};
  }

  /// For a method that fits a second network once PPO is done: its blocks, and the fitting.
  [[nodiscard]] virtual std::vector<Block> second_encoder(const ConditionedRecipe& /*recipe*/,
                                                          const Alphabet& /*alphabet*/) const {
    return {};
  }
  virtual void fit_second(ConditionedPolicy& /*policy*/, const World& /*world*/,
                          const InputScale& /*scale*/, const TrainOptions& /*options*/) const {}

  bool can_jump = false;            ///< it has the ε action
  bool needs_single_names = false;  ///< it cannot be told that two propositions hold at once
  bool needs_choices = false;       ///< a robot's controls are cut down to four

 private:
  virtual void add_settings(ConfigSchema& /*schema*/, ConditionedRecipe& /*recipe*/) const {}

  ConfigSchema schema_of(ConditionedRecipe& recipe) const;
  [[nodiscard]] ConditionedRecipe settings(const Training& training) const;
};

/// Joins lists of blocks.
std::vector<Block> joined(std::initializer_list<std::vector<Block>> lists);

}  // namespace genz
