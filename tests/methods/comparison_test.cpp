#include <numeric>

#include "genz/methods/conditioned/policy.hpp"
#include "genz/methods/conditioned/task_stem.hpp"
#include "genz/methods/deepltl/search.hpp"
#include "genz/methods/ltl2action/progression.hpp"
#include "genz/methods/rad/dfa.hpp"
#include "genz/nn/pass.hpp"
#include "logic/oracle.hpp"
#include "methods/scoring.hpp"

namespace genz {
namespace {

/// Every registered method but GenZ-LTL inherits these tests.
class ComparisonMethod : public testing::TestWithParam<std::string> {
 protected:
  [[nodiscard]] static const ConditionedKit& kit() {
    return dynamic_cast<const ConditionedKit&>(find_method(GetParam()));
  }
};

std::vector<std::string> comparison_methods() {
  std::vector<std::string> names = method_names();
  std::erase(names, "genz");
  return names;
}

INSTANTIATE_TEST_SUITE_P(, ComparisonMethod, testing::ValuesIn(comparison_methods()),
                         [](const auto& test) { return test.param; });

// Through the layers, the mixing and the whole task encoder, along one direction in each block.
TEST_P(ComparisonMethod, ItsGradientIsTheSlopeOfItsOutputs) {
  constexpr int samples = 12;
  const auto world = load_world("letter");
  for (const std::string mixtures : {"mixtures=0", "mixtures=2"}) {
    ConditionedPolicy policy(
        kit(), *world,
        kit().settings("grid", false, "default", {mixtures, "trunk=[]", "width=10"}));
    Network& network = policy.network;
    Random random(1);
    network.initialize(random);
    const auto space = kit().tasks(policy);
    std::vector<int> handles(samples);
    for (int& handle : handles)
      handle = 2 * space->draw(static_cast<int>(kit().thresholds(policy).size()), random);
    handles.back() = handles[0];
    const std::vector<float> readings =
        normal_values(samples * policy.mixing.readings_size(), random);
    const auto* bytes = reinterpret_cast<const std::byte*>(readings.data());
    std::vector<float> weights = normal_values(samples * network.outputs(), random, 100);

    TaskStem stem(network, policy.mixing, *space);
    Pass pass(network, samples, Pass::Purpose::training);
    Matrix inputs(samples, policy.mixing.result_size(), Precision::fp32);
    const auto loss = [&] {
      std::vector<float> outputs(weights.size());
      stem.refresh(handles);
      stem.forward(bytes, handles, inputs.row());
      pass.forward(inputs.row(), {outputs.data(), samples});
      return std::inner_product(outputs.begin(), outputs.end(), weights.begin(), 0.0);
    };
    std::vector<float> gradient(network.parameters().size());
    loss();
    pass.backward({weights.data(), samples}, gradient);
    stem.backward(bytes, pass.input_gradient());
    stem.finish(gradient);

    for (const Block& block : network.architecture().blocks) {
      const auto own = std::span(gradient).subspan(block.start, block.size());
      const double length = std::sqrt(std::inner_product(own.begin(), own.end(), own.begin(), 0.0));
      ASSERT_GT(length, 0) << block.name;
      const auto loss_after = [&](double step) {
        network.update(block.start, block.size(), [&](std::span<float> values) {
          for (std::size_t index = 0; index < own.size(); ++index)
            values[index] += static_cast<float>(step * own[index] / length);
        });
        return loss();
      };
      const double above = loss_after(2e-4);
      const double below = loss_after(-4e-4);
      loss_after(2e-4);
      EXPECT_NEAR((above - below) / 4e-4, length, 0.03 * length + 0.02)
          << block.name << ", " << mixtures;
    }
  }
}

TEST_P(ComparisonMethod, LearnsFromNothing) {
  Trial trial("letter");
  trial.policy = kit().train({*trial.world,
                              "quick",
                              {"decisions=1.5e6", "pretraining=1e5", "frozen=false",
                               "task_reuse=32", "curriculum_share=2"}},
                             {});
  EXPECT_GE(trial.run("F c", {}).success, 0.9);
}

TEST_P(ComparisonMethod, GivesTheSameBitsAndResultsOnAnyNumberOfThreads) {
  Trial trial("zones");
  const Training training{*trial.world, "quick", {"decisions=1e5", "pretraining=1e4"}};
  EXPECT_TRUE(kit().train(training, {.threads = 1})->serialize() ==
              kit().train(training, {.threads = 3})->serialize());

  trial = Trial("zones", GetParam());
  const auto steps = [&](int threads) {
    return trial.run("!blue U (green & F magenta)", {}, {.episodes = 60, .threads = threads}).steps;
  };
  EXPECT_EQ(steps(1), steps(3));
}

TEST_P(ComparisonMethod, ItsBundledPoliciesReachThePapersSuccess) {
  for (const std::string world : {"letter", "zones"}) {
    const Trial trial(world, GetParam());
    EXPECT_EQ(trial.policy->recipe, kit().recipe({*trial.world}));
    for (const Group& group : load_suite("paper", *trial.world)) {
      const auto published = group.published_for(GetParam()).success;
      if (!published) continue;
      EXPECT_GE(trial.run(group, {}, 300).success, published->mean - 0.03) << group.name;
    }
  }
}

TEST(ComparisonMethods, RefuseWhatTheyCannotExpress) {
  for (const auto& [method, formula, reason] : std::vector<std::array<std::string, 3>>{
           {"ltl2action", "F a & G !b", "forever"},
           {"ltl2action", "!(F a)", "forever"},
           {"rad", "GF a", "never is"},
           {"rad", "FG a", "never is"},
           {"rad", "F(a & X b)", "nothing is true"},
           {"deepltl", "Fa & Fb & Fc & Fd & Fe & Ff & Fg & Fh & Fi & Fj", "too many"}}) {
    const Trial trial("letter", method);
    EXPECT_THAT([&] { std::ignore = trial.run(formula, {}); },
                testing::ThrowsMessage<UnsupportedFormula>(testing::HasSubstr(reason)))
        << formula;
  }
  for (const std::string method : {"gcrl", "rad"}) {
    EXPECT_THAT([&] { std::ignore = find_method(method).recipe({*load_world("zones-overlap")}); },
                refuses_with("hold at once"));
  }
}

TEST(ComparisonMethods, TwoOfThemPatrolAndStay) {
  for (const std::string method : {"gcrl", "deepltl"}) {
    EXPECT_GT(Trial("letter", method).run("GF a & GF b & G !c", {}).visits, 8);
    EXPECT_GT(Trial("zones", method).run("GF blue & GF yellow", {}).visits, 3);
  }
  EXPECT_GT(Trial("zones", "deepltl").run("FG blue & G !green", {}).visits, 700);
}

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
