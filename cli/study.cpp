#include <dlfcn.h>

#include <iostream>
#include <thread>

#include "commands.hpp"
#include "genz/core/text.hpp"
#include "genz/core/threads.hpp"
#include "mpi/ranks.hpp"

namespace genz::cli {
namespace {

/// How many processes MPICH's or Open MPI's mpirun, or Slurm's srun, says that it has started.
int launched_ranks() {
  for (const char* variable : {"PMI_SIZE", "OMPI_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    if (const char* value = std::getenv(variable))
      return static_cast<int>(std::strtol(value, nullptr, 10));
  }
  return 1;
}

bool share_through_mpi(const Study& study, int count, const std::function<void(int, int)>& work) {
  // MPI's own plug-ins need its symbols to be global.
  void* module = dlopen("libgenz_mpi.so", RTLD_NOW | RTLD_GLOBAL);
  if (module == nullptr)
    throw std::runtime_error(
        std::format("this genz cannot use MPI; build it from a checkout ({})", dlerror()));
  std::string plan;
  for (const Job& job : study.jobs) {
    for (const Evaluation& evaluation : job.evaluations) plan += job.key + evaluation.key;
  }

  // An exception cannot cross the module, and the other ranks must not be left waiting.
  std::exception_ptr failure;
  auto guarded = [&](int job, int neighbours) {
    const int fair_share = static_cast<int>(std::thread::hardware_concurrency()) / neighbours;
    try {
      work(job, std::clamp(fair_share, 1, core_count()));
    } catch (...) {
      failure = std::current_exception();
    }
  };
  const auto share = reinterpret_cast<decltype(&genz_share_jobs)>(dlsym(module, "genz_share_jobs"));
  const int role = share(
      count, std::stoul(fingerprint(plan), nullptr, 16), launched_ranks(),
      [](void* context, int job, int neighbours) {
        (*static_cast<decltype(guarded)*>(context))(job, neighbours);
      },
      &guarded);
  if (failure) std::rethrow_exception(failure);
  if (role < 0) {
    throw InputError(
        "the {} ranks read different studies, or were started by another MPI than genz was built "
        "with",
        launched_ranks());
  }
  return role == 1;
}

}  // namespace

void study(const std::string& name, StudyOptions options) {
  const Study study = Study::load(name);
  options.on_note = [](const std::string& note) { std::cerr << "genz: " + note + '\n'; };
  if (launched_ranks() > 1) options.share = std::bind_front(share_through_mpi, std::cref(study));
  const std::optional<StudyOutcome> outcome = conduct(study, options);
  if (!outcome) return;
  std::cout << outcome->tables << std::flush;
  options.on_note("the report is " + (options.out / "report.html").string());
  if (!outcome->failures.empty()) {
    throw std::runtime_error(std::format("{} of {} jobs failed; the same command tries them again",
                                         outcome->failures.size(), study.jobs.size()));
  }
}

}  // namespace genz::cli
