#include "genz/world/simulator.hpp"

#include <algorithm>

#include "genz/core/error.hpp"

namespace genz {
namespace {

int checked_lanes(int lanes) {
  if (constexpr int limit = 1 << 20; lanes < 1 || lanes > limit) {
    throw InputError("the number of copies must be from 1 to {}, not {}", limit, lanes);
  }
  return lanes;
}

}  // namespace

Simulator::Simulator(std::shared_ptr<const World> simulated, int lanes)
    : world(std::move(simulated)),
      batch(world->batch(checked_lanes(lanes), Sensors::paper)),
      steps(lanes),
      streams_(lanes),
      actions_(world->actions.size, lanes) {
  batch->use_threads(0);
  reset(std::vector<std::uint8_t>(lanes, 1));
}

void Simulator::check(std::span<const std::uint8_t> mask) const {
  if (std::ssize(mask) != lanes())
    throw InputError("a mask needs {} entries, not {}", lanes(), mask.size());
}

void Simulator::seed(int lane, std::uint64_t seed) {
  streams_.at(lane) = Random(seed).fork(0);
}

void Simulator::reset(std::span<const std::uint8_t> mask) {
  check(mask);
  for (int lane = 0; lane < lanes(); ++lane) {
    if (mask[lane] == 0) continue;
    batch->reset(lane, Random(streams_[lane].bits()));
    steps[lane] = 0;
  }
}

void Simulator::reset_to(int lane, const Scene& scene, const State& state) {
  if (std::holds_alternative<GridScene>(scene) != world->is_grid()) {
    throw InputError("the layout is not that of a {} world", world->kind());
  }
  steps.at(lane) = 0;
  batch->reset_to(lane, scene, state);
}

void Simulator::step(std::span<const float> actions, std::span<const std::uint8_t> mask) {
  check(mask);
  const auto [size, choices] = world->actions;
  if (actions.size() != steps.size() * size) {
    throw InputError("{} copies need {} numbers for their actions, not {}", lanes(),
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
  batch->step(actions_, mask);
  std::ranges::transform(steps, mask, steps.begin(), std::plus());
}

}  // namespace genz
