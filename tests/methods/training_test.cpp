#include "genz/methods/genz/training.hpp"

#include "rig.hpp"
#include "scoring.hpp"

namespace genz {
namespace {

Trial trained(const std::string& name, const std::string& preset = "quick",
              const std::vector<std::string>& overrides = {}, std::uint64_t seed = 1) {
  const auto world = load_world(name);
  return {world, train(*world, Recipe::load(preset, *world, overrides), {.seed = seed})};
}

TEST(Training, FromNothingSatisfiesUnseenFormulasOnAGrid) {
  const Means means = trained("letter").run("!(k | l) U (c & (!g U e))", greedy);
  EXPECT_GE(means.success, 0.98);
  EXPECT_LE(means.violation, 0.005);
}

TEST(Training, FromNothingSatisfiesUnseenFormulasAmongZones) {
  const Trial trial = trained("zones");
  EXPECT_GE(trial.run("!blue U (magenta & (!green U yellow))", greedy).success, 0.98);
  EXPECT_GE(trial.run("FG green & G !blue", greedy).success, 0.97);
}

TEST(Training, ThePaperRecipeLearns) {
  const Trial trial = trained("letter", "paper", {"decisions=6e4", "epochs=4"});
  EXPECT_GE(trial.run("!a U b", greedy).success, 0.7);
}

TEST(Training, GivesTheSameBitsOnAnyNumberOfThreads) {
  for (const std::string name : {"letter", "zones"}) {
    const auto world = load_world(name);
    const Recipe recipe = Recipe::load("default", *world, {"decisions=1e5"});
    const std::string alone = train(*world, recipe, {.threads = 1}).serialize();
    EXPECT_TRUE(alone == train(*world, recipe, {.threads = 3}).serialize());
    EXPECT_FALSE(alone == train(*world, recipe, {.seed = 2, .threads = 1}).serialize());
  }
}

TEST(Training, TheKlLimitEndsTheEpochs) {
  const auto uses_of_a_sample = [](const std::string& limit) {
    const Recipe recipe = Recipe::load("quick", *load_world("letter"),
                                       {"decisions=1", "epochs=5", "kl_limit=" + limit});
    double uses = 0;
    train(*load_world("letter"), recipe,
          {.report = [&](const Progress& progress) { uses = progress.statistics.samples; }});
    return uses / static_cast<double>(recipe.learner.batch());
  };
  EXPECT_EQ(uses_of_a_sample("1000"), 5);
  EXPECT_EQ(uses_of_a_sample("0"), 1);
}

// Losing the reward deters a violation too, in the end. The constraint teaches it much sooner.
TEST(Constraint, WithoutItViolationsRise) {
  const auto violation = [](std::vector<std::string> overrides) {
    overrides.emplace_back("decisions=5e5");
    double total = 0;
    for (std::uint64_t seed = 1; seed <= 10; ++seed) {
      const Trial trial = trained("zones", "quick", overrides, seed);
      total +=
          trial.run("!(blue | green | yellow) U magenta", greedy, {.episodes = 4000}).violation;
    }
    return total;
  };
  EXPECT_GT(violation({"multiplier_least=0", "multiplier_most=0"}), 1.5 * violation({}));
}

TEST(Constraint, TheMultiplierIsLargerNearHazards) {
  const Trial trial = trained("zones");
  const Alphabet& alphabet = trial.world->alphabet;
  const Rig rig(trial.world);
  const Mission mission("F blue", alphabet);
  const auto runner = trial.genz().runner({*trial.world, mission, 1, 1});
  const Subgoal subgoal{alphabet.having("blue"),
                        alphabet.having("green") | alphabet.having("yellow")};

  std::array<double, 2> totals{};
  std::array<int, 2> counts{};
  for (int episode = 0; episode < 1000; ++episode) {
    rig.layouts.reset(0, Random(episode));
    for (int step = 0; step < 60 && rig.percept().place() == nowhere; ++step) {
      const float clearance = trial.world->distance_to(rig.percept(), subgoal.avoid);
      std::vector<SubgoalValue> values;
      runner->evaluate(rig.percepts, std::array{SubgoalPolicy::Query{0, &subgoal}}, values);
      if (clearance < 0.2F || clearance > 1) {
        totals[clearance > 1 ? 1 : 0] += values[0].multiplier;
        ++counts[clearance > 1 ? 1 : 0];
      }
      rig.step({1, 0});  // blindly ahead, so that it runs into hazards as well as past them
    }
  }
  ASSERT_THAT(counts, testing::Each(testing::Gt(200)));
  EXPECT_GT(totals[0] / counts[0], 1.5 * totals[1] / counts[1]);
}

TEST(Gradient, TheMultipliersAscent) {
  constexpr std::size_t count = 37;
  const auto world = load_world("letter");
  const Recipe recipe = Recipe::load(
      "default", *world, {"multiplier_least=0.5", "multiplier_most=2", "risk_limit=0.5"});
  const GenzPolicy policy(*world, recipe);
  const int column = policy.column(GenzPolicy::multiplier);
  on_every_target([&] {
    Random random(1);
    const Columns outputs(policy.network.outputs(), count);
    const Columns gradient(policy.network.outputs(), count);
    const Columns samples(GenzObjective::column_end, count);
    std::vector<float> ratios(count);
    for (std::size_t row = 0; row < count; ++row) {
      outputs[column][row] = 2 * random.normal();
      samples[GenzObjective::old_risk][row] = random.uniform();
      samples[GenzObjective::risk_target][row] = random.uniform();
      ratios[row] = random.uniform(0.8F, 1.2F);
    }
    GenzObjective(*world, recipe, policy)
        .differentiate(outputs, samples, ratios.data(), count, 3, gradient);
    for (std::size_t row = 0; row < count; ++row) {
      double output = outputs[column][row];
      const double risk = samples[GenzObjective::old_risk][row];
      const double excess =
          risk + ratios[row] * (samples[GenzObjective::risk_target][row] - risk) - 0.5;
      const auto loss = [&] {
        const double multiplier = plain_softplus(output);
        const double projected = excess > 0 ? std::min(multiplier, 2.0) : std::max(multiplier, 0.5);
        return -3 * recipe.multiplier_weight * projected * excess;
      };
      EXPECT_NEAR(gradient[column][row], numerical_slope(output, loss), 1e-5);
    }
  });
}

TEST(Recipe, ReadsBackWhatItWrites) {
  const Recipe recipe =
      Recipe::load("paper", *load_world("zones"), {"activation=softplus", "trunk=[32, 16]"});
  const std::filesystem::path path = testing::TempDir() + "genz-recipe.toml";
  write_file(path, recipe.to_toml());
  EXPECT_EQ(Recipe::load(path, *load_world("letter")).to_toml(), recipe.to_toml());
  EXPECT_THAT(recipe.to_toml(), testing::HasSubstr("\ntrunk = [32, 16]\n"));
  EXPECT_THAT(recipe.to_toml(), testing::HasSubstr("\nactivation = \"softplus\"\n"));
  std::filesystem::remove(path);
}

}  // namespace
}  // namespace genz
