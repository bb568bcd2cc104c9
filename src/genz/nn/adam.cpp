#include "genz/nn/adam.hpp"

#include <cmath>
#include <numeric>
#include <stdexcept>

#include "genz/nn/kernels.hpp"

namespace genz {
namespace {

constexpr std::size_t slice_size = 2048;

}  // namespace

Adam::Adam(const AdamSettings& chosen, std::size_t parameters)
    : settings(chosen),
      first_moment(parameters),
      second_moment(parameters),
      total_(parameters),
      squares_((parameters + slice_size - 1) / slice_size) {}

void Adam::step(Network& network, std::span<const float* const> gradients, float rate,
                ThreadPool& pool) {
  const int slices = static_cast<int>(squares_.size());
  const auto length = [&](int slice) {
    return std::min(slice_size, total_.size() - slice * slice_size);
  };
  pool.run(slices, [&](int slice) {
    squares_[slice] = sum_parts(gradients, slice * slice_size, length(slice), total_.data());
  });
  const float norm = std::sqrt(std::accumulate(squares_.begin(), squares_.end(), 0.0F));
  if (!std::isfinite(norm)) {
    throw std::runtime_error("training diverged: the gradient is not finite; lower learning_rate");
  }

  const auto taken = static_cast<float>(++steps);
  const AdamStep step{
      .gradient_scale = std::min(1.0F, settings.gradient_norm / (norm + 1e-6F)),
      .first_decay = settings.first_decay,
      .second_decay = settings.second_decay,
      .rate = rate / (1 - std::pow(settings.first_decay, taken)),
      .second_correction = 1 / (1 - std::pow(settings.second_decay, taken)),
      .epsilon = settings.epsilon,
  };
  pool.run(slices, [&](int slice) {
    const std::size_t start = slice * slice_size;
    network.update(start, length(slice), [&](std::span<float> parameters) {
      apply_adam(step, {&total_[start], parameters.size()}, &first_moment[start],
                 &second_moment[start], parameters.data());
    });
  });
}

}  // namespace genz
