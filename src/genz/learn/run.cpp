#include "genz/learn/run.hpp"

#include <charconv>
#include <chrono>
#include <ranges>

#include "genz/core/error.hpp"
#include "genz/core/json.hpp"
#include "genz/core/text.hpp"
#include "genz/core/version.hpp"
#include "genz/nn/tensor_file.hpp"

namespace genz {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view checkpoint_name = "checkpoint.safetensors";
constexpr int checkpoint_version = 1;
constexpr long reports = 200;

/// A run's score is its success less this many times its violation.
constexpr double violation_weight = 3;

/// The most that a run scores until it has met every goal, however many others it is good at.
constexpr double score_while_searching = 0.65;

/// Checked before saving, since the gradient would reveal divergence only after the checkpoint.
void require_sane_weights(const Network& network) {
  if (std::ranges::all_of(network.parameters(),
                          [](float weight) { return std::abs(weight) < 1e9F; }))
    return;
  throw std::runtime_error("training diverged: the weights have blown up; lower learning_rate");
}

std::string recipe_in(const TensorFile& checkpoint) {
  const std::string& identity = checkpoint.field("identity");
  return identity.substr(identity.find('\n') + 1);
}

/// The `decisions` of a stored run that differs from the wanted one in nothing else.
std::optional<long> other_length(std::string stored, std::string_view wanted, long decisions) {
  constexpr std::string_view key = "\ndecisions = ";
  if (stored.find(key) == std::string::npos) return std::nullopt;
  const std::size_t start = stored.find(key) + key.size();
  long own = 0;
  const char* end = std::from_chars(&stored[start], stored.data() + stored.size(), own).ptr;
  stored.replace(start, end - &stored[start], std::to_string(decisions));
  return own > 0 && own <= 1'000'000'000'000 && has_same_settings(stored, wanted)
             ? std::optional(own)
             : std::nullopt;
}

[[noreturn]] void refuse_other_run(std::string_view stored, std::string_view wanted) {
  const std::vector<std::string_view> stored_lines = split_lines(stored);
  const std::vector<std::string_view> wanted_lines = split_lines(wanted);
  std::string settings;
  for (const std::string_view line : stored_lines | std::views::drop(1)) {
    if (!contains(wanted_lines, line)) settings += std::format("\n  it had {}", line);
  }
  throw InputError("it was made with another world, recipe or seed{}", settings);
}

/// Even --overwrite never replaces a file that no run wrote.
void refuse_foreign_files(const fs::path& folder) {
  refuse_foreign_weights(folder / policy_file_name);
  refuse_foreign_weights(folder / checkpoint_name);
  constexpr std::string_view header = "decisions,seconds,success,violation,";
  const fs::path metrics = folder / metrics_file_name;
  if (!fs::exists(metrics) || (fs::is_regular_file(metrics) && fs::is_empty(metrics)) ||
      read_start(metrics, header.size()) == header)
    return;
  throw InputError("{} is not a training run's, and would be replaced; choose another folder",
                   metrics.string());
}

}  // namespace

bool has_same_settings(std::string_view stored, std::string_view current) {
  const auto settings = [](std::string_view text) {
    std::vector<std::string_view> lines = split_lines(text);
    std::erase_if(lines, [](std::string_view line) {
      return line.ends_with(" = false") || line.ends_with(" = 0");
    });
    std::ranges::sort(lines);
    return lines;
  };
  return settings(stored) == settings(current);
}

std::string stored_recipe(const fs::path& folder) try {
  if (fs::exists(folder / policy_file_name))
    return TensorFile::parse(read_file(folder / policy_file_name)).field("recipe");
  return recipe_in(TensorFile::parse(read_file(folder / checkpoint_name)));
} catch (const InputError&) {
  return "";
}

std::string recipe_of_other_version(const fs::path& folder) try {
  const TensorFile file = TensorFile::parse(read_file(folder / checkpoint_name));
  const auto writer = file.metadata.find("engine_version");
  return writer != file.metadata.end() && writer->second == version() ? "" : recipe_in(file);
} catch (const InputError&) {
  return "";
}

