#include <set>

#include "genz/logic/outcome.hpp"
#include "logic/oracle.hpp"
#include "support.hpp"

namespace genz {
namespace {

const Alphabet letters = exclusive_alphabet({"a", "b", "c", "d", "e", "f"});

/// Follows a trace that is written with a character a position, and '.' for blank.
MonitorState follow(const Mission& mission, std::string_view trace) {
  const auto label = [](char symbol) {
    return static_cast<Label>(symbol == '.' ? 0 : symbol - 'a' + 1);
  };
  MonitorState monitor(mission, label(trace[0]));
  for (const char symbol : trace.substr(1)) monitor.step(label(symbol));
  return monitor;
}

std::string_view outcome_of(const std::string& formula, std::string_view trace,
                            Ending ending = Ending::none) {
  const Mission mission(formula, letters);
  return name_of(judge(follow(mission, trace), ending));
}

long visits_of(const std::string& formula, std::string_view trace) {
  const Mission mission(formula, letters);
  return follow(mission, trace).visits();
}

TEST(Monitor, GivesTheFourOutcomes) {
  EXPECT_EQ(outcome_of("!b U a", "..a"), "satisfied");
  EXPECT_EQ(outcome_of("!b U a", ".ba"), "violated");
  EXPECT_EQ(outcome_of("!b U a", ".c."), "pending");
  EXPECT_EQ(outcome_of("F a & G !b", ".a."), "holding");
  EXPECT_EQ(outcome_of("FG a", ".aa"), "holding");
  EXPECT_EQ(outcome_of("FG a", ".a."), "pending");
}

TEST(Holding, TakesTheWholeClosingStretch) {
  const std::string start(27, '.');  // and four more make 30 steps, of which a tenth is 3
  EXPECT_EQ(outcome_of("FG a", start + "aaaa"), "holding");
  EXPECT_EQ(outcome_of("FG a", start + ".aaa"), "pending");
  EXPECT_EQ(outcome_of("FG a", start + "a.aa"), "pending");
  EXPECT_EQ(outcome_of("FG(a | b)", start + "abab"), "holding");
  EXPECT_EQ(outcome_of("FG a | FG b", start + "abab"), "pending");
  EXPECT_EQ(outcome_of("FG a | FG b", start + "bbbb"), "holding");
}

TEST(Holding, NeedsRecurringGoalsOnceInTheStretchWhereverItEnds) {
  const std::string start(27, '.');
  for (const char* formula : {"GF a", "GF a | GF b", "!FG !a", "GF a & FG !c"}) {
    EXPECT_EQ(outcome_of(formula, start + "a.a."), "holding") << formula;
    EXPECT_EQ(outcome_of(formula, start + ".a.a"), "holding") << formula;
    EXPECT_EQ(outcome_of(formula, "a" + start + "..."), "pending") << formula;
  }
  EXPECT_EQ(outcome_of("GF a & FG !c", start + ".aca"), "pending");
}

TEST(Holding, IsImmediateWhereOnlyAViolationCouldEndIt) {
  const Mission mission("F a & G !b", letters);
  EXPECT_EQ(name_of(judge(follow(mission, std::string(30, '.') + "a"))), "holding");
  EXPECT_EQ(follow(mission, "..a.c.a..").held_since(), 2);
}

TEST(Ending, IsASuccessOnlyIfItsOwnStepCompletesTheFormula) {
  for (const char* formula : {"F a", "F a & G !b", "FG a", "GF a"})
    EXPECT_EQ(outcome_of(formula, "..a", Ending::terminated), "satisfied") << formula;
  EXPECT_EQ(outcome_of("F a & G !b", ".a.", Ending::terminated), "violated");
  EXPECT_EQ(outcome_of("G !b", "..a", Ending::terminated), "violated");
  EXPECT_EQ(outcome_of("F c", "..a", Ending::terminated), "violated");
  EXPECT_EQ(outcome_of("F a", "..a", Ending::escaped), "violated");
}

TEST(Monitor, CountsPositionsFromTheStart) {
  EXPECT_EQ(outcome_of("X X a", ".."), "pending");
  EXPECT_EQ(outcome_of("X X a", "..a"), "satisfied");
  EXPECT_EQ(outcome_of("X X a", ".a."), "violated");
}

TEST(Monitor, KnowsWhichLabelsCanOccur) {
  EXPECT_EQ(outcome_of("G !(a & b)", "."), "satisfied");
  EXPECT_EQ(outcome_of("G(c -> F(a & b))", ".c"), "violated");
}

TEST(Visits, AreWholeRoundsInOrder) {
  EXPECT_EQ(visits_of("GF a & GF b", ".a.b.a.b"), 2);
  EXPECT_EQ(visits_of("GF a & GF b", ".b.a.b.a"), 1);
  EXPECT_EQ(visits_of("GF b & GF a", ".b.a.b.a"), 2);
  EXPECT_EQ(visits_of("G(F c & F a & F b)", "cabcba"), 1);
  EXPECT_EQ(visits_of("GF(a & (!b U c))", "ac.c.abc.a.c"), 2);
}

TEST(Visits, NeedTheLabelToChange) {
  EXPECT_EQ(visits_of("GF a", ".aaa.a"), 2);
  EXPECT_EQ(visits_of("GF(a | b) & GF(a | c)", "aaaa"), 0);
}

TEST(Visits, OfPersistenceAreTheLastStay) {
  EXPECT_EQ(visits_of("FG a & G !b", ".aaaa.aa"), 2);
  EXPECT_EQ(visits_of("FG a", ".aa."), 0);
}

TEST(Mission, IsRecurringOnlyWhenNoLabelCanHoldIt) {
  EXPECT_TRUE(Mission("GF a & GF b", letters).is_recurring());
  EXPECT_TRUE(Mission("GF(a & (!b U c))", letters).is_recurring());
  EXPECT_FALSE(Mission("GF a & F b", letters).is_recurring());
  EXPECT_FALSE(Mission("(GF a & GF b) | F c", letters).is_recurring());
}

/// Which verdicts the looping continuations of `prefix` reach, among those up to `length` long.
std::set<bool> verdicts(const PlainFormula& formula, const std::vector<Label>& prefix,
                        const Alphabet& alphabet, std::size_t length) {
  std::set<bool> found;
  std::vector<std::vector<Label>> traces{prefix};
  for (std::size_t index = 0; index < traces.size() && found.size() < 2; ++index) {
    const std::vector<Label> trace = traces[index];
    for (std::size_t loop = prefix.size(); loop < trace.size(); ++loop)
      found.insert(formula.truth(trace, loop, alphabet)[0]);
    for (int label = 0; label < alphabet.size() && trace.size() < prefix.size() + length; ++label) {
      traces.emplace_back(trace).push_back(label);
    }
  }
  return found;
}

void check_against_the_oracle(const Alphabet& alphabet, std::uint64_t seed) {
  constexpr std::size_t continuation = 5;
  Random random(seed);
  std::map<Outcome, int> seen;
  for (int trial = 0; trial < 300; ++trial) {
    // Sizes grow, so the first failure is among the smallest.
    const PlainFormula formula =
        PlainFormula::random(random, alphabet.propositions(), 2 + trial / 28);
    SCOPED_TRACE(formula.text());
    if (!verdicts(formula, {}, alphabet, continuation).contains(true)) {
      ASSERT_THAT([&] { return Mission(formula.text(), alphabet).reading(); },
                  refuses_with("unsatisfiable"));
      continue;
    }
    const Mission mission(formula.text(), alphabet);
    for (int run = 0; run < 3; ++run) {
      std::vector<Label> trace{static_cast<Label>(random.below(alphabet.size()))};
      for (MonitorState monitor(mission, trace[0]); trace.size() <= 5; monitor.step(trace.back())) {
        const std::set<bool> possible = verdicts(formula, trace, alphabet, continuation);
        const bool repeatable = formula.truth(trace, trace.size() - 1, alphabet)[0];
        ASSERT_EQ(monitor.is_repeatable(), repeatable) << testing::PrintToString(trace);
        Outcome expected = repeatable ? Outcome::holding : Outcome::pending;
        if (possible.size() == 1)
          expected = possible.contains(true) ? Outcome::satisfied : Outcome::violated;

        // Whatever has gone before, a long stay leaves no doubt about holding.
        MonitorState stayed = monitor;
        for (int step = 0; step < 30; ++step) stayed.step(trace.back());
        ASSERT_EQ(is_success(judge(stayed)), repeatable) << testing::PrintToString(trace);
        ASSERT_EQ(is_final(judge(monitor)), is_final(expected)) << testing::PrintToString(trace);
        ++seen[expected];
        if (monitor.is_decided()) break;
        trace.push_back(random.below(alphabet.size()));
      }
    }
  }
  for (const Outcome outcome : every_outcome) EXPECT_GT(seen[outcome], 50) << name_of(outcome);
}

TEST(MonitorProperty, AgreesWithTheOracleOnExclusiveLabels) {
  check_against_the_oracle(exclusive_alphabet({"a", "b"}), 1);
}

TEST(MonitorProperty, AgreesWithTheOracleOnOverlappingLabels) {
  Alphabet alphabet = exclusive_alphabet({"a", "c"});
  alphabet.add({"a", "b"});
  check_against_the_oracle(alphabet, 2);
}

// Following any course round and round must satisfy the formula, or the agent would work in vain.
TEST(AcceptanceDistancesProperty, TheirSubgoalsLeadToASatisfyingLoop) {
  const Alphabet alphabet = exclusive_alphabet({"a", "b", "c"});
  Random random(3);
  int loops = 0;
  for (int trial = 0; trial < 400; ++trial) {
    const auto part = [&] {
      return PlainFormula::random(random, alphabet.propositions(), 1 + random.below(5));
    };
    const PlainFormula formula{
        "&", {{"G", {{"F", {part()}}}}, {"&", {{"G", {{"F", {part()}}}}, part()}}}};
    SCOPED_TRACE(formula.text());
    std::optional<Mission> mission;
    try {
      mission.emplace(formula.text(), alphabet);
    } catch (const InputError&) {
      continue;
    }
    if (mission->can_hold(Monitor::initial)) continue;
    const AcceptanceDistances& distances = mission->degeneralised()->distances();
    std::vector<Label> trace;
    std::map<int, std::size_t> first_seen;
    int state = 0;
    while (first_seen.try_emplace(state, trace.size()).second) {
      const std::vector<Label> subgoals = listed(distances.subgoals(state).reach);
      ASSERT_FALSE(subgoals.empty());
      trace.push_back(subgoals[random.below(subgoals.size())]);
      state = distances.follow(state, trace.back())->target;
    }
    EXPECT_TRUE(formula.truth(trace, first_seen[state], alphabet)[0]);
    ++loops;
  }
  EXPECT_GT(loops, 40);
}

std::vector<std::string> subgoals_after(const Mission& mission, std::string_view trace) {
  std::vector<std::string> described;
  const auto [reach, avoid] = mission.settling().subgoals(follow(mission, trace).state());
  for (const Label goal : listed(reach))
    described.push_back(letters.describe(goal) + " / " + letters.describe(avoid));
  return described;
}

TEST(Subgoals, AreThoseOfThePapersExample) {
  const Mission mission("(!a U (b | c)) & G(b => F d)", letters);
  EXPECT_THAT(subgoals_after(mission, "."), testing::ElementsAre("b / a", "c / a"));
  EXPECT_THAT(subgoals_after(mission, ".b"), testing::ElementsAre("d / "));
  EXPECT_EQ(follow(mission, "..").state(), Monitor::initial);
}

TEST(Subgoals, AvoidSetbacksAndSkipStepsThatOnlyLoseOptions) {
  EXPECT_THAT(subgoals_after(Mission("F(a & (!b U c))", letters), ".a"),
              testing::ElementsAre("c / b"));
  EXPECT_THAT(subgoals_after(Mission("!a U (b & (!c U d))", letters), ".b"),
              testing::ElementsAre("d / c"));
}

}  // namespace
}  // namespace genz
