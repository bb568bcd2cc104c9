#include "genz/deploy/export.hpp"

#include "genz/core/error.hpp"

namespace genz {

namespace fs = std::filesystem;

std::vector<fs::path> export_files(const std::optional<std::string>& formula, const Choice& choice,
                                   const fs::path& folder, bool overwrite) {
  Chooser chooser(choice);
  const auto& world = chooser.world;
  std::optional<Mission> mission;
  if (formula) mission.emplace(*formula, world->alphabet);
  const auto policy = chooser.genz_policy("exported");

  std::vector<fs::path> paths{folder / "policy.onnx"};
  std::vector<std::string> contents{policy_onnx(*policy, *world)};
  if (mission) {
    paths.push_back(folder / "mission.json");
    contents.push_back(mission_table(*mission, *policy, *world));
  }
  const FolderLock lock(folder, FolderLock::IfBusy::refuse);
  for (std::size_t index = 0; index < paths.size() && !overwrite; ++index) {
    if (fs::exists(paths[index]) && read_file(paths[index]) != contents[index]) {
      throw InputError("{} exists already; choose another folder, or pass --overwrite",
                       paths[index].string());
    }
  }
  for (std::size_t index = 0; index < paths.size(); ++index)
    write_file(paths[index], contents[index]);
  return paths;
}

}  // namespace genz
