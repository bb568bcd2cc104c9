#pragma once

#include "genz/app/study/results.hpp"

// The files that a study writes. In each, users' names and formulas stay text.
namespace genz {

/// A row for each task and seed. It holds no times, so it is the same however the study was run.
std::string results_csv(const StudyResults& results);

std::string curves_csv(const StudyResults& results);
std::string held_out_csv(const StudyResults& results);
std::string markdown_tables(const StudyResults& results);
std::string latex_tables(const StudyResults& results);

/// The tables, learning curves and replays, in one page that needs nothing else.
std::string html_report(const StudyResults& results);

struct StudyDocument {
  const char* name;
  std::string (*write)(const StudyResults&);
  std::string_view signature;  ///< text that tells it from a user's file of the same name
};

inline constexpr std::array study_documents{
    StudyDocument{"results.csv", results_csv, "setting,method,world,suite,group,task,"},
    StudyDocument{"curves.csv", curves_csv, "setting,method,world,seed,decisions,"},
    StudyDocument{"held_out.csv", held_out_csv, "setting,method,world,suite,seed,decisions,"},
    StudyDocument{"tables.md", markdown_tables, "Means across seeds"},
    StudyDocument{"tables.tex", latex_tables, "% These need \\usepackage{booktabs}."},
    StudyDocument{"report.html", html_report, "Means across seeds"}};

}  // namespace genz
