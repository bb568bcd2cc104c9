#pragma once

#include <format>
#include <stdexcept>

namespace genz {

/// Something that the user can mend: a formula, a file or an option. The command exits 2.
class InputError : public std::runtime_error {
 public:
  template <class... Arguments>
  explicit InputError(std::format_string<Arguments...> format, Arguments&&... arguments)
      : std::runtime_error(message(format.get(), std::make_format_args(arguments...))) {}

 private:
  /// Out of line, since each file that formats for itself takes two seconds longer to compile.
  static std::string message(std::string_view format, std::format_args arguments);
};

}  // namespace genz
