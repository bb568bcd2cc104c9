#pragma once

#include <vector>

#include "genz/worlds/family.hpp"

namespace genz {

std::vector<Family> grid_families();

}  // namespace genz
