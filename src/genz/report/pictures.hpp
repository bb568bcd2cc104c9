#pragma once

#include <span>
#include <string>

#include "genz/evaluate/episodes.hpp"

namespace genz {

/// An episode to draw. The mission must outlive it.
struct Panel {
  std::string title;
  const Mission* mission;
  Episode episode;
};

/// An animated SVG, also legible as a still: regions, the path coloured by subgoal, and outcome.
std::string episode_picture(std::span<const Panel> panels, const World& world);

/// Text near the start of every world_picture(), and of no other.
inline constexpr std::string_view world_picture_mark = R"(id="genz-world")";

/// One layout of a world, with axes and names. It must have layouts.
std::string world_picture(const World& world);

/// An episode for a terminal.
std::string episode_sketch(const Episode& episode, const Mission& mission, const World& world,
                           bool coloured);

}  // namespace genz