std::vector<std::pair<std::string, double>> Progress::figures() const {
  return {{"decisions", decisions},
          {"seconds", seconds},
          {"success", success()},
          {"violation", violation()},
          {"task_steps", statistics.success_steps / std::max(statistics.successes, 1.0)},
          {"explained_variance", statistics.explained_variance / statistics.rollouts},
          {"multiplier", statistics.multiplier / statistics.rollouts},
          {"approximate_kl", statistics.divergence / statistics.samples},
          {"clip_fraction", statistics.clipped / statistics.samples},
          {"entropy", statistics.entropy / statistics.samples},
          {"decisions_per_second", decisions_per_second},
          {"world_steps_per_second", world_steps_per_second},
          {"world_steps", world_steps}};
}

Run::Run(Learner& learner, TrainOptions options, std::string identity)
    : learner_(learner),
      schedule_(learner.settings.has_budget()
                    ? Schedule(Schedule::budget_parts, false)
                    : Schedule(learner.settings.iterations(), learner.settings.early_stop)),
      options_(std::move(options)),
      identity_(std::move(identity)) {
  if (options_.folder.empty()) return;
  const fs::path& folder = options_.folder;
  lock_.emplace(folder, FolderLock::IfBusy::refuse);

  using enum TrainOptions::IfPresent;
  const bool finished = fs::exists(folder / policy_file_name);
  const bool started = fs::exists(folder / checkpoint_name);
  refuse_foreign_files(folder);
  if (options_.if_present == resume && started) {
    load();
  } else if (options_.if_present != overwrite && (finished || started)) {
    throw InputError(
        "{} holds {} already; {}", folder.string(),
        finished ? "a finished run" : "an unfinished run",
        finished ? "choose another folder, or pass --overwrite" : "pass --resume or --overwrite");
  } else if (options_.if_present != overwrite && fs::exists(folder / metrics_file_name)) {
    throw InputError("{} holds an earlier run's {}; choose another folder, or pass --overwrite",
                     folder.string(), metrics_file_name);
  }
  if (finished && schedule_.is_done()) return;
  for (const std::string_view name : {checkpoint_name, metrics_file_name, policy_file_name}) {
    remove_partial_files(folder / name);
    const AtomicFile writable(folder / name);  // better to learn it now than at the end
  }
}

std::string Run::train(const std::function<void()>& prepare,
                       const std::function<std::string(bool is_last)>& finish) {
  using Clock = std::chrono::steady_clock;
  auto start = Clock::now();
  const double earlier_seconds = last_.seconds;
  const fs::path policy = options_.folder / policy_file_name;

  if (schedule_.iteration() == 0) prepare();
  // A kill just after the last checkpoint may have left the metrics behind it.
  if (lock_ && schedule_.is_done() && !fs::exists(policy))
    store_file(options_.folder / metrics_file_name, metrics_);
  for (bool fresh = true; !schedule_.is_done();) {
    if (options_.poll) options_.poll();
    if (fresh)
      learner_.start_worlds(Random(options_.seed).fork(1 + decisions_ / learner_.settings.batch()));
    learner_.iterate(schedule_.progress());
    const TrainingStatistics statistics = learner_.take_statistics();
    unreported_ += statistics;
    decisions_ += learner_.settings.batch();
    world_steps_ += std::lround(statistics.world_steps);
    const auto now = Clock::now();
    const double seconds = earlier_seconds + std::chrono::duration<double>(now - start).count();
    schedule_.advance(share_spent(seconds));
    fresh = schedule_.ends_part(learner_.settings.checkpoints);
    if (fresh || schedule_.ends_part(reports)) report(seconds);
    if (options_.keeps_snapshots && schedule_.has_doubled(reports)) {
      store_file(snapshot_file(options_.folder, decisions_), finish(false));
      start += Clock::now() - now;
    }
    if (fresh) require_sane_weights(learner_.network);
    if (fresh && lock_) save();
  }
  if (lock_ && fs::exists(policy)) return read_file(policy);
  std::string bytes = finish(true);
  if (!lock_) return bytes;
  AtomicFile& file = policy_ ? *policy_ : policy_.emplace(policy);
  file.write(bytes);
  file.sync();
  file.commit();
  return bytes;
}

std::optional<double> Run::share_spent(double seconds) const {
  const LearnerSettings& settings = learner_.settings;
  if (!settings.has_budget()) return std::nullopt;
  const auto share = [](double spent, double budget) { return budget > 0 ? spent / budget : 0; };
  return std::max(
      share(static_cast<double>(world_steps_), static_cast<double>(settings.step_budget)),
      share(seconds, settings.second_budget));
}

