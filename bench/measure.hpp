#pragma once

#include <benchmark/benchmark.h>

#include <chrono>
#include <string>
#include <vector>

#include "genz/nn/matrix.hpp"

namespace genz::bench {

double seconds_of(const auto& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// FLOP/s of oneDNN on 256×128×128 products, with every core at work.
double matrix_peak(Precision precision);

/// A path in a folder of this run's own.
std::string scratch(const std::string& name);

struct Finished {
  double seconds = 0;
  double megabytes = 0;  ///< at its peak
  std::string output;
};

/// Runs the genz command as a whole process.
Finished run_command(std::vector<std::string> arguments);

/// Times that in each of the benchmark's iterations, and gives the last.
Finished time_command(benchmark::State& state, const std::vector<std::string>& arguments);

/// Registers the benchmarks of MuJoCo worlds and of the controller.
void register_robots();

}  // namespace genz::bench
