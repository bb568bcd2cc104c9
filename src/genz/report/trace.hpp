#pragma once

#include "genz/core/files.hpp"
#include "genz/evaluate/episodes.hpp"

// Episodes as lines of JSON. docs/commands.md describes them.
namespace genz {

/// What a trace's episodes are of.
struct Traced {
  const World& world;
  const Mission& mission;
  const std::string& task;  ///< its name, in a suite
};

/// Writes a line for each episode, in order.
void write_trace(std::span<const Episode> episodes, const Traced& traced, ThreadPool& pool,
                 AtomicFile& file);

/// A scene and its start, as the `layout` of a trace. It has no line end.
std::string layout_json(const Scene& scene, const State& start, const Alphabet& alphabet);

/// Reads one back. Among zones, the start may go on to give the three speeds.
std::pair<Scene, State> parse_layout(const std::string& text);

}  // namespace genz
