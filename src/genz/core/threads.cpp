#include "genz/core/threads.hpp"

#include <hwy/cache_control.h>
#include <sched.h>

#include <algorithm>
#include <chrono>
#include <utility>

namespace genz {
namespace {

/// Less would slow a quiet machine with wake-ups, and more would take time from a busy one.
constexpr std::chrono::microseconds longest_spin(60);

}  // namespace

int core_count() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

ThreadPool::ThreadPool(int threads, int useful)
    : shares_(std::clamp(threads > 0 ? threads : core_count(), 1, useful)) {
  for (int thread = 1; thread < size(); ++thread)
    workers_.emplace_back([=, this] { serve(shares_[thread]); });
}

ThreadPool::~ThreadPool() {
  ending_ = true;
  wake_sleepers();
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
