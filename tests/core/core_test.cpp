#include <unistd.h>

#include <csignal>
#include <latch>
#include <thread>

#include "genz/core/child_process.hpp"
#include "genz/core/json.hpp"
#include "genz/core/text.hpp"
#include "genz/core/threads.hpp"
#include "support.hpp"

namespace genz {
namespace {

using namespace std::chrono_literals;

TEST(Random, ForksDifferAndLeaveTheirParentAlone) {
  Random parent(7);
  EXPECT_NE(parent.fork(0).bits(), parent.fork(1).bits());
  EXPECT_NE(parent.fork(1).bits(), Random(8).fork(0).bits());
  EXPECT_EQ(parent.bits(), Random(7).bits());
}

TEST(Random, NormalDrawsHaveUnitVariance) {
  Random random(1);
  double sum = 0;
  double squares = 0;
  for (const float value : normal_values(100'000, random)) {
    sum += value;
    squares += value * value;
  }
  EXPECT_NEAR(sum / 100'000, 0, 0.01);
  EXPECT_NEAR(squares / 100'000, 1, 0.02);
}

TEST(ThreadPool, RunsEveryIndexOnceAndOutlivesAFailure) {
  ThreadPool pool(3, 8);
  EXPECT_THAT(
      [&] {
        pool.run(5, [](int index) {
          if (index == 4) throw InputError("fourth");
        });
      },
      refuses_with("fourth"));
  std::vector<int> calls(10);
  for (int round = 0; round < 100; ++round) pool.run(10, [&](int index) { ++calls[index]; });
  EXPECT_THAT(calls, testing::Each(100));
}

TEST(ThreadPool, WakesItsSleepersAndKeepsIndexZeroForTheCaller) {
  ThreadPool pool(2, 2);
  for (int round = 0; round < 3; ++round) {
    std::this_thread::sleep_for(5ms);
    std::latch both_running(2);
    std::array<std::thread::id, 2> threads;
    pool.run(2, [&](int index) {
      both_running.arrive_and_wait();
      if (index == 1) std::this_thread::sleep_for(5ms);
      threads[index] = std::this_thread::get_id();
    });
    EXPECT_EQ(threads[0], std::this_thread::get_id());
    EXPECT_NE(threads[1], threads[0]);
    EXPECT_NE(threads[1], std::thread::id());
  }
}

TEST(RunBounded, GivesTheBytesOrStopsTheJob) {
  const auto after = [](auto wait) { return std::chrono::steady_clock::now() + wait; };
  EXPECT_EQ(run_bounded([] { return std::string(200'000, 'x'); }, after(60s), 1 << 30),
            std::string(200'000, 'x'));
  const auto sleeper = [] {
    std::this_thread::sleep_for(1h);
    return std::string();
  };
  EXPECT_EQ(run_bounded(sleeper, after(50ms), 1 << 30), std::nullopt);
  EXPECT_EQ(run_bounded([] { return std::string(200 << 20, 'x'); }, after(60s), 20 << 20),
            std::nullopt);
}

TEST(RunBounded, ReportsAFailureWhetherOrNotChildrenAreIgnored) {
  const auto run = [](const std::function<std::string()>& job) {
    return run_bounded(job, std::chrono::steady_clock::now() + 60s, 1 << 30);
  };
  for (const auto handling : {SIG_IGN, SIG_DFL}) {
    std::signal(SIGCHLD, handling);
    EXPECT_EQ(run([] { return "done"; }), "done");
    EXPECT_EQ(run([] { return ""; }), "");
    EXPECT_THAT([&] { run([]() -> std::string { throw std::runtime_error("no luck"); }); },
                testing::ThrowsMessage<ChildFailure>("no luck"));
    EXPECT_THROW(run([] { return std::to_string(std::raise(SIGKILL)); }), ChildFailure);
  }
}

// Not named for ThreadPool, since ThreadSanitizer cannot follow threads that start after a fork.
TEST(ForkedChild, CanUseAndDeleteAPoolOfItsParent) {
  std::optional<ThreadPool> pool(std::in_place, 2, 2);
  const auto meet = [&] {
    std::latch both_running(2);
    pool->run(2, [&](int /*index*/) { both_running.arrive_and_wait(); });
  };
  for (const bool used : {false, true}) {
    meet();
    std::this_thread::sleep_for(5ms);  // so that the worker is asleep
    const auto child = [&] {
      if (used) meet();
      pool.reset();
      return "ended";
    };
    EXPECT_EQ(run_bounded(child, std::chrono::steady_clock::now() + 60s, 1 << 30), "ended");
  }
}

TEST(StoredJson, RefusesNumbersThatTheWholeTypeCannotHold) {
  EXPECT_THAT(StoredJson::parse("[-3, 4.0, 2147483647]").get<std::vector<int>>(),
              testing::ElementsAre(-3, 4, 2147483647));
  for (const char* text : {"[9e52]", "[2147483648]", "[0.5]"})
    EXPECT_THROW(StoredJson::parse(text).get<std::vector<int>>(), InputError) << text;
  EXPECT_THROW(StoredJson::parse("-1").get<std::size_t>(), InputError);
}

TEST(Text, UnderlinesByCharacterOnTheRightLine) {
  const std::string text = "first\n¬é bleu\nlast";
  EXPECT_EQ(underline(text, text.find("bleu"), 4), "\n  ¬é bleu\n     ^^^^");
}

}  // namespace
}  // namespace genz
