#include <dlfcn.h>

#include <iostream>
#include <thread>

#include "commands.hpp"
#include "genz/core/cgroup.hpp"
#include "genz/core/text.hpp"
#include "genz/core/threads.hpp"
#include "mpi/ranks.hpp"

namespace genz::cli {
namespace {

/// What started this process, and how many it started.
struct Launch {
  std::string_view launcher;
  int ranks = 1;
};

Launch find_launch() {
  // Slurm's comes last, since an mpiexec may itself run in a step of a Slurm job.
  for (const auto& [variable, launcher] : {std::pair{"PMI_SIZE", "the launcher"},
                                           {"OMPI_COMM_WORLD_SIZE", "Open MPI"},
                                           {"SLURM_STEP_NUM_TASKS", "srun"}}) {
    if (const char* value = std::getenv(variable))
      return {launcher, static_cast<int>(std::strtol(value, nullptr, 10))};
  }
  return {};
}

/// The threads for each of `ranks` ranks on this machine, which share its cores and any CPU quota.
int threads_for_rank(int ranks) {
  const int cores = static_cast<int>(std::thread::hardware_concurrency());
  return std::clamp(std::min(cores, cpu_quota().value_or(cores)) / ranks, 1, core_count());
}

bool share_through_mpi(const Study& study, const Launch& launch, int count,
                       const std::function<void(int, int)>& work) {
  // MPI's own plug-ins need its symbols to be global.
  void* module = dlopen("libgenz_mpi.so", RTLD_NOW | RTLD_GLOBAL);
  if (module == nullptr) {
    throw InputError(
        "{} started {} ranks, but this genz has no MPI. Run it without a launcher, or build it "
        "from a checkout ({})",
        launch.launcher, launch.ranks, dlerror());
  }
  std::string plan;
  for (const Job& job : study.jobs) {
    for (const Evaluation& evaluation : job.evaluations) plan += job.key + evaluation.key;
  }

  // An exception cannot cross the module, and the other ranks must not be left waiting.
  std::exception_ptr failure;
  auto guarded = [&](int job, int neighbours) {
    try {
      work(job, threads_for_rank(neighbours));
    } catch (...) {
      failure = std::current_exception();
    }
  };
  const auto share = reinterpret_cast<decltype(&genz_share_jobs)>(dlsym(module, "genz_share_jobs"));
  const Role role = share(
      count, std::stoul(fingerprint(plan), nullptr, 16), launch.ranks,
      [](void* context, int job, int neighbours) {
        (*static_cast<decltype(guarded)*>(context))(job, neighbours);
      },
      &guarded);
  if (failure) std::rethrow_exception(failure);
  if (role == Role::wrong_launcher) {
    const auto launchers =
        reinterpret_cast<decltype(&genz_launchers)>(dlsym(module, "genz_launchers"));
    throw InputError(
        "{} started {} ranks, but genz's MPI cannot connect them. Start them with {}. To build "
        "genz with another MPI, see 'Many machines' in docs/studies.md",
        launch.launcher, launch.ranks, launchers());
  }
  if (role == Role::different_plans)
    throw InputError("the {} ranks read different studies", launch.ranks);
  return role == Role::reporter;
}

}  // namespace

void study(const std::string& name, StudyOptions options) {
  const Study study = Study::load(name);
  options.on_note = [](const std::string& note) { std::cerr << "genz: " + note + '\n'; };
  if (const Launch launch = find_launch(); launch.ranks > 1)
    options.share = std::bind_front(share_through_mpi, std::cref(study), launch);
  const std::optional<StudyOutcome> outcome = run_study(study, options);
  if (!outcome) return;
  std::cout << outcome->tables << std::flush;
  options.on_note("the report is " + (options.out / "report.html").string());
  if (!outcome->failures.empty()) {
    throw std::runtime_error(std::format("{} of {} jobs failed; the same command tries them again",
                                         outcome->failures.size(), study.jobs.size()));
  }
}

}  // namespace genz::cli
