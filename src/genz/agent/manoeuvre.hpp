#pragma once

#include <array>
#include <span>

#include "genz/percept/point_motion.hpp"

namespace genz {

/// A way for the point robot to come to rest: one effort for some steps, and then braking or
/// coasting with its heading held.
struct Manoeuvre {
  static constexpr int most_steps = 128;

  /// What to do at this step. It then stands for what is left.
  point_robot::Effort take_step(const point_robot::Motion& now) {
    if (steps == 0) return {brakes ? now.braking_thrust(2) : 0, 0};
    --steps;
    return effort;
  }

  point_robot::Effort effort;
  int steps = 0;
  bool brakes = true;
};

/// The robot's predicted positions, to within a few millimetres. The last is where it rests.
class Trajectory {
 public:
  struct Sample {
    Point position;
    float speed;  ///< in metres a step
    int step;
  };

  /// Starts with one step of `first`, if that is given.
  Trajectory(point_robot::Motion motion, const point_robot::Effort* first,
             const Manoeuvre& manoeuvre) {
    constexpr int stride = point_robot::Motion::longest_stride;
    int step = 0;
    const auto sample = [&] {
      samples_[size_++] = {motion.position, motion.velocity().length(), step};
    };
    const auto advance = [&](point_robot::Effort effort, int steps) {
      motion.advance(effort, steps);
      step += steps;
      sample();
    };
    sample();
    if (first != nullptr) advance(*first, 1);
    for (int left = manoeuvre.steps; left > 0; left -= stride)
      advance(manoeuvre.effort, std::min(left, stride));
    for (bool braking = manoeuvre.brakes; braking && size_ + 1 < samples_.size();) {
      const float thrust = motion.braking_thrust(stride);
      advance({thrust, 0}, stride);
      braking = std::abs(thrust) == 1;
    }
    samples_[size_++] = {motion.rest, 0, step};
  }

  [[nodiscard]] std::span<const Sample> samples() const { return {samples_.data(), size_}; }

 private:
  std::array<Sample, Manoeuvre::most_steps / point_robot::Motion::longest_stride + 12> samples_;
  std::size_t size_ = 0;
};

}  // namespace genz
