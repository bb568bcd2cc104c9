#include "genz/core/text.hpp"

#include <cstdint>
#include <format>
#include <numeric>
#include <ranges>

namespace genz {
namespace {

bool continues_character(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0) == 0x80;
}

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t column = 1; column < row.size(); ++column) {
      const std::size_t replaced = diagonal + (letter == to[column - 1] ? 0 : 1);
      diagonal = row[column];
      row[column] = std::min({replaced, row[column] + 1, row[column - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string result;
  for (const std::string& part : parts) {
    if (&part != parts.data()) result += separator;
    result += part;
  }
  return result;
}

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& letter : result) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return result;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(blanks)));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  for (const auto part : std::views::split(text, '\n')) {
    lines.emplace_back(part.begin(), part.end());
    if (lines.back().ends_with('\r')) lines.back().remove_suffix(1);
  }
  return lines;
}

std::size_t character_count(std::string_view text) {
  return text.size() - std::ranges::count_if(text, continues_character);
}

std::string suggestion(std::string_view word, const std::vector<std::string>& known) {
  if (known.empty()) return "there is none to choose from";
  const auto distance = [&](const std::string& other) {
    return edit_distance(lower_case(word), lower_case(other));
  };
  const std::string& nearest = *std::ranges::min_element(known, {}, distance);
  std::string choices = "choose from " + join(known, ", ");
  if (2 * distance(nearest) > std::max(word.size(), nearest.size())) return choices;
  return std::format("did you mean '{}'? Otherwise {}", nearest, choices);
}

std::string underline(std::string_view text, std::size_t offset, std::size_t length) {
  constexpr std::size_t context = 100;
  offset = std::min(offset, text.size());
  std::size_t begin = text.substr(0, offset).find_last_of('\n') + 1;
  std::size_t end = std::min(text.find_first_of("\r\n", offset), text.size());
  begin = std::max(begin, offset - std::min(offset, context));
  end = std::min(end, offset + context);
  while (begin < offset && continues_character(text[begin])) ++begin;
  while (end < text.size() && continues_character(text[end])) ++end;

  std::string line(text.substr(begin, end - begin));
  std::ranges::replace_if(line, [](unsigned char byte) { return byte < ' '; }, ' ');
  const std::size_t indent = character_count(text.substr(begin, offset - begin));
  const std::size_t carets = character_count(text.substr(offset, std::min(length, end - offset)));
  return std::format("\n  {}\n  {}{}", line, std::string(indent, ' '),
                     std::string(std::max<std::size_t>(carets, 1), '^'));
}

std::string fingerprint(std::string_view content) {
  std::uint64_t hash = 0xcbf29ce484222325;  // FNV-1a, which unlike std::hash never changes
  for (const char byte : content) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  return std::format("{:016x}", hash);
}

}  // namespace genz
