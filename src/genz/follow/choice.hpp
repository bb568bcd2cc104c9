#pragma once

#include <functional>
#include <string>

#include "genz/methods/genz/policy.hpp"
#include "genz/methods/registry.hpp"

namespace genz {

/// How users name a world and a policy.
struct Choice {
  std::string world;                         ///< empty for the policy's own, or else `zones`
  std::shared_ptr<const World> given_world;  ///< in place of a name
  std::string policy;                     ///< a file or a run's folder; empty to find one that fits
  std::shared_ptr<const Policy> trained;  ///< in place of a file
  std::string method;                     ///< empty for the policy's own, or else genz
  bool allow_misfit = false;
  int threads = 0;  ///< 0 for every core

  std::function<void(const std::string&)> on_note;   ///< something that the user should be told
  std::function<void(const Progress&)> on_training;  ///< of a policy for a new world
  std::function<void()> poll;                        ///< called often; it may throw, to stop
};

/// Finds what a choice names. The choice must outlive it.
class Chooser {
 public:
  /// Reads the world. No policy is trained yet, so that other mistakes can be refused first.
  explicit Chooser(const Choice& choice);

  /// The policy that was named, or else the bundled one that fits, or else one trained now.
  std::shared_ptr<const Policy> policy();

  /// The same for what only GenZ-LTL can do, which is `purpose`.
  std::shared_ptr<const GenzPolicy> genz_policy(std::string_view purpose);

  std::shared_ptr<const World> world;
  std::string origin;  ///< of the policy, for people

 private:
  const std::shared_ptr<const Policy>& named_policy();
  std::shared_ptr<const World> find_world();
  void require_fit(const Policy& policy) const;
  void note(const std::string& words) const;

  const Choice& choice_;
  std::shared_ptr<const Policy> named_;
};

}  // namespace genz
