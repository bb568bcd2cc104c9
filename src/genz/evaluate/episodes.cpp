#include "genz/evaluate/episodes.hpp"

#include <algorithm>
#include <atomic>

namespace genz {
namespace {

constexpr long most_lanes = 128;
constexpr long steps_between_polls = 64;

/// A lane's plan grows with places × states. This many of those in all is about 100 MB.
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

/// One thread's lanes. A lane takes the next episode as soon as its last one ends, or in
/// lockstep, when all have ended.
class Worker {
 public:
  Worker(const Assignment& assignment, const AgentFactory& agents, std::uint64_t seed)
      : assignment_(assignment),
        lockstep_(assignment.world.moves_in_lockstep()),
        layouts_(Random(seed).fork(evaluation_stream)),
        agent_(agents(assignment)),
        batch_(assignment.world.batch(assignment.lanes, agent_->sensors())),
        actions_(assignment.world.actions.size, assignment.lanes),
        trackers_(assignment.lanes, Tracker(assignment.mission, 0)),
        active_(assignment.lanes),
        records_(assignment.lanes) {}

  void drain(Queue& queue, const std::function<void()>& poll) try {
    while (queue.next < queue.end && !queue.abandoned) {
      if (lockstep_) batch_->reset_together(layouts_.fork(queue.next));
      int running = 0;
      for (int lane = 0; lane < assignment_.lanes; ++lane) running += start(lane, queue) ? 1 : 0;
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
  /// Takes one world step, and gives the number of lanes that it has left idle.
  int advance(Queue& queue) {
    agent_->act(*batch_, trackers_, active_, actions_);
    batch_->step(actions_, active_);
    int idle = 0;
    for (int lane = 0; lane < assignment_.lanes; ++lane) {
      if (active_[lane] == 0) continue;
      trackers_[lane].step(batch_->labels[lane]);
      if (records_[lane] != nullptr) record_step(lane);
      if (!is_over(lane)) continue;
      finish(lane);
      active_[lane] = 0;
      if (lockstep_ || !start(lane, queue)) ++idle;
    }
    return idle;
  }

  [[nodiscard]] bool is_over(int lane) const {
    const Tracker& tracker = trackers_[lane];
    return tracker.is_decided() || batch_->escaped[lane] != 0 ||
           batch_->endings[lane] != Ending::none || tracker.steps() >= assignment_.horizon;
  }

  /// Says whether there was an episode left. Some are decided at position 0, and end at once.
  bool start(int lane, Queue& queue) {
    for (long number = queue.next++; number < queue.end; number = queue.next++) {
      batch_->reset(lane, layouts_.fork(number));
      trackers_[lane] = Tracker(assignment_.mission, batch_->labels[lane]);
      records_[lane] = queue.records.empty() ? nullptr : &queue.records[number - queue.first];
      if (records_[lane] != nullptr) {
        *records_[lane] = {
            number, batch_->scene(lane), {batch_->state(lane)}, {batch_->labels[lane]}};
      }
      if (!is_over(lane)) {
        agent_->begin(*batch_, lane, trackers_[lane]);
        active_[lane] = 1;
        return true;
      }
      finish(lane);
      if (lockstep_) break;
    }
    return false;
  }

  void record_step(int lane) {
    Episode& record = *records_[lane];
    for (int control = 0; control < actions_.columns(); ++control)
      record.actions.push_back(actions_[control][lane]);
    record.goals.push_back(agent_->goal(lane));
    record.states.push_back(batch_->state(lane));
    record.labels.push_back(batch_->labels[lane]);
  }

  void finish(int lane) {
    const Tracker& tracker = trackers_[lane];
    const Ending ending = batch_->escaped[lane] != 0 ? Ending::escaped : batch_->endings[lane];
    const Outcome outcome = judge(tracker, ending);
    const bool escaped =
        ending == Ending::escaped || (ending == Ending::terminated && !is_success(outcome));
    const long steps = outcome == Outcome::holding ? tracker.held_since() : tracker.steps();
    score.add(outcome, static_cast<int>(steps), static_cast<int>(tracker.visits()));
    if (records_[lane] == nullptr) return;
    records_[lane]->outcome = outcome;
    records_[lane]->escaped = escaped;
    records_[lane]->held_since = steps;
    records_[lane]->visits = static_cast<int>(tracker.visits());
    if (!assignment_.mission.goals().empty()) records_[lane]->order = tracker.patrol()->order();
  }

  Assignment assignment_;
  bool lockstep_;
  Random layouts_;
  std::unique_ptr<Agent> agent_;
  std::unique_ptr<Batch> batch_;
  Columns actions_;
  std::vector<Tracker> trackers_;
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
  const long lanes = world.moves_in_lockstep()
                         ? world.copies
                         : std::clamp(planning_budget / plan_size, 1L, std::min(share, most_lanes));

  std::vector<std::unique_ptr<Worker>> workers(pool.size());
  pool.run(pool.size(), [&](int thread) {
    workers[thread] = std::make_unique<Worker>(
        Assignment{world, mission, horizon, static_cast<int>(lanes)}, agents, options.seed);
  });

  const long recorded = std::min(options.recorded, options.episodes);
  for (long first = 0; first < options.episodes;) {
    long block = std::clamp(recording_budget / horizon, 1L, 4096L);
    // Recording must not change who shares a reset.
    if (world.moves_in_lockstep()) block = lanes;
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
