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

inline constexpr std::array study_documents{
    std::pair{"results.csv", &results_csv}, std::pair{"curves.csv", &curves_csv},
    std::pair{"tables.md", &markdown_tables}, std::pair{"tables.tex", &latex_tables},
    std::pair{"report.html", &html_report}};

}  // namespace genz
