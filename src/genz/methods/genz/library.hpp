#pragma once

#include <functional>
#include <optional>

#include "genz/learn/run.hpp"
#include "genz/methods/genz/policy.hpp"

// Finding a policy for a world when the user names none.
namespace genz {

/// The bundled policy that fits `world`, if one does.
std::optional<Policy> bundled_policy(const World& world);

/// The policy that was trained for a world with this content, trained now if there is none.
/// `on_training` is first told where it will be kept.
Policy cached_policy(const World& world, const TrainOptions& options,
                     const std::function<void(const std::filesystem::path&)>& on_training);

}  // namespace genz
