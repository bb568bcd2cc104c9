#include "genz/methods/holder.hpp"

#include <algorithm>

namespace genz {

Holder::Holder(Batch& batch, int action_size, int hold, float discount)
    : batch_(batch), commands_(action_size, batch.labels.size()) {
  for (int steps = 0; steps <= hold; ++steps)
    discounts_.push_back(std::pow(discount, static_cast<float>(steps) / static_cast<float>(hold)));
}

void Holder::play(std::span<const int> lanes, ColumnView answers) {
  const std::size_t count = batch_.labels.size();
  batch_.interpret(lanes, answers, commands_);
  first_labels_ = batch_.labels;
  held_steps_.assign(count, 0);
  holding_.assign(count, 0);
  for (const int lane : lanes) holding_[lane] = 1;
  for (std::size_t step = 1; step < discounts_.size(); ++step) {
    batch_.step(commands_, holding_);
    for (std::size_t lane = 0; lane < count; ++lane) {
      held_steps_[lane] += holding_[lane];
      holding_[lane] &=
          batch_.labels[lane] == first_labels_[lane] && batch_.escaped[lane] == 0 ? 1 : 0;
    }
  }
}

}  // namespace genz
