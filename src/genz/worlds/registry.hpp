#pragma once

#include "genz/core/source.hpp"
#include "genz/env/world.hpp"
#include "genz/worlds/family.hpp"

namespace genz {

/// What a world file's `kind` may be.
std::vector<std::string> world_kinds();

std::shared_ptr<World> parse_world(const Source& source);

/// The built-in world of this name, or else the world file at this path.
std::shared_ptr<const World> load_world(const std::string& name);

/// Whether it was loaded by a built-in name.
bool is_built_in(const World& world);

/// How a world lies outside the range of the generated ones; empty if it does not.
std::string beyond_families(const World& world);

/// Those of every kind.
std::vector<Family> world_families();

/// Those of one kind that are not held out.
std::vector<Family> training_families(const std::string& kind);

std::shared_ptr<World> draw_world(const Family& family, Random& random);

/// A world file that loads. It depends only on the family and the seed.
std::string generate_world(const std::string& family, std::uint64_t seed);

}  // namespace genz
