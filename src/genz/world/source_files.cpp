#include "genz/world/source_files.hpp"

#include <mujoco/mujoco.h>

#include "genz/core/child_process.hpp"
#include "genz/core/text.hpp"
#include "genz/world/zones.hpp"

namespace genz {
namespace {

/// A path a line. It runs in a child, because MuJoCo ends a process where it cannot follow a model.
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

std::vector<std::string> source_files(const World& world) {
  if (!world.blueprint.empty() || contains(bundled_names("worlds"), world.name)) return {};
  std::vector<std::string> files{world.name};
  const auto* zones = dynamic_cast<const Zones*>(&world);
  if (zones == nullptr || !zones->robot || contains(bundled_names("robots"), zones->robot->name))
    return files;
  const std::string listed =
      dependencies_of(std::filesystem::path(world.name).parent_path() / zones->robot->name);
  for (const std::string_view file : split_lines(listed)) files.emplace_back(file);
  return files;
}

}  // namespace genz
