#pragma once

#include <span>
#include <string>

#include "genz/evaluate/episodes.hpp"
#include "genz/evaluate/suite.hpp"

namespace genz {

/// Rows as aligned columns.
std::string align(const std::vector<std::vector<std::string>>& rows);

/// A suite's results, which are in the order of its tasks, beside any figures that are
/// published for the method.
std::string suite_table(std::span<const Group> groups, std::span<const Result> results,
                        const std::string& method, const std::string& method_title);

/// The figures of one task, a line each.
std::vector<std::vector<std::string>> figure_rows(const Result& result);

}  // namespace genz
