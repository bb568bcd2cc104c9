#include "genz/app/follow.hpp"

#include "genz/app/outputs.hpp"
#include "genz/core/text.hpp"
#include "genz/report/trace.hpp"

namespace genz {
namespace {

/// How many steps of a user's policy are kept for replay. They take about 200 MB.
constexpr long kept_move_limit = 20'000'000;

/// A call into the user's code is slow, so it is given many rows at a time.
constexpr long external_batch = 1024;

EpisodeOptions options_of(const FollowRequest& request, long tasks) {
  EpisodeOptions options{request.episodes, request.horizon, request.seed, request.threads};
  options.keeps_summaries = request.keeps_summaries && request.episodes <= summary_limit / tasks;
  if (!request.external) return options;
  // The user's code runs on the caller's thread alone, and may be nondeterministic.
  options.threads = 1;
  options.most_envs = external_batch;
  options.kept_moves = std::max(1L, kept_move_limit / tasks);
  return options;
}

void check(const FollowRequest& request) {
  if (request.episodes < 1 || request.episodes > episode_limit) {
    throw InputError("episodes must be from 1 to {}, not {}", episode_limit, request.episodes);
  }
  if (request.horizon < 0 || request.horizon > horizon_limit) {
    throw InputError("the horizon must be from 1 to {}, not {}", horizon_limit, request.horizon);
  }
  if (!request.planner.empty()) find_planner(request.planner);
  require_svg_name(request.picture);
  if (!request.trace.empty() && !request.picture.empty() &&
      is_same_output(request.trace, request.picture))
    throw InputError("the trace and the picture name the same file");
}

/// Refuses a trace or a picture that would destroy an input. `suite` is a file's name, or empty.
void protect_inputs(const FollowRequest& request, const World& world, const std::string& suite) {
  const std::string metrics =
      request.policy.empty() ? ""
                             : (std::filesystem::path(request.policy) / metrics_file_name).string();
  for (const std::string& output : {request.trace, request.picture})
    require_no_input(output, world, {suite, request.policy, metrics});
}

Result evaluate(const Report& report, const Task& task, const std::function<void()>& poll,
                std::optional<AtomicFile>& trace) try {
  EpisodeOptions options = report.options_for(task);
  options.poll = poll;
  options.recorded = trace ? options.episodes : 0;
  options.on_episodes = [&](std::span<Episode> episodes, ThreadPool& pool) {
    write_trace(episodes, {*report.world, *task.mission, task.name}, pool, *trace);
  };
  Result result = run_episodes(*report.world, *task.mission, report.agent.agents, options);
  result.name = task.name;
  return result;
} catch (const UnsupportedFormula& error) {
  if (!report.is_suite()) throw;
  return {.name = task.name,
          .formula = task.mission->formula(),
          .reading = task.mission->reading(),
          .unsupported = error.what()};
}

Report follow(const FollowRequest& request, std::shared_ptr<const World> world,
              std::vector<Group> groups, const std::string& suite_file = "") {
  check(request);
  protect_inputs(request, *world, suite_file);
  Report report{.world = std::move(world), .groups = std::move(groups)};
  for (const Group& group : report.groups)
    std::ranges::copy(group.tasks, std::back_inserter(report.tasks));
  report.options = options_of(request, std::ssize(report.tasks));
  if (!request.picture.empty() && !report.can_draw())
    throw InputError("{} gives no layout to draw", report.world->name);

  // The files are opened first, so that a bad path is refused before any work is done.
  std::optional<AtomicFile> trace;
  std::optional<AtomicFile> picture;
  if (!request.trace.empty()) trace.emplace(request.trace);
  if (!request.picture.empty()) picture.emplace(request.picture);

  report.agent = resolve_agent(request, *report.world);
  for (const Task& task : report.tasks)
    report.results.push_back(evaluate(report, task, request.poll, trace));
  if (trace) trace->commit();
  if (picture) {
    picture->write(report.picture());
    picture->commit();
  }
  return report;
}

}  // namespace

Report follow_formula(const std::string& formula, const FollowRequest& request) {
  const auto world = resolve_world(request);
  const Task task{.formula = formula,
                  .mission = std::make_shared<Mission>(formula, world->alphabet)};
  return follow(request, world, {{.tasks = {task}}});
}

Report follow_suite(const std::string& suite, const FollowRequest& request) {
  const auto world = resolve_world(request);
  const Source source = find_suite(suite, *world);
  return follow(request, world, compile_suite(source, world->alphabet, method_names()),
                contains(bundled_names("suites"), source.name) ? "" : suite);
}

Report follow_groups(const std::vector<Group>& groups, const FollowRequest& request) {
  return follow(request, resolve_world(request), groups);
}

}  // namespace genz
