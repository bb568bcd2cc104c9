#include "genz/methods/holder.hpp"

#include <algorithm>

namespace genz {

Holder::Holder(VectorEnv& batch, int action_size, int hold, float discount)
    : batch_(batch), commands_(action_size, batch.labels.size()) {
  for (int steps = 0; steps <= hold; ++steps)
    discounts_.push_back(std::pow(discount, static_cast<float>(steps) / static_cast<float>(hold)));
}

void Holder::play(std::span<const int> envs, ColumnView answers) {
  const std::size_t count = batch_.labels.size();
  batch_.interpret(envs, answers, commands_);
  first_labels_ = batch_.labels;
  held_steps_.assign(count, 0);
  holding_.assign(count, 0);
  for (const int env : envs) holding_[env] = 1;
  for (std::size_t step = 1; step < discounts_.size(); ++step) {
    batch_.step(commands_, holding_);
    for (std::size_t env = 0; env < count; ++env) {
      held_steps_[env] += holding_[env];
      holding_[env] &= batch_.labels[env] == first_labels_[env] && batch_.escaped[env] == 0 ? 1 : 0;
    }
  }
}

}  // namespace genz
