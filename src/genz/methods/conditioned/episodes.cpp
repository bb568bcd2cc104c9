#include "genz/methods/conditioned/episodes.hpp"

#include "genz/core/text.hpp"
#include "genz/methods/conditioned/cached_task_encoder.hpp"
#include "genz/methods/repeated_steps.hpp"

namespace genz {
namespace {

/// Assigns tasks to environments and rewards them, in a world or in symbolic pretraining.
class Episodes : public Tasks {
 public:
  Episodes(const ConditionedPolicy& policy, std::span<const Mission* const> held_out,
           const int& stage, int envs, Random random)
      : settings_(policy.settings),
        space_(policy.definition.tasks(policy)),
        random_(random),
        tasks_(envs),
        steps_(envs),
        decisions_(envs),
        stage_(stage) {
    handles.resize(envs);
    for (const Mission* mission : held_out)
      std::ranges::copy(space_->tasks_for(*mission, policy.alphabet),
                        std::back_inserter(held_out_));
  }

  TaskEncoder* task_encoder() override { return &*task_encoder_; }

 protected:
  /// Gives an environment a new task, which the current label has not decided.
  void deal(int env, Label label) {
    int task = TaskSpace::failed;
    for (int attempt = 0; task < 0 || contains(held_out_, task); ++attempt) {
      if (uses_left_-- == 0 || attempt > 0) {
        drawn_ = space_->draw(stage_, random_);
        uses_left_ = settings_.task_reuse - 1;
      }
      // With few names, every task may be decided by the label underfoot. One is then dealt unread.
      tasks_[env] = task = attempt < 100 ? space_->next(drawn_, label) : drawn_;
    }
    steps_[env] = decisions_[env] = 0;
    handles[env] = space_->handle(tasks_[env], label);
  }

  /// Moves an environment on to `task`, `steps` later, and fills in its row of the rollout but the
  /// discount. A task that has become a held-out one is cut short, for the critic to estimate.
  Ending settle(int env, int task, Label label, int steps, int patience, Rollout& rollout,
                std::size_t row, TrainingStatistics& statistics) {
    tasks_[env] = task;
    steps_[env] += steps;
    statistics.world_steps += steps;
    const bool solved = task == TaskSpace::solved;
    const bool failed = task == TaskSpace::failed;
    const bool timed_out = steps_[env] >= patience;
    // A policy that is punished before it can reach anything learns only to keep still.
    rollout.reward[row] = solved ? 1 : failed && stage_ > 0 ? settings_.violation_reward : 0;
    using Event = LifeTable::Event;
    const Event event = solved      ? Event::success
                        : failed    ? Event::violation
                        : timed_out ? Event::timeout
                                    : Event::none;
    statistics.record(decisions_[env]++, event, steps_[env]);
    if (solved || failed) return rollout.ending[row] = Ending::terminated;

    handles[env] = space_->handle(task, label);
    if (!timed_out && !contains(held_out_, task)) return rollout.ending[row] = Ending::none;
    last_handles.push_back(handles[env]);
    return rollout.ending[row] = Ending::truncated;
  }

  const ConditionedRecipe& settings_;
  std::unique_ptr<TaskSpace> space_;
  std::optional<CachedTaskEncoder> task_encoder_;
  Random random_;
  std::vector<int> tasks_;

 private:
  std::vector<int> steps_;
  std::vector<int> decisions_;
  const int& stage_;
  std::vector<int> held_out_;
  int drawn_ = 0;
  int uses_left_ = 0;
};

class WorldEpisodes final : public Episodes {
 public:
  WorldEpisodes(const ConditionedPolicy& policy, const World& world,
                std::span<const Mission* const> held_out, const int& stage, int envs, Random random)
      : Episodes(policy, held_out, stage, envs, random),
        policy_(policy),
        horizon_(world.horizon),
        in_lockstep_(world.moves_in_lockstep()),
        simulator_(world.make_env(envs, false)),
        percepts_(simulator_->percepts()),
        observer_(make_full_observer(world, FullObserver::Form::channels)),
        repeated_(*simulator_, *observer_, world.actions.size, settings_.hold, settings_.discount),
        answers_(world.actions.size, envs),
        episode_steps_(envs),
        layout_steps_(envs, settings_.layout_steps) {
    task_encoder_.emplace(policy.network, policy.mixing, *space_, settings_.frozen,
                          policy.jump_output());
    if (in_lockstep_) simulator_->reset_all(random_.fork(0));
    for (const int env : percepts_.every_env) {
      start_episode(env);
      deal(env, percepts_.labels[env]);
    }
  }

  void observe(float* rows) override { observer_->observe(percepts_, percepts_.every_env, rows); }

