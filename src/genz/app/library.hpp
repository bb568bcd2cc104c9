#pragma once

#include <functional>

#include "genz/methods/registry.hpp"

// Finding a policy for a world when the user names none.
namespace genz {

/// The bundled policy that fits `world`, or null.
std::shared_ptr<const Policy> bundled_policy(const World& world,
                                             const std::string& method = default_method);

/// The policy that was trained for a world with this content, trained now if there is none.
/// `on_training` is first told where it will be kept.
std::shared_ptr<const Policy> cached_policy(
    const World& world, const Method& method, const TrainOptions& options,
    const std::function<void(const std::filesystem::path&)>& on_training);

}  // namespace genz
