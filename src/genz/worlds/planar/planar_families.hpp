#pragma once

#include <vector>

#include "genz/percept/region_sensor.hpp"
#include "genz/worlds/family.hpp"

namespace genz {

std::vector<Family> planar_families();

/// How an arena lies outside their range; empty if it does not.
std::string beyond_planar_families(const RegionSensor& sensor);

}  // namespace genz
