#include "genz/app/export.hpp"

#include "genz/app/outputs.hpp"
#include "genz/deploy/export.hpp"
#include "genz/evaluate/episodes.hpp"

namespace genz {
namespace {

namespace fs = std::filesystem;

// How much worse than the default planner `greedy` may be before an export is refused.
constexpr double share_margin = 0.1;
constexpr double least_visit_ratio = 2.0 / 3;

double mean_of(const std::optional<Estimate>& figure) {
  return figure ? figure->mean : 0;
}

/// Runs the mission with both planners on the same layouts.
void require_greedy_to_suffice(const Mission& mission, const World& world,
                               const ResolvedAgent& agent, const AgentRequest& request) {
  const auto fly = [&](const AgentFactory& agents) {
    const EpisodeOptions options{
        .episodes = world.is_slow() ? 50 : 200, .threads = request.threads, .poll = request.poll};
    return run_episodes(world, mission, agents, options).figures;
  };
  const Figures greedy = fly(agent.policy->agents(world, {"greedy"}));
  if (mean_of(greedy.success) >= 1 - share_margin) return;
  const Figures best = fly(agent.agents);
  const auto refuse = [&](const char* name, std::optional<Estimate> Figures::* figure) {
    throw InputError(
        "exported files fly the greedy planner, whose {} on this mission would be {:.2f} where {} "
        "has {:.2f}; deploy with genz.Agent or the C++ genz::Controller, which plan as `run` "
        "does, or pass --planner greedy to export all the same",
        name, mean_of(greedy.*figure), agent.planner, mean_of(best.*figure));
  };
  if (mean_of(greedy.success) < mean_of(best.success) - share_margin)
    refuse("success", &Figures::success);
  if (mean_of(greedy.violation) > mean_of(best.violation) + share_margin)
    refuse("violation", &Figures::violation);
  if (mission.is_recurring() && mean_of(greedy.visits) < least_visit_ratio * mean_of(best.visits))
    refuse("visits", &Figures::visits);
}

}  // namespace

std::vector<fs::path> export_files(const std::optional<std::string>& formula,
                                   const AgentRequest& request, const fs::path& folder,
                                   bool overwrite) {
  if (!request.planner.empty() && request.planner != "greedy") {
    throw InputError(
        "exported files can fly only the greedy planner; for {}, deploy with genz.Agent or the C++ "
        "genz::Controller",
        find_planner(request.planner).name);
  }
  if (request.external)
    throw InputError("only a GenZ-LTL policy can be exported, not {}", request.external->name);
  const auto world = resolve_world(request);
  if (std::holds_alternative<ScanSensor>(world->sensor))
    throw InputError(
        "exported files fly greedy, which knows nothing of walls; in a building, deploy with "
        "genz.Agent or the C++ genz::Controller");
  std::optional<Mission> mission;
  if (formula) mission.emplace(*formula, world->alphabet);
  const ResolvedAgent agent = resolve_agent(request, *world);
  const auto& policy = agent.policy;

  const fs::path model_path = folder / "policy.onnx";
  const fs::path table_path = folder / "mission.json";
  const std::string model = onnx_file(policy->trace(*world), *world);
  const std::string table =
      mission ? mission_table(*mission, *world, policy->action_repeat(), policy->goal_rules(*world))
              : "";
  const bool can_simulate = world->blueprint.empty() || world->moves_in_lockstep();
  if (mission && agent.planner != "greedy" && can_simulate)
    require_greedy_to_suffice(*mission, *world, agent, request);

  const FolderLock lock(folder, FolderLock::IfBusy::refuse);
  const auto check = [&](const fs::path& path, const std::string& content) {
    require_no_input(path, *world);
    if (overwrite || !fs::exists(path) || read_file(path) == content) return;
    throw InputError("{} exists already; choose another folder, or pass --overwrite",
                     path.string());
  };
  check(model_path, model);
  // The table of an earlier export must not be left beside a new policy.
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
