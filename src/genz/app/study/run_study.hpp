#pragma once

#include "genz/app/study/study.hpp"

namespace genz {

struct StudyOptions {
  std::filesystem::path out;
  int threads = 0;  ///< 0 for every core
  std::function<void(const std::string&)> on_note;
  std::function<void()> poll;  ///< called often; it may throw, to stop

  /// Has each job below `count` done by one of several processes, with a number of threads, and
  /// waits for all. Says whether this process is the one to report. By default, this one does all.
  std::function<bool(int count, const std::function<void(int job, int threads)>& work)> share;
};

struct StudyOutcome {
  std::string tables;                 ///< as Markdown
  std::vector<std::string> failures;  ///< a line for each job that is not finished
};

/// Runs the unfinished jobs, and writes a report of all the results. A job that fails is reported,
/// and the rest go on. Gives nothing in a process that is not the one to report.
std::optional<StudyOutcome> run_study(const Study& study, const StudyOptions& options);

}  // namespace genz
