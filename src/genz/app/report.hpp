#pragma once

#include "genz/app/resolve.hpp"
#include "genz/evaluate/suite.hpp"
#include "genz/report/pictures.hpp"

namespace genz {

/// The results of a formula or a suite, with what it takes to play their episodes again.
struct Report {
  [[nodiscard]] std::string json() const;
  [[nodiscard]] std::string text(bool coloured = false) const;

  /// The first episodes of the first tasks that the method can express, played again.
  [[nodiscard]] std::vector<Panel> replay(long episodes, std::size_t tasks) const;

  [[nodiscard]] bool can_draw() const { return !world->moves_in_lockstep(); }

  /// The first episodes of a formula, or the first of each task of a suite, as an SVG.
  [[nodiscard]] std::string picture() const;

  [[nodiscard]] bool is_suite() const { return !groups[0].tasks[0].name.empty(); }
  [[nodiscard]] EpisodeOptions options_for(const Task& task) const;

  std::shared_ptr<const World> world;
  std::vector<Group> groups;
  ResolvedAgent agent;
  EpisodeOptions options;
  std::vector<Result> results;  ///< one for each task
};

}  // namespace genz
