#pragma once

#include <vector>

#include "genz/worlds/family.hpp"

namespace genz {

std::vector<Family> building_families();

}  // namespace genz
