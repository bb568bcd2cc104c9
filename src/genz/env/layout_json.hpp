#pragma once

#include "genz/core/json.hpp"
#include "genz/env/world.hpp"

namespace genz {

/// Passes a layout to `read`, once it is known to have the key that this world's layouts have.
void read_layout(const std::string& text, const World& world, const char* key,
                 const auto& read) try {
  const FloatJson layout = FloatJson::parse(text);
  if (!layout.contains(key)) throw InputError("the layout is not that of a {} world", world.kind());
  read(layout);
} catch (const nlohmann::json::exception& error) {
  throw InputError("the layout is not in the form that traces have: {}", json_problem(error));
}

}  // namespace genz
