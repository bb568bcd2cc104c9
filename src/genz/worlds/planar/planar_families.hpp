#pragma once

#include <vector>

#include "genz/worlds/family.hpp"

namespace genz {

std::vector<Family> planar_families();

}  // namespace genz
