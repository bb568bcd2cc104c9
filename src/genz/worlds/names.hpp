#pragma once

#include "genz/core/settings.hpp"
#include "genz/env/world.hpp"

// The names of propositions, as every kind of world reads them.
namespace genz {

inline constexpr std::string_view name_rule =
    "a name must have 1 to 64 bytes, with no double quote, control character or space at either "
    "end";

bool is_fit_name(std::string_view name);

/// One proposition's name, or a list of them.
std::vector<std::string> read_names(const Setting& setting);

/// Adds a label to the world's alphabet, and blames `setting` if that is one too many.
Label declare(World& world, const std::vector<std::string>& names, const Setting& setting);

}  // namespace genz
