#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "genz/core/files.hpp"
#include "genz/learn/learner.hpp"
#include "genz/learn/schedule.hpp"

namespace genz {

/// How training is going: a row of metrics.csv.
struct Progress {
  double fraction = 0;
  long decisions = 0;
  long world_steps = 0;
  double seconds = 0;
  double decisions_per_second = 0;
  double world_steps_per_second = 0;
  TrainingStatistics statistics;  ///< since the last report

  /// Every figure, under its name in metrics.csv.
  [[nodiscard]] std::vector<std::pair<std::string, double>> figures() const;

  [[nodiscard]] double success() const {
    return statistics.attempts.share(LifeTable::Event::success);
  }
  [[nodiscard]] double violation() const {
    return statistics.attempts.share(LifeTable::Event::violation);
  }
};

struct TrainOptions {
  /// What to do when the folder holds a run already.
  enum class IfPresent : std::uint8_t { refuse, resume, overwrite };

  std::uint64_t seed = 1;
  int threads = 0;               ///< 0 for every core
  std::filesystem::path folder;  ///< empty to write nothing
  IfPresent if_present = IfPresent::refuse;
  std::function<void(const Progress&)> report;
  std::function<void()> poll;    ///< called before each iteration; it may throw, to stop the run
  bool keeps_snapshots = false;  ///< of the policy, at a hundredth of the run and at each doubling
};

/// Takes a learner through a whole run, and keeps its folder: metrics.csv, checkpoint.safetensors,
/// and in the end policy.safetensors.
class Run {
 public:
  /// `identity` describes all that decides the result, so that a different run is never resumed.
  /// Each line after its first is a setting. A finished run may be resumed with more `decisions`.
  Run(Learner& learner, TrainOptions options, std::string identity);

  /// Trains to the end, and gives the policy file, which `finish` makes from the network as it is.
  /// For a snapshot it is told that more is to come. `prepare` comes first, unless the run is
  /// resumed.
  std::string train(const std::function<void()>& prepare,
                    const std::function<std::string(bool is_last)>& finish);

 private:
  [[nodiscard]] std::optional<double> share_spent(double seconds) const;
  void report(double seconds);
  void save();
  void load();

  Learner& learner_;
  Schedule schedule_;
  TrainOptions options_;
  std::string identity_;
  std::optional<FolderLock> lock_;
  std::optional<AtomicFile> policy_;  ///< opened early where it inherits an old one's permissions
  bool is_resumed_ = false;
  long decisions_ = 0;
  long world_steps_ = 0;
  TrainingStatistics unreported_;
  Progress last_;
  std::string metrics_;
};

inline constexpr std::string_view metrics_file_name = "metrics.csv";
inline constexpr std::string_view policy_file_name = "policy.safetensors";

inline std::filesystem::path snapshot_file(const std::filesystem::path& folder, long decisions) {
  return folder / ("after-" + std::to_string(decisions) + ".safetensors");
}

/// Whether a stored recipe, perhaps from an older version, has the same settings as the current
/// one. Their order does not matter, and a setting that is left out is off, or 0.
bool has_same_settings(std::string_view stored, std::string_view current);

/// The recipe of the policy or the checkpoint in a folder; empty if there is none to read.
std::string stored_recipe(const std::filesystem::path& folder);

/// The recipe of a folder's checkpoint if another version wrote it, whose presets may have
/// differed.
std::string recipe_of_other_version(const std::filesystem::path& folder);

}  // namespace genz
