#pragma once

// The one function of the module that holds MPI. The command loads that module only when a
// launcher has started it, so one machine needs no MPI.

/// Has each job below `count` done by one rank, which is told how many share its machine. `plan`
/// must be the same on every rank, and there must be `ranks` of them. Gives 1 on
/// the rank that is to report, 0 on the others, and −1 if either of those is not so.
extern "C" __attribute__((visibility("default"))) int genz_share_jobs(
    int count, unsigned long plan, int ranks, void (*work)(void* context, int job, int neighbours),
    void* context);
