#pragma once

#include "genz/core/source.hpp"
#include "genz/env/world.hpp"

namespace genz {

/// What a world file's `kind` may be.
std::vector<std::string> world_kinds();

std::shared_ptr<World> parse_world(const Source& source);

/// The built-in world of this name, or else the world file at this path.
std::shared_ptr<const World> load_world(const std::string& name);

}  // namespace genz
