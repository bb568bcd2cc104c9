#pragma once

#include "genz/core/settings.hpp"
#include "genz/world/world.hpp"

// The readers of world files, one for each kind.
namespace genz {

std::shared_ptr<World> read_grid(const Setting& file);
std::shared_ptr<World> read_zones(const Setting& file);

/// One proposition's name, or a list of them.
std::vector<std::string> read_names(const Setting& setting);

/// Adds a label to the world's alphabet, and blames `setting` if that is one too many.
Label declare(World& world, const std::vector<std::string>& names, const Setting& setting);

}  // namespace genz
