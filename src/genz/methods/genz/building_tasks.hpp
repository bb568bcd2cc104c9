#pragma once

#include "genz/learn/objective.hpp"
#include "genz/methods/genz/recipe.hpp"

namespace genz {

/// The training task in buildings: one route after another among people, led and shielded as
/// `lookahead` would. The world and the recipe must outlive it.
std::unique_ptr<Tasks> building_tasks(const World& world, const Recipe& recipe, int envs,
                                      Random random);

}  // namespace genz
