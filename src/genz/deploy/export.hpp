#pragma once

#include "genz/core/recording.hpp"
#include "genz/env/world.hpp"
#include "genz/logic/mission.hpp"
#include "genz/plan/goal_rules.hpp"

// Files from which a mission can be run without genz. docs/deployment.md describes them.
namespace genz {

/// A traced policy as an ONNX file. Throws if ONNX's own checker finds fault with it.
std::string onnx_file(graph::Recording policy, const World& world);

/// The greedy planner's automaton and subgoals as JSON.
std::string mission_table(const Mission& mission, const World& world, int action_repeat,
                          const GoalRules& rules);

}  // namespace genz
