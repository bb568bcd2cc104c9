#include "genz/app/study/tables.hpp"

#include "genz/agent/shield.hpp"
#include "genz/core/text.hpp"

namespace genz {
namespace {

using Row = std::vector<std::string>;
using Field = std::optional<Estimate> Figures::*;

std::string number(Field field, double value, double size) {
  const bool share = field == &Figures::success || field == &Figures::violation;
  return std::format("{:.{}f}", value, share ? 3 : size < 100 ? 2 : size < 1000 ? 1 : 0);
}

std::string cell(const Series& series, std::size_t first, std::size_t count, Field field) {
  std::vector<Figures> seeds;
  std::vector<double> means;
  for (const SeedResults& seed : series.seeds) {
    std::vector<Figures> tasks;
    for (const Measured& task : std::span(seed.tasks).subspan(first, count))
      tasks.push_back(task.figures);
    if (const auto figure = seeds.emplace_back(average(tasks)).*field)
      means.push_back(figure->mean);
  }
  // average() decides whether a figure exists across seeds, as it does across tasks.
  if (!(average(seeds).*field)) return "–";
  const auto [mean, low, high] = across_seeds(means);
  return number(field, mean, mean) +
         (means.size() > 1 ? " ± " + number(field, high - mean, mean) : "");
}

Row row_of(const Series& series, const Group& group, std::size_t first,
           const std::vector<Field>& fields) {
  const std::size_t count = group.tasks.size();
  const auto tasks = std::span(series.seeds[0].tasks).subspan(first, count);
  const std::size_t supported = std::ranges::count(tasks, false, &Measured::unsupported);
  Row row{series.world().name, group.name.empty() ? series.evaluation().suite : group.name,
          series.label + (supported == count || supported == 0
                              ? ""
                              : std::format(" ({} of {} tasks)", supported, count)),
          std::to_string(series.seeds.size())};
  Row published;
  const Figures known = group.published_for(series.job().method);
  for (const Field field : fields) {
    row.push_back(supported == 0 ? "unsupported" : cell(series, first, count, field));
    if (known.*field) published.push_back(std::format("{:.2f}", (known.*field)->mean));
  }
  row.push_back(join(published, " / "));
  return row;
}

/// Rows for the same tasks stand together, and so do those for the same world.
void insert_among_peers(const Row& row, std::vector<Row>& rows) {
  for (const int shared : {2, 1}) {
    for (auto place = rows.end(); place != rows.begin() + 1; --place) {
      if (!std::equal(row.begin(), row.begin() + shared, place[-1].begin())) continue;
      rows.insert(place, row);
      return;
    }
  }
  rows.push_back(row);
}

void drop_last_column_if_blank(std::vector<Row>& rows) {
  const auto is_blank = [](const Row& row) { return row.back().empty(); };
  if (!std::all_of(rows.begin() + 1, rows.end(), is_blank)) return;
  for (Row& row : rows) row.pop_back();
}

/// What each agent was given. Seconds are left to the curves, so that the tables are the same
/// wherever the study is run.
TextTable protocol_of(const StudyResults& results) {
  TextTable table{
      std::string(protocol_title),
      {{"world", "suite", "agent", "episodes", "planner", "shield", "budget", "steps trained"}}};
  for (const Series& series : results.series) {
    double steps = 0;
    for (const SeedResults& seed : series.seeds) {
      if (const std::vector<CurvePoint> curve = results.curve(*seed.job); !curve.empty())
        steps += curve.back().world_steps;
    }
    const FollowRequest& request = series.evaluation().request;
    const std::string& planner = series.seeds[0].planner;
    const bool is_shielded = request.shield && !planner.empty() &&
                             find_planner(planner).is_shielded && make_shield(series.world());
    insert_among_peers(
        {series.world().name, series.evaluation().suite, series.label,
         std::to_string(request.episodes), planner.empty() ? "its own" : planner,
         is_shielded ? "on" : "off", series.job().budget.empty() ? "none" : series.job().budget,
         steps > 0 ? std::format("{:.0f}", steps / static_cast<double>(series.seeds.size())) : "–"},
        table.rows);
  }
  return table;
}

}  // namespace

std::vector<TextTable> tables_of(const StudyResults& results) {
  std::vector<TextTable> result{
      {"Tasks that end",
       {{"world", "tasks", "agent", "seeds", "success", "violation", "steps", "published"}}},
      {"Tasks that are judged by visits",
       {{"world", "tasks", "agent", "seeds", "visits", "violation", "published"}}}};
  const std::array<std::vector<Field>, 2> fields{
      {{&Figures::success, &Figures::violation, &Figures::steps},
       {&Figures::visits, &Figures::violation}}};
  for (const Series& one : results.series) {
    for (std::size_t first = 0; const Group& group : *one.evaluation().groups) {
      const bool visiting = std::ranges::all_of(
          group.tasks, [](const Task& task) { return task.mission->has_visits(); });
      const int table = visiting ? 1 : 0;
      insert_among_peers(row_of(one, group, first, fields[table]), result[table].rows);
      first += group.tasks.size();
    }
  }
  std::erase_if(result, [](const TextTable& table) { return table.rows.size() == 1; });
  for (TextTable& table : result) drop_last_column_if_blank(table.rows);
  if (!result.empty()) result.push_back(protocol_of(results));
  return result;
}

}  // namespace genz
