#include "genz/evaluate/episodes.hpp"

#include <algorithm>
#include <atomic>

#include "genz/agent/control_loop.hpp"

namespace genz {
namespace {

constexpr long most_envs = 128;
constexpr long steps_between_polls = 64;

/// An environment's plan grows with places × states. This many of those in all is about 100 MB.
constexpr long planning_budget = 1'000'000;

/// Recorded steps that may wait in memory to be handed over.
constexpr long recording_budget = 2'000'000;

/// Episodes that the workers share out.
struct Queue {
  long first;
  long end;
  std::atomic<long> next;
  std::vector<Episode> records;         ///< one for each episode, or none
  std::atomic<bool> abandoned = false;  ///< some worker has failed
};

/// One thread's environments. Each takes the next episode as soon as its last one ends or, in
/// lockstep, when all have ended.
class Worker {
 public:
  Worker(const World& world, const Assignment& assignment, const AgentFactory& agents,
         std::uint64_t seed)
      : horizon_(assignment.horizon),
        seed_(seed),
        control_(assignment, agents),
        simulator_(world.make_env(assignment.envs, control_.reads_accelerations())),
        layouts_(simulator_->layouts()),
        percepts_(simulator_->percepts()),
        active_(assignment.envs),
        records_(assignment.envs) {}

  void drain(Queue& queue, const std::function<void()>& poll) try {
    while (queue.next < queue.end && !queue.abandoned) {
      if (layouts_ == nullptr) simulator_->reset_all(episode_stream(seed_, queue.next));
      for (const int env : percepts_.every_env) {
        if (start(env, queue)) running_.push_back(env);
      }
      for (long step = 0; !running_.empty() && !queue.abandoned; ++step) {
        if (poll && step % steps_between_polls == 0) poll();
        control_.act(percepts_, running_);
        simulator_->step(control_.actions(), active_);
        std::erase_if(running_, [&](int env) { return !carry_on(env, queue); });
      }
    }
  } catch (...) {
    queue.abandoned = true;
    throw;
  }

  Score score;

 private:
  /// Follows a step, and says whether the environment still has an episode to run.
  bool carry_on(int env, Queue& queue) {
    if (records_[env] != nullptr) record_step(env);
    control_.follow({percepts_, env});
    if (!is_over(env)) return true;
    finish(env);
    return layouts_ != nullptr && start(env, queue);
  }

  [[nodiscard]] bool is_over(int env) const {
    return is_final(control_.outcome(env)) || percepts_.endings[env] != Ending::none ||
           control_.monitor(env).steps() >= horizon_;
  }

  /// Says whether there was an episode left. Some are decided at position 0, and end at once.
  bool start(int env, Queue& queue) {
    for (long number = queue.next++; number < queue.end; number = queue.next++) {
      if (layouts_ != nullptr) layouts_->reset(env, episode_stream(seed_, number));
      control_.begin({percepts_, env});
      records_[env] = queue.records.empty() ? nullptr : &queue.records[number - queue.first];
      if (records_[env] != nullptr) record_start(env, number);
      active_[env] = 1;
      if (!is_over(env)) return true;
      finish(env);
      if (layouts_ == nullptr) break;
    }
    return false;
  }

  void record_start(int env, long number) {
    Episode& record = *records_[env];
    record.number = number;
    if (layouts_ != nullptr) {
      record.layout = layouts_->layout(env);
      record.drawing = layouts_->drawing(env);
    }
    const MonitorState& monitor = control_.monitor(env);
    if (!monitor.mission().goals().empty()) record.order = monitor.degeneralised()->order();
    record_position(env);
  }

  void record_step(int env) {
    Episode& record = *records_[env];
    for (int control = 0; control < control_.actions().columns(); ++control)
      record.actions.push_back(control_.actions()[control][env]);
    record.goals.push_back(control_.intent(env).goal);
    record_position(env);
  }

  void record_position(int env) {
    if (layouts_ != nullptr) records_[env]->states.push_back(layouts_->state(env));
    records_[env]->labels.push_back(percepts_.labels[env]);
  }

  void finish(int env) {
    const MonitorState& monitor = control_.monitor(env);
    const Outcome outcome = control_.outcome(env);
    const Ending ending = percepts_.endings[env];
    const EpisodeSummary summary{
        outcome,
        control_.status(env),
        ending == Ending::escaped || (ending == Ending::terminated && !is_success(outcome)),
        static_cast<int>(monitor.steps()),
        static_cast<int>(std::min(monitor.held_since(), monitor.steps())),
        static_cast<int>(monitor.visits())};
    score.add(summary);
    if (records_[env] != nullptr) static_cast<EpisodeSummary&>(*records_[env]) = summary;
    active_[env] = 0;
  }

  int horizon_;
  std::uint64_t seed_;
  ControlLoop control_;
  std::unique_ptr<VectorEnv> simulator_;
  Layouts* layouts_;
  const Percepts& percepts_;
  std::vector<int> running_;
  std::vector<std::uint8_t> active_;  ///< the same, as a flag for each environment
  std::vector<Episode*> records_;
};

Figures figures_of(const Score& score, const Mission& mission) {
  Figures figures{.violation = score.share(score.count(Outcome::violated))};
  if (mission.has_visits()) figures.visits = score.visits.estimate();
  if (!mission.is_recurring()) {
    figures.success = score.share(score.steps.count);
    figures.steps = score.steps.estimate();
  }
  return figures;
}

}  // namespace

Result run_episodes(const World& world, const Mission& mission, const AgentFactory& agents,
                    const EpisodeOptions& options) {
  const int horizon = options.horizon > 0 ? options.horizon : world.horizon;
  ThreadPool pool(
      options.threads,
      world.moves_in_lockstep() ? 1 : static_cast<int>(std::clamp(options.episodes / 4, 1L, 256L)));
  const long plan_size = std::max<long>(1, world.place_count()) * mission.monitor().states();
  const long share = (options.episodes + pool.size() - 1) / pool.size();
  const long envs = world.moves_in_lockstep()
                        ? world.copies
                        : std::clamp(planning_budget / plan_size, 1L, std::min(share, most_envs));

  std::vector<std::unique_ptr<Worker>> workers(pool.size());
  pool.run(pool.size(), [&](int thread) {
    workers[thread] = std::make_unique<Worker>(
        world, Assignment{world, mission, static_cast<int>(envs), horizon}, agents, options.seed);
  });

  const long recorded = std::min(options.recorded, options.episodes);
  for (long first = 0; first < options.episodes;) {
    long block = std::clamp(recording_budget / horizon, 1L, 4096L);
    // Recording must not change who shares a reset.
    if (world.moves_in_lockstep()) block = envs;
    const long end = first < recorded ? std::min(first + block, recorded) : options.episodes;
    Queue queue{first, end, first, std::vector<Episode>(first < recorded ? end - first : 0)};
    pool.run(pool.size(), [&](int thread) {
      workers[thread]->drain(queue, thread == 0 ? options.poll : nullptr);
    });
    if (!queue.records.empty()) options.on_episodes(queue.records, pool);
    first = end;
  }

  Result result{.formula = mission.formula(), .reading = mission.reading(), .horizon = horizon};
  for (const auto& worker : workers) result.score += worker->score;
  result.figures = figures_of(result.score, mission);
  return result;
}

}  // namespace genz
