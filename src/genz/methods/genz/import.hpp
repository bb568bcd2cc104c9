#pragma once

#include <filesystem>

#include "genz/methods/genz/policy.hpp"

namespace genz {

/// Reads the GenZ-LTL authors' weights for LetterWorld or ZoneEnv: a safetensors file under their
/// PyTorch names. Tensors that inference does not use are ignored.
GenzPolicy import_weights(const std::filesystem::path& path);

}  // namespace genz
