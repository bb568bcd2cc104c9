#include "genz/core/error.hpp"

namespace genz {

std::string InputError::message(std::string_view format, std::format_args arguments) {
  return std::vformat(format, arguments);
}

}  // namespace genz
