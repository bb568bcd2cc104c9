#include "genz/learn/schedule.hpp"

#include "support.hpp"

namespace genz {
namespace {

constexpr long cap = 200;

/// Runs to the end, with a score after each iteration.
Schedule finished(const std::function<double(long)>& score, double attempts = 5000) {
  Schedule schedule(cap, true);
  while (!schedule.is_done()) {
    schedule.advance();
    schedule.review(score(schedule.iteration()), attempts);
  }
  return schedule;
}

StoredJson saved(const Schedule& schedule) {
  StoredJson progress;
  schedule.save(progress);
  return progress;
}

TEST(Schedule, OfFixedLengthAnnealsThroughout) {
  Schedule schedule(cap, false);
  for (; schedule.iteration() < cap / 2; schedule.advance()) schedule.review(1, 1e6);
  EXPECT_EQ(schedule.end(), cap);
  EXPECT_EQ(schedule.progress(), 0.5F);
}

TEST(Schedule, EndsSoonAfterAGoodScoreLevelsOff) {
  const long end = finished([](long at) { return std::min(1.0, 0.05 * at); }).end();
  EXPECT_GT(end, 20 / 0.7);
  EXPECT_LT(end, 60);
}

TEST(Schedule, GoesOnWhileTheScoreRisesOrIsPoorOrIsTooNoisyToTell) {
  EXPECT_EQ(finished([](long at) { return 0.45 + 0.5 * at / 140; }).end(), cap);
  EXPECT_EQ(finished([](long /*at*/) { return 0.2; }).end(), cap);
  EXPECT_EQ(finished([](long /*at*/) { return 0.95; }, 10).end(), cap);
}

TEST(Schedule, ExtendsOnlyAFinishedRunThatIsShorter) {
  const Schedule early = finished([](long /*at*/) { return 1.0; });
  Schedule longer(cap / 2, true);
  ASSERT_TRUE(longer.extend(saved(early), cap));
  EXPECT_EQ(longer.iteration(), early.end());
  EXPECT_EQ(longer.end(), cap / 2);
  EXPECT_FALSE(Schedule(early.end(), true).extend(saved(early), cap));
  EXPECT_FALSE(Schedule(2 * cap, true).extend(saved(Schedule(cap, true)), cap));
}

}  // namespace
}  // namespace genz
