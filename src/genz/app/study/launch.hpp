#pragma once

#include "genz/app/study/study.hpp"

namespace genz {

/// What started this process, and how many it started.
struct Launch {
  static Launch of_this_process();

  /// Has each job done by one of the ranks, with a number of threads, and waits for all. Says
  /// whether this one is to report.
  bool share(const Study& study, const std::function<void(int job, int threads)>& work) const;

  std::string_view launcher;
  int ranks = 1;
};

}  // namespace genz
