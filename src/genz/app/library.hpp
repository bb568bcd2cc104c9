#pragma once

#include <functional>

#include "genz/app/check.hpp"

// Finding a policy for a world when the user names none.
namespace genz {

/// The bundled policy that was trained for worlds like this one, or null. A general policy comes
/// first, except in the built-in worlds that have one of their own.
std::shared_ptr<const Policy> bundled_policy(const World& world,
                                             const std::string& method = default_method);

struct FoundPolicy {
  std::shared_ptr<const Policy> policy;
  std::string origin;   ///< for people
  std::string failure;  ///< empty unless it is known to be poor there
};

/// The first of: the bundled policy for the world; the one cached for a world with this content; a
/// bundled one that passes a check there; and one that is trained now, and cached. `note` is told
/// before any training.
FoundPolicy find_policy(const World& world, const Method& method, const TrainOptions& options,
                        const std::function<void(const std::string&)>& note);

}  // namespace genz
