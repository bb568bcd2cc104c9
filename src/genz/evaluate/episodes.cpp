#include "genz/evaluate/episodes.hpp"

#include <algorithm>
#include <atomic>

#include "genz/agent/control_loop.hpp"

namespace genz {
namespace {

constexpr long steps_between_polls = 64;

/// The most places × automaton states over a thread's environments: about 100 MB of plans.
constexpr long planning_budget = 1'000'000;

/// Recorded steps that may wait in memory to be handed over.
constexpr long recording_budget = 2'000'000;

/// The memory that a kept episode takes beside its moves, as a number of steps.
constexpr long steps_an_entry_weighs = 20;

/// Episodes that the workers share out.
struct Queue {
  long first;
  long end;
  std::atomic<long> next;
  std::vector<Episode> records;         ///< one for each episode, or none
  std::atomic<bool> abandoned = false;  ///< some worker has failed
};

void record_position(const Layouts* layouts, const Percept& percept, Episode& record) {
  if (layouts != nullptr) record.states.push_back(layouts->state(percept.env));
  if (layouts != nullptr)
    std::ranges::copy(layouts->people(percept.env), std::back_inserter(record.people));
  record.labels.push_back(percept.label());
}

void record_start(const Layouts* layouts, const Percept& percept, long number, Episode& record) {
  record.number = number;
  if (layouts != nullptr) {
    record.layout = layouts->layout(percept.env);
    record.drawing = layouts->drawing(percept.env);
  }
  record_position(layouts, percept, record);
}

/// One thread's environments. Each takes the next episode as soon as its last one ends or, in
/// lockstep, when all have ended.
class Worker {
 public:
  Worker(const World& world, const Assignment& assignment, const AgentFactory& agents,
         const EpisodeOptions& options, std::span<EpisodeSummary> summaries)
      : horizon_(assignment.horizon),
        options_(options),
        summaries_(summaries),
        control_(assignment, agents),
        simulator_(world.make_env(assignment.envs, control_.reads_accelerations())),
        layouts_(simulator_->layouts()),
        percepts_(simulator_->percepts()),
        active_(assignment.envs),
        episodes_(assignment.envs) {}

  void drain(Queue& queue, const std::function<void()>& poll) try {
    while (queue.next < queue.end && !queue.abandoned) {
      if (layouts_ == nullptr) simulator_->reset_all(episode_stream(options_.seed, queue.next));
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
  std::map<long, Moves> kept;

 private:
  /// An episode that is under way.
  struct Running {
    long number = 0;
    Episode* record = nullptr;
    int interventions = 0;
    bool has_moves = false;
    Moves moves;
  };

  /// Follows a step, and says whether the environment still has an episode to run.
  bool carry_on(int env, Queue& queue) {
    episodes_[env].interventions += is_intervention(control_.driver(env)) ? 1 : 0;
    if (episodes_[env].has_moves) record_step(env);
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
      if (layouts_ != nullptr) layouts_->reset(env, episode_stream(options_.seed, number));
      control_.begin({percepts_, env});
      begin_record(env, number,
                   queue.records.empty() ? nullptr : &queue.records[number - queue.first]);
      active_[env] = 1;
      if (!is_over(env)) return true;
      finish(env);
      if (layouts_ == nullptr) break;
    }
    return false;
  }

  void begin_record(int env, long number, Episode* record) {
    Running& own = episodes_[env];
    own.number = number;
    own.record = record;
    own.interventions = 0;
    own.has_moves = record != nullptr || options_.kept_moves > 0;
    if (!own.has_moves) return;
    own.moves.actions.clear();
    own.moves.goals.clear();
    own.moves.drivers.clear();
    own.moves.routes.clear();
    const MonitorState& monitor = control_.monitor(env);
    if (!monitor.mission().goals().empty()) own.moves.order = monitor.degeneralised()->order();
    if (record != nullptr) record_start(layouts_, {percepts_, env}, number, *record);
  }

  void record_step(int env) {
    Running& own = episodes_[env];
    for (int control = 0; control < control_.actions().columns(); ++control)
      own.moves.actions.push_back(control_.actions()[control][env]);
    const std::optional<Label> goal = control_.intent(env).goal;
    const std::span<const Point> route = control_.route(env);
    if (route.size() > 2 && (own.moves.goals.empty() || own.moves.goals.back() != goal))
      own.moves.routes.emplace_back(route.begin(), route.end());
    own.moves.goals.push_back(goal);
    own.moves.drivers.push_back(control_.driver(env));
    if (own.record != nullptr) record_position(layouts_, {percepts_, env}, *own.record);
  }

  void end_record(Running& own, const EpisodeSummary& summary, bool failed) {
    if (!summaries_.empty()) summaries_[own.number] = summary;
    static_cast<EpisodeSummary&>(own.moves) = summary;
    if (own.record != nullptr) static_cast<Moves&>(*own.record) = own.moves;
    if (options_.kept_moves == 0) return;
    if (own.number >= episodes_pictured && kept_steps_ >= options_.kept_moves / (failed ? 1 : 2))
      return;
    kept[own.number] = own.moves;
    kept_steps_ += summary.steps + steps_an_entry_weighs;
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
        static_cast<int>(monitor.visits()),
        episodes_[env].interventions,
        simulator_->bumps(env)};
    score.add(summary);
    end_record(episodes_[env], summary, summary.has_failed(monitor.mission()));
    active_[env] = 0;
  }

