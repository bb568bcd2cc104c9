#include "genz/report/svg.hpp"

#include "genz/core/text.hpp"

namespace genz {
namespace {

/// The longest start of `words` that has at most this many characters.
std::string_view start_of(std::string_view words, std::size_t characters) {
  std::size_t length = std::min(words.size(), 4 * characters);
  while (character_count(words.substr(0, length)) > characters) --length;
  return words.substr(0, length);
}

}  // namespace

std::string escape_markup(std::string_view words) {
  std::string text;
  for (const char byte : words) {
    if (static_cast<unsigned char>(byte) < ' ') {
      text += ' ';
    } else if (contains(std::string_view("<>&\"'"), byte)) {
      text += std::format("&#{};", static_cast<int>(byte));
    } else {
      text += byte;
    }
  }
  return text;
}

void Svg::text(double x, double y, std::string_view words, std::string_view attributes) {
  add("<text x=\"{:.1f}\" y=\"{:.1f}\" {}>{}</text>\n", x, y, attributes, escape_markup(words));
}

double Svg::paragraph(double x, double y, std::string_view words, std::size_t characters,
                      int most_lines, std::string_view attributes) {
  constexpr double line_height = 17;
  for (; !words.empty() && most_lines > 0; --most_lines, y += line_height) {
    std::string_view line = start_of(words, characters);
    if (line.size() < words.size() && line.find(' ') != std::string_view::npos)
      line = line.substr(0, line.rfind(' '));
    text(x, y, most_lines == 1 ? shorten(words, characters) : std::string(line), attributes);
    words = trim(words.substr(line.size()));
  }
  return y;
}

std::string Svg::finish(double width, double height) const {
  return std::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0:.0f}" height="{1:.0f}" viewBox="0 0 {0:.0f} {1:.0f}" )"
      R"(font-family="Helvetica, Arial, sans-serif" font-size="13" fill="#20242c">)"
      "\n"
      R"(<rect width="100%" height="100%" fill="white"/>)"
      "\n{2}</svg>\n",
      width, height, body_);
}

std::string shorten(std::string_view words, std::size_t characters) {
  if (character_count(words) <= characters) return std::string(words);
  return std::string(start_of(words, characters - 1)) + "…";
}

}  // namespace genz
