#include <numeric>

#include "genz/methods/conditioned/cached_task_encoder.hpp"
#include "genz/methods/conditioned/policy.hpp"
#include "genz/nn/workspace.hpp"
#include "scoring.hpp"

namespace genz {
namespace {

/// Every registered method but GenZ-LTL inherits these tests.
class ComparisonMethod : public testing::TestWithParam<std::string> {
 protected:
  [[nodiscard]] static const ConditionedMethod& definition() {
    return dynamic_cast<const ConditionedMethod&>(find_method(GetParam()));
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
        definition(), *world,
        definition().settings("grid", Robot::none, "default", {mixtures, "trunk=[]", "width=10"}));
    Network& network = policy.network;
    Random random(1);
    network.initialize(random);
    const auto space = definition().tasks(policy);
    std::vector<int> handles(samples);
    for (int& handle : handles)
      handle = 2 * space->draw(static_cast<int>(definition().thresholds(policy).size()), random);
    handles.back() = handles[0];
    const std::vector<float> readings =
        normal_values(samples * policy.mixing.observation_size(), random);
    const auto* bytes = reinterpret_cast<const std::byte*>(readings.data());
    std::vector<float> weights = normal_values(samples * network.outputs(), random, 100);

    CachedTaskEncoder task_encoder(network, policy.mixing, *space);
    Workspace workspace(network, samples, Workspace::Purpose::training);
    Matrix inputs(samples, policy.mixing.result_size(), Precision::fp32);
    const auto loss = [&] {
      std::vector<float> outputs(weights.size());
      task_encoder.refresh(handles);
      task_encoder.forward(bytes, handles, inputs.row());
      workspace.forward(inputs.row(), {outputs.data(), samples});
      return std::inner_product(outputs.begin(), outputs.end(), weights.begin(), 0.0);
    };
    std::vector<float> gradient(network.parameters().size());
    loss();
    workspace.backward({weights.data(), samples}, gradient);
    task_encoder.backward(bytes, workspace.input_gradient());
    task_encoder.finish(gradient);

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
  trial.policy = definition().train({*trial.world,
                                     "quick",
                                     {"decisions=1.5e6", "pretraining=1e5", "frozen=false",
                                      "task_reuse=32", "curriculum_share=2"}},
                                    {});
  EXPECT_GE(trial.run("F c", {}).success, 0.9);
}

TEST_P(ComparisonMethod, GivesTheSameBitsAndResultsOnAnyNumberOfThreads) {
  Trial trial("zones");
  const Training training{*trial.world, "quick", {"decisions=1e5", "pretraining=1e4"}};
  EXPECT_TRUE(definition().train(training, {.threads = 1})->serialize() ==
              definition().train(training, {.threads = 3})->serialize());

  trial = Trial("zones", GetParam());
  const auto steps = [&](int threads) {
    return trial.run("!blue U (green & F magenta)", {}, {.episodes = 60, .threads = threads}).steps;
  };
  EXPECT_EQ(steps(1), steps(3));
}

TEST_P(ComparisonMethod, ItsBundledPoliciesReachThePapersSuccess) {
  for (const std::string world : {"letter", "zones"}) {
    const Trial trial(world, GetParam());
    EXPECT_TRUE(has_same_settings(trial.policy->recipe, definition().recipe({*trial.world})));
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

TEST(ComparisonMethods, TwoOfThemRecurAndStay) {
  for (const std::string method : {"gcrl", "deepltl"}) {
    EXPECT_GT(Trial("letter", method).run("GF a & GF b & G !c", {}).visits, 8);
    EXPECT_GT(Trial("zones", method).run("GF blue & GF yellow", {}).visits, 3);
  }
  EXPECT_GT(Trial("zones", "deepltl").run("FG blue & G !green", {}).visits, 700);
}

}  // namespace
}  // namespace genz
