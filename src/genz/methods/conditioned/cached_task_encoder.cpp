#include "genz/methods/conditioned/cached_task_encoder.hpp"

#include <algorithm>

namespace genz {
namespace {

constexpr int hidden_width = 64;

/// A logit so low that its action is never drawn and its gradient vanishes.
constexpr float ruled_out = -30;

}  // namespace

std::vector<Block> CachedTaskEncoder::blocks(const Mixing& mixing) {
  if (mixing.mixtures == 0) return {};
  std::vector<Block> result = affine_blocks("mixer.0", mixing.task_size, hidden_width, 1.4F);
  for (const Block& block :
       affine_blocks("mixer.1", hidden_width, mixing.mixtures * mixing.propositions, 0.7F))
    result.push_back(block);
  return result;
}

CachedTaskEncoder::CachedTaskEncoder(const Network& network, const Mixing& mixing, TaskSpace& space,
                                     bool frozen, int jump_output)
    : precision_(network.precision()),
      mixing_(mixing),
      space_(space),
      frozen_(frozen),
      jump_output_(jump_output),
      tape_(network) {}

void CachedTaskEncoder::meet(std::span<const int> handles) {
  const std::size_t known = tasks_.size();
  for (const int handle : handles) {
    const int task = task_in(handle);
    if (task >= std::ssize(row_of_)) row_of_.resize(2 * task + 1, -1);
    if (row_of_[task] >= 0) continue;
    row_of_[task] = static_cast<int>(tasks_.size());
    tasks_.push_back(task);
  }
  if (tasks_.size() == known) return;

  tape_.clear();
  const auto fresh = std::span(tasks_).subspan(known);
  last_codes_ = frozen_ ? kept_vectors(fresh) : space_.encode(tape_, fresh);
  if (mixing_.mixtures > 0) {
    const Tape::Table hidden = tape_.apply(Curve::relu, tape_.affine(last_codes_, "mixer.0"));
    last_codes_ = tape_.beside(last_codes_, tape_.affine(hidden, "mixer.1"));
  }
  const std::span<const float> codes = tape_.values(last_codes_);
  codes_.insert(codes_.end(), codes.begin(), codes.end());
}

Tape::Table CachedTaskEncoder::kept_vectors(std::span<const int> tasks) {
  const int size = mixing_.task_size;
  vectors_.resize(row_of_.size());
  std::vector<int> missing;
  std::ranges::copy_if(tasks, std::back_inserter(missing),
                       [&](int task) { return vectors_[task].empty(); });
  if (!missing.empty()) {
    const float* row = tape_.values(space_.encode(tape_, missing)).data();
    for (const int task : missing) vectors_[task].assign(row, row + size), row += size;
    tape_.clear();
  }
  const Tape::Table table = tape_.blank(static_cast<int>(tasks.size()), size);
  for (float* row = tape_.values(table).data(); const int task : tasks)
    row = std::ranges::copy(vectors_[task], row).out;
  return table;
}

void CachedTaskEncoder::refresh(std::span<const int> handles) {
  for (const int task : tasks_) row_of_[task] = -1;
  tasks_.clear();
  codes_.clear();
  meet(handles);
  code_gradient_.assign(codes_.size(), 0);
}

void CachedTaskEncoder::forward(const std::byte* observations, std::span<const int> handles,
                                std::byte* inputs) {
  meet(handles);
  sample_rows_.clear();
  for (const int handle : handles) sample_rows_.push_back(row_of_[task_in(handle)]);
  mix(mixing_, precision_, observations, codes_.data(), sample_rows_, inputs);
}

void CachedTaskEncoder::restrict(std::span<const int> handles, ColumnView outputs) const {
  for (std::size_t row = 0; row < handles.size() && jump_output_ >= 0; ++row) {
    if (!allows_jump(handles[row])) outputs[jump_output_][row] = ruled_out;
  }
}

void CachedTaskEncoder::backward(const std::byte* observations, const std::byte* input_gradient) {
  differentiate_mixing(mixing_, precision_, observations, input_gradient, sample_rows_,
                       code_gradient_.data());
}

void CachedTaskEncoder::finish(std::span<float> parameter_gradient) {
  tape_.backward(last_codes_, code_gradient_, parameter_gradient);
}

}  // namespace genz
