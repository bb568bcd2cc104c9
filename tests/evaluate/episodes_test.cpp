#include "scoring.hpp"

namespace genz {
namespace {

TEST(Episodes, DependOnlyOnTheSeedAndTheirNumber) {
  for (const auto& [world, formula] :
       {std::pair{"letter", "F(a & F b) & F c"}, {"zones", "F(blue & F green) & F yellow"}}) {
    const Trial trial(world);
    const Mission mission(formula, trial.world->alphabet);
    for (const Planning& planning : {greedy, lookahead}) {
      const auto few = trial.episodes(mission, planning, {.episodes = 150, .threads = 1});
      const auto many = trial.episodes(mission, planning, {.episodes = 400, .threads = 3});
      for (std::size_t index = 0; index < few.size(); ++index)
        ASSERT_TRUE(few[index].states == many[index].states) << index;
    }
  }
}

TEST(Score, HasWilsonIntervals) {
  Score score;
  for (int episode = 0; episode < 100; ++episode)
    score.add({.outcome = episode < 90 ? Outcome::satisfied : Outcome::violated, .steps = episode});
  EXPECT_NEAR(score.share(90).low, 0.8256, 1e-4);
  EXPECT_NEAR(score.share(90).high, 0.9448, 1e-4);
  EXPECT_EQ(score.steps.estimate()->mean, 44.5);
}

}  // namespace
}  // namespace genz
