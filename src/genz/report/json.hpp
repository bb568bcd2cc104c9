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
  std::string planner;  ///< empty where the method has no choice of one
  std::string policy;   ///< where it came from
  std::uint64_t seed;
};

std::string result_json(const Result& result, const Context& context);
std::string suite_json(std::span<const Result> results, const Context& context);

/// A line of a trace. `task` names its task, in a suite.
std::string episode_json(const Episode& episode, const World& world, const Mission& mission,
                         const std::string& task);

/// A scene and its start, as the `layout` of a trace. It has no line end.
std::string layout_json(const Scene& scene, const State& start, const Alphabet& alphabet);

/// Reads one back. Among zones, the start may go on to give the three speeds.
std::pair<Scene, State> parse_layout(const std::string& text);

}  // namespace genz
