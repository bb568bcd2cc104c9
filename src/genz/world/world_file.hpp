#pragma once

#include <filesystem>

#include "genz/core/settings.hpp"
#include "genz/world/world.hpp"

// The readers of world files, one for each kind.
namespace genz {

std::shared_ptr<World> read_grid(const Setting& file);
std::shared_ptr<World> read_zones(const Setting& file, const std::filesystem::path& folder);

inline constexpr std::string_view name_rule =
    "a name must have 1 to 64 bytes, with no double quote, control character or space at either "
    "end";

bool is_fit_name(std::string_view name);

/// One proposition's name, or a list of them.
std::vector<std::string> read_names(const Setting& setting);

/// Adds a label to the world's alphabet, and blames `setting` if that is one too many.
Label declare(World& world, const std::vector<std::string>& names, const Setting& setting);

}  // namespace genz
