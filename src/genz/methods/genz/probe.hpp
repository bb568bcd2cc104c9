#pragma once

#include "genz/methods/genz/recipe.hpp"

namespace genz {

/// Watches the user's own world under random actions, and fills in the recipe's `channel_edge`, and
/// any `hold`, `discount` and `patience` that it has left at 0.
Recipe probed(Recipe recipe, const World& world, Random random);

}  // namespace genz
