#include "measure.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <format>

#include "genz/core/files.hpp"
#include "limit.hpp"

namespace genz::bench {

double least_of(const std::function<double()>& attempt) {
  double least = INFINITY;
  double spent = 0;
  for (int attempts = 0; attempts < 10 && spent < 0.5; ++attempts)
    spent += seconds_of([&] { least = std::min(least, attempt()); });
  return least;
}

bool is_held_to_avx2() {
  const char* limit = std::getenv("ONEDNN_MAX_CPU_ISA");
  return limit != nullptr && std::string_view(limit) == "AVX2";
}

std::string scratch(const std::string& name) {
  const auto folder =
      std::filesystem::temp_directory_path() / std::format("genz-bench-{}", getpid());
  std::filesystem::create_directories(folder);
  return folder / name;
}

Finished run_program(const std::string& program, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), program);
  std::vector<char*> words(arguments.size() + 1);
  std::ranges::transform(arguments, words.begin(), [](std::string& word) { return word.data(); });

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  for (const auto& [descriptor, name] :
       {std::pair{STDOUT_FILENO, "stdout"}, {STDERR_FILENO, "stderr"}}) {
    posix_spawn_file_actions_addopen(&files, descriptor, scratch(name).c_str(),
                                     O_WRONLY | O_CREAT | O_TRUNC, 0600);
  }
  int status = -1;
  const double seconds = seconds_of([&] {
    pid_t child = 0;
    if (posix_spawn(&child, words[0], &files, nullptr, words.data(), environ) == 0)
      waitpid(child, &status, 0);
  });
  posix_spawn_file_actions_destroy(&files);
  if (status != 0) throw std::runtime_error(program + " failed: " + read_file(scratch("stderr")));
  return {seconds, read_file(scratch("stdout"))};
}

namespace {

/// Leaves out Python's own start and its imports. A first, short call warms the engine up.
double python_seconds(const std::string& statement) {
  const std::string script =
      "import genz, timeit; genz.run('true'); print(timeit.timeit(lambda: " + statement +
      ", number=1))";
  return std::stod(run_program(GENZ_PYTHON, {"-c", script}).output);
}

void compare(benchmark::State& state, const Feature& feature) {
  const auto afresh = [&](const std::function<double()>& attempt) {
    return least_of([&] {
      if (!feature.output.empty()) std::filesystem::remove_all(feature.output);
      return attempt();
    });
  };
  if (feature.prepare) feature.prepare();
  double limit = 0;
  double worst = 0;
  for ([[maybe_unused]] const auto iteration : state) {
    worst = afresh([&] {
      double seconds = 0;
      limit = arithmetic_limit([&] { seconds = seconds_of(feature.call); });
      return seconds;
    });
    state.SetIterationTime(worst);
  }
  if (feature.other_limit) limit += feature.other_limit();

  // Another process could not be held to AVX2 in full.
  std::string label;
  if (!feature.command.empty() && !is_held_to_avx2()) {
    static const double start =
        least_of([] { return run_program(GENZ_COMMAND, {"--version"}).seconds; });
    const double seconds =
        afresh([&] { return run_program(GENZ_COMMAND, feature.command).seconds; });
    worst = std::max(worst, seconds - start);
    label += std::format("command {:.1f} ms; ", 1e3 * seconds);
  }
  if (!feature.python.empty() && !is_held_to_avx2()) {
    const double seconds = afresh([&] { return python_seconds(feature.python); });
    worst = std::max(worst, seconds);
    label += std::format("Python {:.1f} ms; ", 1e3 * seconds);
  }
  label += std::format("limit {:.2f} ms; {:.1f}×", 1e3 * limit, worst / limit);
  state.SetLabel(feature.goal.empty() ? label : label + "; goal " + feature.goal);
}

}  // namespace

void add_feature(const std::string& name, const Feature& feature) {
  benchmark::RegisterBenchmark(name, compare, feature)
      ->UseManualTime()
      ->Iterations(1)
      ->Unit(benchmark::kMillisecond);
}

}  // namespace genz::bench
