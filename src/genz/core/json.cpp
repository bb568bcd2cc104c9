#include "genz/core/json.hpp"

namespace genz {

// The library numbers its errors, and gives their details only inside its own sentences.
std::string json_problem(const nlohmann::json::exception& error) {
  const std::string_view text = error.what();
  const auto between = [&](std::string_view before, std::string_view after) {
    const std::string_view rest = text.substr(text.find(before) + before.size());
    return rest.substr(0, rest.rfind(after));
  };
  if (const auto* syntax = dynamic_cast<const nlohmann::json::parse_error*>(&error))
    return std::format("the JSON is not valid at byte {}", syntax->byte);
  switch (error.id) {
    case 401:
      return "a list is too short";
    case 403:
      return std::format("'{}' is missing", between("'", "'"));
    case 406:
      return "a number is too large";
    default:
      return text.find("must be ") == std::string_view::npos
                 ? "a value is of the wrong type"
                 : std::format("a value is not of the type {}", between("must be ", ", but"));
  }
}

}  // namespace genz
