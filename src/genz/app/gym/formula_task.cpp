#include "genz/app/gym/formula_task.hpp"

namespace genz {

FormulaTask::Compiled::Compiled(const Task& task, const World& world)
    : mission(task.formula, world.alphabet),
      automaton(mission, world.alphabet),
      horizon(task.horizon) {
  for (int state = 0; state < automaton.states(); ++state)
    subgoals.push_back(automaton.subgoals(state));
}

FormulaTask::FormulaTask(std::shared_ptr<Simulator> stepped, const std::vector<Task>& tasks)
    : SimulatedTask(std::move(stepped)),
      choices(simulator->envs()),
      states(simulator->envs()),
      runs_(simulator->envs()) {
  if (tasks.empty()) throw InputError("there must be at least one formula");
  for (const Task& task : tasks) {
    formulas_.push_back(std::make_unique<Compiled>(task, *simulator->world));
    rejecting_state_ = std::max(rejecting_state_, formulas_.back()->automaton.states());
  }
  rewarders_.resize(simulator->envs(), FormulaReward(formulas_[0]->mission, 0));
}

void FormulaTask::start(int env) {
  choices[env] = simulator->task_streams[env].below(formulas_.size());
  rewarders_[env] = {formulas_[choices[env]]->mission, simulator->percepts.labels[env]};
  runs_[env] = {};
  follow(env, judge(rewarders_[env].monitor));
}

void FormulaTask::play(std::span<const float> actions, Mask mask) {
  simulator->step(actions, mask);
  for (const int env : simulator->listed(mask)) {
    const Percept percept{simulator->percepts, env};
    const bool out_of_time = simulator->steps[env] >= formulas_[choices[env]]->horizon;
    const Ending ending =
        percept.ending() == Ending::none && out_of_time ? Ending::truncated : percept.ending();
    const auto [outcome, reward, terminated] = rewarders_[env].step(percept.label(), ending);
    rewards[env] = reward;
    costs[env] = outcome == Outcome::violated ? 1 : 0;
    endings[env] = terminated ? Ending::terminated : ending;
    follow(env, outcome);
  }
}

void FormulaTask::follow(int env, Outcome outcome) {
  const BuchiAutomaton& automaton = formulas_[choices[env]]->automaton;
  runs_[env].step(rewarders_[env].monitor, [&]() -> const BuchiAutomaton& { return automaton; });
  states[env] = runs_[env].state(automaton).value_or(rejecting_state_);
  outcomes[env] = outcome;
}

Subgoal FormulaTask::subgoal(int env) const {
  if (states[env] == rejecting_state_) return {};
  const auto& [reach, avoid] = formulas_[choices[env]]->subgoals[states[env]];
  return {reach, avoid};
}

void FormulaTask::archive(Archive& archive) {
  SimulatedTask::archive(archive);
  archive(choices, states, runs_);
  for (int env = 0; FormulaReward& rewarder : rewarders_) {
    if (archive.is_restoring()) rewarder = {formulas_.at(choices[env++])->mission, 0};
    archive(rewarder);
  }
}

}  // namespace genz
