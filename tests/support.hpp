#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <cmath>
#include <filesystem>
#include <functional>

#include "genz/core/error.hpp"
#include "genz/core/files.hpp"
#include "genz/worlds/registry.hpp"

namespace genz {

inline const std::filesystem::path project_root = GENZ_ROOT;

/// Data recorded from the authors' code. It is not part of the project, so it may be absent.
inline const std::filesystem::path reference_folder = project_root / "../shared/reference";

#define SKIP_WITHOUT_REFERENCE()                  \
  if (!std::filesystem::exists(reference_folder)) \
  GTEST_SKIP() << "the authors' reference data is not in " << reference_folder

/// Runs `test` once on each vector target that this machine can run.
inline void on_every_target(const std::function<void()>& test) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    test();
  }
  hwy::SetSupportedTargetsForTest(0);
}

/// Matches a function that throws InputError with `words` in its message.
inline auto refuses_with(const std::string& words) {
  return testing::ThrowsMessage<InputError>(testing::HasSubstr(words));
}

inline std::vector<float> normal_values(std::size_t count, Random& random, float scale = 1) {
  std::vector<float> values(count);
  for (float& value : values) value = scale * random.normal();
  return values;
}

inline double plain_sigmoid(double x) {
  return 1 / (1 + std::exp(-x));
}

inline double plain_softplus(double x) {
  return std::log1p(std::exp(x));
}

/// The slope of `loss` in `variable`, by central differences.
inline double numerical_slope(double& variable, const std::function<double()>& loss) {
  constexpr double step = 1e-6;
  const double original = variable;
  variable = original + step;
  const double above = loss();
  variable = original - step;
  const double below = loss();
  variable = original;
  return (above - below) / (2 * step);
}

inline std::shared_ptr<const World> world_from(const std::string& text) {
  return parse_world({"world.toml", text});
}

}  // namespace genz
