#include "genz/app/gym/simulator.hpp"

#include <utility>

#include "genz/core/error.hpp"
#include "genz/evaluate/episodes.hpp"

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
      task_streams(envs),
      sources_(envs),
      actions_(world->actions.size, envs) {
  vector_env->use_threads(0);
  reset(std::vector<std::uint8_t>(envs, 1));
}

std::span<const int> Simulator::listed(Mask mask) {
  if (std::ssize(mask) != envs())
    throw InputError("a mask needs {} entries, not {}", envs(), mask.size());
  listed_.clear();
  for (int env = 0; env < envs(); ++env) {
    if (mask[env] != 0) listed_.push_back(env);
  }
  return listed_;
}

void Simulator::seed(int env, std::uint64_t seed) {
  sources_.at(env) = {Random(seed).fork(0)};
}

void Simulator::seed_as_evaluation(int env, std::uint64_t seed, long episode) {
  sources_.at(env) = {Random(), seed, episode};
}

void Simulator::reset(Mask mask) {
  for (const int env : listed(mask)) reset(env);
}

void Simulator::reset(int env) {
  auto& [stream, seed, episode, served] = sources_[env];
  const Random random = episode ? episode_stream(seed, *episode) : Random(stream.bits());
  if (episode) *episode += envs();
  layouts.reset(env, random);
  task_streams[env] = random.fork(0);
  served = steps[env] = 0;
}

void Simulator::reuse_or_reset(int env, int layout_steps) {
  Source& source = sources_[env];
  source.served += std::exchange(steps[env], 0);
  source.episode || source.served >= layout_steps ? reset(env) : layouts.restart(env);
}

void Simulator::reset_to(int env, const std::string& layout) {
  steps.at(env) = 0;
  layouts.set_layout(env, layout);
}

ColumnView Simulator::admit(std::span<const float> actions) {
  const int size = world->actions.size;
  if (actions.size() != steps.size() * size) {
    throw InputError("{} copies need {} numbers for their actions, not {}", envs(),
                     steps.size() * size, actions.size());
  }
  for (int env = 0; env < envs(); ++env) {
    for (int control = 0; control < size; ++control)
      actions_[control][env] = world->actions.admit(actions[env * size + control], control);
  }
  return actions_;
}

void Simulator::step(std::span<const float> actions, Mask mask) {
  const std::span<const int> stepping = listed(mask);
  vector_env->step(admit(actions), mask);
  for (const int env : stepping) ++steps[env];
}

}  // namespace genz
