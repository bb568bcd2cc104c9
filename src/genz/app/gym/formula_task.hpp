#pragma once

#include "genz/app/gym/task.hpp"
#include "genz/evaluate/suite.hpp"
#include "genz/logic/buchi.hpp"
#include "genz/logic/formula_reward.hpp"

namespace genz {

/// A formula for each episode, drawn from a list, with the rewards of FormulaReward.
class FormulaTask final : public SimulatedTask {
 public:
  /// Each task must have a horizon.
  FormulaTask(std::shared_ptr<Simulator> stepped, const std::vector<Task>& tasks);

  [[nodiscard]] Subgoal subgoal(int env) const override;
  void archive(Archive& archive) override;

  /// One more than any state of any formula's automaton. It stands for a violation.
  [[nodiscard]] int rejecting_state() const { return rejecting_state_; }

  std::vector<int> choices;  ///< the index of each environment's formula
  std::vector<int> states;   ///< each environment's state in its Büchi automaton

 private:
  struct Compiled {
    Compiled(const Task& task, const World& world);

    Mission mission;
    BuchiAutomaton automaton;
    std::vector<Subgoals> subgoals;  ///< by state
    int horizon;
  };

  void start(int env) override;
  void play(std::span<const float> actions, Mask mask) override;
  void follow(int env, Outcome outcome);

  std::vector<std::unique_ptr<Compiled>> formulas_;
  int rejecting_state_ = 0;
  std::vector<FormulaReward> rewarders_;
  std::vector<BuchiRun> runs_;
};

}  // namespace genz
