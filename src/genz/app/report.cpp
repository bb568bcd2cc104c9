#include "genz/app/report.hpp"

#include "genz/report/json.hpp"
#include "genz/report/segments.hpp"
#include "genz/report/table.hpp"
#include "genz/report/trace.hpp"

namespace genz {
namespace {

constexpr std::size_t panel_limit = 24;

}  // namespace

EpisodeOptions Report::options_for(const Task& task) const {
  EpisodeOptions own = options;
  if (own.horizon == 0) own.horizon = task.horizon;
  return own;
}

/// Our own policies are simply run again, since an episode depends only on the seed and its number.
Panel Report::replay(int task, long episode) const {
  if (!can_draw()) throw InputError("{} gives no layout to play again", world->name);
  const Task& its = tasks.at(task);
  Panel panel{(is_suite() ? its.name + ": " : "") + its.mission->reading(), its.mission.get()};
  if (agent.is_external()) {
    const Result& result = results[task];
    if (!result.moves.contains(episode)) {
      throw InputError("there was no room to keep episode {}; run fewer episodes, or write a trace",
                       episode);
    }
    panel.episode = replay_moves(*world, options.seed, episode, result.moves.at(episode));
    return panel;
  }
  const auto keep = [&](std::span<Episode> played, ThreadPool& /*pool*/) {
    panel.episode = std::move(played[0]);
  };
  run_episodes(*world, *its.mission, agent.agents,
               {.horizon = options_for(its).horizon,
                .seed = options.seed,
                .recorded = 1,
                .on_episodes = keep,
                .first = episode});
  return panel;
}

std::string Report::trace_line(int task, long episode) const {
  const Panel panel = replay(task, episode);
  return genz::trace_line(panel.episode, {*world, *panel.mission, tasks[task].name});
}

std::string Report::picture() const {
  const long each = is_suite() ? 1 : std::min(options.episodes, episodes_pictured);
  std::vector<Panel> panels;
  for (int task = 0; task < std::ssize(tasks) && panels.size() < panel_limit; ++task) {
    for (long episode = 0; episode < each && results[task].unsupported.empty(); ++episode)
      panels.push_back(replay(task, episode));
  }
  return episode_picture(panels, *world);
}

std::string Report::picture_of(const std::vector<std::pair<int, long>>& episodes) const {
  std::vector<Panel> panels;
  for (const auto& [task, episode] : episodes | std::views::take(panel_limit)) {
    Panel& panel = panels.emplace_back(replay(task, episode));
    panel.title = std::format("episode {}, {}", episode, panel.title);
  }
  return episode_picture(panels, *world);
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
    // A policy of the user's is set beside GenZ-LTL's published figures.
    const Method& published = find_method(agent.is_external() ? default_method : agent.method);
    return std::format("{}: {} episodes a task, seed {}, {}\n\n{}", world->name, options.episodes,
                       options.seed, description,
                       suite_table(groups, results, published.name, published.title));
  }
  std::vector<std::vector<std::string>> rows{
      {"read as", results[0].reading},
      {"world", std::format("{}, seed {}", world->name, options.seed)},
      {"agent", description}};
  if (options.episodes > 1 || !can_draw()) {
    std::ranges::copy(figure_rows(results[0]), std::back_inserter(rows));
    return align(rows);
  }
  const Panel panel = replay(0, 0);
  rows.push_back({"outcome", verdict_of(panel.episode, *panel.mission)});
  return episode_sketch(panel.episode, *panel.mission, *world, coloured) + '\n' + align(rows);
}

}  // namespace genz
