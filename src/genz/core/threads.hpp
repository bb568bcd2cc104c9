#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <thread>
#include <vector>

namespace genz {

/// The number of cores that this process may use.
int core_count();

/// Runs short parallel loops. Training starts thousands a second, so idle workers spin briefly
/// before they sleep.
class ThreadPool {
 public:
  /// `threads` counts the caller, and 0 means every core. More than `useful` are never started.
  ThreadPool(int threads, int useful);
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  [[nodiscard]] int size() const { return size_; }

  /// Calls `job` with every index below `count`, and rethrows an exception from any of them.
  /// An index always goes to the same thread, which keeps its data in that core's cache.
  void run(int count, const std::function<void(int)>& job);

 private:
  void serve(int thread);
  void do_share(int thread);

  int size_;
  int count_ = 0;
  const std::function<void(int)>* job_ = nullptr;  ///< null tells the workers to end
  std::vector<std::exception_ptr> errors_;
  alignas(64) std::atomic<int> round_ = 0;
  alignas(64) std::atomic<int> working_ = 0;
  std::vector<std::jthread> workers_;
};

}  // namespace genz
