#include "genz/report/table.hpp"

#include <format>

#include "genz/core/text.hpp"
#include "genz/report/segments.hpp"

namespace genz {
namespace {

using Row = std::vector<std::string>;

std::string cell(const Figures& figures, std::optional<Estimate> Figures::* field) {
  if (!(figures.*field)) return "–";
  const auto [mean, low, high] = (figures.*field).value();
  if (field == &Figures::success || field == &Figures::violation) {
    return std::format("{:.4f} [{:.4f}, {:.4f}]", mean, low, high);
  }
  return std::format("{0:.{2}f} ± {1:.{2}f}", mean, high - mean, mean < 100 ? 2 : 1);
}

std::string published_cell(const Figures& published) {
  Row parts;
  for (const auto& [name, field] : figure_fields) {
    if (published.*field)
      parts.push_back(std::format("{} {:.2f}", name, (published.*field).value().mean));
  }
  return join(parts, ", ");
}

Row row_of(const std::string& name, const Figures& figures, const Figures& published) {
  Row row{name};
  for (const auto& [title, field] : figure_fields) row.push_back(cell(figures, field));
  row.push_back(published_cell(published));
  return row;
}

}  // namespace

std::string align(const std::vector<Row>& rows) {
  std::vector<std::size_t> widths;
  for (const Row& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t column = 0; column + 1 < row.size(); ++column)
      widths[column] = std::max(widths[column], character_count(row[column]));
  }
  std::string text;
  for (const Row& row : rows) {
    std::string line;
    for (std::size_t column = 0; column < row.size(); ++column) {
      line += row[column];
      if (column + 1 < row.size())
        line.append(widths[column] + 2 - character_count(row[column]), ' ');
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

std::string suite_table(std::span<const Group> groups, std::span<const Result> results,
                        const std::string& method, const std::string& method_title) {
  const bool compared = std::ranges::any_of(groups, [&](const Group& group) {
    return !published_cell(group.published_for(method)).empty();
  });
  std::vector<Row> rows{{"task", "success [95%]", "violation [95%]", "steps", "visits",
                         compared ? "the paper's " + method_title : "read as"}};
  for (const Group& group : groups) {
    const bool alone = group.tasks.size() == 1;
    if (!alone && rows.size() > 1 && !rows.back().empty()) rows.emplace_back();
    std::vector<Figures> figures;
    for (const Result& result : results.first(group.tasks.size())) {
      figures.push_back(result.figures);
      rows.push_back(
          row_of(result.name, result.figures, alone ? group.published_for(method) : Figures()));
      if (!compared) rows.back().back() = result.reading;
      if (!result.unsupported.empty())
        rows.back() = {result.name, "unsupported: " + result.unsupported};
    }
    const std::size_t supported =
        std::ranges::count(results.first(figures.size()), "", &Result::unsupported);
    results = results.subspan(group.tasks.size());
    if (alone) continue;
    std::string name = group.name.empty() ? "mean" : group.name;
    if (supported < figures.size())
      name += std::format(" ({} of {} tasks)", supported, figures.size());
    rows.push_back(row_of(name, average(figures), group.published_for(method)));
    if (!results.empty()) rows.emplace_back();
  }
  return align(rows);
}

std::vector<Row> figure_rows(const Result& result) {
  std::vector<Row> rows;
  for (const auto& [name, field] : figure_fields) {
    if (result.figures.*field) rows.push_back({name, cell(result.figures, field)});
  }
  Row outcomes;
  for (const Outcome outcome : every_outcome) {
    if (const long count = result.score.count(outcome))
      outcomes.push_back(std::format("{} {}", count, name_of(outcome)));
  }
  rows.push_back({"outcomes", join(outcomes, ", ")});
  if (result.score.interventions > 0) {
    rows.push_back({"shield", std::format("stepped in at {:.3g}% of steps",
                                          100 * result.score.intervention_share())});
  }
  if (result.score.bumps > 0)
    rows.push_back(
        {"bumps", std::format("{}, by people who walked into the robot", result.score.bumps)});
  for (const Status status : every_status) {
    const long count = result.score.count(status);
    // A formula with no success is always underway.
    if (count > 0 && (result.figures.success || status != Status::underway))
      rows.push_back({"pending", std::format("{}: {}", count, reason_for(status))});
  }
  return rows;
}

}  // namespace genz
