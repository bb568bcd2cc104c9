#include "genz/deploy/controller.hpp"

#include "genz/world/simulator.hpp"
#include "support.hpp"

namespace {
thread_local long allocations = 0;
}

// Every other way to allocate in C++ comes through here. The sanitizers have their own.
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): glibc's name
extern "C" void* __libc_malloc(std::size_t size);
extern "C" __attribute__((visibility("default"))) void* malloc(std::size_t size) {
  ++allocations;
  return __libc_malloc(size);
}
#endif

namespace genz {
namespace {

struct Flight {
  std::string outcome;
  int visits = 0;
  long allocations = 0;
};

Flight fly(Controller& controller, Simulator& simulator, int steps) {
  std::vector<float> readings(controller.readings());
  const std::array<std::uint8_t, 1> every{1};
  Flight flight;
  for (int step = 0; step < steps; ++step) {
    simulator.batch->telemetry(0, readings.data());
    const long before = allocations;
    const Controller::Decision decision = controller.step(readings, simulator.batch->labels[0]);
    flight = {std::string(decision.outcome), decision.visits,
              flight.allocations + allocations - before};
    simulator.step(decision.action, every);
  }
  return flight;
}

TEST(Controller, FliesEveryKindOfMissionAndAllocatesNothing) {
  const long before = allocations;
  for (const auto& [world, formula, outcome] : std::vector<std::array<std::string, 3>>{
           {"zones", "!yellow U ((blue | magenta) & F green)", "satisfied"},
           {"zones", "FG blue & G !green", "holding"},
           {"zones", "GF blue & GF green & G !yellow", "pending"},
           {"zones", "G F(blue & X !blue) & G(blue -> F green)", "pending"},
           {"zones-overlap", "F(blue & green)", "satisfied"},
           {"zones-car", "!yellow U blue", "satisfied"},
           {"letter", "F a & F b & (!c U d)", "satisfied"},
           {"letter", "G a", "violated"}}) {
    SCOPED_TRACE(formula);
    Simulator simulator(load_world(world), 1);
    Controller controller(formula, "", world);
    const Flight flight = fly(controller, simulator, 1000);
    EXPECT_EQ(flight.outcome, outcome);
    EXPECT_EQ(flight.allocations, 0);
    EXPECT_TRUE(outcome != "pending" || flight.visits > 1);
  }
  EXPECT_GT(allocations, before) << "the count must see the allocations of the set-up";
}

TEST(Controller, ANewFormulaStartsANewTraceAndABadOneChangesNothing) {
  Simulator simulator(load_world("letter"), 1);
  Controller controller("F a", "", "letter");
  EXPECT_EQ(fly(controller, simulator, 20).outcome, "satisfied");
  EXPECT_THAT([&] { controller.follow("F z"); }, refuses_with("'z'"));
  EXPECT_EQ(fly(controller, simulator, 1).outcome, "satisfied");
  controller.follow("F(b & F c)");
  EXPECT_EQ(fly(controller, simulator, 1).outcome, "pending");
  EXPECT_EQ(fly(controller, simulator, 30).outcome, "satisfied");
}

TEST(Controller, RefusesBadReadings) {
  Controller controller("F blue");
  std::vector<float> readings(controller.readings());
  EXPECT_THAT([&] { controller.step(std::vector<float>(80), 0); },
              refuses_with("24 readings, not 80"));
  EXPECT_THAT([&] { controller.step(readings, 5); }, refuses_with("from 0 to 4"));
  readings[3] = NAN;
  EXPECT_THAT([&] { controller.step(readings, 0); }, refuses_with("reading 3 is nan"));
}

}  // namespace
}  // namespace genz
