// Each benchmark's label gives any goal, and the limit that was measured in the same run.
#include <hwy/targets.h>

#include <filesystem>

#include "measure.hpp"

int main(int count, char** words) try {
  benchmark::Initialize(&count, words);
  if (benchmark::ReportUnrecognizedArguments(count, words)) return 2;
  // oneDNN reads the variable itself. Highway is held to the same, within this process only.
  if (genz::bench::is_held_to_avx2()) hwy::DisableTargets(HWY_AVX2 - 1);
  setenv("GENZ_CACHE", genz::bench::scratch("cache").c_str(), 1);
  setenv("PYTHONPATH", GENZ_PACKAGE, 1);
  genz::bench::register_training();
  genz::bench::register_following();
  genz::bench::register_formulas();
  genz::bench::register_stepping();
  benchmark::RunSpecifiedBenchmarks();
  std::filesystem::remove_all(genz::bench::scratch(""));
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
