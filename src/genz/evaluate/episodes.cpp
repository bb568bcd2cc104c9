#include "genz/evaluate/episodes.hpp"

#include <algorithm>
#include <atomic>

namespace genz {
namespace {

constexpr long most_envs = 128;
constexpr long steps_between_polls = 64;

/// An environment's plan grows with places × states. This many of those in all is about 100 MB.
constexpr long planning_budget = 1'000'000;

/// Recorded steps that may wait in memory to be handed over.
constexpr long recording_budget = 2'000'000;

/// Keeps evaluation's layouts apart from those of training with the same seed.
constexpr std::uint64_t evaluation_stream = ~std::uint64_t{0};

/// Episodes that the workers share out.
struct Queue {
  long first;
  long end;
  std::atomic<long> next;
  std::vector<Episode> records;         ///< one for each episode, or none
  std::atomic<bool> abandoned = false;  ///< some worker has failed
};

/// One thread's environments. An environment takes the next episode as soon as its last one ends,
/// or in lockstep, when all have ended.
class Worker {
 public:
  Worker(const Assignment& assignment, const AgentFactory& agents, std::uint64_t seed)
      : assignment_(assignment),
        lockstep_(assignment.world.moves_in_lockstep()),
        layouts_(Random(seed).fork(evaluation_stream)),
        agent_(agents(assignment)),
        batch_(assignment.world.batch(assignment.envs, agent_->sensors())),
        actions_(assignment.world.actions.size, assignment.envs),
        monitors_(assignment.envs, MonitorState(assignment.mission, 0)),
        active_(assignment.envs),
        records_(assignment.envs) {}

  void drain(Queue& queue, const std::function<void()>& poll) try {
    while (queue.next < queue.end && !queue.abandoned) {
      if (lockstep_) batch_->reset_together(layouts_.fork(queue.next));
      int running = 0;
      for (int env = 0; env < assignment_.envs; ++env) running += start(env, queue) ? 1 : 0;
      for (long step = 0; running > 0 && !queue.abandoned; ++step) {
        if (poll && step % steps_between_polls == 0) poll();
        running -= advance(queue);
      }
    }
  } catch (...) {
    queue.abandoned = true;
    throw;
  }

  Score score;

 private:
  /// Takes one world step, and gives the number of environments that it has left idle.
  int advance(Queue& queue) {
    agent_->act(*batch_, monitors_, active_, actions_);
    batch_->step(actions_, active_);
    int idle = 0;
    for (int env = 0; env < assignment_.envs; ++env) {
      if (active_[env] == 0) continue;
      monitors_[env].step(batch_->labels[env]);
      if (records_[env] != nullptr) record_step(env);
      if (!is_over(env)) continue;
      finish(env);
      active_[env] = 0;
      if (lockstep_ || !start(env, queue)) ++idle;
    }
    return idle;
  }

  [[nodiscard]] bool is_over(int env) const {
    const MonitorState& monitor = monitors_[env];
    return monitor.is_decided() || batch_->escaped[env] != 0 ||
           batch_->endings[env] != Ending::none || monitor.steps() >= assignment_.horizon;
  }

  /// Says whether there was an episode left. Some are decided at position 0, and end at once.
  bool start(int env, Queue& queue) {
    for (long number = queue.next++; number < queue.end; number = queue.next++) {
      batch_->reset(env, layouts_.fork(number));
      monitors_[env] = MonitorState(assignment_.mission, batch_->labels[env]);
      records_[env] = queue.records.empty() ? nullptr : &queue.records[number - queue.first];
      if (records_[env] != nullptr) {
        *records_[env] = {number, batch_->scene(env), {batch_->state(env)}, {batch_->labels[env]}};
      }
      if (!is_over(env)) {
        agent_->begin(*batch_, env, monitors_[env]);
        active_[env] = 1;
        return true;
      }
      finish(env);
      if (lockstep_) break;
    }
    return false;
  }

  void record_step(int env) {
    Episode& record = *records_[env];
    for (int control = 0; control < actions_.columns(); ++control)
      record.actions.push_back(actions_[control][env]);
    record.goals.push_back(agent_->goal(env));
    record.states.push_back(batch_->state(env));
    record.labels.push_back(batch_->labels[env]);
  }

  void finish(int env) {
    const MonitorState& monitor = monitors_[env];
    const Ending ending = batch_->escaped[env] != 0 ? Ending::escaped : batch_->endings[env];
    const Outcome outcome = judge(monitor, ending);
    const bool escaped =
        ending == Ending::escaped || (ending == Ending::terminated && !is_success(outcome));
    const long steps = outcome == Outcome::holding ? monitor.held_since() : monitor.steps();
    score.add(outcome, static_cast<int>(steps), static_cast<int>(monitor.visits()));
    if (records_[env] == nullptr) return;
    records_[env]->outcome = outcome;
    records_[env]->escaped = escaped;
    records_[env]->held_since = steps;
    records_[env]->visits = static_cast<int>(monitor.visits());
    if (!assignment_.mission.goals().empty())
      records_[env]->order = monitor.degeneralised()->order();
  }

  Assignment assignment_;
  bool lockstep_;
  Random layouts_;
  std::unique_ptr<Agent> agent_;
  std::unique_ptr<VectorEnv> batch_;
  Columns actions_;
  std::vector<MonitorState> monitors_;
  std::vector<std::uint8_t> active_;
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
  const long plan_size = std::max<long>(1, world.place_count) * mission.monitor().states();
  const long share = (options.episodes + pool.size() - 1) / pool.size();
  const long envs = world.moves_in_lockstep()
                        ? world.copies
                        : std::clamp(planning_budget / plan_size, 1L, std::min(share, most_envs));

  std::vector<std::unique_ptr<Worker>> workers(pool.size());
  pool.run(pool.size(), [&](int thread) {
    workers[thread] = std::make_unique<Worker>(
        Assignment{world, mission, horizon, static_cast<int>(envs)}, agents, options.seed);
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
