#include "genz/methods/genz/runner.hpp"

#include <algorithm>

namespace genz {

GenzRunner::GenzRunner(const GenzPolicy& trained)
    : policy(trained),
      workspace_(trained.network, rows, Workspace::Purpose::deciding),
      readings_(rows * trained.network.architecture().input.size()),
      outputs_(trained.network.outputs(), rows),
      answers_(trained.distribution.action_size(), rows) {
  appraisals_.reserve(label_limit);
}

void GenzRunner::steer(VectorEnv& batch, std::span<const int> envs, ColumnView actions) {
  for (std::size_t first = 0; first < envs.size(); first += rows) {
    const std::span<const int> some = envs.subspan(first, std::min(rows, envs.size() - first));
    batch.observe(some, readings_.data());
    workspace_.decide(readings_.data(), some.size(), outputs_);
    policy.distribution.mode(outputs_, some.size(), answers_);
    batch.interpret(some, answers_, actions);
  }
}

std::span<const Appraisal> GenzRunner::appraise(VectorEnv& batch, int env,
                                                std::span<const Subgoal> options) {
  appraisals_.clear();
  for (std::size_t first = 0; first < options.size(); first += rows) {
    const std::size_t count = std::min(rows, options.size() - first);
    for (std::size_t row = 0; row < count; ++row) {
      batch.set_subgoal(env, options[first + row]);
      batch.observe({&env, 1}, &readings_[row * readings_.size() / rows]);
    }
    workspace_.decide(readings_.data(), count, outputs_);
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
