#pragma once

#include <functional>

#include "genz/core/threads.hpp"
#include "genz/env/world.hpp"
#include "genz/evaluate/statistics.hpp"

namespace genz {

/// What an agent did in one episode, and how that ended.
struct Moves : EpisodeSummary {
  // One for each step.
  std::vector<float> actions;  ///< each as many numbers as the world's action has
  std::vector<std::optional<Label>> goals;
  std::vector<Driver> drivers;

  std::vector<int> order;  ///< in which the `GF` goals were counted

  /// The first route of each leg that had to go round something.
  std::vector<std::vector<Point>> routes;
};

/// All that happened in one episode. A world with no layouts gives no layout, drawing or states.
struct Episode : Moves {
  long number = 0;
  std::string layout;
  Drawing drawing;

  // One for each position of the trace, from 0.
  std::vector<BodyState> states;
  std::vector<Label> labels;
  std::vector<Point> people;  ///< as many at each
};

/// The random stream of the episode with this number, in any evaluation with this seed. It is apart
/// from those of training.
inline Random episode_stream(std::uint64_t seed, long number) {
  return Random(seed).fork(~std::uint64_t{0}).fork(number);
}

inline constexpr long episodes_pictured = 6;

struct EpisodeOptions {
  long episodes = 1;
  int horizon = 0;  ///< 0 for the world's
  std::uint64_t seed = 0;
  int threads = 0;  ///< 0 for every core

  /// The first `recorded` episodes are handed over in order, a bounded number at a time. The
  /// pool is free meanwhile.
  long recorded = 0;
  std::function<void(std::span<Episode>, ThreadPool&)> on_episodes;

  long first = 0;        ///< the number of the first episode
  long most_envs = 128;  ///< that a thread steps together
  bool keeps_summaries = false;

  /// How many steps of moves to keep, for replaying a nondeterministic agent. Half are reserved for
  /// failed episodes, and the first few episodes are always kept.
  long kept_moves = 0;

  /// Called every few milliseconds on the caller's thread. It may throw, to stop the run.
  std::function<void()> poll;
};

/// The results of one task.
struct Result {
  std::string name;
  std::string formula;
  std::string reading;
  int horizon = 0;
  Score score;
  Figures figures;
  std::string unsupported;  ///< why the method cannot express the formula, if it cannot

  // Where the options ask for them, by the episode's number.
  std::vector<EpisodeSummary> summaries;
  std::map<long, Moves> moves;
};

/// Runs a mission on fresh layouts. Each episode depends only on the seed and its own number.
Result run_episodes(const World& world, const Mission& mission, const AgentFactory& agents,
                    const EpisodeOptions& options);

/// The episode in which those moves were made. The world must have layouts.
Episode replay_moves(const World& world, std::uint64_t seed, long number, const Moves& moves);

}  // namespace genz
