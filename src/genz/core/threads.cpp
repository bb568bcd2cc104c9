#include "genz/core/threads.hpp"

#include <hwy/cache_control.h>
#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <chrono>
#include <memory>
#include <utility>

#include "genz/core/cgroup.hpp"

namespace genz {
namespace {

/// Less would slow a quiet machine with wake-ups, and more would take time from a busy one.
constexpr std::chrono::microseconds longest_spin(60);

/// Higher in a forked child than in its parent. Unlike getpid(), it takes no system call.
int fork_depth() {
  static int depth = 0;
  [[maybe_unused]] static const int registered = pthread_atfork(nullptr, nullptr, [] { ++depth; });
  return depth;
}

}  // namespace

int core_count() {
  static const int quota = cpu_quota().value_or(CPU_SETSIZE);
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? std::min(CPU_COUNT(&cores), quota) : 1;
}

ThreadPool::ThreadPool(int threads, int useful)
    : shares_(std::clamp(threads > 0 ? threads : core_count(), 1, useful)) {
  start_workers();
}

ThreadPool::~ThreadPool() {
  if (fork_depth_ != fork_depth()) forget_workers();
  ending_ = true;
  wake_sleepers();
}

void ThreadPool::start_workers() {
  fork_depth_ = fork_depth();
  for (int thread = 1; thread < size(); ++thread)
    workers_.emplace_back([=, this] { serve(shares_[thread]); });
}

/// A forked child has none of the workers, so it would wait for ever to join them, or for a lock
/// or a condition variable that they were using. These are replaced without being destroyed.
void ThreadPool::forget_workers() {
  std::construct_at(&workers_);
  std::construct_at(&sleep_mutex_);
  std::construct_at(&alarm_);
  sleepers_ = 0;
  for (Share& share : shares_) share.open = false;
}

// It never yields, as std::atomic::wait does: on a busy machine, each yield costs a time slice.
void ThreadPool::wait_until(const auto& condition) {
  const auto bedtime = std::chrono::steady_clock::now() + longest_spin;
  for (int spin = 1; !condition(); ++spin) {
    hwy::Pause();
    if (spin % 64 != 0 || std::chrono::steady_clock::now() < bedtime) continue;
    std::unique_lock lock(sleep_mutex_);
    ++sleepers_;
    alarm_.wait(lock, condition);
    --sleepers_;
    return;
  }
}

void ThreadPool::wake_sleepers() {
  if (sleepers_ == 0) return;
  const std::scoped_lock lock(sleep_mutex_);
  alarm_.notify_all();
}

void ThreadPool::run(int count, const std::function<void(int)>& job) {
  if (fork_depth_ != fork_depth()) {
    forget_workers();
    start_workers();
  }
  count_ = count;
  job_ = &job;
  unfinished_ = size();
  for (Share& share : shares_) share.open = true;
  wake_sleepers();
  for (Share& share : shares_) try_share(share);
  wait_until([this] { return unfinished_ == 0; });

  std::exception_ptr failure;
  for (Share& share : shares_) {
    if (share.error) failure = std::exchange(share.error, nullptr);
  }
  if (failure) std::rethrow_exception(failure);
}

void ThreadPool::serve(Share& share) {
  while (!ending_) {
    wait_until([&] { return share.open || ending_; });
    if (try_share(share)) wake_sleepers();
  }
}

/// Does a share unless another thread has taken it, and says whether the loop is now done.
bool ThreadPool::try_share(Share& share) {
  if (!share.open || !share.open.exchange(false)) return false;
  try {
    for (auto index = &share - shares_.data(); index < count_; index += size())
      (*job_)(static_cast<int>(index));
  } catch (...) {
    share.error = std::current_exception();
  }
  return --unfinished_ == 0;
}

}  // namespace genz
