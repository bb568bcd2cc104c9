#include "genz/methods/conditioned/driver.hpp"

namespace genz {

Driver::Driver(const Network& network, const Mixing& mixing, TaskSpace& space, int jump_output)
    : outputs_(network.outputs()),
      readings_size_(mixing.readings_size()),
      stem_(network, mixing, space, false, jump_output),
      pass_(network, rows, Pass::Purpose::deciding),
      inputs_(rows * mixing.result_size()),
      readings_(rows * readings_size_) {}

ColumnView Driver::ask(Batch& batch, std::span<const Question> questions) {
  const std::size_t stride = questions.size();
  answers_.resize(outputs_ * stride);
  const ColumnView answers{answers_.data(), stride};
  std::array<int, rows> lanes{};
  std::array<int, rows> handles{};
  for (std::size_t first = 0; first < questions.size(); first += rows) {
    const std::size_t count = std::min(rows, questions.size() - first);
    for (std::size_t row = 0; row < count; ++row) {
      lanes[row] = questions[first + row].lane;
      handles[row] = questions[first + row].handle;
      stem_.meet({&handles[row], 1});
    }
    batch.observe_channels(std::span(lanes).first(count), readings_.data());
    stem_.forward(reinterpret_cast<const std::byte*>(readings_.data()),
                  std::span(handles).first(count), reinterpret_cast<std::byte*>(inputs_.data()));
    pass_.decide(inputs_.data(), count, answers.from_row(first));
    stem_.restrict(std::span(handles).first(count), answers.from_row(first));
  }
  return answers;
}

}  // namespace genz
