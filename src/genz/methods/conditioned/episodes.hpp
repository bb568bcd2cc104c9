#pragma once

#include "genz/learn/objective.hpp"
#include "genz/methods/conditioned/policy.hpp"

namespace genz {

/// Environments with a task each. Solving one gives 1, and the next begins where the agent stands.
/// `stage` is read as tasks are drawn. The `held_out` formulas are never trained on.
std::unique_ptr<Tasks> world_episodes(const ConditionedPolicy& policy, const World& world,
                                      std::span<const Mission* const> held_out, const int& stage,
                                      int envs, Random random);

/// The same with no world, for pretraining `network`: action i makes label i true.
std::unique_ptr<Tasks> symbolic_episodes(const ConditionedPolicy& policy, const Network& network,
                                         std::span<const Mission* const> held_out, const int& stage,
                                         int envs, Random random);

}  // namespace genz