  int horizon_;
  const EpisodeOptions& options_;
  std::span<EpisodeSummary> summaries_;
  ControlLoop control_;
  std::unique_ptr<VectorEnv> simulator_;
  Layouts* layouts_;
  const Percepts& percepts_;
  std::vector<int> running_;
  std::vector<std::uint8_t> active_;  ///< the same, as a flag for each environment
  std::vector<Running> episodes_;
  long kept_steps_ = 0;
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
  const long envs = world.moves_in_lockstep() ? world.copies
                                              : std::clamp(planning_budget / plan_size, 1L,
                                                           std::min(share, options.most_envs));

  Result result{.formula = mission.formula(), .reading = mission.reading(), .horizon = horizon};
  const long last = options.first + options.episodes;
  result.summaries.resize(options.keeps_summaries ? last : 0);

  std::vector<std::unique_ptr<Worker>> workers(pool.size());
  pool.run(pool.size(), [&](int thread) {
    workers[thread] =
        std::make_unique<Worker>(world, Assignment{world, mission, static_cast<int>(envs), horizon},
                                 agents, options, result.summaries);
  });

  const long recorded = std::min(options.first + options.recorded, last);
  for (long first = options.first; first < last;) {
    long block = std::clamp(recording_budget / horizon, 1L, 4096L);
    // Recording must not change which episodes are reset together.
    if (world.moves_in_lockstep()) block = envs;
    const long end = first < recorded ? std::min(first + block, recorded) : last;
    Queue queue{first, end, first, std::vector<Episode>(first < recorded ? end - first : 0)};
    pool.run(pool.size(), [&](int thread) {
      workers[thread]->drain(queue, thread == 0 ? options.poll : nullptr);
    });
    if (!queue.records.empty()) options.on_episodes(queue.records, pool);
    first = end;
  }

  for (const auto& worker : workers) {
    result.score += worker->score;
    result.moves.merge(worker->kept);
  }
  result.figures = figures_of(result.score, mission);
  return result;
}

Episode replay_moves(const World& world, std::uint64_t seed, long number, const Moves& moves) {
  Episode episode{moves};
  const auto simulator = world.make_env(1, true);
  const Percept percept{simulator->percepts(), 0};
  simulator->layouts()->reset(0, episode_stream(seed, number));
  record_start(simulator->layouts(), percept, number, episode);
  for (std::size_t first = 0; first < episode.actions.size(); first += world.actions.size) {
    simulator->step({&episode.actions[first], 1}, std::array<std::uint8_t, 1>{1});
    record_position(simulator->layouts(), percept, episode);
  }
  return episode;
}

}  // namespace genz
