#include "genz/methods/conditioned/runner.hpp"

namespace genz {

ConditionedRunner::ConditionedRunner(const WorldSpec& world, const Network& network,
                                     const Mixing& mixing, TaskSpace& space, int jump_output)
    : outputs_(network.outputs()),
      observer_(make_full_observer(world, FullObserver::Form::channels)),
      task_encoder_(network, mixing, space, false, jump_output),
      workspace_(network, rows, Workspace::Purpose::deciding),
      inputs_(rows * mixing.result_size()),
      observations_(rows * observer_->shape.size()) {}

ColumnView ConditionedRunner::ask(const Percepts& percepts, std::span<const Query> queries) {
  const std::size_t stride = queries.size();
  answers_.resize(outputs_ * stride);
  const ColumnView answers{answers_.data(), stride};
  std::array<int, rows> envs{};
  std::array<int, rows> handles{};
  for (std::size_t first = 0; first < queries.size(); first += rows) {
    const std::size_t count = std::min(rows, queries.size() - first);
    for (std::size_t row = 0; row < count; ++row) {
      envs[row] = queries[first + row].env;
      handles[row] = queries[first + row].handle;
      task_encoder_.meet({&handles[row], 1});
    }
    observer_->observe(percepts, std::span(envs).first(count), observations_.data());
    task_encoder_.forward(reinterpret_cast<const std::byte*>(observations_.data()),
                          std::span(handles).first(count),
                          reinterpret_cast<std::byte*>(inputs_.data()));
    workspace_.decide(inputs_.data(), count, answers.from_row(first));
    task_encoder_.restrict(std::span(handles).first(count), answers.from_row(first));
  }
  return answers;
}

}  // namespace genz
