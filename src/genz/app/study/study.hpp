#pragma once

#include <filesystem>

#include "genz/app/follow.hpp"

namespace genz {

/// One policy on one suite. Its results are one file in its job's folder.
struct Evaluation {
  std::string setting;  ///< the name of its [[settings]] table, if it has one
  std::string suite;
  std::shared_ptr<const std::vector<Group>> groups;
  FollowRequest request;  ///< with the world, and no policy yet
  std::string key;        ///< a hash of all that decides its results, given the policy
};

/// Policies of the user's own, by name. Each gives one for a world's name and a seed.
using ExternalPolicies = std::map<std::string, std::function<std::shared_ptr<const ExternalPolicy>(
                                                   const std::string&, std::uint64_t)>>;

/// One training run or one policy of the user's, and every evaluation of its policy.
struct Job {
  std::string method;  ///< its name
  std::string method_title;
  std::shared_ptr<const World> world;
  std::string preset;
  std::vector<std::string> overrides;
  std::uint64_t seed;
  std::string recipe;
  std::string key;  ///< a hash of all that decides its policy
  std::vector<Evaluation> evaluations;
  ExternalPolicies::mapped_type external;  ///< in place of training

  [[nodiscard]] std::filesystem::path folder(const std::filesystem::path& out) const {
    return out / "jobs" / key;
  }
  [[nodiscard]] std::string title() const;
  [[nodiscard]] std::string key_with(const std::string& recipe_text) const;
};

/// Methods × worlds × seeds × settings. Settings that train alike share their jobs.
struct Study {
  /// Reads a built-in study or a file, and checks every recipe and formula in it.
  static Study load(const std::string& name, const ExternalPolicies& external = {});

  std::string title;
  std::vector<Job> jobs;
  std::vector<std::string> settings;  ///< their names, in the order of the file
};

}  // namespace genz
