#include "genz/methods/conditioned/episodes.hpp"

#include "genz/core/text.hpp"
#include "genz/methods/conditioned/task_stem.hpp"
#include "genz/methods/holder.hpp"

namespace genz {
namespace {

/// Deals tasks to lanes and keeps their score, wherever the labels come from.
class Episodes : public Tasks {
 public:
  Episodes(const ConditionedPolicy& policy, std::span<const Mission* const> held_out,
           const int& stage, int lanes, Random random)
      : settings_(policy.settings),
        space_(policy.kit.tasks(policy)),
        random_(random),
        tasks_(lanes),
        steps_(lanes),
        decisions_(lanes),
        stage_(stage) {
    handles.resize(lanes);
    for (const Mission* mission : held_out)
      std::ranges::copy(space_->tasks_for(*mission, policy.alphabet),
                        std::back_inserter(held_out_));
  }

  Stem* stem() override { return &*stem_; }

 protected:
  /// Gives a lane a new task, which the label underfoot has not decided.
  void deal(int lane, Label label) {
    int task = TaskSpace::failed;
    for (int attempt = 0; task < 0 || contains(held_out_, task); ++attempt) {
      if (uses_left_-- == 0 || attempt > 0) {
        drawn_ = space_->draw(stage_, random_);
        uses_left_ = settings_.task_reuse - 1;
      }
      tasks_[lane] = task = space_->next(drawn_, label);
    }
    steps_[lane] = decisions_[lane] = 0;
    handles[lane] = space_->handle(tasks_[lane], label);
  }

  /// Moves a lane on to `task`, `steps` later, and fills in its row of the rollout but the
  /// discount. A task that has become a held-out one is cut short, for the critic to estimate.
  Ending settle(int lane, int task, Label label, int steps, int patience, Rollout& rollout,
                std::size_t row, Tally& tally) {
    tasks_[lane] = task;
    steps_[lane] += steps;
    tally.world_steps += steps;
    const bool solved = task == TaskSpace::solved;
    const bool failed = task == TaskSpace::failed;
    const bool timed_out = steps_[lane] >= patience;
    // A policy that is punished before it can reach anything learns only to keep still.
    rollout.reward[row] = solved ? 1 : failed && stage_ > 0 ? settings_.violation_reward : 0;
    using Event = LifeTable::Event;
    const Event event = solved      ? Event::success
                        : failed    ? Event::violation
                        : timed_out ? Event::timeout
                                    : Event::none;
    tally.record(decisions_[lane]++, event, steps_[lane]);
    if (solved || failed) return rollout.ending[row] = Ending::terminated;

    handles[lane] = space_->handle(task, label);
    if (!timed_out && !contains(held_out_, task)) return rollout.ending[row] = Ending::none;
    last_handles.push_back(handles[lane]);
    return rollout.ending[row] = Ending::truncated;
  }

  const ConditionedRecipe& settings_;
  std::unique_ptr<TaskSpace> space_;
  std::optional<TaskStem> stem_;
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
                std::span<const Mission* const> held_out, const int& stage, int lanes,
                Random random)
      : Episodes(policy, held_out, stage, lanes, random),
        policy_(policy),
        horizon_(world.horizon),
        batch_(world.batch(lanes, Sensors::compact)),
        holder_(*batch_, world.actions.size, settings_.hold, settings_.discount),
        answers_(world.actions.size, lanes),
        episode_steps_(lanes),
        layout_steps_(lanes, settings_.layout_steps) {
    stem_.emplace(policy.network, policy.mixing, *space_, settings_.frozen, policy.jump_output());
    for (const int lane : batch_->every_lane) {
      start_episode(lane);
      deal(lane, batch_->labels[lane]);
    }
  }

  void observe(float* rows) override { batch_->observe_channels(batch_->every_lane, rows); }

