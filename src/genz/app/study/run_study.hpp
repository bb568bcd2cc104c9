#pragma once

#include <ostream>

#include "genz/app/study/study.hpp"

namespace genz {

struct StudyOptions {
  std::filesystem::path out;
  int threads = 0;  ///< 0 for every core
  std::function<void(const std::string&)> on_note;
  std::function<void()> poll;  ///< called often; it may throw, to stop
  bool uses_ranks = false;  ///< share the jobs with the other ranks, if a launcher started several
};

struct StudyOutcome {
  /// Ends the command: prints the tables, and throws if a job has failed.
  void announce(std::ostream& output, const StudyOptions& options) const;

  std::string tables;                 ///< as Markdown
  std::vector<std::string> failures;  ///< a line for each job that is not finished
  std::size_t jobs = 0;
};

/// Runs the unfinished jobs, and writes a report of all the results. A job that fails is reported,
/// and the rest go on. Gives nothing in a process that is not the one to report.
std::optional<StudyOutcome> run_study(const Study& study, const StudyOptions& options);

}  // namespace genz
