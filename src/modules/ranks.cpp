#include "ranks.hpp"

#include <mpi.h>

#include <array>
#include <atomic>
#include <chrono>
#include <cstdlib>
#include <thread>

namespace {

/// Whether this is the MPICH of the project's environment, and not a cluster's own MPI.
constexpr bool own_mpich = GENZ_OWN_MPICH;

/// MPI's own waits spin, which would take a core from the training on the same machine.
void wait_for(MPI_Request& request) {
  for (int done = 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE), done == 0;)
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
}

/// Answers each request with the next job, until every other rank has been told that none is left.
void hand_out(std::atomic<int>& next, int count, int others) {
  while (others > 0) {
    int asker = 0;
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Irecv(&asker, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &request);
    wait_for(request);
    const int job = next++;
    MPI_Send(&job, 1, MPI_INT, asker, 0, MPI_COMM_WORLD);
    if (job >= count) --others;
  }
}

int ask_for_job(int rank) {
  int job = 0;
  MPI_Sendrecv(&rank, 1, MPI_INT, 0, 0, &job, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  return job;
}

int ranks_on_this_machine() {
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  int count = 0;
  MPI_Comm_size(machine, &count);
  MPI_Comm_free(&machine);
  return count;
}

}  // namespace

const char* genz_launchers() {
  return own_mpich ? GENZ_MPIEXEC ", or under Slurm with 'srun --mpi=pmi2'" : GENZ_MPIEXEC;
}

Role genz_share_jobs(int count, unsigned long plan, int ranks, void (*work)(void*, int, int),
                     void* context) {
  // Our MPICH needs a PMI server. Under a launcher that has only PMIx, MPI_Init would abort.
  if (own_mpich && std::getenv("PMI_FD") == nullptr && std::getenv("PMI_PORT") == nullptr)
    return Role::wrong_launcher;

  int provided = 0;
  int rank = 0;
  int size = 0;
  int is_started = 0;
  // A Python program may run several studies, or use MPI itself, and it can be started only once.
  if (MPI_Initialized(&is_started); is_started == 0) {
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    std::atexit([] { MPI_Finalize(); });
  }
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  const int neighbours = ranks_on_this_machine();

  // The plans are all equal if each bit is set in all of them or in none.
  std::array<unsigned long, 2> common{plan, ~plan};
  MPI_Allreduce(MPI_IN_PLACE, common.data(), 2, MPI_UNSIGNED_LONG, MPI_BAND, MPI_COMM_WORLD);
  const bool agreed = common[0] == ~common[1] && ranks == size;

  if (agreed && rank == 0) {
    std::atomic<int> next = 0;
    const std::jthread worker([&] {
      for (int job = next++; job < count; job = next++) work(context, job, neighbours);
    });
    hand_out(next, count, size - 1);
  } else if (agreed) {
    for (int job = ask_for_job(rank); job < count; job = ask_for_job(rank))
      work(context, job, neighbours);
  }
  MPI_Request everyone = MPI_REQUEST_NULL;
  MPI_Ibarrier(MPI_COMM_WORLD, &everyone);
  wait_for(everyone);
  if (!agreed) return ranks == size ? Role::different_plans : Role::wrong_launcher;
  return rank == 0 ? Role::reporter : Role::worker;
}
