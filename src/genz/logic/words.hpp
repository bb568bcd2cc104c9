#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace genz {

inline constexpr std::size_t formula_length_limit = 100'000;  ///< bytes
inline constexpr int formula_depth_limit = 1000;

/// An operator, bracket or proposition of a formula.
struct Token {
  std::string spelling;  ///< as Spot writes it; a proposition is its index, in quotes
  std::size_t offset;    ///< where the user wrote it, in bytes
  std::size_t length;
};

/// Splits a formula as people type it into tokens that Spot cannot misread, resolving each word
/// against the world's propositions. Throws InputError at the first that makes no sense.
std::vector<Token> tokenize(std::string_view text, const std::vector<std::string>& propositions);

/// The first declared name that needs quotes, such as `at(pantry)`, and stands in `text` without.
std::optional<std::string> find_unquoted_name(std::string_view text,
                                              const std::vector<std::string>& propositions);

/// Whether there is nothing but white space, of any kind that a formula may have.
bool is_blank(std::string_view text);

/// A proposition as a formula must write it: quoted, unless it is a plain word.
std::string spell(const std::string& proposition);

}  // namespace genz
