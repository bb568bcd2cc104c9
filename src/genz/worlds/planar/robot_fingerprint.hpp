#pragma once

#include <string>

#include "genz/worlds/planar/robot_model.hpp"

namespace genz {

/// Hashes all that decides how the robot moves and what it senses. Names, colours, lights and the
/// last digits of numbers are left out.
std::string dynamics_fingerprint(const RobotModel& robot);

/// Hashes only its masses, sizes and motors. Policies stored by genz 0.2.1 record nothing else of
/// their robot, so this must never change.
std::string partial_fingerprint(const RobotModel& robot);

}  // namespace genz
