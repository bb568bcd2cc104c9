#pragma once

#include "genz/methods/conditioned/policy.hpp"

namespace genz {

/// Pretrains if the recipe says so, runs PPO, fits any second network, and gives the policy file.
std::string train_conditioned(const ConditionedMethod& definition, const World& world,
                              const ConditionedRecipe& recipe, const TrainOptions& options);

}  // namespace genz
