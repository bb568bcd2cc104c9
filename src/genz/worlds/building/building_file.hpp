#pragma once

#include <filesystem>

#include "genz/core/settings.hpp"
#include "genz/env/world.hpp"

namespace genz {

/// Whether a zones file describes a building, and not an arena.
bool is_building(const Setting& file);

std::shared_ptr<World> read_building(const Setting& file, const std::filesystem::path& folder);

}  // namespace genz
