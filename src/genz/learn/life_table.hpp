#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace genz {

/// How often attempts at training tasks succeed, when some are not seen to their end.
///
/// An attempt is cut off by its episode's time limit, a report or a checkpoint. Leaving those out
/// would score a policy that hides as perfect, and calling them failures would mark a perfect one
/// down. So every decision is counted under its attempt's age, and the Aalen-Johansen estimator
/// (Kaplan-Meier's, for several kinds of ending) gives the share of attempts that end in each way.
class LifeTable {
 public:
  /// What follows a decision. An attempt that is cut off has `none`, like one that goes on.
  enum class Event : std::uint8_t { none, success, violation, timeout };

  /// `age` is the number of earlier decisions in the same attempt.
  void record(std::size_t age, Event event) {
    if (age >= counts_.size()) counts_.resize(age + 1);
    ++counts_[age][static_cast<int>(event)];
  }

  LifeTable& operator+=(const LifeTable& other);

  /// The share of attempts that end in `event`, by the greatest age that any has reached.
  [[nodiscard]] double share(Event event) const;

 private:
  std::vector<std::array<long, 4>> counts_;  ///< by age, then by event
};

}  // namespace genz
