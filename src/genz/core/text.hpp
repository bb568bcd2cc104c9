#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace genz {

template <class Range, class Value>
bool contains(const Range& range, const Value& value) {
  return std::ranges::find(range, value) != range.end();
}

std::string join(const std::vector<std::string>& parts, std::string_view separator);

/// ASCII letters in lower case; other bytes are kept.
std::string lower_case(std::string_view text);

std::string_view trim(std::string_view text);

/// The lines of `text`, without their line ends.
std::vector<std::string_view> split_lines(std::string_view text);

/// The number of characters in UTF-8 text.
std::size_t character_count(std::string_view text);

/// "did you mean 'blue'?" when a known word is close to `word`, and then the known words.
std::string suggestion(std::string_view word, const std::vector<std::string>& known);

/// The line of `text` that holds the byte `offset`, and below it carets under `length` bytes.
std::string underline(std::string_view text, std::size_t offset, std::size_t length);

/// Sixteen hexadecimal digits that name `content` in a cache.
std::string fingerprint(std::string_view content);

}  // namespace genz
