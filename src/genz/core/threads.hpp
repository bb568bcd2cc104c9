#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace genz {

/// The number of cores that this process may use: those of its affinity, within its CPU quota.
int core_count();

/// Runs short parallel loops. Training starts thousands a second, so idle workers spin briefly
/// before they sleep. In a forked child, a pool starts new workers when it is first used.
class ThreadPool {
 public:
  /// `threads` counts the caller, and 0 means every core. More than `useful` are never started.
  ThreadPool(int threads, int useful);
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  [[nodiscard]] int size() const { return static_cast<int>(shares_.size()); }

  /// Calls `job` with every index below `count`, and rethrows an exception from any of them.
  ///
  /// An index belongs to the same thread's share each time, which keeps its data in that core's
  /// cache, and index 0 is the caller's. The caller also does each share that its thread has not
  /// begun, so on a busy machine it never waits for a thread to be given a core.
  void run(int count, const std::function<void(int)>& job);

 private:
  struct alignas(64) Share {
    std::atomic<bool> open = false;
    std::exception_ptr error;
  };

  void start_workers();
  void forget_workers();
  void serve(Share& share);
  bool try_share(Share& share);
  void wait_until(const auto& condition);
  void wake_sleepers();

  int fork_depth_ = 0;  ///< of the process that started the workers
  int count_ = 0;
  const std::function<void(int)>* job_ = nullptr;
  std::vector<Share> shares_;
  std::atomic<bool> ending_ = false;
  alignas(64) std::atomic<int> unfinished_ = 0;
  alignas(64) std::atomic<int> sleepers_ = 0;
  std::mutex sleep_mutex_;
  std::condition_variable alarm_;
  std::vector<std::jthread> workers_;
};

}  // namespace genz
