#include <mujoco/mujoco.h>

#include <algorithm>

#include "genz/app/gym/simulator.hpp"
#include "genz/deploy/controller.hpp"
#include "genz/evaluate/episodes.hpp"
#include "genz/evaluate/suite.hpp"
#include "genz/methods/registry.hpp"
#include "genz/percept/point_robot.hpp"
#include "genz/report/raster.hpp"
#include "genz/worlds/planar/planar.hpp"
#include "genz/worlds/registry.hpp"
#include "measure.hpp"

namespace genz::bench {
namespace {

/// Copies of a world, each with a subgoal to be shown.
struct Stepped {
  Stepped(const std::string& name, int envs, ObservationForm form)
      : world(load_world(name)),
        simulator(world->make_env(envs, form == ObservationForm::paper)),
        observer(make_subgoal_observer(*world, form, envs)),
        actions(2, envs),
        active(envs, 1),
        rows(static_cast<std::size_t>(envs) * observer->shape.size()) {
    Random random(1);
    simulator->reset_all(random);
    for (int env = 0; env < envs; ++env) {
      observer->set_subgoal({percepts, env}, {only(1), only(2) | only(3) | only(4)}, true);
      actions[0][env] = random.uniform(-1, 1);
      actions[1][env] = random.uniform(-1, 1);
    }
  }

  void play(int steps) {
    for (int step = 0; step < steps; ++step) {
      simulator->step(actions, active);
      observer->observe(percepts, percepts.every_env, rows.data());
    }
  }

  void restart() const {
    for (const int env : percepts.every_env) simulator->layouts()->restart(env);
  }

