#include "genz/methods/genz/training.hpp"
#include "scoring.hpp"

namespace genz {
namespace {

TEST(Lookahead, WinsWhatCanBeWonOnAGrid) {
  const Trial trial("letter");
  for (const char* suite : {"kinds", "patterns", "random"}) {
    for (const Group& group : load_suite(suite, *trial.world)) {
      for (const Task& task : group.tasks) {
        const auto best = trial.episodes(*task.mission, optimal, {100});
        const auto ours = trial.episodes(*task.mission, lookahead, {100});
        const auto wins = [](const std::vector<Episode>& episodes) {
          return std::ranges::count_if(episodes, is_success, &Episode::outcome);
        };
        EXPECT_GE(wins(ours), 0.99 * static_cast<double>(wins(best))) << task.mission->formula();
      }
    }
  }
}

TEST(Lookahead, MeetsEveryKindOfFormulaAmongZones) {
  for (const auto& [world, suite] : {std::pair{"zones", "kinds"}, {"zones-overlap", "overlap"}}) {
    const Trial trial(world);
    for (const Group& group : load_suite(suite, *trial.world)) {
      const Means means = trial.run(group, lookahead, 200);
      EXPECT_LE(means.violation, 0.02) << group.name;
      EXPECT_TRUE(group.name == "recurring" ? means.visits >= 3 : means.success >= 0.97)
          << group.name;
    }
  }
}

TEST(Lookahead, IsQuickerThanGreedy) {
  for (const auto& [world, formula] : {std::pair{"letter", "F(h & F(k & F l)) & F j"},
                                       {"zones", "F(magenta & F(blue & F yellow))"}}) {
    const Trial trial(world);
    EXPECT_LT(trial.run(formula, lookahead).steps, 0.95 * trial.run(formula, greedy).steps);
  }
}

TEST(Lookahead, NeverFinishesAGoalThatForcesAViolation) {
  EXPECT_EQ(Trial("letter").run("F a & G(a -> X b)", lookahead).violation, 0);
  EXPECT_LE(Trial("zones").run("F blue & G(blue -> X green)", lookahead).violation, 0.002);
}

TEST(Lookahead, ExploresBeyondItsView) {
  const auto world = world_from(
      "kind = 'grid'\nsize = 12\nview = 5\nhorizon = 400\nwalls = 20\nregions = [{name = 'key'}, "
      "{name = 'door'}, {name = 'lava', count = 3}]");
  const Trial trial(world, train(*world, Recipe::load("quick", *world)));
  const std::string formula = "!lava U (key & (!lava U door))";
  const Means ours = trial.run(formula, lookahead);
  const Means best = trial.run(formula, optimal);
  EXPECT_GE(ours.success, best.success - 0.01);
  EXPECT_GT(ours.steps, 1.5 * best.steps);  // it cannot know where to look
}

TEST(Greedy, SwitchesWhenASubgoalIsOutOfReach) {
  // The nearer goal is walled in by what must be avoided.
  const auto world = world_from(R"(kind = "grid"
    wrap = true
    horizon = 75
    map = ["@x.....", "xax....", ".x.....", "...b...", ".......", ".......", "......."]
    legend = {a = "a", b = "b", x = "x"})");
  Trial trial(world, dynamic_cast<const GenzPolicy&>(*bundled_policy(*world)));
  // With critics that cannot tell subgoals apart, the first is tried first.
  GenzPolicy blind = trial.genz();
  const Layer& head = blind.network.layers().back();
  blind.network.update(head.weights, static_cast<std::size_t>(head.depth) * head.width,
                       [&](std::span<float> weights) {
                         for (std::size_t index = 0; index < weights.size(); ++index)
                           weights[index] *= index % head.width < 4 ? 1 : 0;
                       });
  trial.policy = std::make_shared<GenzPolicy>(blind);
  const Episode episode = trial.episodes(Mission("!x U (a | b)", world->alphabet), greedy, {1})[0];
  EXPECT_EQ(world->alphabet.describe(*episode.goals.front()), "a");
  EXPECT_EQ(world->alphabet.describe(*episode.goals.back()), "b");
  EXPECT_EQ(episode.outcome, Outcome::satisfied);
}

TEST(Greedy, DoesNotPaceForEverWhereNoGoalIsInSight) {
  const auto world = world_from(
      "kind = 'grid'\nsize = 25\nview = 7\nhorizon = 3000\nregions = [{name = 'wood', count = 2}]");
  const Trial trial(world, dynamic_cast<const GenzPolicy&>(*bundled_policy(*world)));
  EXPECT_GE(trial.run("F wood", greedy, {100}).success, 0.95);
}

TEST(BundledPolicy, WalksTheQuadruped) {
  const Trial trial("zones-quadruped");
  for (const char* formula : {"!yellow U (blue & F green)", "FG blue & G !green"})
    EXPECT_GE(trial.run(formula, lookahead, {20}).success, 0.95) << formula;
}

TEST(BundledPolicy, ServesMoreColoursUntouched) {
  for (const char* world : {"zones6", "zones8", "zones10"}) {
    const Trial trial(world);
    EXPECT_EQ(trial.policy->world_name, "zones");
    EXPECT_GE(trial.run("!(blue | red) U (cyan & (!green U yellow))", greedy).success, 0.98)
        << world;
  }
}

}  // namespace
}  // namespace genz
