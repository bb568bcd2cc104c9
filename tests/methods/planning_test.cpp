#include "genz/methods/genz/training.hpp"
#include "logic/oracle.hpp"
#include "methods/scoring.hpp"

namespace genz {
namespace {

std::vector<Episode> episodes_of(const Trial& trial, const Mission& mission, Planning planning,
                                 EpisodeOptions options) {
  std::vector<Episode> episodes;
  options.recorded = options.episodes;
  options.on_episodes = [&](std::span<Episode> played, ThreadPool& /*pool*/) {
    std::ranges::move(played, std::back_inserter(episodes));
  };
  run_episodes(*trial.world, mission, trial.agents(planning), options);
  return episodes;
}

bool succeeded(Outcome outcome) {
  return outcome == Outcome::satisfied || outcome == Outcome::holding;
}

/// The best that any sequence of moves achieves on a torus, found by trying them all.
struct Exhaustive {
  const GridScene& scene;
  Label blank;
  int horizon;
  int fewest_steps = INT_MAX;
  bool can_succeed = false;
  int most_visits = 0;

  void search(int row, int column, const Tracker& tracker) {
    if (tracker.is_decided() || tracker.steps() == horizon) {
      can_succeed = can_succeed || succeeded(tracker.outcome());
      if (tracker.outcome() == Outcome::satisfied)
        fewest_steps = std::min(fewest_steps, tracker.steps());
      if (tracker.outcome() != Outcome::violated)
        most_visits = std::max(most_visits, tracker.visits());
      return;
    }
    const int side = static_cast<int>(scene.rows.size());
    for (const auto& [down, right] : {std::pair{-1, 0}, {1, 0}, {0, -1}, {0, 1}}) {
      const int next_row = (row + down + side) % side;
      const int next_column = (column + right + side) % side;
      const char symbol = scene.rows[next_row][next_column];
      Tracker next = tracker;
      next.step(symbol == '.' ? blank : scene.legend.at(symbol));
      search(next_row, next_column, next);
    }
  }
};

Exhaustive exhaust(const Episode& episode, const Mission& mission, const World& world,
                   int horizon) {
  Exhaustive best{std::get<GridScene>(episode.scene), *world.alphabet.background(), horizon};
  best.search(0, 0, Tracker(mission, episode.labels[0], mission.patrol(episode.order)));
  return best;
}

TEST(OptimalProperty, MatchesExhaustiveSearch) {
  constexpr int horizon = 7;
  const Trial trial("letter");
  Random random(1);
  int compared = 0;
  for (int attempt = 0; attempt < 150; ++attempt) {
    const std::string formula =
        PlainFormula::random(random, {"a", "b", "c"}, 3 + random.below(8)).text();
    SCOPED_TRACE(formula);
    std::optional<Mission> mission;
    try {
      mission.emplace(formula, trial.world->alphabet);
    } catch (const InputError&) {
      continue;
    }
    for (const Episode& episode :
         episodes_of(trial, *mission, optimal, {4, horizon, random.bits()})) {
      const Exhaustive best = exhaust(episode, *mission, *trial.world, horizon);
      EXPECT_EQ(succeeded(episode.outcome), best.can_succeed);
      EXPECT_EQ(episode.outcome == Outcome::satisfied ? episode.steps() : INT_MAX,
                best.fewest_steps);
      ++compared;
    }
  }
  EXPECT_GT(compared, 400);
}

TEST(Optimal, MakesTheMostVisits) {
  constexpr int horizon = 10;
  const Trial trial("letter");
  const Mission mission("GF(a | b) & GF(c | d) & GF(e | f) & G !g", trial.world->alphabet);
  for (const Episode& episode : episodes_of(trial, mission, optimal, {6, horizon})) {
    EXPECT_EQ(episode.visits, exhaust(episode, mission, *trial.world, horizon).most_visits);
  }
}

// These figures were computed with the authors' maps, so they check our map generator too.
TEST(Optimal, FindsTheKnownOptima) {
  const Trial trial("letter");
  const std::vector<Group> paper = load_suite("paper", *trial.world);
  EXPECT_NEAR(trial.run(paper[0], optimal, 10'000).steps, 6.27, 0.04);
  EXPECT_NEAR(trial.run(paper[1], optimal, 10'000).steps, 9.34, 0.05);
  const Planning as_written{Planning::Kind::optimal, true};
  EXPECT_NEAR(trial.run(paper[2], as_written, 4000).visits, 220, 6);
  EXPECT_NEAR(trial.run(paper[3], as_written, 4000).visits, 108.7, 2);
  EXPECT_NEAR(trial.run(paper[4], as_written, 4000).visits, 60.1, 0.7);
}

TEST(Lookahead, WinsWhatCanBeWonOnAGrid) {
  const Trial trial("letter");
  for (const char* suite : {"kinds", "patterns", "random"}) {
    for (const Group& group : load_suite(suite, *trial.world)) {
      for (const Task& task : group.tasks) {
        const auto best = episodes_of(trial, *task.mission, optimal, {100});
        const auto ours = episodes_of(trial, *task.mission, lookahead, {100});
        const auto wins = [](const std::vector<Episode>& episodes) {
          return std::ranges::count_if(episodes, succeeded, &Episode::outcome);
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
  const Trial trial(world, train(*world, Recipe::load("quick", *load_world("letter"))));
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
  const Episode episode =
      episodes_of(trial, Mission("!x U (a | b)", world->alphabet), greedy, {1})[0];
  EXPECT_EQ(world->alphabet.describe(*episode.goals.front()), "a");
  EXPECT_EQ(world->alphabet.describe(*episode.goals.back()), "b");
  EXPECT_EQ(episode.outcome, Outcome::satisfied);
}

TEST(BundledPolicy, ServesMoreColoursUntouched) {
  for (const char* world : {"zones6", "zones8", "zones10"}) {
    const Trial trial(world);
    EXPECT_EQ(trial.policy->world_name, "zones");
    EXPECT_GE(trial.run("!(blue | red) U (cyan & (!green U yellow))", greedy).success, 0.98)
        << world;
  }
}

TEST(Episodes, DependOnlyOnTheSeedAndTheirNumber) {
  for (const auto& [world, formula] :
       {std::pair{"letter", "F(a & F b) & F c"}, {"zones", "F(blue & F green) & F yellow"}}) {
    const Trial trial(world);
    const Mission mission(formula, trial.world->alphabet);
    for (const Planning planning : {greedy, lookahead}) {
      const auto few = episodes_of(trial, mission, planning, {.episodes = 150, .threads = 1});
      const auto many = episodes_of(trial, mission, planning, {.episodes = 400, .threads = 3});
      for (std::size_t index = 0; index < few.size(); ++index)
        ASSERT_TRUE(few[index].states == many[index].states) << index;
    }
  }
}

TEST(Score, HasWilsonIntervals) {
  Score score;
  for (int episode = 0; episode < 100; ++episode)
    score.add(episode < 90 ? Outcome::satisfied : Outcome::violated, episode, 0);
  EXPECT_NEAR(score.share(90).low, 0.8256, 1e-4);
  EXPECT_NEAR(score.share(90).high, 0.9448, 1e-4);
  EXPECT_EQ(score.steps.estimate()->mean, 44.5);
}

}  // namespace
}  // namespace genz
