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

/// The same for a terminal.
std::string episode_sketch(const Episode& episode, const Mission& mission, const World& world,
                           bool coloured);

}  // namespace genz
