#pragma once

#include <filesystem>

#include "genz/app/resolve.hpp"

namespace genz {

/// Writes policy.onnx and, given a formula, mission.json. Gives their paths. Unless the request
/// names `greedy`, a mission on which that falls well short of the default planner is refused.
std::vector<std::filesystem::path> export_files(const std::optional<std::string>& formula,
                                                const AgentRequest& request,
                                                const std::filesystem::path& folder,
                                                bool overwrite);

}  // namespace genz
