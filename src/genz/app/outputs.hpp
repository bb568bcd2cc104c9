#pragma once

#include <filesystem>

#include "genz/env/world.hpp"

// Checks on the files that users ask for, made before anything is written.
namespace genz {

/// Throws InputError if writing `output` would destroy a policy or checkpoint, one of the world's
/// files, or one of `inputs`, under whatever name or link.
void require_no_input(const std::filesystem::path& output, const World& world,
                      std::vector<std::string> inputs = {});

/// Throws InputError if a picture's name promises another format.
void require_svg_name(const std::filesystem::path& picture);

}  // namespace genz
