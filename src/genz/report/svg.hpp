#pragma once

#include <format>
#include <string>
#include <string_view>

namespace genz {

/// An SVG document under construction.
class Svg {
 public:
  template <class... Arguments>
  void add(std::format_string<Arguments...> format, Arguments&&... arguments) {
    std::format_to(std::back_inserter(body_), format, std::forward<Arguments>(arguments)...);
  }

  /// The only way for users' words to get in. `attributes` are ours, and are not escaped.
  void text(double x, double y, std::string_view words, std::string_view attributes = "");

  /// Text wrapped to lines of `characters`, cut short after `most_lines`. Gives the next y.
  double paragraph(double x, double y, std::string_view words, std::size_t characters,
                   int most_lines, std::string_view attributes = "");

  [[nodiscard]] const std::string& body() const { return body_; }
  [[nodiscard]] std::string finish(double width, double height) const;

 private:
  std::string body_;
};

/// Text that stays text in XML or HTML, even within an attribute.
std::string escape_markup(std::string_view words);

/// At most `characters` of `words`, with an ellipsis if some are left out.
std::string shorten(std::string_view words, std::size_t characters);

}  // namespace genz