  void step(ColumnView actions, Rollout& rollout, int step, float* last_rows,
            Tally& tally) override {
    const float* jumps = actions[policy_.distribution.action_size() - 1];
    const auto is_jumping = [&](int lane) { return handles[lane] % 2 != 0 && jumps[lane] > 0; };
    moving_.clear();
    for (const int lane : batch_->every_lane) {
      if (is_jumping(lane)) continue;
      policy_.answer(actions, lane, answers_, moving_.size());
      moving_.push_back(lane);
    }
    holder_.play(moving_, answers_);

    last_handles.clear();
    for (const int lane : batch_->every_lane) {
      const std::size_t row = step * batch_->every_lane.size() + lane;
      const Label label = batch_->labels[lane];
      const int steps = std::max(1, holder_.steps(lane));  // a jump takes one
      int task = is_jumping(lane) ? space_->jump(tasks_[lane], label) : tasks_[lane];
      task = batch_->escaped[lane] != 0 ? TaskSpace::failed : space_->next(task, label);
      episode_steps_[lane] += steps;
      layout_steps_[lane] += steps;
      rollout.discount[row] = holder_.discount(steps);
      const Ending ending =
          settle(lane, task, label, steps, settings_.patience, rollout, row, tally);
      if (ending == Ending::none) continue;
      if (ending == Ending::truncated) {
        batch_->observe_channels({&lane, 1}, last_rows);
        last_rows += policy_.mixing.readings_size();
      }
      if (task != TaskSpace::solved || episode_steps_[lane] >= horizon_) start_episode(lane);
      deal(lane, batch_->labels[lane]);
    }
  }

 private:
  void start_episode(int lane) {
    episode_steps_[lane] = 0;
    if (layout_steps_[lane] < settings_.layout_steps) return batch_->restart(lane);
    batch_->reset(lane, Random(random_.bits()));
    layout_steps_[lane] = 0;
  }

  const ConditionedPolicy& policy_;
  int horizon_;
  std::unique_ptr<Batch> batch_;
  Holder holder_;
  Columns answers_;
  std::vector<int> moving_;
  std::vector<int> episode_steps_;
  std::vector<int> layout_steps_;
};

class SymbolicEpisodes final : public Episodes {
 public:
  SymbolicEpisodes(const ConditionedPolicy& policy, const Network& network,
                   std::span<const Mission* const> held_out, const int& stage, int lanes,
                   Random random)
      : Episodes(policy, held_out, stage, lanes, random), blank_(*policy.alphabet.background()) {
    stem_.emplace(network, Mixing{.task_size = settings_.width}, *space_);
    for (int lane = 0; lane < lanes; ++lane) deal(lane, blank_);
  }

  void observe(float* /*rows*/) override {}

  void step(ColumnView actions, Rollout& rollout, int step, float* /*last_rows*/,
            Tally& tally) override {
    constexpr int patience = 75;
    constexpr float discount = 0.9F;
    last_handles.clear();
    for (int lane = 0; lane < std::ssize(tasks_); ++lane) {
      const std::size_t row = step * tasks_.size() + lane;
      const auto label = static_cast<Label>(actions[0][lane]);
      rollout.discount[row] = discount;
      if (settle(lane, space_->next(tasks_[lane], label), label, 1, patience, rollout, row,
                 tally) != Ending::none)
        deal(lane, blank_);
    }
  }

 private:
  Label blank_;
};

}  // namespace

std::unique_ptr<Tasks> world_episodes(const ConditionedPolicy& policy, const World& world,
                                      std::span<const Mission* const> held_out, const int& stage,
                                      int lanes, Random random) {
  return std::make_unique<WorldEpisodes>(policy, world, held_out, stage, lanes, random);
}

std::unique_ptr<Tasks> symbolic_episodes(const ConditionedPolicy& policy, const Network& network,
                                         std::span<const Mission* const> held_out, const int& stage,
                                         int lanes, Random random) {
  return std::make_unique<SymbolicEpisodes>(policy, network, held_out, stage, lanes, random);
}

}  // namespace genz
