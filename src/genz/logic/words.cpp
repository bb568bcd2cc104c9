#include "genz/logic/words.hpp"

#include <map>

#include "genz/core/error.hpp"
#include "genz/core/text.hpp"

namespace genz {
namespace {

struct Spelling {
  std::string_view typed;
  std::string_view meaning;  ///< empty for white space
};

// Longer spellings come before those that they start with.
// clang-format off
constexpr Spelling symbols[] = {
    {"<-->", "<->"}, {"<->", "<->"}, {"<=>", "<->"}, {"↔", "<->"}, {"⇔", "<->"}, {"⟺", "<->"},
    {"-->", "->"}, {"==>", "->"}, {"->", "->"}, {"=>", "->"}, {"→", "->"}, {"⇒", "->"}, {"⟶", "->"}, {"⟹", "->"},
    {"&&", "&"}, {"&", "&"}, {"/\\", "&"}, {"∧", "&"},
    {"||", "|"}, {"|", "|"}, {"\\/", "|"}, {"∨", "|"},
    {"!", "!"}, {"~", "!"}, {"¬", "!"}, {"^", "xor"}, {"⊕", "xor"},
    {"[]", "G"}, {"□", "G"}, {"◻", "G"}, {"☐", "G"},
    {"<>", "F"}, {"◇", "F"}, {"◊", "F"}, {"♢", "F"}, {"⋄", "F"},
    {"○", "X"}, {"◯", "X"}, {"⊤", "1"}, {"⊥", "0"}, {"(", "("}, {")", ")"},
    {" ", ""}, {"\t", ""}, {"\n", ""}, {"\r", ""}, {"\u00A0", ""}, {"\u2007", ""}, {"\u2009", ""},
    {"\u200B", ""}, {"\u202F", ""}, {"\u3000", ""}, {"\uFEFF", ""}, {"\uFE0E", ""}, {"\uFE0F", ""}};

constexpr Spelling operator_words[] = {
    {"not", "!"}, {"and", "&"}, {"or", "|"}, {"xor", "xor"}, {"implies", "->"}, {"iff", "<->"},
    {"until", "U"}, {"next", "X"}, {"eventually", "F"}, {"always", "G"},
    {"true", "1"}, {"false", "0"}, {"1", "1"}, {"0", "0"}};

constexpr Spelling quotes[] = {{"\"", "\""}, {"'", "'"}, {"“", "”"}, {"‘", "’"}};
// clang-format on

template <std::size_t Count>
const Spelling* starting(std::string_view text, const Spelling (&table)[Count]) {
  for (const Spelling& spelling : table) {
    if (text.starts_with(spelling.typed)) return &spelling;
  }
  return nullptr;
}

/// The length of the word at the start of `text`. Letters of any script count, and so does a
/// hyphen or a dot between them.
std::size_t word_length(std::string_view text) {
  const auto letter_at = [&](std::size_t index) {
    if (index >= text.size() || starting(text.substr(index), symbols) != nullptr) return false;
    const auto byte = static_cast<unsigned char>(text[index]);
    return byte >= 0x80 ? starting(text.substr(index), quotes) == nullptr
                        : std::isalnum(byte) != 0 || byte == '_';
  };
  std::size_t length = 0;
  while (letter_at(length) ||
         (length > 0 && letter_at(length + 1) && (text[length] == '-' || text[length] == '.')))
    ++length;
  return length;
}

class Tokenizer {
 public:
  Tokenizer(std::string_view text, const std::vector<std::string>& propositions)
      : text_(text), propositions_(propositions) {}

  std::vector<Token> run() {
    while (offset_ < text_.size()) {
      const std::string_view rest = text_.substr(offset_);
      if (rest.starts_with("[!]") && follows("X")) {
        take("", 3);  // on an endless trace, the strong next is the plain one
      } else if (const Spelling* symbol = starting(rest, symbols)) {
        take(symbol->meaning, symbol->typed.size());
      } else if (const Spelling* quote = starting(rest, quotes)) {
        take_quoted(rest, *quote);
      } else if (const std::size_t length = word_length(rest); length > 0) {
        take_word(rest.substr(0, length));
      } else {
        fail(1, "this character has no meaning in a formula");
      }
    }
    return std::move(tokens_);
  }

 private:
  [[noreturn]] void fail(std::size_t length, std::string_view message) const {
    throw InputError("{}{}", message, underline(text_, offset_, length));
  }

  [[noreturn]] void fail_unknown(std::string_view name, std::size_t length) const {
    fail(length, std::format("unknown name '{}'; {}", name.substr(0, 80),
                             suggestion(name.substr(0, 80), propositions_)));
  }

