#pragma once

#include "genz/agent/subgoal.hpp"
#include "genz/percept/drive.hpp"

namespace genz {

/// Regulated pure pursuit: the speed and turn rate that take a robot along the arc to a detour's
/// corner, at the route's own speed. With no detour it stops.
std::array<float, 2> pursue(const Drive& drive, const DriveState& robot,
                            const std::optional<Detour>& detour);

}  // namespace genz
