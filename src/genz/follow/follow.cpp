#include "genz/follow/follow.hpp"

#include "genz/core/error.hpp"
#include "genz/core/text.hpp"
#include "genz/methods/genz/agent.hpp"
#include "genz/report/json.hpp"
#include "genz/report/story.hpp"
#include "genz/report/table.hpp"

namespace genz {
namespace {

constexpr long episodes_pictured = 6;
constexpr std::size_t tasks_pictured = 24;

void check(const FollowRequest& request) {
  if (request.episodes < 1 || request.episodes > episode_limit) {
    throw InputError("episodes must be from 1 to {}, not {}", episode_limit, request.episodes);
  }
  if (request.horizon < 0 || request.horizon > horizon_limit) {
    throw InputError("the horizon must be from 1 to {}, not {}", horizon_limit, request.horizon);
  }
  if (!request.planner.empty() && !contains(planner_names, request.planner)) {
    throw InputError("unknown planner '{}'; {}", request.planner,
                     suggestion(request.planner, planner_names));
  }
  if (!request.trace.empty() && request.trace == request.picture) {
    throw InputError("the trace and the picture name the same file");
  }
}

}  // namespace

Report follow_formula(const std::string& formula, const FollowRequest& request) {
  Report report(request);
  report.groups_ = {
      {.tasks = {{.mission = std::make_shared<Mission>(formula, report.world_->alphabet)}}}};
  report.follow(request);
  return report;
}

Report follow_suite(const std::string& suite, const FollowRequest& request) {
  Report report(request);
  report.groups_ = load_suite(suite, *report.world_);
  report.follow(request);
  return report;
}

Report::Report(const FollowRequest& request)
    : world_(request.given_world ? request.given_world : load_world(request.world)),
      options_{request.episodes, request.horizon, request.seed, request.threads},
      planner_(request.planner) {
  check(request);
  if (planner_.empty()) planner_ = world_->place_count > 0 ? "lookahead" : "greedy";
  if (!request.picture.empty() && !can_draw())
    throw InputError("{} gives no layout to draw", world_->name);
}

void Report::follow(const FollowRequest& request) {
  // The files are opened first, so that a bad path is refused before any work is done.
  std::optional<AtomicFile> trace;
  std::optional<AtomicFile> drawing;
  if (!request.trace.empty()) trace.emplace(request.trace);
  if (!request.picture.empty()) drawing.emplace(request.picture);

  const auto kind = static_cast<Planning::Kind>(std::ranges::find(planner_names, planner_) -
                                                planner_names.begin());
  const auto [policy, origin] =
      kind == Planning::Kind::optimal ? ChosenPolicy() : choose_policy(request, *world_);
  policy_origin_ = origin;
  agents_ = genz_agents(policy, {kind, request.written_order});

  for (const Group& group : groups_) {
    for (const Task& task : group.tasks) {
      EpisodeOptions options = options_for(task);
      options.poll = request.poll;
      options.recorded = trace ? options.episodes : 0;
      options.on_episode = [&](const Episode& episode) {
        trace->write(episode_json(episode, *world_, *task.mission, task.name));
      };
      results_.emplace_back(run_episodes(*world_, *task.mission, agents_, options)).name =
          task.name;
    }
  }
  if (trace) trace->commit();
  if (!drawing) return;
  drawing->write(picture());
  drawing->commit();
}

EpisodeOptions Report::options_for(const Task& task) const {
  EpisodeOptions options = options_;
  if (options.horizon == 0) options.horizon = task.horizon;
  return options;
}

/// An episode depends only on the seed and its number, so none is kept until it is to be drawn.
std::vector<Panel> Report::replay(long episodes, std::size_t tasks) const {
  std::vector<Panel> panels;
  for (const Group& group : groups_) {
    for (const Task& task : group.tasks) {
      if (tasks-- == 0) return panels;
      EpisodeOptions options = options_for(task);
      options.recorded = options.episodes = std::min(options.episodes, episodes);
      options.on_episode = [&](Episode episode) {
        panels.push_back({(is_suite() ? task.name + ": " : "") + task.mission->reading(),
                          task.mission.get(), std::move(episode)});
      };
      run_episodes(*world_, *task.mission, agents_, options);
    }
  }
  return panels;
}

std::string Report::picture() const {
  return episode_picture(replay(is_suite() ? 1 : episodes_pictured, tasks_pictured), *world_);
}

std::string Report::json() const {
  const Context context{*world_, planner_, policy_origin_, options_.seed};
  return is_suite() ? suite_json(results_, context) : result_json(results_[0], context);
}

std::string Report::text(bool coloured) const {
  const std::string agent = policy_origin_.empty()
                                ? "optimal planner, which is given the full map"
                                : std::format("{} planner, policy {}", planner_, policy_origin_);
  if (is_suite()) {
    return std::format("{}: {} episodes a task, seed {}, {}\n\n{}", world_->name, options_.episodes,
                       options_.seed, agent, suite_table(groups_, results_));
  }
  std::vector<std::vector<std::string>> rows{
      {"read as", results_[0].reading},
      {"world", std::format("{}, seed {}", world_->name, options_.seed)},
      {"agent", agent}};
  if (options_.episodes > 1 || !can_draw()) {
    std::ranges::copy(figure_rows(results_[0]), std::back_inserter(rows));
    return align(rows);
  }
  const Panel panel = replay(1, 1)[0];
  rows.push_back({"outcome", verdict_of(panel.episode, *panel.mission)});
  return episode_sketch(panel.episode, *panel.mission, *world_, coloured) + '\n' + align(rows);
}

}  // namespace genz
