#include <unistd.h>

#include <cstdlib>
#include <iostream>

#include "commands.hpp"
#include "genz/core/error.hpp"
#include "genz/core/text.hpp"
#include "genz/methods/genz/agent.hpp"
#include "genz/methods/genz/library.hpp"
#include "genz/report/json.hpp"
#include "genz/report/pictures.hpp"
#include "genz/report/story.hpp"
#include "genz/report/table.hpp"

namespace genz::cli {
namespace {

constexpr long episodes_pictured = 6;
constexpr std::size_t tasks_pictured = 24;

/// What `run` and `eval` share: the agent, and the files that episodes go to.
class Follower {
 public:
  /// The files are opened first, so that a bad path is refused before any work is done.
  Follower(const FollowArguments& arguments, const World& world)
      : context{world, arguments.planner, "", arguments.seed},
        arguments_(arguments),
        world_(world) {
    if (!arguments.trace.empty() && arguments.trace == arguments.picture)
      throw InputError("--trace and --picture name the same file");
    if (!arguments.trace.empty()) trace_.emplace(arguments.trace);
    if (!arguments.picture.empty()) picture_.emplace(arguments.picture);

    const auto kind = static_cast<Planning::Kind>(
        std::ranges::find(planner_names, arguments.planner) - planner_names.begin());
    const auto policy =
        kind == Planning::Kind::optimal ? nullptr : std::make_shared<Policy>(find_policy());
    agents_ = genz_agents(policy, {kind, arguments.written_order});
  }

  /// Keeps the first `pictured` episodes as panels.
  Result follow(const Task& task, long pictured) {
    const Mission& mission = *task.mission;
    const auto keep = [&](Episode episode) {
      if (trace_) trace_->write(episode_json(episode, world_, mission, task.name));
      if (episode.number >= pictured) return;
      panels.push_back({(task.name.empty() ? "" : task.name + ": ") + mission.reading(), &mission,
                        std::move(episode)});
    };
    Result result =
        run_episodes(world_, mission, agents_,
                     {.episodes = arguments_.episodes,
                      .horizon = arguments_.horizon > 0 ? arguments_.horizon : task.horizon,
                      .seed = arguments_.seed,
                      .threads = arguments_.threads,
                      .recorded = trace_ ? arguments_.episodes : pictured,
                      .on_episode = keep});
    result.name = task.name;
    return result;
  }

  void commit_files() {
    if (trace_) trace_->commit();
    if (!picture_) return;
    picture_->write(episode_picture(panels, world_));
    picture_->commit();
  }

  [[nodiscard]] std::string agent_description() const {
    if (context.policy.empty()) return "optimal planner, which is given the full map";
    return std::format("{} planner, policy {}", context.planner, context.policy);
  }

  Context context;
  std::vector<Panel> panels;

 private:
  Policy find_policy() {
    if (!arguments_.policy.empty()) {
      context.policy = arguments_.policy;
      Policy policy = Policy::load(arguments_.policy);
      const bool runs = policy.incompatibility(world_).empty();
      if (const std::string reason = policy.misfit(world_); !reason.empty()) {
        const std::string message = std::format("the policy {} does not fit {}: {}",
                                                arguments_.policy, world_.name, reason);
        if (!runs || !arguments_.allow_misfit)
          throw InputError("{}{}", message, runs ? "; pass --allow-misfit to run it anyway" : "");
        std::cerr << "genz: " << message << '\n';
      }
      return policy;
    }
    if (std::optional<Policy> policy = bundled_policy(world_)) {
      context.policy = "bundled for " + policy->world_name;
      return std::move(*policy);
    }
    context.policy = "trained for this world";
    return cached_policy(
        world_, {.threads = arguments_.threads, .report = progress_display()},
        [&](const std::filesystem::path& folder) {
          std::cerr << std::format(
              "genz: no bundled policy fits {}; training one, to be cached in {}\n", world_.name,
              folder.string());
        });
  }

  const FollowArguments& arguments_;
  const World& world_;
  std::optional<AtomicFile> trace_;
  std::optional<AtomicFile> picture_;
  AgentFactory agents_;
};

}  // namespace

void run(const FollowArguments& arguments) {
  const auto world = load_world(arguments.world);
  const auto mission = std::make_shared<Mission>(arguments.subject, world->alphabet);
  Follower follower(arguments, *world);
  const bool sketched = arguments.episodes == 1 && !arguments.json;
  const Result result =
      follower.follow({.mission = mission}, !arguments.picture.empty() ? episodes_pictured
                                            : sketched                 ? 1
                                                                       : 0);
  follower.commit_files();
  if (arguments.json) {
    std::cout << result_json(result, follower.context);
    return;
  }

  std::vector<std::vector<std::string>> rows{
      {"read as", mission->reading()},
      {"world", std::format("{}, seed {}", world->name, arguments.seed)},
      {"agent", follower.agent_description()}};
  if (sketched) {
    const Episode& episode = follower.panels[0].episode;
    const bool coloured = isatty(STDOUT_FILENO) != 0 && std::getenv("NO_COLOR") == nullptr;
    std::cout << episode_sketch(episode, *mission, *world, coloured) << '\n';
    rows.push_back({"outcome", verdict_of(episode, *mission)});
  } else {
    std::ranges::copy(figure_rows(result), std::back_inserter(rows));
  }
  std::cout << align(rows);
}

void evaluate(const FollowArguments& arguments) {
  const auto world = load_world(arguments.world);
  const std::vector<Group> groups = load_suite(arguments.subject, *world);
  Follower follower(arguments, *world);
  std::vector<Result> results;
  for (const Group& group : groups) {
    for (const Task& task : group.tasks) {
      results.push_back(follower.follow(
          task, !arguments.picture.empty() && results.size() < tasks_pictured ? 1 : 0));
    }
  }
  follower.commit_files();
  if (arguments.json) {
    std::cout << suite_json(results, follower.context);
    return;
  }
  std::cout << std::format("{}: {} episodes a task, seed {}, {}\n\n", world->name,
                           arguments.episodes, arguments.seed, follower.agent_description())
            << suite_table(groups, results);
}

}  // namespace genz::cli
