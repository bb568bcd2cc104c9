#include "genz/app/gym/subgoal_task.hpp"

namespace genz {
namespace {

Recipe recipe_for(const World& world, int patience, bool has_waypoints) {
  Recipe recipe = Recipe::load("default", world);
  if (patience > 0) recipe.patience = patience;
  if (!has_waypoints) recipe.sensors = ObservationForm::encoded;
  return recipe;
}

}  // namespace

SubgoalTask::SubgoalTask(std::shared_ptr<Simulator> stepped, int repeat, int patience,
                         bool has_waypoints)
    : SimulatedTask(std::move(stepped)),
      recipe(recipe_for(*simulator->world, patience, has_waypoints)),
      discount(
          std::pow(recipe.discount, static_cast<float>(repeat) / static_cast<float>(recipe.hold))),
      observer(
          make_subgoal_observer(*simulator->world, ObservationForm::unmirrored, simulator->envs())),
      rules_(*simulator->world, recipe),
      unshuffled_(rules_.pools),
      repeated_(*simulator->vector_env, *observer, simulator->world->actions.size, repeat,
                discount),
      attempts_(simulator->envs()),
      verdicts_(simulator->envs()) {}

void SubgoalTask::start(int env) {
  rules_.pools = unshuffled_;
  assign(env, rules_.draw({simulator->percepts, env}, simulator->task_streams[env]), true);
}

void SubgoalTask::start_next(int env) {
  if (verdicts_[env].needs_reset) return SimulatedTask::start_next(env);
  rules_.pools = unshuffled_;
  assign(env,
         rules_.draw_sequel({simulator->percepts, env}, attempts_[env], verdicts_[env],
                            simulator->task_streams[env]),
         false);
}

void SubgoalTask::assign(int env, const Subgoal& subgoal, bool after_reset) {
  attempts_[env] = {subgoal};
  observer->set_subgoal({simulator->percepts, env}, subgoal, after_reset);
  outcomes[env] = Outcome::pending;
}

void SubgoalTask::play(std::span<const float> actions, Mask mask) {
  const std::span<const int> envs = simulator->listed(mask);
  const ColumnView answers = simulator->admit(actions);
  for (int control = 0; control < simulator->world->actions.size; ++control)
    std::ranges::transform(envs, answers[control], [&](int env) { return answers[control][env]; });
  repeated_.play(envs, answers);

  for (const int env : envs) {
    const Percept percept{simulator->percepts, env};
    const bool out_of_time =
        (simulator->steps[env] += repeated_.steps(env)) >= simulator->world->horizon;
    if (attempts_[env].subgoal.next_waypoint != nowhere) rules_.pools = unshuffled_;
    const SubgoalRules::Verdict& verdict = verdicts_[env] =
        rules_.judge(percept, repeated_, out_of_time, attempts_[env], simulator->task_streams[env]);
    if (verdict.goes_on) observer->set_subgoal(percept, attempts_[env].subgoal, false);
    rewards[env] = verdict.reward;
    costs[env] = verdict.cost;
    endings[env] = verdict.ending;
    using enum LifeTable::Event;
    if (verdict.event == success) outcomes[env] = Outcome::satisfied;
    if (verdict.event == violation) outcomes[env] = Outcome::violated;
    if (verdict.event == timeout && !verdict.has_goal) outcomes[env] = Outcome::holding;
  }
}

void SubgoalTask::archive(Archive& archive) {
  SimulatedTask::archive(archive);
  archive(*observer, attempts_, verdicts_);
}

}  // namespace genz
