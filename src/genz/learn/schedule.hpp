#pragma once

#include <optional>
#include <vector>

#include "genz/core/json.hpp"

namespace genz {

/// How long a run lasts, in iterations, and when its learning rate falls.
///
/// A run of fixed length anneals throughout. One that may stop early keeps its rate until its score
/// has levelled off or its cap is near, and then anneals for a last stretch.
class Schedule {
 public:
  Schedule(long cap, bool stops_early);

  /// The cap of a run that has a budget, whose "iterations" are equal parts of that.
  static constexpr long budget_parts = 1L << 40;

  [[nodiscard]] long iteration() const { return iteration_; }
  [[nodiscard]] long end() const { return end_; }
  [[nodiscard]] bool is_done() const { return iteration_ == end_; }

  /// The share of the annealing that is done.
  [[nodiscard]] float progress() const;

  /// Ends an iteration. Under a budget, `spent` is the share of it that is gone, and takes the
  /// place of the count.
  void advance(std::optional<double> spent = std::nullopt);

  /// Whether the last iteration ended the run, or one of this many equal parts of its cap.
  [[nodiscard]] bool ends_part(long parts) const;

  /// Whether it ended the second, fourth, eighth… of those parts, and not the run.
  [[nodiscard]] bool has_doubled(long parts) const;

  /// Takes the score, of at most 1, of this many attempts since the last call.
  void review(double score, double attempts);

  void save(StoredJson& progress) const;

  /// Throws InputError if this schedule could not have saved it.
  void load(const StoredJson& progress);

  /// Goes on from the end of an earlier run to this one's cap, if that run was finished and is
  /// shorter. `earlier_cap` is its own.
  bool extend(const StoredJson& progress, long earlier_cap);

 private:
  [[nodiscard]] bool has_levelled_off() const;

  long cap_;
  long iteration_ = 0;
  long previous_ = 0;
  long annealing_start_;
  long end_;
  std::vector<std::pair<double, double>> scores_;  ///< each with its attempts
};

}  // namespace genz
