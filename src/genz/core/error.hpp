#pragma once

#include <format>
#include <stdexcept>

namespace genz {

/// Something that the user can mend: a formula, a file or an option. The command exits 2.
class InputError : public std::runtime_error {
 public:
  template <class... Arguments>
  explicit InputError(std::format_string<Arguments...> format, Arguments&&... arguments)
      : std::runtime_error(std::format(format, std::forward<Arguments>(arguments)...)) {}
};

}  // namespace genz
