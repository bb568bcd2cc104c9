#pragma once

#include "genz/deploy/controller.hpp"
#include "genz/percept/scan_sensor.hpp"

namespace genz {

/// Why a robot should not move on this input; empty if it may.
std::string_view fault_in(const Controller::Sensed& sensed, const ScanSensor& sensor);

/// Fills the first row, but for its label and any pending commands.
void fill_percept(const Controller::Sensed& sensed, Percepts& percepts);

}  // namespace genz