  [[nodiscard]] bool follows(std::string_view first_symbols) const {
    return !tokens_.empty() && contains(first_symbols, tokens_.back().spelling[0]);
  }

  void take(std::string_view spelling, std::size_t length) {
    if (!spelling.empty()) tokens_.push_back({std::string(spelling), offset_, length});
    offset_ += length;
  }

  void take_name(const std::string& name, std::size_t length) {
    take(std::format("\"{}\"", std::ranges::find(propositions_, name) - propositions_.begin()),
         length);
  }

  /// The declared name that `word` is, in its exact case or else in any.
  [[nodiscard]] std::optional<std::string> declared(std::string_view word) const {
    if (contains(propositions_, word)) return std::string(word);
    std::vector<std::string> matches;
    std::ranges::copy_if(propositions_, std::back_inserter(matches), [&](const std::string& name) {
      return name.size() == word.size() && lower_case(name) == lower_case(word);
    });
    if (matches.size() > 1)
      fail(word.size(), std::format("'{}' could mean {}", word, join(matches, " or ")));
    return matches.empty() ? std::nullopt : std::optional(matches[0]);
  }

  void take_quoted(std::string_view rest, const Spelling& quote) {
    const std::size_t end = rest.find(quote.meaning, quote.typed.size());
    if (end == std::string_view::npos) fail(1, "this quote is never closed");
    const std::string_view word = rest.substr(quote.typed.size(), end - quote.typed.size());
    const auto name = declared(word);
    if (!name) fail_unknown(word, end + quote.meaning.size());
    take_name(*name, end + quote.meaning.size());
  }

  /// Spot alone would read `F Green` as `FG reen`. The order here makes `F f`, `GFg` and
  /// `F Green` all mean what they seem to.
  void take_word(std::string_view word) {
    if (word == "V" && follows("\"01)")) return take("R", 1);  // Spin's, where no name could stand
    if (contains(propositions_, word)) return take_name(std::string(word), word.size());

    const std::size_t run = std::min(word.find_first_not_of("FGX"), word.size());
    const auto take_run = [&](std::size_t length) {
      for (std::size_t index = 0; index < length; ++index) take(word.substr(index, 1), 1);
    };
    if (run == word.size()) return take_run(run);
    if (word.size() == 1 && contains(std::string_view("URWM"), word[0])) return take(word, 1);
    for (const auto& [typed, meaning] : operator_words) {
      if (typed == lower_case(word)) return take(meaning, word.size());
    }

    // With no run, this is a declared name in another case.
    for (std::size_t length = 0; length <= run; ++length) {
      if (const auto name = declared(word.substr(length))) {
        take_run(length);
        return take_name(*name, word.size() - length);
      }
    }
    fail_unknown(word, word.size());
  }

  std::string_view text_;
  const std::vector<std::string>& propositions_;
  std::size_t offset_ = 0;
  std::vector<Token> tokens_;
};

}  // namespace

std::vector<Token> tokenize(std::string_view text, const std::vector<std::string>& propositions) {
  if (text.size() > formula_length_limit) {
    throw InputError("the formula is {} bytes long, and the limit is {}", text.size(),
                     formula_length_limit);
  }
  return Tokenizer(text, propositions).run();
}

std::optional<std::string> find_unquoted_name(std::string_view text,
                                              const std::vector<std::string>& propositions) {
  std::map<std::string, std::string, std::greater<>> names;  // each before those it starts with
  for (const std::string& name : propositions) {
    if (spell(name) != name) names[lower_case(name)] = name;
  }
  const std::string lowered = lower_case(text.substr(0, formula_length_limit));
  for (std::size_t offset = 0; offset < lowered.size();) {
    const std::string_view rest = std::string_view(lowered).substr(offset);
    for (const auto& [typed, name] : names) {
      if (rest.starts_with(typed)) return name;
    }
    const Spelling* quote = starting(rest, quotes);
    const std::size_t end = quote != nullptr ? rest.find(quote->meaning, quote->typed.size()) : 0;
    if (end == std::string_view::npos) break;
    offset += end + 1;
  }
  return std::nullopt;
}

bool is_blank(std::string_view text) {
  while (const Spelling* symbol = starting(text, symbols)) {
    if (!symbol->meaning.empty()) break;
    text.remove_prefix(symbol->typed.size());
  }
  return text.empty();
}

std::string spell(const std::string& proposition) {
  return word_length(proposition) == proposition.size() ? proposition : '"' + proposition + '"';
}

}  // namespace genz
