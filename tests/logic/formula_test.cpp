#include <map>
#include <ranges>

#include "genz/logic/mission.hpp"
#include "logic/oracle.hpp"
#include "support.hpp"

namespace genz {
namespace {

const Alphabet names = exclusive_alphabet(
    {"a", "b", "c", "f", "g", "green", "Goal", "café", "loading dock", "room-2", "next"});

std::string reading(const std::string& formula, const Alphabet& alphabet = names) {
  return Mission(formula, alphabet).reading();
}

std::string repeated(const std::string& text, int count) {
  return join(std::vector(count, text), "");
}

TEST(Formula, ReadsAsItsCleanFormDoes) {
  const std::pair<const char*, const char*> cases[] = {
      {"F a && F b", "F a & F b"},
      {"a || b", "a | b"},
      {"a => b", "a -> b"},
      {"~a", "!a"},
      {"a V !b", "a R !b"},
      {"false V (a V !b)", "false R (a R !b)"},
      {"GX[!]a | X[!] b", "G X a | X b"},
      {"[]<>a", "G F a"},
      {"□◇a ∧ ◊b", "G F a & F b"},
      {"¬a ∨ ○b", "!a | X b"},
      {"a → b", "a -> b"},
      {"a ⇒ b", "a -> b"},
      {"⊤ U a", "true U a"},
      {"a ∨ ⊥", "a"},
      {"a <=> X b", "a <-> X b"},
      {"not a until b", "!a U b"},
      {"Always (a IMPLIES Eventually b)", "G(a -> F b)"},
      {"a or NEXT b and c", "a | (X b & c)"},
      {"F\ta\r\n&\u00A0F b", "F a & F b"},
      {"F \"green\"", "F green"},
      {"F “Green”", "F green"},
      {"F GREEN", "F green"},
      {"F A", "F a"}};
  for (const auto& [typed, clean] : cases) EXPECT_EQ(reading(typed), reading(clean)) << typed;
}

TEST(Formula, ResolvesEachWordBeforeSpotSeesIt) {
  EXPECT_EQ(reading("F f"), "F f");
  EXPECT_EQ(reading("X V V V", exclusive_alphabet({"v"})), "(X v) R v");
  EXPECT_EQ(reading("GFg"), "G F g");
  EXPECT_EQ(reading("F Green"), "F green");
  EXPECT_EQ(reading("FGreen"), "F green");
  EXPECT_EQ(reading("F Goal"), "F Goal");
  EXPECT_EQ(reading("FGoal"), "F Goal");
  EXPECT_EQ(reading("F next"), "F next");
  EXPECT_EQ(reading("F café"), "F café");
  EXPECT_EQ(reading("room-2->F \"loading dock\""), "room-2 -> (F \"loading dock\")");
}

TEST(Formula, ShowsSpotsPrecedenceInBrackets) {
  EXPECT_EQ(reading("a & b => c"), "(a & b) -> c");
  EXPECT_EQ(reading("a => b & c"), "a -> (b & c)");
  EXPECT_EQ(reading("a U b => c"), "(a U b) -> c");
  EXPECT_EQ(reading("F a U !b"), "(F a) U !b");
}

TEST(Formula, BindsAsTheManualsTableSays) {
  std::map<std::string, int> levels;
  std::vector<std::string> prefixes;
  const std::string manual = read_file(project_root / "docs/formulas.md");
  for (const std::string_view row : split_lines(manual)) {
    if (row.size() < 7 || !row.starts_with("| ") || row.substr(3, 4) != " | `") continue;
    const std::string_view cell = row.substr(6, row.find("` |") - 5);
    for (const auto piece : std::views::split(cell, std::string_view(", "))) {
      std::string spelling(piece.begin(), piece.end());
      std::erase_if(spelling, [](char one) { return contains(std::string_view("`ab \\"), one); });
      piece[1] == 'a' ? void(levels[spelling] = row[2] - '0') : prefixes.push_back(spelling);
    }
  }
  ASSERT_EQ(levels.size(), 9);
  ASSERT_EQ(prefixes.size(), 4);

  const Alphabet free = [] {
    Alphabet all({"a", "b", "c"});
    for (const std::vector<std::string>& label : std::vector<std::vector<std::string>>{
             {}, {"a"}, {"b"}, {"c"}, {"a", "b"}, {"a", "c"}, {"b", "c"}, {"a", "b", "c"}})
      all.add(label);
    return all;
  }();
  for (const auto& [first, level] : levels) {
    for (const auto& [second, next_level] : levels) {
      const bool to_right =
          level < next_level || (level == next_level && (level == 1 || level == 5));
      EXPECT_EQ(reading(std::format("a {} b {} c", first, second), free),
                reading(to_right ? std::format("a {} (b {} c)", first, second)
                                 : std::format("(a {} b) {} c", first, second),
                        free));
    }
    for (const std::string& prefix : prefixes) {
      EXPECT_EQ(reading(std::format("{} a {} b", prefix, first), free),
                reading(std::format("({} a) {} b", prefix, first), free));
    }
  }
}

TEST(Formula, HintsThatANameNeedsQuotes) {
  const Alphabet odd = exclusive_alphabet(
      {"at(pantry)", "in(hall)", "in", "hall", "loading dock", "x>3", "bob's room"});
  for (const std::string name : {"at(pantry)", "in(hall)", "loading dock", "x>3", "bob's room"}) {
    EXPECT_THAT([&] { reading("F \"x>3\" & F " + name, odd); },
                refuses_with("put it in quotes: \"" + name + '"'));
    EXPECT_EQ(reading("F \"" + name + '"', odd), "F \"" + name + '"');
  }
  EXPECT_THAT([&] { reading("F \"at(pantry)\" &", odd); },
              testing::ThrowsMessage<InputError>(testing::Not(testing::HasSubstr("quotes"))));
}

TEST(Formula, IsRefusedPastSpotsAcceptanceSets) {
  std::vector<std::string> many;
  for (int index = 0; index < 33; ++index) many.push_back(std::format("p{}", index));
  EXPECT_THAT([&] { reading("X(GF " + join(many, " & GF ") + ")", exclusive_alphabet(many)); },
              refuses_with("the 32 acceptance sets"));
}

TEST(Formula, PointsAtEachMistake) {
  const std::pair<const char*, const char*> cases[] = {
      {"F gren", "did you mean 'green'?"},
      {"F gren", "F gren\n    ^^^^"},
      {"F a &", "ends too soon"},
      {"F (a", "never closed"},
      {"F a)", "never opened"},
      {"a b", "an operator"},
      {"& a", "a name"},
      {"F \"a", "quote is never closed"},
      {"{a;b}", "no meaning"},
      {"& F a G ! b", "prefix notation, as in LBT and Lang2LTL; write it as (F a & G !b)"},
      {"G i a U ! b c", "write it as G (a -> (!b U c))"},
      {"G(a -> WX b)", "weak next of LTLf"},
      {"G(a -> O b)", "O seems to be an operator of past-time LTL"},
      {"a since b", "past-time LTL"},
      {R"(\Box \Diamond a)", "LaTeX"},
      {" ", "empty"},
      {"F(a & b)", "`a & b` is true nowhere"},
      {"F a & G !a", "`G !a` cannot be met together with"}};
  for (const auto& [typed, message] : cases)
    EXPECT_THAT([&] { reading(typed); }, refuses_with(message)) << typed;
}

TEST(Formula, IsRefusedPastItsLimits) {
  EXPECT_THAT([] { reading(repeated("(", 50'000) + "a"); }, refuses_with("nested"));
  EXPECT_THAT([] { reading(repeated("X ", 5000) + "a"); }, refuses_with("nested"));
  EXPECT_THAT([] { reading(repeated("a | ", 30'000) + "a"); }, refuses_with("bytes long"));
  EXPECT_THAT([] { reading("G(a <-> " + repeated("X ", 40) + "b)"); }, refuses_with("too large"));
}

TEST(Formula, LengthIsNotDepth) {
  EXPECT_EQ(reading(repeated("G !a & ", 2000) + "F b"), "(G !a) & (F b)");
}

TEST(Formula, ScalesWithGoalsAndPropositions) {
  std::vector<std::string> many;
  std::vector<std::string> goals;
  std::string chain = "true";
  for (int index = 0; index < 64; ++index) {
    many.push_back(std::format("p{}", index));
    if (index < 12) goals.push_back("F " + many.back());
    chain = std::format("F({} & {})", many.back(), chain);
  }
  const Alphabet alphabet = exclusive_alphabet(many);
  // Each count includes `violated` and the state before position 0.
  EXPECT_LE(Mission(join(goals, " & "), alphabet).monitor().states(), 4096 + 2);
  EXPECT_LE(Mission(chain, alphabet).monitor().states(), 65 + 2);
}

}  // namespace
}  // namespace genz
