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
};

/// All that a study's folder holds, in the order of its settings. The study must outlive it.
struct StudyResults {
  StudyResults(const Study& completed, std::filesystem::path out);

  [[nodiscard]] std::vector<CurvePoint> curve(const Job& job) const;

  /// A sentence on which versions of the engine trained and evaluated the policies.
  [[nodiscard]] std::string provenance() const;

  const Study& study;
  std::filesystem::path folder;
  std::vector<Series> series;
  std::vector<std::string> failures;
};

}  // namespace genz
