#include "genz/methods/genz/pilot.hpp"

#include <algorithm>

namespace genz {

Pilot::Pilot(const GenzPolicy& trained, bool realtime)
    : policy(trained),
      rows_(realtime ? 1 : 16),
      pass_(trained.network, static_cast<int>(rows_),
            realtime ? Pass::Purpose::realtime : Pass::Purpose::inference),
      readings_(rows_ * trained.network.architecture().input.size()),
      outputs_(trained.network.outputs(), rows_),
      answers_(trained.distribution.action_size(), rows_) {
  appraisals_.reserve(label_limit);
}

void Pilot::forward() {
  pass_.forward(reinterpret_cast<const std::byte*>(readings_.data()), outputs_);
}

void Pilot::steer(Batch& batch, std::span<const int> lanes, ColumnView actions) {
  for (std::size_t first = 0; first < lanes.size(); first += rows_) {
    const std::span<const int> some = lanes.subspan(first, std::min(rows_, lanes.size() - first));
    batch.observe(some, readings_.data());
    forward();
    policy.distribution.mode(outputs_, some.size(), answers_);
    batch.interpret(some, answers_, actions);
  }
}

std::span<const Appraisal> Pilot::appraise(Batch& batch, int lane, std::span<const Focus> options) {
  appraisals_.clear();
  for (std::size_t first = 0; first < options.size(); first += rows_) {
    const std::size_t count = std::min(rows_, options.size() - first);
    for (std::size_t row = 0; row < count; ++row) {
      batch.attend(lane, options[first + row]);
      batch.observe({&lane, 1}, &readings_[row * readings_.size() / rows_]);
    }
    forward();
    policy.read_critics(outputs_, count);
    for (std::size_t row = 0; row < count; ++row) {
      const auto estimate = [&](GenzPolicy::Critic critic) {
        return outputs_[policy.column(critic)][row];
      };
      appraisals_.push_back({estimate(GenzPolicy::value), estimate(GenzPolicy::risk),
                             estimate(GenzPolicy::multiplier)});
    }
  }
  return appraisals_;
}

}  // namespace genz
