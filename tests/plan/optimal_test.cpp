#include "logic/oracle.hpp"
#include "scoring.hpp"

namespace genz {
namespace {

/// The best that any sequence of moves achieves on a torus, found by trying them all.
struct Exhaustive {
  const Drawing& drawing;
  Label blank;
  int horizon;
  long fewest_steps = INT_MAX;
  long most_visits = 0;

  void search(int row, int column, const MonitorState& monitor) {
    if (monitor.is_decided() || monitor.steps() == horizon) {
      if (judge(monitor) == Outcome::satisfied)
        fewest_steps = std::min(fewest_steps, monitor.steps());
      if (judge(monitor) != Outcome::violated)
        most_visits = std::max(most_visits, monitor.visits());
      return;
    }
    const int side = static_cast<int>(drawing.tiles.size());
    for (const auto& [down, right] : {std::pair{-1, 0}, {1, 0}, {0, -1}, {0, 1}}) {
      const int next_row = (row + down + side) % side;
      const int next_column = (column + right + side) % side;
      const char symbol = drawing.tiles[next_row][next_column];
      MonitorState next = monitor;
      next.step(symbol == '.' ? blank : drawing.legend.at(symbol));
      search(next_row, next_column, next);
    }
  }
};

Exhaustive exhaust(const Episode& episode, const Mission& mission, const World& world,
                   int horizon) {
  Exhaustive best{episode.drawing, *world.alphabet.background(), horizon};
  best.search(0, 0, MonitorState(mission, episode.labels[0], mission.degeneralised(episode.order)));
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
    for (const Episode& episode : trial.episodes(*mission, optimal, {4, horizon, random.bits()})) {
      const Exhaustive best = exhaust(episode, *mission, *trial.world, horizon);
      EXPECT_EQ(episode.outcome == Outcome::satisfied ? episode.steps : INT_MAX, best.fewest_steps);
      ++compared;
    }
  }
  EXPECT_GT(compared, 400);
}

TEST(Optimal, MakesTheMostVisits) {
  constexpr int horizon = 10;
  const Trial trial("letter");
  const Mission mission("GF(a | b) & GF(c | d) & GF(e | f) & G !g", trial.world->alphabet);
  for (const Episode& episode : trial.episodes(mission, optimal, {6, horizon})) {
    EXPECT_EQ(episode.visits, exhaust(episode, mission, *trial.world, horizon).most_visits);
  }
}

// These figures were computed with the authors' maps, so they check our map generator too.
TEST(Optimal, FindsTheKnownOptima) {
  const Trial trial("letter");
  const std::vector<Group> paper = load_suite("paper", *trial.world);
  EXPECT_NEAR(trial.run(paper[0], optimal, 10'000).steps, 6.27, 0.04);
  EXPECT_NEAR(trial.run(paper[1], optimal, 10'000).steps, 9.34, 0.05);
  const Planning as_written{"optimal", true};
  EXPECT_NEAR(trial.run(paper[2], as_written, 4000).visits, 220, 6);
  EXPECT_NEAR(trial.run(paper[3], as_written, 4000).visits, 108.7, 2);
  EXPECT_NEAR(trial.run(paper[4], as_written, 4000).visits, 60.1, 0.7);
}

}  // namespace
}  // namespace genz
