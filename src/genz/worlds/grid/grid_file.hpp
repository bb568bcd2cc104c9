#pragma once

#include <filesystem>

#include "genz/core/settings.hpp"
#include "genz/env/world.hpp"

namespace genz {

std::shared_ptr<World> read_grid(const Setting& file, const std::filesystem::path& folder);

}  // namespace genz
