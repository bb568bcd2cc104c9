#include "genz/app/export.hpp"

#include "genz/app/outputs.hpp"
#include "genz/deploy/export.hpp"

namespace genz {

namespace fs = std::filesystem;

std::vector<fs::path> export_files(const std::optional<std::string>& formula,
                                   const AgentRequest& request, const fs::path& folder,
                                   bool overwrite) {
  const auto world = resolve_world(request);
  std::optional<Mission> mission;
  if (formula) mission.emplace(*formula, world->alphabet);
  const auto policy = resolve_agent(request, *world).policy;

  const fs::path model_path = folder / "policy.onnx";
  const fs::path table_path = folder / "mission.json";
  const std::string model = onnx_file(policy->trace(*world), *world);
  const std::string table = mission ? mission_table(*mission, *world, policy->action_repeat()) : "";

  const FolderLock lock(folder, FolderLock::IfBusy::refuse);
  const auto check = [&](const fs::path& path, const std::string& content) {
    require_no_input(path, *world);
    if (overwrite || !fs::exists(path) || read_file(path) == content) return;
    throw InputError("{} exists already; choose another folder, or pass --overwrite",
                     path.string());
  };
  check(model_path, model);
  // An earlier export's table belongs to that export's policy, and must not be left beside a new
  // one.
  const bool stale = (overwrite || !fs::exists(model_path)) &&
                     read_start(table_path, 256).find("\"genz mission\"") != std::string::npos;
  if (mission || stale) check(table_path, table);

  // Nothing changes until both are written, and the old table goes before the new policy comes.
  AtomicFile model_file(model_path);
  model_file.write(model);
  model_file.sync();
  std::optional<AtomicFile> table_file;
  if (mission) {
    table_file.emplace(table_path).write(table);
    table_file->sync();
  }
  if (stale && !(mission && fs::is_symlink(table_path))) fs::remove(table_path);
  model_file.commit();
  if (!table_file) return {model_path};
  table_file->commit();
  return {model_path, table_path};
}

}  // namespace genz
