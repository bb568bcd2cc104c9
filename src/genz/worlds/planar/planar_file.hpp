#pragma once

#include <filesystem>

#include "genz/core/settings.hpp"
#include "genz/env/world.hpp"

namespace genz {

/// Paths in the file are relative to `folder`.
std::shared_ptr<World> read_planar(const Setting& file, const std::filesystem::path& folder);

}  // namespace genz
