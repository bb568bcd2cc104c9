#include "genz/app/study/run_study.hpp"

#include "genz/app/study/documents.hpp"
#include "genz/app/study/launch.hpp"
#include "genz/core/threads.hpp"

namespace genz {
namespace {

namespace fs = std::filesystem;

/// A few episodes of each task are enough for a curve, whose noise the seeds average out.
constexpr long curve_episodes = 16;

/// The mean success of each snapshot on the tasks that can succeed, a line each after its
/// decisions.
std::string held_out_curve(const Evaluation& evaluation, FollowRequest request,
                           const fs::path& run) {
  std::vector<Group> groups(1);
  for (const Group& group : *evaluation.groups)
    std::ranges::copy_if(group.tasks, std::back_inserter(groups[0].tasks), is_on_curves);
  request.episodes =
      std::min(request.episodes, std::max<long>(curve_episodes, request.given_world->copies));
  std::string text;
  for (const CurvePoint& point : read_metrics(run)) {
    const fs::path snapshot = snapshot_file(run, std::lround(point.decisions));
    if (groups[0].tasks.empty() || !fs::exists(snapshot)) continue;
    request.trained = Policy::load(snapshot);
    request.allow_misfit = true;
    double total = 0;
    for (const Result& result : follow_groups(groups, request).results)
      total += result.figures.success.value_or(Estimate()).mean;
    text += std::format("{:.0f} {}\n", point.decisions,
                        total / static_cast<double>(groups[0].tasks.size()));
  }
  return text;
}

void finish_job(const Study& study, const Job& job, const fs::path& folder, int threads,
                const std::function<void()>& poll) {
  const fs::path run = folder / run_folder_name;
  const auto external = job.external ? job.external(job.world->name, job.seed) : nullptr;
  std::shared_ptr<const Policy> policy;
  if (fs::exists(run / policy_file_name)) {
    policy = Policy::load(run);  // whichever version made it
  } else if (!external) {
    const auto train = [&] {
      policy =
          find_method(job.method)
              .train({*job.world, job.preset, job.overrides},
                     {job.seed, threads, run, TrainOptions::IfPresent::resume, {}, poll, true});
    };
    job.world->moves_in_lockstep()
        ? study.code.in_processes(job.world->name, threads > 0 ? threads : core_count(), train)
        : train();
  }
  for (const Evaluation& evaluation : job.evaluations) {
    if (fs::exists(results_file(folder, evaluation))) continue;
    FollowRequest request = evaluation.request;
    request.trained = policy;
    request.external = external;
    request.threads = threads;
    request.poll = poll;
    if (const std::string curve = external ? "" : held_out_curve(evaluation, request, run);
        !curve.empty())
      store_file(curve_file(folder, evaluation), curve);
    store_file(results_file(folder, evaluation), follow_groups(*evaluation.groups, request).json());
  }
}

void attempt(const Study& study, int index, int threads, const StudyOptions& options) {
  const Job& job = study.jobs[index];
  const fs::path folder = job.folder(options.out);
  const auto note = [&](std::string_view state) {
    if (options.on_note)
      options.on_note(
          std::format("job {} of {}, {}: {}", index + 1, study.jobs.size(), job.title(), state));
  };
  // Another command may be at work on the same study. It is waited for, and its results are used.
  const FolderLock lock(folder, FolderLock::IfBusy::wait, options.poll);
  fs::remove(folder / failure_file_name);
  // Nothing tells whether the user's code has changed, so it is always evaluated afresh.
  for (const Evaluation& one : job.evaluations) {
    if (job.external) fs::remove(results_file(folder, one));
  }
  const auto is_kept = [&](const Evaluation& one) { return fs::exists(results_file(folder, one)); };
  if (std::ranges::all_of(job.evaluations, is_kept)) return;

  std::atomic<bool> stopped = false;
  const auto poll = [&] {
    stopped = true;
    if (options.poll) options.poll();
    stopped = false;
  };
  try {
    finish_job(study, job, folder, threads, poll);
    note("done");
  } catch (const std::exception& error) {
    if (stopped || job.external) throw;  // the user's own exception goes back to them
    note(std::format("failed: {}", error.what()));
    write_file(folder / failure_file_name, error.what());
  }
}

void refuse_foreign_files(const fs::path& out) {
  std::error_code ignored;
  for (const auto& [name, write, signature] : study_documents) {
    const fs::path path = out / name;
    if (!fs::exists(path, ignored)) continue;
    const std::string text = read_start(path, 1 << 24);
    if (fs::exists(out / "jobs") &&
        (text.find(signature) != std::string::npos || fs::file_size(path, ignored) == 0))
      continue;
    throw InputError("{} is not this study's, and would be replaced; choose another folder",
                     path.string());
  }
}

/// Finds the jobs whose folders an older version keyed by a differently formatted recipe.
Study with_stored_keys(Study study, const fs::path& out) {
  std::error_code ignored;
  for (const fs::path& folder : fs::directory_iterator(out / "jobs", ignored)) {
    if (std::ranges::count(study.jobs, folder.filename().string(), &Job::key) > 0) continue;
    const std::string stored = stored_recipe(folder / run_folder_name);
    for (Job& job : study.jobs) {
      if (job.key_with(stored) == folder.filename() && has_same_settings(stored, job.recipe))
        job.key = folder.filename();
    }
  }
  return study;
}

}  // namespace

std::optional<StudyOutcome> run_study(const Study& given, const StudyOptions& options) {
  if (options.out.empty()) throw InputError("a study needs a folder for its results");
  refuse_foreign_files(options.out);
  const Study study = with_stored_keys(given, options.out);

  const int count = static_cast<int>(study.jobs.size());
  const Launch launch = options.uses_ranks ? Launch::of_this_process() : Launch();
  const auto work = [&](int job, int threads) {
    attempt(study, job, options.threads > 0 ? options.threads : threads, options);
  };
  if (launch.ranks > 1 && !launch.share(study, work)) return std::nullopt;
  for (int job = 0; job < count && launch.ranks <= 1; ++job) work(job, 0);

  const StudyResults results(study, options.out);
  refuse_foreign_files(options.out);  // again, since the jobs may have taken hours
  for (const StudyDocument& document : study_documents)
    write_file(options.out / document.name, document.write(results));
  return StudyOutcome{markdown_tables(results), results.failures, study.jobs.size()};
}

void StudyOutcome::announce(std::ostream& output, const StudyOptions& options) const {
  output << tables << std::flush;
  options.on_note("the report is " + (options.out / "report.html").string());
  if (failures.empty()) return;
  throw std::runtime_error(std::format("{} of {} jobs failed; the same command tries them again",
                                       failures.size(), jobs));
}

}  // namespace genz
