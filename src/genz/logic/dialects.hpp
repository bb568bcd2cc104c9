#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace genz {

/// For text that is no formula here: the other notation that it seems to be in, and how to write
/// it.
std::optional<std::string> advise_on_dialect(std::string_view text,
                                             const std::vector<std::string>& propositions);

}  // namespace genz
