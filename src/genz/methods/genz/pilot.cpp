#include "genz/methods/genz/pilot.hpp"

#include <algorithm>

namespace genz {

Pilot::Pilot(const Policy& trained)
    : policy(trained),
      pass_(trained.network, rows),
      readings_(rows * trained.network.architecture().input.size()),
      outputs_(trained.network.outputs(), rows),
      answers_(trained.distribution.action_size(), rows) {}

void Pilot::forward() {
  pass_.forward(reinterpret_cast<const std::byte*>(readings_.data()), outputs_);
}

void Pilot::steer(Batch& batch, std::span<const int> lanes, ColumnView actions) {
  for (std::size_t first = 0; first < lanes.size(); first += rows) {
    const std::span<const int> some = lanes.subspan(first, std::min(rows, lanes.size() - first));
    batch.observe(some, readings_.data());
    forward();
    policy.distribution.mode(outputs_, some.size(), answers_);
    batch.interpret(some, answers_, actions);
  }
}

std::span<const Appraisal> Pilot::appraise(Batch& batch, int lane, std::span<const Focus> options) {
  appraisals_.clear();
  for (std::size_t first = 0; first < options.size(); first += rows) {
    const std::size_t count = std::min(rows, options.size() - first);
    for (std::size_t row = 0; row < count; ++row) {
      batch.attend(lane, options[first + row]);
      batch.observe({&lane, 1}, &readings_[row * readings_.size() / rows]);
    }
    forward();
    policy.read_critics(outputs_, count);
    for (std::size_t row = 0; row < count; ++row) {
      const auto estimate = [&](Policy::Critic critic) {
        return outputs_[policy.column(critic)][row];
      };
      appraisals_.push_back(
          {estimate(Policy::value), estimate(Policy::risk), estimate(Policy::multiplier)});
    }
  }
  return appraisals_;
}

}  // namespace genz
