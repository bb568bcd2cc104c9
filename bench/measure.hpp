#pragma once

#include <benchmark/benchmark.h>

#include <chrono>
#include <functional>
#include <string>
#include <vector>

namespace genz::bench {

double seconds_of(const auto& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// The least of the times that `attempt` gives. Only a short job gets several attempts.
double least_of(const std::function<double()>& attempt);

double least_seconds_of(const auto& work) {
  return least_of([&] { return seconds_of(work); });
}

/// Whether ONEDNN_MAX_CPU_ISA asks for the speed of a CPU that has no more than AVX2.
bool is_held_to_avx2();

/// A path in a folder of this run's own.
std::string scratch(const std::string& name);

struct Finished {
  double seconds = 0;
  std::string output;
};

/// Runs a program as a whole process.
Finished run_program(const std::string& program, std::vector<std::string> arguments);

/// One job, through each interface that has it.
struct Feature {
  std::function<void()> call;
  std::vector<std::string> command;  ///< empty to leave the command line out
  std::string python;                ///< a statement; empty to leave Python out

  /// What the job needs besides the arithmetic of `call`, which is counted as it runs.
  std::function<double()> other_limit;

  std::string goal;
  std::string output;             ///< a folder to delete before each attempt
  std::function<void()> prepare;  ///< comes first, and is not timed
};

/// Registers a benchmark whose time is that of the C++ call. Its label has the other interfaces'
/// times, the limit, and the worst ratio to that once the process has started.
void add_feature(const std::string& name, const Feature& feature);

// Each registers the benchmarks of its own file.
void register_training();
void register_following();
void register_formulas();
void register_stepping();

}  // namespace genz::bench
