#pragma once

#include "genz/app/study/study.hpp"
#include "genz/core/version.hpp"

namespace genz {

// What a job's folder holds.
inline constexpr std::string_view run_folder_name = "run";
inline constexpr std::string_view failure_file_name = "failure.txt";

/// Each version of the engine has its own, so a study never mixes them, and keeps the older ones.
inline std::filesystem::path results_file(const std::filesystem::path& job_folder,
                                          const Evaluation& evaluation) {
  return job_folder / (evaluation.key + "-" + version() + ".json");
}

inline std::filesystem::path curve_file(const std::filesystem::path& job_folder,
                                        const Evaluation& evaluation) {
  return results_file(job_folder, evaluation).replace_extension(".curve");
}

/// Curves show success, which a task that is judged by visits has none of.
inline bool is_on_curves(const Task& task) {
  return !task.mission->has_visits();
}

/// One task's means, for one seed.
struct Measured {
  Figures figures;
  bool unsupported = false;
};

/// A finished evaluation.
struct SeedResults {
  const Job* job;
  const Evaluation* evaluation;
  std::vector<Measured> tasks;  ///< in the order of its suite
  std::string planner;          ///< empty for a method that has its own way
  std::string policy_version;   ///< empty where the policy does not say
};

/// The seeds of one setting and method, in one world and on one suite.
struct Series {
  std::string label;  ///< the method, the setting or both, whichever tell it from the others
  std::vector<SeedResults> seeds;

  [[nodiscard]] const Job& job() const { return *seeds[0].job; }
  [[nodiscard]] const Evaluation& evaluation() const { return *seeds[0].evaluation; }
  [[nodiscard]] const World& world() const { return *evaluation().request.given_world; }
};

/// A row of metrics.csv.
struct CurvePoint {
  double decisions;
  double seconds;
  double success;
  double world_steps;  ///< 0 for a run from before 0.3.0
};

std::vector<CurvePoint> read_metrics(const std::filesystem::path& run_folder);

/// All that a study's folder holds, in the order of its settings. The study must outlive it.
struct StudyResults {
  StudyResults(const Study& completed, std::filesystem::path out);

  /// With the success on the method's own training tasks.
  [[nodiscard]] std::vector<CurvePoint> curve(const Job& job) const;

  /// With the mean success on the suite's formulas, where one that a method cannot express fails.
  [[nodiscard]] std::vector<CurvePoint> held_out_curve(const SeedResults& seed) const;

  [[nodiscard]] bool has_intervals() const {
    return std::ranges::any_of(series, [](const Series& one) { return one.seeds.size() > 1; });
  }

  /// A sentence on what the tables' figures are.
  [[nodiscard]] std::string legend() const;

  /// A sentence on which versions of the engine trained and evaluated the policies, and how to do
  /// it again.
  [[nodiscard]] std::string provenance() const;

  const Study& study;
  std::filesystem::path folder;
  std::vector<Series> series;
  std::vector<std::string> failures;
};

}  // namespace genz