  std::shared_ptr<const World> world;
  std::unique_ptr<VectorEnv> simulator;
  const Percepts& percepts = simulator->percepts();
  std::unique_ptr<SubgoalObserver> observer;
  Columns actions;
  std::vector<std::uint8_t> active;
  std::vector<float> rows;
};

void zone_steps(benchmark::State& state, ObservationForm form) {
  constexpr int envs = 256;
  constexpr int steps = 200;
  Stepped zones("zones", envs, form);
  for ([[maybe_unused]] const auto iteration : state) {
    zones.play(steps);
    zones.restart();
  }
  const Columns robots(body::column_count, envs);
  const Columns controls(point_robot::control_count, envs);
  for (const int control : {point_robot::thrust, point_robot::turn})
    std::copy_n(zones.actions[control], envs, controls[control]);
  std::fill_n(controls[point_robot::moving], envs, 1);
  state.counters["steps"] = {envs * steps, benchmark::Counter::kIsIterationInvariantRate};
  const double physics = seconds_of([&] {
    for (int step = 0; step < 50 * steps; ++step)
      point_robot::step(robots.data, controls.data, robots.stride, envs);
  });
  state.SetLabel(
      std::format("one core; goal 5M/s; physics alone {:.0f}M/s", 50e-6 * envs * steps / physics));
}

/// Steps a world with its readings, and then the same robots with the same controls in bare MuJoCo.
void robot_steps(benchmark::State& state, const std::string& name) {
  constexpr int envs = 32;
  constexpr int steps = 200;
  Stepped robots(name, envs, ObservationForm::compact);
  const RobotModel& robot = *dynamic_cast<const Planar&>(*robots.world).robot;
  const mjModel* model = robot.model.get();
  const std::shared_ptr<mjData> data(mj_makeData(model), mj_deleteData);

  double ours = 0;
  double bare = 0;
  for ([[maybe_unused]] const auto iteration : state) {
    robots.restart();
    const double seconds = seconds_of([&] { robots.play(steps); });
    state.SetIterationTime(seconds);
    ours += seconds;
    for (int env = 0; env < envs; ++env) {
      mj_resetData(model, data.get());
      for (int control = 0; control < 2; ++control)
        data->ctrl[control] =
            robots.actions[control][env] * model->actuator_ctrlrange[2 * control + 1];
      bare += seconds_of([&] {
        for (int step = 0; step < steps * robot.substeps; ++step) mj_step(model, data.get());
      });
    }
  }
  state.counters["steps"] = {envs * steps, benchmark::Counter::kIsIterationInvariantRate};
  state.SetLabel(
      std::format("one core; mj_step alone takes {:.0f}% of that, goal 80%", 100 * bare / ours));
}

/// Times each tick of a controller, until its outcome is final or `steps` have passed.
std::vector<double> tick_seconds(Controller& controller, Simulator& simulator, int steps) {
  std::vector<float> readings(controller.readings());
  std::vector<double> seconds;
  Controller::Decision decision{.outcome = "pending"};
  while (std::ssize(seconds) < steps && decision.outcome != "satisfied" &&
         decision.outcome != "violated") {
    simulator.world->measure({simulator.percepts, 0}, readings.data());
    seconds.push_back(
        seconds_of([&] { decision = controller.step(readings, simulator.percepts.labels[0]); }));
    simulator.step(decision.action, std::array<std::uint8_t, 1>{1});
  }
  return seconds;
}

void decisions(benchmark::State& state, const std::string& world, const std::string& formula,
               const std::string& planner) {
  Simulator simulator(load_world(world), 1);
  Controller controller(formula, "", world, planner);
  std::vector<double> seconds;
  while (std::ssize(seconds) < state.max_iterations) {
    std::ranges::copy(tick_seconds(controller, simulator, 5000), std::back_inserter(seconds));
    simulator.reset(std::array<std::uint8_t, 1>{1});
    controller.reset();
  }
  for (auto tick = seconds.begin(); [[maybe_unused]] const auto iteration : state)
    state.SetIterationTime(*tick++);
  std::ranges::sort(seconds);
  state.SetLabel(std::format("goal 10 µs; {:.1f} µs at the 99th percentile",
                             1e6 * seconds[seconds.size() * 99 / 100]));
}

/// Each episode is played twice and each tick's lesser time kept, which drops the system's pauses.
void slowest_replan(benchmark::State& state, const std::string& world, const std::string& suite) {
  Simulator simulator(load_world(world), 1);
  const auto slowest_in = [&](Controller& controller, int steps, long episode) {
    std::array<std::vector<double>, 2> seconds;
    for (std::vector<double>& ticks : seconds) {
      simulator.layouts.reset(0, episode_stream(0, episode));
      controller.reset();
      ticks = tick_seconds(controller, simulator, steps);
    }
    std::ranges::transform(seconds[0], seconds[1], seconds[0].begin(), std::ranges::min);
    return std::ranges::max(seconds[0]);
  };
  for ([[maybe_unused]] const auto iteration : state) {
    double slowest = 0;
    for (const Group& group : read_suite(find_suite(suite, *simulator.world), method_names())) {
      for (const Task& task : group.tasks) {
        Controller controller(task.formula, "", world);
        const int steps = task.horizon > 0 ? task.horizon : simulator.world->horizon;
        for (int episode = 0; episode < 50; ++episode)
          slowest = std::max(slowest, slowest_in(controller, steps, episode));
      }
    }
    state.SetIterationTime(slowest);
  }
  state.SetLabel(suite == "paper" ? "goal 1 ms" : "goal 2 ms");
}

void frames(benchmark::State& state, const std::string& world) {
  const Simulator simulator(load_world(world), 1);
  Image image;
  for ([[maybe_unused]] const auto iteration : state)
    image = draw_frame(simulator.layouts.drawing(0), simulator.layouts.state(0),
                       simulator.world->alphabet);
  const double copying = least_seconds_of([&] { benchmark::DoNotOptimize(Image(image)); });
  state.SetLabel(std::format("copying its pixels takes {:.1f} µs", 1e6 * copying));
}

}  // namespace

void register_stepping() {
  benchmark::RegisterBenchmark("zones steps, paper sensors", zone_steps, ObservationForm::paper);
  benchmark::RegisterBenchmark("zones steps, compact sensors", zone_steps,
                               ObservationForm::compact);
  for (const std::string world : {"zones-mujoco", "zones-car"}) {
    benchmark::RegisterBenchmark(world + " steps", robot_steps, world)
        ->UseManualTime()
        ->Unit(benchmark::kMillisecond);
  }
  for (const auto& [world, formula] : {std::pair{"zones", "GF blue & GF green & G !yellow"},
                                       {"letter", "GF a & GF(b | c) & G !d"},
                                       {"hard-crowd", "GF goal & GF home & G !lava"},
                                       {"hard-noisy", "GF goal & GF home & G !lava"}}) {
    for (const std::string planner : {"greedy", "lookahead"}) {
      benchmark::RegisterBenchmark(std::format("controller {} {}", world, planner), decisions,
                                   world, formula, planner)
          ->UseManualTime()
          ->Iterations(50'000)
          ->Unit(benchmark::kMicrosecond);
    }
    benchmark::RegisterBenchmark(std::format("slowest replan {}", world), slowest_replan, world,
                                 std::string_view(world).starts_with("hard") ? "hard" : "paper")
        ->UseManualTime()
        ->Iterations(1)
        ->Unit(benchmark::kMillisecond);
    benchmark::RegisterBenchmark(std::format("video frame {}", world), frames, world)
        ->Unit(benchmark::kMicrosecond);
  }
}

}  // namespace genz::bench
