#include <mujoco/mujoco.h>

#include "genz/core/child_process.hpp"
#include "genz/core/text.hpp"
#include "genz/worlds/planar/planar.hpp"

namespace genz {
namespace {

/// One path a line. It runs in a child process, since MuJoCo exits on a model it cannot read.
std::string dependencies_of(const std::string& model) try {
  const auto list = [&] {
    mju_setLogHandler([](const mjLogMessage* message) {
      if (message->level == mjLOG_ERROR) std::_Exit(1);
    });
    mjStringVec files;
    mju_getXMLDependencies(model.c_str(), &files);
    return join(files, "\n");
  };
  return run_bounded(list, std::chrono::steady_clock::now() + std::chrono::seconds(10), 1 << 30)
      .value_or(model);
} catch (const ChildFailure&) {
  return model;
}

}  // namespace

std::vector<std::string> Planar::included_files() const {
  if (!robot || contains(bundled_names("robots"), robot->name)) return {};
  const std::string listed = dependencies_of(std::filesystem::path(folder) / robot->name);
  std::vector<std::string> paths;
  for (const std::string_view file : split_lines(listed)) paths.emplace_back(file);
  return paths;
}

}  // namespace genz
