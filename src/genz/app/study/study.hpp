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

/// Gives a policy of the user's own, for a world's name and a seed.
using PolicyLender =
    std::function<std::shared_ptr<const ExternalPolicy>(const std::string&, std::uint64_t)>;

/// The user's Python code, which a study file names as "module:name".
struct UserCode {
  std::map<std::string, PolicyLender> policies;  ///< beside those that the file names

  // Each takes an import path, and the study file's folder.
  std::function<std::shared_ptr<const World>(const std::string&, const std::string&)> import_world;
  std::function<PolicyLender(const std::string&, const std::string&)> import_policy;

  /// Calls a function while the copies of the named world are shared among this many processes.
  std::function<void(const std::string&, int, const std::function<void()>&)> in_processes;
};

/// A study has an import path, and was read outside Python.
class NeedsPython : public std::exception {};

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
  std::string budget;     ///< for people; empty if it has none
  PolicyLender external;  ///< in place of training

  [[nodiscard]] std::filesystem::path folder(const std::filesystem::path& out) const {
    return out / "jobs" / key;
  }
  [[nodiscard]] std::string title() const;
  [[nodiscard]] std::string key_with(const std::string& recipe_text) const;
};

/// Methods × worlds × seeds × settings. Settings that train alike share their jobs.
struct Study {
  /// Reads a built-in study or a file, and checks every recipe and formula in it.
  static Study load(const std::string& name, const UserCode& code = {});

  std::string name;  ///< as it was given
  UserCode code;
  std::string title;
  std::vector<Job> jobs;
  std::vector<std::string> settings;  ///< their names, in the order of the file
};

}  // namespace genz
