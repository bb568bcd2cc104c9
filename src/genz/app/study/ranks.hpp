#pragma once

// The interface of the module that holds MPI. The command loads that module only when a launcher
// has started it, so one machine needs no MPI.

/// This rank's role, or why no job ran.
enum class Role : char {
  reporter,
  worker,
  wrong_launcher,   ///< no job was done, since MPI cannot reach the other ranks
  different_plans,  ///< no job was done
};

/// Has each job below `count` done by one rank, which is told how many share its machine. `plan`
/// must be the same on every rank, and there must be `ranks` of them.
extern "C" __attribute__((visibility("default"))) Role
genz_share_jobs(int count, unsigned long plan, int ranks,
                void (*work)(void* context, int job, int neighbours), void* context);

/// The launchers that work with this module's MPI, for an error message.
extern "C" __attribute__((visibility("default"))) const char* genz_launchers();
