#pragma once

#include <span>
#include <string>

#include "genz/evaluate/episodes.hpp"
#include "genz/evaluate/suite.hpp"
#include "genz/methods/registry.hpp"

namespace genz {

/// Rows as aligned columns.
std::string align(const std::vector<std::vector<std::string>>& rows);

/// A suite's results, which are in the order of its tasks, beside any published figures.
std::string suite_table(std::span<const Group> groups, std::span<const Result> results,
                        const Method& method);

/// The figures of one task, a line each.
std::vector<std::vector<std::string>> figure_rows(const Result& result);

}  // namespace genz
