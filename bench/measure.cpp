#include "measure.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <format>
#include <map>

#include "genz/core/files.hpp"
#include "genz/core/threads.hpp"
#include "genz/nn/product.hpp"

namespace genz::bench {

double matrix_peak(Precision precision) {
  constexpr long rows = 256;
  constexpr long side = 128;
  constexpr int repeats = 2000;
  static std::map<Precision, double> peaks;
  ThreadPool pool(0, core_count());
  for (int attempt = peaks.contains(precision) ? 4 : 0; attempt < 5; ++attempt) {
    const double seconds = seconds_of([&] {
      pool.run(pool.size(), [&](int /*thread*/) {
        const Product product({rows, side, side, precision, precision});
        const Matrix left(rows, side, precision);
        const Matrix right(side, side, precision);
        Matrix result(rows, side, precision);
        for (int repeat = 0; repeat < repeats; ++repeat)
          product(left.row(), right.row(), result.row());
      });
    });
    peaks[precision] =
        std::max(peaks[precision], 2.0 * rows * side * side * repeats * pool.size() / seconds);
  }
  return peaks[precision];
}

std::string scratch(const std::string& name) {
  const auto folder =
      std::filesystem::temp_directory_path() / std::format("genz-bench-{}", getpid());
  std::filesystem::create_directories(folder);
  return folder / name;
}

Finished run_command(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), GENZ_COMMAND);
  std::vector<char*> words(arguments.size() + 1);
  std::ranges::transform(arguments, words.begin(), [](std::string& word) { return word.data(); });
  setenv("GENZ_CACHE", scratch("cache").c_str(), 1);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  for (const auto& [descriptor, name] :
       {std::pair{STDOUT_FILENO, "stdout"}, {STDERR_FILENO, "stderr"}}) {
    posix_spawn_file_actions_addopen(&files, descriptor, scratch(name).c_str(),
                                     O_WRONLY | O_CREAT | O_TRUNC, 0600);
  }
  int status = -1;
  rusage usage{};
  const double seconds = seconds_of([&] {
    pid_t child = 0;
    if (posix_spawn(&child, words[0], &files, nullptr, words.data(), environ) == 0)
      wait4(child, &status, 0, &usage);
  });
  posix_spawn_file_actions_destroy(&files);
  if (status != 0) throw std::runtime_error("genz failed: " + read_file(scratch("stderr")));
  return {seconds, static_cast<double>(usage.ru_maxrss) / 1000, read_file(scratch("stdout"))};
}

Finished time_command(benchmark::State& state, const std::vector<std::string>& arguments) {
  Finished run;
  for ([[maybe_unused]] const auto iteration : state) {
    run = run_command(arguments);
    state.SetIterationTime(run.seconds);
  }
  return run;
}

}  // namespace genz::bench
