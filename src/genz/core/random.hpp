#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <span>
#include <utility>

namespace genz {

/// A SplitMix64 stream. The distributions are our own, since the standard ones vary by library.
class Random {
 public:
  explicit Random(std::uint64_t seed = 0) : state_(seed) {}

  /// An independent stream named by `key`. It does not advance this one.
  [[nodiscard]] Random fork(std::uint64_t key) const {
    return Random(mix(mix(state_ + increment) ^ (key * increment)));
  }

  std::uint64_t bits() { return mix(state_ += increment); }

  /// Uniform in [0, count).
  int below(std::size_t count) { return static_cast<int>(((bits() >> 32) * count) >> 32); }

  /// Uniform in (0, 1).
  float uniform() { return (static_cast<float>(bits() >> 41) + 0.5F) * 0x1p-23F; }

  float uniform(float low, float high) { return low + (high - low) * uniform(); }

  float log_uniform(float low, float high) { return low * std::pow(high / low, uniform()); }

  float angle() { return uniform(-std::numbers::pi_v<float>, std::numbers::pi_v<float>); }

  bool chance(float probability) { return uniform() < probability; }

  float normal() {
    const float radius = std::sqrt(-2 * std::log(uniform()));
    return radius * std::cos(angle());
  }

  /// Moves a uniform choice among items[index...] to items[index]: one step of a shuffle.
  template <class Items>
  auto draw(Items& items, std::size_t index) {
    std::swap(items[index], items[index + below(items.size() - index)]);
    return items[index];
  }

 private:
  static constexpr std::uint64_t increment = 0x9e3779b97f4a7c15;

  static std::uint64_t mix(std::uint64_t value) {
    value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9;
    value = (value ^ (value >> 27)) * 0x94d049bb133111eb;
    return value ^ (value >> 31);
  }

  std::uint64_t state_;
};

}  // namespace genz
