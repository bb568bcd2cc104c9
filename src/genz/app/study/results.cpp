#include "genz/app/study/results.hpp"

#include <set>
#include <sstream>

#include "genz/core/json.hpp"
#include "genz/core/text.hpp"

namespace genz {
namespace {

namespace fs = std::filesystem;

SeedResults read_results(const fs::path& path, const Job& job, const Evaluation& evaluation) try {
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
  const nlohmann::json& trained_by = file.at("tasks").at(0).at("policy_version");
  const nlohmann::json& planner = file.at("tasks").at(0).at("planner");
  return {&job, &evaluation, tasks, planner.is_string() ? planner.get<std::string>() : "",
          trained_by.is_null() ? "" : trained_by.get<std::string>()};
} catch (const nlohmann::json::exception& error) {
  throw InputError("{} is damaged; delete it to have it made again ({})", path.string(),
                   json_problem(error));
}

std::string shell_word(const std::string& text) {
  const auto is_plain = [](unsigned char byte) {
    return std::isalnum(byte) != 0 || contains(std::string_view("_-./"), byte);
  };
  if (std::ranges::all_of(text, is_plain)) return text;
  std::string quoted = "'";
  for (const char byte : text) quoted += byte == '\'' ? std::string("'\\''") : std::string(1, byte);
  return quoted + "'";
}

}  // namespace

StudyResults::StudyResults(const Study& completed, fs::path out)
    : study(completed), folder(std::move(out)) {
  std::map<std::array<std::string, 4>, std::size_t> numbers;
  for (const Job& job : study.jobs) {
    const fs::path own = job.folder(folder);
    bool finished = true;
    for (const Evaluation& evaluation : job.evaluations) {
      const bool kept = fs::exists(results_file(own, evaluation));
      finished = finished && kept;
      if (!kept) continue;
      const auto [entry, added] = numbers.try_emplace(
          {evaluation.setting, job.method, evaluation.request.given_world->name, evaluation.suite},
          series.size());
      if (added) series.emplace_back();
      series[entry->second].seeds.push_back(
          read_results(results_file(own, evaluation), job, evaluation));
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
    one.label = setting.empty() ? one.job().method_title
                : shared        ? one.job().method_title + ", " + setting
                                : setting;
  }
}

std::string StudyResults::provenance() const {
  std::set<std::string> trainers;
  for (const Series& one : series) {
    for (const SeedResults& seed : one.seeds)
      if (!seed.job->external)
        trainers.insert(seed.policy_version.empty() ? "a genz before 0.3.0"
                                                    : "genz " + seed.policy_version);
  }
  return std::format("Evaluated by genz {}{}{}. The command is: genz study {} --out {}", version(),
                     trainers.empty() ? "" : ", with policies trained by ",
                     join({trainers.begin(), trainers.end()}, " and "), shell_word(study.name),
                     shell_word(folder));
}

std::string StudyResults::legend() const {
  if (!has_intervals())
    return "Means across seeds need several. These figures are of one seed, and have no interval.";
  return "Means across seeds, ± the half-width of Student's 95% interval where there are several.";
}

std::vector<CurvePoint> read_metrics(const fs::path& run_folder) {
  const std::string text = read_file(run_folder / metrics_file_name);
  const bool has_steps = text.find(",world_steps\n") != std::string::npos;
  std::vector<CurvePoint> points;
  for (const std::string_view line : split_lines(text)) {
    CurvePoint point{};
    char comma = 0;
    if (has_steps)
      std::istringstream(std::string(line.substr(line.rfind(',') + 1))) >> point.world_steps;
    if (std::istringstream(std::string(line)) >> point.decisions >> comma >> point.seconds >>
        comma >> point.success)
      points.push_back(point);
  }
  return points;
}

std::vector<CurvePoint> StudyResults::curve(const Job& job) const {
  return job.external ? std::vector<CurvePoint>()
                      : read_metrics(job.folder(folder) / run_folder_name);
}

std::vector<CurvePoint> StudyResults::held_out_curve(const SeedResults& seed) const {
  std::vector<CurvePoint> points = curve(*seed.job);
  double total = 0;
  double count = 0;
  for (auto measured = seed.tasks.begin(); const Group& group : *seed.evaluation->groups) {
    for (const Task& task : group.tasks) {
      const Estimate success = (measured++)->figures.success.value_or(Estimate());
      total += is_on_curves(task) ? success.mean : 0;
      count += is_on_curves(task) ? 1 : 0;
    }
  }
  if (points.empty() || count == 0) return {};

  std::map<double, double> successes{{points.back().decisions, total / count}};
  const fs::path file = curve_file(seed.job->folder(folder), *seed.evaluation);
  std::istringstream lines(fs::exists(file) ? read_file(file) : "");
  for (double decisions = 0, success = 0; lines >> decisions >> success;)
    successes.try_emplace(decisions, success);
  std::erase_if(points,
                [&](const CurvePoint& point) { return !successes.contains(point.decisions); });
  for (CurvePoint& point : points) point.success = successes[point.decisions];
  return points;
}

}  // namespace genz
