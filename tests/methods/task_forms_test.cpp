#include "genz/agent/agent.hpp"
#include "genz/methods/deepltl/search.hpp"
#include "genz/methods/ltl2action/progression.hpp"
#include "genz/methods/rad/dfa.hpp"
#include "logic/oracle.hpp"
#include "support.hpp"

namespace genz {
namespace {

TEST(Progression, AgreesWithTheMeaningOfCoSafeFormulasAndStaysFinite) {
  Alphabet alphabet;
  for (const std::vector<std::string>& label :
       {std::vector<std::string>{}, {"a"}, {"b"}, {"a", "c"}})
    alphabet.add(label);
  Random random(1);
  int checked = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    const PlainFormula plain =
        PlainFormula::random(random, alphabet.propositions(), 2 + random.below(8));
    Formulas formulas(alphabet);
    int start = 0;
    try {
      start = formulas.from(syntax_tree(plain.text(), alphabet));
    } catch (const UnsupportedFormula&) {
      continue;
    }
    ++checked;
    std::vector<Label> trace(1 + random.below(5));
    for (Label& label : trace) label = static_cast<Label>(random.below(alphabet.size()));
    int rest = start;
    int size_half_way = 0;
    for (std::size_t step = 0; step < 40 * trace.size(); ++step) {
      rest = formulas.progress(rest, trace[step % trace.size()]);
      if (step < 20 * trace.size()) size_half_way = formulas.size();
    }
    ASSERT_EQ(rest == Formulas::truth, plain.truth(trace, 0, alphabet)[0]) << plain.text();
    ASSERT_EQ(formulas.size(), size_half_way) << plain.text();
  }
  EXPECT_GT(checked, 500);
}

TEST(Progression, KeepsTheDelayOfNextAndDropsWhatIsImplied) {
  const Alphabet alphabet = load_world("letter")->alphabet;
  Formulas formulas(alphabet);
  const auto formula = [&](const char* text) { return formulas.from(syntax_tree(text, alphabet)); };
  const Label a = alphabet.find({"a"});
  EXPECT_EQ(formulas.progress(formula("X a"), a), formula("a"));
  EXPECT_EQ(formulas.progress(formula("F(a & F b)"), a), formula("F b"));
  EXPECT_EQ(formula("F c & F b"), formula("F b & F c & F b"));
}

TEST(Dfa, MinimisingKeepsTheLanguageAndGivesOneFormForIt) {
  Random random(1);
  for (int trial = 0; trial < 300; ++trial) {
    const Dfa dfa = sample_dfa(5, 0, 8, 5, random);
    // Two copies, between which every transition flips a coin, accept the same.
    Dfa doubled{dfa.labels};
    for (int state = 0; state < 2 * dfa.states(); ++state) {
      doubled.accepting.push_back(dfa.accepting[state / 2]);
      for (int label = 0; label < dfa.labels; ++label)
        doubled.table.push_back(2 * dfa.next(state / 2, label) + random.below(2));
    }
    ASSERT_TRUE(doubled.minimal_from(1) == dfa);
    for (int state = 0; state < dfa.states(); ++state) ASSERT_EQ(dfa.next(state, 0), state);
  }
}

TEST(SequenceSearch, FindsTheReachAvoidSequencesOfAFormula) {
  const Alphabet alphabet = load_world("zones")->alphabet;
  const auto sequences = [&](const std::string& formula) {
    const Mission mission(formula, alphabet);
    const LimitAutomaton automaton(mission);
    std::vector<std::string> result;
    for (const Sequence& sequence : accepting_sequences(automaton, automaton.start())) {
      std::vector<std::string> pairs;
      for (const auto& [reach, avoid] : sequence)
        pairs.push_back((reach.any() ? alphabet.describe(reach) : "ε") + "/" +
                        alphabet.describe(avoid));
      result.push_back(join(pairs, " "));
    }
    return result;
  };
  using testing::UnorderedElementsAre;
  EXPECT_THAT(sequences("!yellow U (blue & F green)"), UnorderedElementsAre("blue/yellow green/"));
  EXPECT_THAT(sequences("F blue & F green"), UnorderedElementsAre("blue/ green/", "green/ blue/"));
  EXPECT_THAT(sequences("FG blue & G !green"), UnorderedElementsAre("ε/green blue/all but blue"));
}

}  // namespace
}  // namespace genz
