#include "genz/methods/genz/pilot.hpp"

#include <algorithm>

namespace genz {

Pilot::Pilot(const GenzPolicy& trained)
    : policy(trained),
      pass_(trained.network, rows, Pass::Purpose::deciding),
      readings_(rows * trained.network.architecture().input.size()),
      outputs_(trained.network.outputs(), rows),
      answers_(trained.distribution.action_size(), rows) {
  appraisals_.reserve(label_limit);
}

void Pilot::steer(Batch& batch, std::span<const int> lanes, ColumnView actions) {
  for (std::size_t first = 0; first < lanes.size(); first += rows) {
    const std::span<const int> some = lanes.subspan(first, std::min(rows, lanes.size() - first));
    batch.observe(some, readings_.data());
    pass_.decide(readings_.data(), some.size(), outputs_);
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
    pass_.decide(readings_.data(), count, outputs_);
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