void Run::report(double seconds) {
  const double interval = seconds - last_.seconds;
  const TrainingStatistics statistics = std::exchange(unreported_, {});
  if (statistics.finished > 0) {
    using Event = LifeTable::Event;
    const double score = statistics.attempts.share(Event::success) -
                         violation_weight * statistics.attempts.share(Event::violation);
    schedule_.review(std::min(score, statistics.unfound_goals > 0 ? score_while_searching : 1),
                     statistics.finished);
  }
  last_ = {static_cast<double>(schedule_.iteration()) / static_cast<double>(schedule_.end()),
           decisions_,
           world_steps_,
           seconds,
           static_cast<double>(decisions_ - last_.decisions) / interval,
           statistics.world_steps / interval,
           statistics};
  std::vector<std::string> names;
  std::vector<std::string> values;
  for (const auto& [name, value] : last_.figures()) {
    names.push_back(name);
    values.push_back(std::abs(value) < 1e4 ? std::format("{:.5g}", value)
                                           : std::format("{:.0f}", value));
  }
  if (metrics_.empty()) metrics_ = join(names, ",") + '\n';
  // A run that an older version began has fewer columns.
  values.resize(std::ranges::count(metrics_.substr(0, metrics_.find('\n')), ',') + 1);
  metrics_ += join(values, ",") + '\n';
  if (options_.report) options_.report(last_);
}

void Run::save() {
  TensorFile file;
  file.set_format("checkpoint", checkpoint_version);
  file.metadata["engine_version"] = version();
  file.metadata["identity"] = identity_;
  file.metadata["metrics"] = metrics_;
  StoredJson progress{{"optimiser_steps", learner_.adam.steps},
                      {"stage", learner_.stage()},
                      {"seconds", last_.seconds},
                      {"decisions", decisions_},
                      {"world_steps", world_steps_}};
  schedule_.save(progress);
  file.metadata["progress"] = progress.dump();
  learner_.save(file);

  // Nothing in the folder changes until both are safely written.
  AtomicFile metrics(options_.folder / metrics_file_name);
  AtomicFile checkpoint(options_.folder / checkpoint_name);
  metrics.write(metrics_);
  checkpoint.write(file.serialize());
  metrics.sync();
  checkpoint.sync();
  // A run that is being overwritten loses its policy now, and one that is being extended at its
  // end.
  if (const fs::path old = options_.folder / policy_file_name;
      !is_resumed_ || schedule_.is_done()) {
    if (fs::is_regular_file(fs::symlink_status(old))) policy_.emplace(old);
    fs::remove(old);
  }
  checkpoint.commit();  // first, so that metrics with no checkpoint are never this run's
  metrics.commit();
}

void Run::load() {
  const fs::path path = options_.folder / checkpoint_name;
  try {
    const TensorFile file = TensorFile::parse(read_file(path));
    file.require_format("checkpoint", checkpoint_version);
    const std::string& stored = file.field("identity");
    const auto progress = StoredJson::parse(file.field("progress"));
    if (has_same_settings(stored, identity_)) {
      schedule_.load(progress);
    } else {
      LearnerSettings earlier = learner_.settings;
      earlier.decisions = other_length(stored, identity_, earlier.decisions).value_or(0);
      if (earlier.decisions == 0 || earlier.has_budget() ||
          !schedule_.extend(progress, earlier.iterations()))
        refuse_other_run(stored, identity_);
    }
    progress.at("optimiser_steps").get_to(learner_.adam.steps);
    progress.at("seconds").get_to(last_.seconds);
    const int stage = learner_.stage() = progress.value("stage", 0);
    if (learner_.adam.steps < 0 || stage < 0 || stage >= learner_.stages())
      throw InputError("its progress is damaged");
    decisions_ = last_.decisions = progress.contains("decisions")
                                       ? progress.at("decisions").get<long>()
                                       : schedule_.iteration() * learner_.settings.batch();
    world_steps_ = progress.value("world_steps", 0L);
    metrics_ = file.field("metrics");
    learner_.load(file);
    is_resumed_ = true;
  } catch (const StoredJson::exception& error) {
    throw InputError("cannot resume from {}: its progress is damaged: {}", path.string(),
                     json_problem(error));
  } catch (const std::exception& error) {
    throw InputError("cannot resume from {}: {}", path.string(), error.what());
  }
}

}  // namespace genz
