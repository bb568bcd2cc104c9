#pragma once

#include <nlohmann/json.hpp>

namespace genz {

/// On one line. A name that is not UTF-8, as a file's may be, gets replacement characters.
std::string json_text(const auto& value) {
  return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace genz
