#include "genz/app/simulator.hpp"

#include <algorithm>

#include "genz/core/error.hpp"

namespace genz {
namespace {

int checked_envs(int envs) {
  if (constexpr int limit = 1 << 20; envs < 1 || envs > limit) {
    throw InputError("the number of copies must be from 1 to {}, not {}", limit, envs);
  }
  return envs;
}

}  // namespace

Simulator::Simulator(std::shared_ptr<const World> simulated, int envs)
    : world(std::move(simulated)),
      vector_env(world->make_env(checked_envs(envs), true)),
      layouts(*vector_env->layouts()),
      percepts(vector_env->percepts()),
      observer(make_full_observer(*world, FullObserver::Form::gymnasium)),
      steps(envs),
      streams_(envs),
      actions_(world->actions.size, envs) {
  vector_env->use_threads(0);
  reset(std::vector<std::uint8_t>(envs, 1));
}

void Simulator::check(std::span<const std::uint8_t> mask) const {
  if (std::ssize(mask) != envs())
    throw InputError("a mask needs {} entries, not {}", envs(), mask.size());
}

void Simulator::seed(int env, std::uint64_t seed) {
  streams_.at(env) = Random(seed).fork(0);
}

void Simulator::reset(std::span<const std::uint8_t> mask) {
  check(mask);
  for (int env = 0; env < envs(); ++env) {
    if (mask[env] == 0) continue;
    layouts.reset(env, Random(streams_[env].bits()));
    steps[env] = 0;
  }
}

void Simulator::reset_to(int env, const std::string& layout) {
  steps.at(env) = 0;
  layouts.set_layout(env, layout);
}

void Simulator::step(std::span<const float> actions, std::span<const std::uint8_t> mask) {
  check(mask);
  const int size = world->actions.size;
  const int choices = world->actions.choices;
  if (actions.size() != steps.size() * size) {
    throw InputError("{} copies need {} numbers for their actions, not {}", envs(),
                     steps.size() * size, actions.size());
  }
  for (std::size_t index = 0; index < actions.size(); ++index) {
    const float action = actions[index];
    if (std::isnan(action)) throw InputError("an action is not a number");
    if (choices > 0 &&
        (action != std::floor(action) || action < 0 || action >= static_cast<float>(choices))) {
      throw InputError("an action must be a whole number from 0 to {}, not {}", choices - 1,
                       action);
    }
    actions_[static_cast<int>(index % size)][index / size] =
        choices > 0 ? action : std::clamp(action, -1.0F, 1.0F);
  }
  vector_env->step(actions_, mask);
  std::ranges::transform(steps, mask, steps.begin(), std::plus());
}

}  // namespace genz
