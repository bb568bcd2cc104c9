#pragma once

#include "genz/app/library.hpp"
#include "genz/evaluate/episodes.hpp"
#include "genz/evaluate/suite.hpp"
#include "genz/methods/genz/policy.hpp"
#include "support.hpp"

namespace genz {

inline const Planning greedy{"greedy"};
inline const Planning lookahead{"lookahead"};
inline const Planning optimal{"optimal"};

inline std::vector<Group> load_suite(const std::string& name, const World& world) {
  return compile_suite(find_suite(name, world), world.alphabet, method_names());
}

/// Mean figures. A missing one is NaN, which fails every comparison.
struct Means {
  double success, violation, steps, visits;

  explicit Means(const Figures& figures)
      : success(mean(figures.success)),
        violation(mean(figures.violation)),
        steps(mean(figures.steps)),
        visits(mean(figures.visits)) {}

  static double mean(const std::optional<Estimate>& estimate) {
    return estimate ? estimate->mean : NAN;
  }
};

/// A world and a policy, ready to be given formulas.
struct Trial {
  explicit Trial(const std::string& world_name, const std::string& method = "genz")
      : world(load_world(world_name)), policy(bundled_policy(*world, method)) {}
  Trial(std::shared_ptr<const World> where, GenzPolicy trained)
      : world(std::move(where)), policy(std::make_shared<GenzPolicy>(std::move(trained))) {}

  [[nodiscard]] const GenzPolicy& genz() const { return dynamic_cast<const GenzPolicy&>(*policy); }

  [[nodiscard]] AgentFactory agents(const Planning& planning) const {
    return planning.planner == "optimal" ? planning_agents(planning)
                                         : policy->agents(*world, planning);
  }

  [[nodiscard]] Means run(const std::string& formula, const Planning& planning,
                          const EpisodeOptions& options = {.episodes = 500}) const {
    return Means(
        run_episodes(*world, Mission(formula, world->alphabet), agents(planning), options).figures);
  }

  [[nodiscard]] Means run(const Group& group, const Planning& planning, long episodes) const {
    std::vector<Figures> figures;
    for (const Task& task : group.tasks) {
      figures.push_back(
          run_episodes(*world, *task.mission, agents(planning), {episodes, task.horizon}).figures);
    }
    return Means(average(figures));
  }

  [[nodiscard]] std::vector<Episode> episodes(const Mission& mission, const Planning& planning,
                                              EpisodeOptions options) const {
    std::vector<Episode> all;
    options.recorded = options.episodes;
    options.on_episodes = [&](std::span<Episode> played, ThreadPool& /*pool*/) {
      std::ranges::move(played, std::back_inserter(all));
    };
    run_episodes(*world, mission, agents(planning), options);
    return all;
  }

  std::shared_ptr<const World> world;
  std::shared_ptr<const Policy> policy;
};

}  // namespace genz
