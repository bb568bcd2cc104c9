#pragma once

#include <span>
#include <string_view>

namespace genz {

struct BundledFile {
  std::string_view path;  ///< such as "worlds/letter.toml"
  std::string_view content;
};

/// The worlds, suites, presets, robots, studies and policies, which the build embeds.
std::span<const BundledFile> bundled_files();

}  // namespace genz
