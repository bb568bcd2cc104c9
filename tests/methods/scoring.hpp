#pragma once

#include "genz/evaluate/episodes.hpp"
#include "genz/evaluate/suite.hpp"
#include "genz/methods/genz/agent.hpp"
#include "genz/methods/library.hpp"
#include "support.hpp"

namespace genz {

inline constexpr Planning greedy{Planning::Kind::greedy};
inline constexpr Planning lookahead{Planning::Kind::lookahead};
inline constexpr Planning optimal{Planning::Kind::optimal};

/// Mean figures; −1 where there is none.
struct Means {
  double success, violation, steps, visits;

  explicit Means(const Figures& figures)
      : success(mean(figures.success)),
        violation(mean(figures.violation)),
        steps(mean(figures.steps)),
        visits(mean(figures.visits)) {}

  static double mean(const std::optional<Estimate>& estimate) {
    return estimate ? estimate->mean : -1;
  }
};

/// A world and a policy, ready to be given formulas.
struct Trial {
  explicit Trial(const std::string& world_name)
      : Trial(load_world(world_name), *bundled_policy(*load_world(world_name))) {}
  Trial(std::shared_ptr<const World> where, GenzPolicy trained)
      : world(std::move(where)), policy(std::make_shared<GenzPolicy>(std::move(trained))) {}

  [[nodiscard]] Means run(const std::string& formula, Planning planning,
                          const EpisodeOptions& options = {.episodes = 500}) const {
    return Means(run_episodes(*world, Mission(formula, world->alphabet),
                              genz_agents(policy, planning), options)
                     .figures);
  }

  [[nodiscard]] Means run(const Group& group, Planning planning, long episodes) const {
    std::vector<Figures> figures;
    for (const Task& task : group.tasks) {
      figures.push_back(run_episodes(*world, *task.mission, genz_agents(policy, planning),
                                     {episodes, task.horizon})
                            .figures);
    }
    return Means(average(figures));
  }

  std::shared_ptr<const World> world;
  std::shared_ptr<const GenzPolicy> policy;
};

}  // namespace genz
