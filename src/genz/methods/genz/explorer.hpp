#pragma once

#include "genz/agent/action_repeat.hpp"
#include "genz/learn/learner.hpp"
#include "genz/methods/genz/label_sets.hpp"
#include "genz/methods/genz/policy.hpp"
#include "genz/methods/genz/replay_buffer.hpp"
#include "genz/nn/workspace.hpp"
#include "genz/plan/label_model.hpp"

namespace genz {

/// What a decision that has led to this percept does to an attempt at a subgoal.
LifeTable::Event event_at(const Percept& percept, const Subgoal& subgoal);

/// The job that follows a goal: to stay there, its later goal, or else to keep clear of the same
/// hazards.
Subgoal sequel_of(const Subgoal& reached, const Alphabet& alphabet);

/// Fills a replay buffer: it attempts one random subgoal after another in the user's environments.
///
/// Each copy decides when its own action ends, so the copies need not keep in step. Some episodes
/// explore, and some are played as an agent would play them. Only those count in the statistics,
/// and they are held out in that nothing has yet been learned from them.
class Explorer {
 public:
  /// All must outlive it.
  Explorer(const World& world, const Recipe& recipe, const GenzPolicy& policy,
           const LabelSets& subgoals, ReplayBuffer& buffer, Random random);

  /// With no scale, every action is random.
  void collect(long decisions, const InputScale* scale, TrainingStatistics& statistics);

  /// Goals that it says are lost are seldom attempted, and none that may be impossible is scored.
  void set_model(const LabelModel& model);

 private:
  struct Copy {
    bool explores = false;
    float burst_chance = 0;  ///< at each decision, of a run of one random action
    int burst_left = 0;
    int episode_steps = 0;
    LabelSet visited;

    Subgoal subgoal;
    Label goal = 0;
    bool is_scored = false;
    Subgoal way_home;  ///< where the job is to settle in a region: the way into it
    int steps_at_home = 0;
    int attempt_steps = 0;
    int attempt_decisions = 0;

    int state = ReplayBuffer::none;  ///< where its action began; `none` while the world resets it
    bool is_deciding = false;
    bool is_random = false;  ///< its action
  };

  void restart_all();
  void start_episode(int env);
  void start_attempt(int env);
  [[nodiscard]] bool is_fair(const Subgoal& subgoal, int env) const;
  void set_subgoal(int env, const Subgoal& subgoal);
  void try_rare_choice(int env);
  LifeTable::Event follow_settling(int env);
  void decide(const InputScale* scale);
  void end_decision(int env, TrainingStatistics& statistics);

  const World& world_;
  const Recipe& recipe_;
  const GenzPolicy& policy_;
  const LabelSets& subgoals_;
  ReplayBuffer& buffer_;
  Random random_;
  std::unique_ptr<VectorEnv> simulator_;
  const Percepts& percepts_;
  std::unique_ptr<SubgoalObserver> observer_;
  std::optional<Consequences> consequences_;
  LabelSet fragile_;
  ActionRepeat repeat_;
  std::vector<Copy> copies_;
  std::vector<float> failure_rates_;  ///< of each label as a goal, lately

  Workspace workspace_;
  AlignedVector<float> rows_;
  Matrix observations_;
  Columns outputs_;
  Columns likeliest_;
  Columns drawn_;
  Columns answers_;
  Columns actions_;
};

}  // namespace genz
