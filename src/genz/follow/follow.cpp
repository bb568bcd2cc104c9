#include "genz/follow/follow.hpp"

#include "genz/core/error.hpp"
#include "genz/core/text.hpp"
#include "genz/follow/outputs.hpp"
#include "genz/methods/genz/policy.hpp"
#include "genz/methods/optimal.hpp"
#include "genz/report/json.hpp"
#include "genz/report/segments.hpp"
#include "genz/report/table.hpp"
#include "genz/report/trace.hpp"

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
  require_svg_name(request.picture);
  if (!request.trace.empty() && !request.picture.empty() &&
      is_same_output(request.trace, request.picture))
    throw InputError("the trace and the picture name the same file");
}

/// Refuses a trace or a picture that would destroy an input. `suite` is a file's name, or empty.
void protect_inputs(const FollowRequest& request, const World& world,
                    const std::string& suite = "") {
  const std::string metrics =
      request.policy.empty() ? ""
                             : (std::filesystem::path(request.policy) / metrics_file_name).string();
  for (const std::string& output : {request.trace, request.picture})
    require_no_input(output, world, {suite, request.policy, metrics});
}

}  // namespace

Report follow_formula(const std::string& formula, const FollowRequest& request) {
  return {request, [&](const World& world) -> std::vector<Group> {
            protect_inputs(request, world);
            return {{.tasks = {{.mission = std::make_shared<Mission>(formula, world.alphabet)}}}};
          }};
}

Report follow_suite(const std::string& suite, const FollowRequest& request) {
  return {request, [&](const World& world) {
            const Source source = find_suite(suite, world);
            protect_inputs(request, world,
                           contains(bundled_names("suites"), source.name) ? "" : suite);
            return parse_suite(source, world);
          }};
}

Report follow_groups(const std::vector<Group>& groups, const FollowRequest& request) {
  return {request, [&](const World& world) {
            protect_inputs(request, world);
            return groups;
          }};
}

Report::Report(const FollowRequest& request, const Compile& compile)
    : options_{request.episodes, request.horizon, request.seed, request.threads},
      planner_(request.planner) {
  check(request);
  Chooser chooser(request);
  world_ = chooser.world;
  if (!request.picture.empty() && !can_draw())
    throw InputError("{} gives no layout to draw", world_->name);
  groups_ = compile(*world_);

  // The files are opened first, so that a bad path is refused before any work is done.
  std::optional<AtomicFile> trace;
  std::optional<AtomicFile> drawing;
  if (!request.trace.empty()) trace.emplace(request.trace);
  if (!request.picture.empty()) drawing.emplace(request.picture);

  choose_agents(request, chooser);
  for (const Group& group : groups_) {
    for (const Task& task : group.tasks) results_.push_back(follow(task, request.poll, trace));
  }
  if (trace) trace->commit();
  if (!drawing) return;
  drawing->write(picture());
  drawing->commit();
}

void Report::choose_agents(const FollowRequest& request, Chooser& chooser) {
  const auto refuse_planner = [&](const std::string& method) {
    if (method.empty() || find_method(method).has_planners()) return;
    if (!planner_.empty() || request.written_order || !request.switching)
      throw InputError("planners and their options are GenZ-LTL's, and {} has its own way",
                       find_method(method).title);
  };
  refuse_planner(request.method);
  if (planner_ == "optimal") {
    agents_ = optimal_agents(request.written_order);
    return;
  }
  const auto policy = chooser.policy();
  refuse_planner(method_ = policy->method);
  if (const auto* own = dynamic_cast<const GenzPolicy*>(policy.get());
      own != nullptr && planner_.empty())
    planner_ = shows_places(*world_, own->sensors) ? "lookahead" : "greedy";
  if (!request.switching && planner_ != "greedy")
    throw InputError("only the greedy planner can do without switching");
  policy_origin_ = chooser.origin;
  policy_version_ = policy->engine_version;
  agents_ =
      policy->agents({planner_ == "greedy" ? Planning::Kind::greedy : Planning::Kind::lookahead,
                      request.written_order, request.switching});
}

Result Report::follow(const Task& task, const std::function<void()>& poll,
                      std::optional<AtomicFile>& trace) const try {
  EpisodeOptions options = options_for(task);
  options.poll = poll;
  options.recorded = trace ? options.episodes : 0;
  options.on_episodes = [&](std::span<Episode> episodes, ThreadPool& pool) {
    write_trace(episodes, {*world_, *task.mission, task.name}, pool, *trace);
  };
  Result result = run_episodes(*world_, *task.mission, agents_, options);
  result.name = task.name;
  return result;
} catch (const UnsupportedFormula& error) {
  if (!is_suite()) throw;
  return {.name = task.name,
          .formula = task.mission->formula(),
          .reading = task.mission->reading(),
          .unsupported = error.what()};
}

EpisodeOptions Report::options_for(const Task& task) const {
  EpisodeOptions options = options_;
  if (options.horizon == 0) options.horizon = task.horizon;
  return options;
}

/// An episode depends only on the seed and its number, so none is kept until it is to be drawn.
std::vector<Panel> Report::replay(long episodes, std::size_t tasks) const {
  std::vector<Panel> panels;
  for (auto result = results_.begin(); const Group& group : groups_) {
    for (const Task& task : group.tasks) {
      if (!result++->unsupported.empty()) continue;
      if (tasks-- == 0) return panels;
      EpisodeOptions options = options_for(task);
      options.recorded = options.episodes = std::min(options.episodes, episodes);
      const std::string title = (is_suite() ? task.name + ": " : "") + task.mission->reading();
      options.on_episodes = [&](std::span<Episode> played, ThreadPool& /*pool*/) {
        for (Episode& episode : played)
          panels.push_back({title, task.mission.get(), std::move(episode)});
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
  const Context context{*world_, method_, planner_, policy_origin_, policy_version_, options_.seed};
  return is_suite() ? suite_json(results_, context) : result_json(results_[0], context);
}

std::string Report::text(bool coloured) const {
  const std::string agent =
      policy_origin_.empty()
          ? "optimal planner, which is given the full map"
          : std::format("{}, policy {}",
                        planner_.empty() ? find_method(method_).title : planner_ + " planner",
                        policy_origin_);
  if (is_suite()) {
    return std::format("{}: {} episodes a task, seed {}, {}\n\n{}", world_->name, options_.episodes,
                       options_.seed, agent, suite_table(groups_, results_, find_method(method_)));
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
