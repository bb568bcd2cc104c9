#pragma once

#include "genz/methods/conditioned/method.hpp"
#include "genz/nn/mixing.hpp"

namespace genz {

/// A task-conditioned network. Its outputs are the action distribution's parameters and then the
/// value. It has a channel for each proposition of its world, and fits no world with others.
class ConditionedPolicy final : public Policy {
 public:
  /// An untrained policy, with all its weights zero.
  ConditionedPolicy(const ConditionedMethod& defined_by, const World& world,
                    const ConditionedRecipe& chosen, Precision precision = Precision::fp32);
  ConditionedPolicy(const ConditionedMethod& defined_by, const TensorFile& file);

  [[nodiscard]] bool is_on_grid() const { return traits.at("kind") == "grid"; }
  [[nodiscard]] int action_repeat() const override { return settings.hold; }
  [[nodiscard]] int value_output() const { return distribution.parameters(); }
  [[nodiscard]] int jump_output() const { return distribution.can_jump ? value_output() - 1 : -1; }

  /// Writes one row of the distribution's actions as one that Observer::decode takes.
  void answer(ColumnView chosen, std::size_t row, ColumnView answers, std::size_t answer_row) const;

  const ConditionedMethod& definition;
  ConditionedRecipe settings;
  Alphabet alphabet;
  ActionSpace actions;
  Mixing mixing;
  ActionDistribution distribution;
  Network network;
  std::optional<Network> second;  ///< with one output

 private:
  void write(TensorFile& file) const override;
  [[nodiscard]] std::string mismatch(const World& world) const override;
  [[nodiscard]] std::unique_ptr<Agent> agent(const Assignment& assignment,
                                             const Planning& planning) const override;

  [[nodiscard]] ActionDistribution design_distribution() const;
  [[nodiscard]] Architecture design(const std::vector<Block>& encoder, int outputs) const;
  [[nodiscard]] std::optional<Network> design_second() const;
};

}  // namespace genz
