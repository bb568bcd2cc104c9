#include "genz/core/threads.hpp"

#include <hwy/cache_control.h>
#include <sched.h>

#include <algorithm>
#include <utility>

namespace genz {
namespace {

void wait_for_change(const std::atomic<int>& value, int old) {
  // Yielding while spinning keeps a machine with more threads than cores moving.
  for (int spin = 1; spin < 20'000 && value.load(std::memory_order_relaxed) == old; ++spin) {
    spin % 128 == 0 ? std::this_thread::yield() : hwy::Pause();
  }
  value.wait(old);
}

}  // namespace

int core_count() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

ThreadPool::ThreadPool(int threads, int useful)
    : size_(std::clamp(threads > 0 ? threads : core_count(), 1, useful)), errors_(size_) {
  for (int thread = 1; thread < size_; ++thread)
    workers_.emplace_back([=, this] { serve(thread); });
}

ThreadPool::~ThreadPool() {
  job_ = nullptr;
  ++round_;
  round_.notify_all();
}

void ThreadPool::run(int count, const std::function<void(int)>& job) {
  count_ = count;
  job_ = &job;
  working_ = size_ - 1;
  ++round_;
  round_.notify_all();
  do_share(0);
  while (const int left = working_) wait_for_change(working_, left);

  std::exception_ptr failure;
  for (std::exception_ptr& error : errors_) {
    if (error) failure = std::exchange(error, nullptr);
  }
  if (failure) std::rethrow_exception(failure);
}

void ThreadPool::serve(int thread) {
  for (int round = 0;; ++round) {
    wait_for_change(round_, round);
    if (job_ == nullptr) return;
    do_share(thread);
    --working_;
    working_.notify_one();
  }
}

void ThreadPool::do_share(int thread) {
  try {
    for (int index = thread; index < count_; index += size_) (*job_)(index);
  } catch (...) {
    errors_[thread] = std::current_exception();
  }
}

}  // namespace genz
