#pragma once

#include "genz/app/report.hpp"

// Following a formula or a suite from start to finish, for the command line and Python alike.
namespace genz {

inline constexpr long episode_limit = 1'000'000'000;
inline constexpr long summary_limit = 10'000'000;

struct FollowRequest : AgentRequest {
  long episodes = 1;
  int horizon = 0;  ///< 0 for the suite's or the world's
  std::uint64_t seed = 0;
  bool keeps_summaries = false;  ///< of each episode, if there are at most `summary_limit` in all

  // Files to write, unless empty.
  std::string trace;
  std::string picture;
};

Report follow_formula(const std::string& formula, const FollowRequest& request);
Report follow_suite(const std::string& suite, const FollowRequest& request);

/// For a suite that has been compiled for the request's world already.
Report follow_groups(const std::vector<Group>& groups, const FollowRequest& request);

}  // namespace genz
