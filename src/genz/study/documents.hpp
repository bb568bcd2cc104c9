#pragma once

#include "genz/study/findings.hpp"

// The files that a study writes. In each, users' names and formulas stay text.
namespace genz {

/// A row for each task and seed. It holds no times, so it is the same however the study was run.
std::string results_csv(const Findings& findings);

std::string curves_csv(const Findings& findings);
std::string markdown_tables(const Findings& findings);
std::string latex_tables(const Findings& findings);

/// The tables, learning curves and replays, in one page that needs nothing else.
std::string html_report(const Findings& findings);

struct StudyDocument {
  const char* name;
  std::string (*write)(const Findings&);
  std::string_view signature;  ///< text that tells it from a user's file of the same name
};

inline constexpr std::array study_documents{
    StudyDocument{"results.csv", results_csv, "setting,method,world,suite,group,task,"},
    StudyDocument{"curves.csv", curves_csv, "setting,method,world,seed,decisions,"},
    StudyDocument{"tables.md", markdown_tables, "Means across seeds, ± the half-width"},
    StudyDocument{"tables.tex", latex_tables, "% These need \\usepackage{booktabs}."},
    StudyDocument{"report.html", html_report, "Means across seeds, ± the half-width"}};

}  // namespace genz
