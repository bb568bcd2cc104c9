#pragma once

#include <functional>
#include <string>

#include "genz/evaluate/suite.hpp"
#include "genz/follow/choice.hpp"
#include "genz/report/pictures.hpp"

// Following a formula or a suite from start to finish, for the command line and Python alike.
namespace genz {

inline constexpr long episode_limit = 1'000'000'000;

struct FollowRequest : Choice {
  std::string planner;  ///< empty for the best that the world allows
  bool written_order = false;
  bool switching = true;
  long episodes = 1;
  int horizon = 0;  ///< 0 for the suite's or the world's
  std::uint64_t seed = 0;

  // Files to write, unless empty.
  std::string trace;
  std::string picture;
};

/// The results of a formula or a suite, in each form.
class Report {
 public:
  using Compile = std::function<std::vector<Group>(const World&)>;

  /// Follows the tasks that `compile` makes for the request's world.
  Report(const FollowRequest& request, const Compile& compile);

  [[nodiscard]] std::string json() const;
  [[nodiscard]] std::string text(bool coloured = false) const;

  /// The first episodes of the first tasks that the method can express, played again.
  [[nodiscard]] std::vector<Panel> replay(long episodes, std::size_t tasks) const;

  [[nodiscard]] bool can_draw() const { return world_->has_places(); }

  /// The first episodes of a formula, or the first of each task of a suite, as an SVG.
  [[nodiscard]] std::string picture() const;

 private:
  void choose_agents(const FollowRequest& request, Chooser& chooser);
  Result follow(const Task& task, const std::function<void()>& poll,
                std::optional<AtomicFile>& trace) const;
  [[nodiscard]] EpisodeOptions options_for(const Task& task) const;
  [[nodiscard]] bool is_suite() const { return !groups_[0].tasks[0].name.empty(); }

  std::shared_ptr<const World> world_;
  std::vector<Group> groups_;
  EpisodeOptions options_;
  std::string method_ = default_method;
  std::string planner_;  ///< empty for another method
  std::string policy_origin_;
  std::string policy_version_;
  AgentFactory agents_;
  std::vector<Result> results_;
};

Report follow_formula(const std::string& formula, const FollowRequest& request);
Report follow_suite(const std::string& suite, const FollowRequest& request);

/// For a suite that has been compiled for the request's world already.
Report follow_groups(const std::vector<Group>& groups, const FollowRequest& request);

}  // namespace genz
