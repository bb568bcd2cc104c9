#include "genz/deploy/controller.hpp"

#include "genz/app/gym/simulator.hpp"
#include "genz/deploy/setup.hpp"
#include "scoring.hpp"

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
  long allocations_without_replanning = 0;
};

Flight fly(Controller& controller, Simulator& simulator, int steps) {
  std::vector<float> readings(controller.readings());
  const std::array<std::uint8_t, 1> every{1};
  Flight flight;
  for (int step = 0; step < steps; ++step) {
    simulator.world->measure({simulator.percepts, 0}, readings.data());
    const long before = allocations;
    const Controller::Decision decision = controller.step(readings, simulator.percepts.labels[0]);
    const long made = allocations - before;
    flight.outcome = decision.outcome;
    flight.visits = decision.visits;
    flight.allocations += made;
    flight.allocations_without_replanning += decision.replanned ? 0 : made;
    simulator.step(decision.action, every);
  }
  return flight;
}

TEST(Controller, FliesEveryKindOfMissionAndAllocatesOnlyToReplan) {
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
    for (const std::string planner : {"greedy", "lookahead"}) {
      SCOPED_TRACE(std::format("{}, {}", formula, planner));
      Simulator simulator(load_world(world), 1);
      Controller controller(formula, "", world, planner);
      const Flight flight = fly(controller, simulator, 1000);
      EXPECT_EQ(flight.outcome, outcome);
      EXPECT_EQ(planner == "greedy" ? flight.allocations : flight.allocations_without_replanning,
                0);
      EXPECT_TRUE(outcome != "pending" || flight.visits > 1);
    }
  }
  EXPECT_GT(allocations, before) << "the count must see the allocations of the set-up";
}

/// Replays the layouts of an evaluation, and expects its actions and its outcomes.
void expect_the_evaluated_agent(const Trial& trial, const std::string& formula,
                                const Planning& planning) {
  const World& world = *trial.world;
  const Mission mission(formula, world.alphabet);
  Simulator simulator(trial.world, 1);
  Controller controller(formula, ControllerSetup{trial.world, trial.agents(planning)});
  std::vector<float> readings(controller.readings());
  const auto decide = [&] {
    world.measure({simulator.percepts, 0}, readings.data());
    return controller.step(readings, simulator.percepts.labels[0]);
  };
  for (const Episode& episode : trial.episodes(mission, planning, {.episodes = 12, .seed = 5})) {
    simulator.layouts.reset(0, episode_stream(5, episode.number));
    controller.reset();
    std::vector<float> actions;
    Controller::Decision decision = decide();
    for (int step = 0; step < episode.steps; ++step) {
      const long before = allocations;
      actions.insert(actions.end(), decision.action.begin(), decision.action.end());
      simulator.step(decision.action, std::array<std::uint8_t, 1>{1});
      const long own = allocations - before;
      decision = decide();
      ASSERT_TRUE(decision.replanned || allocations == before + own) << "at step " << step;
    }
    ASSERT_EQ(actions, episode.actions) << "in episode " << episode.number;
    EXPECT_EQ(decision.outcome, name_of(episode.outcome));
    EXPECT_EQ(decision.visits, episode.visits);
  }
}

TEST(Controller, IsTheEvaluatedAgentWithEveryPlanner) {
  for (const auto& [world, formula] : std::vector<std::array<std::string, 2>>{
           {"letter", "F(a & F b) & F c & G !d"},
           {"letter", "GF a & GF b & GF c & G !d"},
           {"zones", "F(blue & F green) & F yellow & G !magenta"},
           {"zones", "GF blue & GF green & GF yellow"},
           {"zones", "FG blue & G !green"},
           {"zones-overlap", "F(blue & green)"},
           {"hard-cup", "F goal & F home & G !lava"},
           {"hard-walkers", "FG goal & G !lava"},
           {"hard-noisy", "GF goal & GF home & G !lava"},
           {"zones-car", "!yellow U blue"}}) {
    for (const std::string& planner : planner_names()) {
      if (planner == "optimal" && world != "letter") continue;
      SCOPED_TRACE(std::format("{} in {} with {}", formula, world, planner));
      expect_the_evaluated_agent(Trial(world), formula, {planner});
    }
  }
}

TEST(Controller, IsTheEvaluatedAgentWithEveryMethod) {
  for (const std::string& method : method_names()) {
    SCOPED_TRACE(method);
    expect_the_evaluated_agent(Trial("letter", method), "!d U (a & F b)", {});
    expect_the_evaluated_agent(Trial("zones", method), "!yellow U (blue & F green)", {});
  }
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

TEST(Controller, TakesUpASavedStateAndABadOneChangesNothing) {
  Simulator simulator(load_world("letter"), 1);
  Controller controller("GF a & GF b", "", "letter");
  Controller other("GF a & GF b", "", "letter");
  const int visits = fly(controller, simulator, 40).visits;
  const std::string state = controller.save_state();
  EXPECT_THAT([&] { other.restore_state(state.substr(0, state.size() / 2)); },
              refuses_with("cut short"));
  EXPECT_THAT([&] { other.restore_state(state + "x"); }, refuses_with("not of this"));
  EXPECT_EQ(fly(other, simulator, 1).visits, 0);
  other.restore_state(state);
  EXPECT_THAT(fly(other, simulator, 1).visits, testing::AllOf(testing::Ge(visits), testing::Gt(2)));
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
