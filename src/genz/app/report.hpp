#pragma once

#include "genz/app/resolve.hpp"
#include "genz/evaluate/suite.hpp"
#include "genz/report/pictures.hpp"

namespace genz {

/// The results of a formula or a suite, with what it takes to play their episodes again.
struct Report {
  [[nodiscard]] std::string json() const;
  [[nodiscard]] std::string text(bool coloured = false) const;

  /// Plays one episode again. Tasks are numbered through all the groups.
  [[nodiscard]] Panel replay(int task, long episode) const;

  /// The same as a line of a trace.
  [[nodiscard]] std::string trace_line(int task, long episode) const;

  [[nodiscard]] bool can_draw() const { return !world->moves_in_lockstep(); }

  /// The first episodes of a formula, or the first of each task of a suite, as an SVG.
  [[nodiscard]] std::string picture() const;

  /// The first few of these, each a task and an episode's number.
  [[nodiscard]] std::string picture_of(const std::vector<std::pair<int, long>>& episodes) const;

  [[nodiscard]] bool is_suite() const { return !tasks[0].name.empty(); }
  [[nodiscard]] EpisodeOptions options_for(const Task& task) const;

  std::shared_ptr<const World> world;
  std::vector<Group> groups;
  std::vector<Task> tasks;  ///< of all the groups
  ResolvedAgent agent;
  EpisodeOptions options;
  std::vector<Result> results;  ///< one for each task
};

}  // namespace genz
