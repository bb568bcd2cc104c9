#include "genz/study/findings.hpp"

#include <nlohmann/json.hpp>
#include <sstream>

#include "genz/core/text.hpp"

namespace genz {
namespace {

namespace fs = std::filesystem;
using Row = std::vector<std::string>;
using Field = std::optional<Estimate> Figures::*;

std::vector<Measured> read_results(const fs::path& path, const Evaluation& evaluation) try {
  const auto file = nlohmann::json::parse(read_file(path));
  std::vector<Measured> tasks;
  for (const Group& group : *evaluation.groups) {
    for (std::size_t left = group.tasks.size(); left > 0; --left) {
      const nlohmann::json& task = file.at("tasks").at(tasks.size());
      Measured& measured = tasks.emplace_back(Figures(), !task.at("unsupported").is_null());
      for (const auto& [name, field] : figure_fields) {
        if (!task.at(name).is_null()) measured.figures.*field = Estimate{task.at(name)};
      }
    }
  }
  return tasks;
} catch (const nlohmann::json::exception& error) {
  throw InputError("{} is damaged; delete it to have it made again ({})", path.string(),
                   error.what());
}

std::string number(Field field, double value, double size) {
  const bool share = field == &Figures::success || field == &Figures::violation;
  return std::format("{:.{}f}", value, share ? 3 : size < 100 ? 2 : size < 1000 ? 1 : 0);
}

/// A seed's figure is the mean over those of the tasks that have it.
std::string cell(const Series& series, std::size_t first, std::size_t count, Field field) {
  std::vector<double> means;
  for (const Finding& seed : series.seeds) {
    double total = 0;
    int measured = 0;
    for (const Measured& task : std::span(seed.tasks).subspan(first, count)) {
      total += (task.figures.*field).value_or(Estimate()).mean;
      measured += task.figures.*field ? 1 : 0;
    }
    if (measured > 0) means.push_back(total / measured);
  }
  if (means.empty()) return "–";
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
  const Figures known = group.published_for(series.job().method->name);
  for (const Field field : fields) {
    row.push_back(supported == 0 ? "unsupported" : cell(series, first, count, field));
    if (known.*field) published.push_back(std::format("{:.2f}", (known.*field)->mean));
  }
  row.push_back(join(published, " / "));
  return row;
}

}  // namespace

Findings::Findings(const Study& conducted, fs::path out)
    : study(conducted), folder(std::move(out)) {
  std::map<std::array<std::string, 4>, std::size_t> numbers;
  for (const Job& job : study.jobs) {
    const fs::path own = job.folder(folder);
    bool finished = true;
    for (const Evaluation& evaluation : job.evaluations) {
      const bool kept = fs::exists(results_file(own, evaluation));
      finished = finished && kept;
      if (!kept) continue;
      const auto [entry, added] =
          numbers.try_emplace({evaluation.setting, job.method->name,
                               evaluation.request.given_world->name, evaluation.suite},
                              series.size());
      if (added) series.emplace_back();
      series[entry->second].seeds.push_back(
          {&job, &evaluation, read_results(results_file(own, evaluation), evaluation)});
    }
    if (finished) continue;
    failures.push_back(job.title() + ": " +
                       (fs::exists(own / failure_file_name) ? read_file(own / failure_file_name)
                                                            : "it did not finish"));
  }

  std::ranges::stable_sort(series, {}, [&](const Series& one) {
    return std::ranges::find(study.settings, one.evaluation().setting);
  });
  for (Series& one : series) {
    const std::string& setting = one.evaluation().setting;
    const bool shared = std::ranges::any_of(series, [&](const Series& other) {
      return other.evaluation().setting == setting && other.job().method != one.job().method;
    });
    one.label = setting.empty() ? one.job().method->title
                : shared        ? one.job().method->title + ", " + setting
                                : setting;
  }
}

std::vector<TextTable> Findings::tables() const {
  std::vector<TextTable> result{
      {"Tasks that end",
       {{"world", "tasks", "agent", "seeds", "success", "violation", "steps", "published"}}},
      {"Tasks that are judged by visits",
       {{"world", "tasks", "agent", "seeds", "visits", "violation", "published"}}}};
  const std::array<std::vector<Field>, 2> fields{
      {{&Figures::success, &Figures::violation, &Figures::steps},
       {&Figures::visits, &Figures::violation}}};
  for (const Series& one : series) {
    for (std::size_t first = 0; const Group& group : *one.evaluation().groups) {
      const bool visiting = std::ranges::all_of(
          group.tasks, [](const Task& task) { return task.mission->has_visits(); });
      std::vector<Row>& rows = result[visiting ? 1 : 0].rows;
      const Row row = row_of(one, group, first, fields[visiting ? 1 : 0]);
      // Rows for the same tasks stand together, and so do those for the same world.
      auto place = std::find_if(rows.rbegin(), rows.rend() - 1, [&](const Row& other) {
        return other[0] == row[0] && other[1] == row[1];
      });
      if (place == rows.rend() - 1)
        place = std::find_if(rows.rbegin(), place,
                             [&](const Row& other) { return other[0] == row[0]; });
      rows.insert(place == rows.rend() - 1 ? rows.end() : place.base(), row);
      first += group.tasks.size();
    }
  }
  std::erase_if(result, [](const TextTable& table) { return table.rows.size() == 1; });
  for (TextTable& table : result) {
    if (std::ranges::count(table.rows, "", [](const Row& row) { return row.back(); }) + 1 <
        std::ssize(table.rows))
      continue;
    for (Row& row : table.rows) row.pop_back();
  }
  return result;
}

std::vector<CurvePoint> Findings::curve(const Job& job) const {
  const std::string text = read_file(job.folder(folder) / run_folder_name / metrics_file_name);
  std::vector<CurvePoint> points;
  for (const std::string_view line : split_lines(text)) {
    CurvePoint point{};
    char comma = 0;
    if (std::istringstream(std::string(line)) >> point.decisions >> comma >> point.seconds >>
        comma >> point.success)
      points.push_back(point);
  }
  return points;
}

}  // namespace genz
