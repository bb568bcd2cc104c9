#include "genz/app/report.hpp"

#include "genz/report/json.hpp"
#include "genz/report/segments.hpp"
#include "genz/report/table.hpp"

namespace genz {
namespace {

constexpr long episodes_pictured = 6;
constexpr std::size_t tasks_pictured = 24;

}  // namespace

EpisodeOptions Report::options_for(const Task& task) const {
  EpisodeOptions own = options;
  if (own.horizon == 0) own.horizon = task.horizon;
  return own;
}

/// An episode depends only on the seed and its number, so none is kept until it is to be drawn.
std::vector<Panel> Report::replay(long episodes, std::size_t tasks) const {
  std::vector<Panel> panels;
  for (auto result = results.begin(); const Group& group : groups) {
    for (const Task& task : group.tasks) {
      if (!result++->unsupported.empty()) continue;
      if (tasks-- == 0) return panels;
      EpisodeOptions own = options_for(task);
      own.recorded = own.episodes = std::min(own.episodes, episodes);
      const std::string title = (is_suite() ? task.name + ": " : "") + task.mission->reading();
      own.on_episodes = [&](std::span<Episode> played, ThreadPool& /*pool*/) {
        for (Episode& episode : played)
          panels.push_back({title, task.mission.get(), std::move(episode)});
      };
      run_episodes(*world, *task.mission, agent.agents, own);
    }
  }
  return panels;
}

std::string Report::picture() const {
  return episode_picture(replay(is_suite() ? 1 : episodes_pictured, tasks_pictured), *world);
}

std::string Report::json() const {
  const Context context{*world,
                        agent.method,
                        agent.planner,
                        agent.origin,
                        agent.policy ? agent.policy->engine_version : "",
                        options.seed};
  return is_suite() ? suite_json(results, context) : result_json(results[0], context);
}

std::string Report::text(bool coloured) const {
  const std::string description =
      agent.origin.empty() ? "optimal planner, which is given the full map"
                           : std::format("{}, policy {}",
                                         agent.planner.empty() ? find_method(agent.method).title
                                                               : agent.planner + " planner",
                                         agent.origin);
  if (is_suite()) {
    return std::format("{}: {} episodes a task, seed {}, {}\n\n{}", world->name, options.episodes,
                       options.seed, description,
                       suite_table(groups, results, agent.method, find_method(agent.method).title));
  }
  std::vector<std::vector<std::string>> rows{
      {"read as", results[0].reading},
      {"world", std::format("{}, seed {}", world->name, options.seed)},
      {"agent", description}};
  if (options.episodes > 1 || !can_draw()) {
    std::ranges::copy(figure_rows(results[0]), std::back_inserter(rows));
    return align(rows);
  }
  const Panel panel = replay(1, 1)[0];
  rows.push_back({"outcome", verdict_of(panel.episode, *panel.mission)});
  return episode_sketch(panel.episode, *panel.mission, *world, coloured) + '\n' + align(rows);
}

}  // namespace genz
