#include "genz/methods/repeated_steps.hpp"

namespace genz {

RepeatedSteps::RepeatedSteps(VectorEnv& simulator, const Observer& observer, int action_size,
                             int repeat, float discount)
    : simulator_(simulator),
      observer_(observer),
      repeat_(repeat, simulator.percepts().size()),
      actions_(action_size, simulator.percepts().size()) {
  for (int steps = 0; steps <= repeat; ++steps)
    discounts_.push_back(
        std::pow(discount, static_cast<float>(steps) / static_cast<float>(repeat)));
}

void RepeatedSteps::play(std::span<const int> envs, ColumnView answers) {
  const Percepts& percepts = simulator_.percepts();
  observer_.decode(envs, answers, actions_);
  for (const int env : percepts.every_env) repeat_.begin({percepts, env});
  active_.assign(percepts.size(), 0);
  for (const int env : envs) active_[env] = 1;
  for (std::size_t step = 1; step < discounts_.size(); ++step) {
    step_world ? step_world(actions_, active_) : simulator_.step(actions_, active_);
    for (const int env : envs) {
      if (active_[env] != 0) active_[env] = repeat_.continues({percepts, env}) ? 1 : 0;
    }
  }
}

}  // namespace genz
