#pragma once

#include <filesystem>

#include "genz/follow/choice.hpp"
#include "genz/logic/mission.hpp"

// Files from which a mission can be flown without genz. docs/deployment.md describes them.
namespace genz {

/// The whole policy as ONNX, from an agent's telemetry to its action.
std::string policy_onnx(const GenzPolicy& policy, const World& world);

/// The greedy planner's automaton and subgoals as JSON.
std::string mission_table(const Mission& mission, const GenzPolicy& policy, const World& world);

/// Writes policy.onnx and, given a formula, mission.json. Gives their paths.
std::vector<std::filesystem::path> export_files(const std::optional<std::string>& formula,
                                                const Choice& choice,
                                                const std::filesystem::path& folder,
                                                bool overwrite);

}  // namespace genz
