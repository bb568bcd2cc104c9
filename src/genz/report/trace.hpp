#pragma once

#include "genz/core/files.hpp"
#include "genz/evaluate/episodes.hpp"

// Episodes as lines of JSON. docs/commands.md describes them.
namespace genz {

/// The world and task that a trace's episodes belong to.
struct Traced {
  const World& world;
  const Mission& mission;
  const std::string& task;  ///< its name, in a suite
};

std::string trace_line(const Episode& episode, const Traced& traced);

/// Writes a line for each episode, in order.
void write_trace(std::span<const Episode> episodes, const Traced& traced, ThreadPool& pool,
                 AtomicFile& file);

}  // namespace genz
