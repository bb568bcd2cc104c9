#pragma once

#include "genz/world/world.hpp"

namespace genz {

/// The files that a world was read from: its own, its robot's model, and what that model includes.
std::vector<std::string> source_files(const World& world);

}  // namespace genz
