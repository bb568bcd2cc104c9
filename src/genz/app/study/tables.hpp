#pragma once

#include "genz/app/study/results.hpp"

namespace genz {

inline constexpr std::string_view protocol_title = "Protocol";

/// A table of text, whose first row is its head.
struct TextTable {
  std::string title;
  std::vector<std::vector<std::string>> rows;
};

/// Means and 95% intervals across seeds, beside any published figures: a table for tasks that end,
/// and one for those that are judged by visits.
std::vector<TextTable> tables_of(const StudyResults& results);

}  // namespace genz
