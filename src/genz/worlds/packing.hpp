#pragma once

#include "genz/env/world.hpp"

// A world as bytes, so that a policy or a pickle can take it to another machine.
namespace genz {

/// Empty for a built-in world, one with no file, and one whose files come to more than 64 MB.
WorldFiles pack_world(const World& world);

/// The world of a blueprint, or else of the files, or else the built-in one of this name. Null if
/// it is none of those.
std::shared_ptr<const World> rebuild_world(const std::string& name, const std::string& blueprint,
                                           const WorldFiles& files);

}  // namespace genz