  void step(ColumnView actions, Rollout& rollout, int step, float* last_rows,
            TrainingStatistics& statistics) override {
    const float* jumps = actions[policy_.distribution.action_size() - 1];
    const auto is_jumping = [&](int env) { return allows_jump(handles[env]) && jumps[env] > 0; };
    moving_.clear();
    for (const int env : percepts_.every_env) {
      if (is_jumping(env)) tasks_[env] = space_->jump(tasks_[env], percepts_.labels[env]);
      if (is_jumping(env) && !in_lockstep_) continue;  // a user's world does not wait
      policy_.answer(actions, env, answers_, moving_.size());
      moving_.push_back(env);
    }
    endings_ = percepts_.endings;
    repeated_.play(moving_, answers_);

    last_handles.clear();
    for (const int env : percepts_.every_env) {
      const std::size_t row = step * percepts_.every_env.size() + env;
      const Label label = percepts_.labels[env];
      if (in_lockstep_ && endings_[env] != Ending::none) {
        rollout.skip(row);
        deal(env, label);
        continue;
      }
      const int steps = std::max(1, repeated_.steps(env));  // a jump takes one
      const Ending world_ending = percepts_.endings[env];
      int task = space_->next(tasks_[env], label);
      if (world_ending == Ending::escaped ||
          (world_ending == Ending::terminated && task != TaskSpace::solved))
        task = TaskSpace::failed;
      episode_steps_[env] += steps;
      layout_steps_[env] += steps;
      rollout.discount[row] = repeated_.discount(steps);
      const int patience = world_ending == Ending::truncated ? 0 : settings_.patience;
      const Ending ending = settle(env, task, label, steps, patience, rollout, row, statistics);
      if (ending == Ending::none) continue;
      if (ending == Ending::truncated) {
        observer_->observe(percepts_, {&env, 1}, last_rows);
        last_rows += policy_.mixing.observation_size();
      }
      if (task != TaskSpace::solved || episode_steps_[env] >= horizon_) start_episode(env);
      deal(env, percepts_.labels[env]);
    }
  }

 private:
  void start_episode(int env) {
    if (in_lockstep_) return;  // it resets itself, and until then the next task starts from here
    episode_steps_[env] = 0;
    if (layout_steps_[env] < settings_.layout_steps) return simulator_->layouts()->restart(env);
    simulator_->layouts()->reset(env, Random(random_.bits()));
    layout_steps_[env] = 0;
  }

  const ConditionedPolicy& policy_;
  int horizon_;
  bool in_lockstep_;
  std::unique_ptr<VectorEnv> simulator_;
  const Percepts& percepts_;
  std::unique_ptr<FullObserver> observer_;
  RepeatedSteps repeated_;
  Columns answers_;
  std::vector<int> moving_;
  std::vector<Ending> endings_;  ///< of the step before
  std::vector<int> episode_steps_;
  std::vector<int> layout_steps_;
};

class SymbolicEpisodes final : public Episodes {
 public:
  SymbolicEpisodes(const ConditionedPolicy& policy, const Network& network,
                   std::span<const Mission* const> held_out, const int& stage, int envs,
                   Random random)
      : Episodes(policy, held_out, stage, envs, random), blank_(*policy.alphabet.background()) {
    task_encoder_.emplace(network, Mixing{.task_size = settings_.width}, *space_);
    for (int env = 0; env < envs; ++env) deal(env, blank_);
  }

  void observe(float* /*rows*/) override {}

  void step(ColumnView actions, Rollout& rollout, int step, float* /*last_rows*/,
            TrainingStatistics& statistics) override {
    constexpr int patience = 75;
    constexpr float discount = 0.9F;
    last_handles.clear();
    for (int env = 0; env < std::ssize(tasks_); ++env) {
      const std::size_t row = step * tasks_.size() + env;
      const auto label = static_cast<Label>(actions[0][env]);
      rollout.discount[row] = discount;
      if (settle(env, space_->next(tasks_[env], label), label, 1, patience, rollout, row,
                 statistics) != Ending::none)
        deal(env, blank_);
    }
  }

 private:
  Label blank_;
};

}  // namespace

std::unique_ptr<Tasks> world_episodes(const ConditionedPolicy& policy, const World& world,
                                      std::span<const Mission* const> held_out, const int& stage,
                                      int envs, Random random) {
  return std::make_unique<WorldEpisodes>(policy, world, held_out, stage, envs, random);
}

std::unique_ptr<Tasks> symbolic_episodes(const ConditionedPolicy& policy, const Network& network,
                                         std::span<const Mission* const> held_out, const int& stage,
                                         int envs, Random random) {
  return std::make_unique<SymbolicEpisodes>(policy, network, held_out, stage, envs, random);
}

}  // namespace genz
