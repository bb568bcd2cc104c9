#pragma once

#include "genz/core/settings.hpp"
#include "genz/env/world.hpp"

// The names of propositions, as every kind of world reads them.
namespace genz {

/// One proposition's name, or a list of them.
std::vector<std::string> read_names(const Setting& setting);

/// Adds a label to the world's alphabet, and blames `setting` if that is one too many.
Label declare(World& world, const std::vector<std::string>& names, const Setting& setting);

}  // namespace genz
