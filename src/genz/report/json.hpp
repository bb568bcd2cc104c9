#pragma once

#include <span>
#include <string>

#include "genz/evaluate/episodes.hpp"

// What scripts read. Each function gives one line, with its line end.
namespace genz {

/// How the results were obtained.
struct Context {
  const World& world;
  std::string method;
  std::string planner;         ///< empty where the method has no choice of one
  std::string policy;          ///< where it came from
  std::string policy_version;  ///< of the genz that made it, where that is known
  std::uint64_t seed;
};

std::string result_json(const Result& result, const Context& context);
std::string suite_json(std::span<const Result> results, const Context& context);

}  // namespace genz
