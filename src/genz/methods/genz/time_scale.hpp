#pragma once

#include "genz/methods/genz/recipe.hpp"

namespace genz {

/// Fills in the `hold`, `discount` and `patience` that a recipe has left at 0, from the horizon of
/// a world with no map, and from how fast it changes under random actions.
Recipe with_time_scale(Recipe recipe, const World& world, Random random);

}  // namespace genz
