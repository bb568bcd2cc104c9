#include "genz/app/study/launch.hpp"

#include <dlfcn.h>

#include <thread>

#include "genz/app/study/ranks.hpp"
#include "genz/core/cgroup.hpp"
#include "genz/core/text.hpp"
#include "genz/core/threads.hpp"

namespace genz {
namespace {

/// The threads for each of `ranks` ranks on this machine, which share its cores and any CPU quota.
int threads_for_rank(int ranks) {
  const int cores = static_cast<int>(std::thread::hardware_concurrency());
  return std::clamp(std::min(cores, cpu_quota().value_or(cores)) / ranks, 1, core_count());
}

}  // namespace

Launch Launch::of_this_process() {
  // Slurm's comes last, since an mpiexec may itself run in a step of a Slurm job.
  for (const auto& [variable, launcher] : {std::pair{"PMI_SIZE", "the launcher"},
                                           {"OMPI_COMM_WORLD_SIZE", "Open MPI"},
                                           {"SLURM_STEP_NUM_TASKS", "srun"}}) {
    if (const char* value = std::getenv(variable))
      return {launcher, static_cast<int>(std::strtol(value, nullptr, 10))};
  }
  return {};
}

bool Launch::share(const Study& study, const std::function<void(int, int)>& work) const {
  // MPI's own plug-ins need its symbols to be global.
  void* module = dlopen("libgenz_mpi.so", RTLD_NOW | RTLD_GLOBAL);
  if (module == nullptr) {
    throw InputError(
        "{} started {} ranks, but genz finds no MPI. Run it without a launcher, or install MPICH, "
        "as with `pip install genz[mpi]` ({})",
        launcher, ranks, dlerror());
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
      static_cast<int>(study.jobs.size()), std::stoul(fingerprint(plan), nullptr, 16), ranks,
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
        launcher, ranks, launchers());
  }
  if (role == Role::different_plans) throw InputError("the {} ranks read different studies", ranks);
  return role == Role::reporter;
}

}  // namespace genz
