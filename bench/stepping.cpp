#include <mujoco/mujoco.h>

#include <algorithm>

#include "genz/deploy/controller.hpp"
#include "genz/report/raster.hpp"
#include "genz/world/point_robot.hpp"
#include "genz/world/simulator.hpp"
#include "genz/world/zones.hpp"
#include "measure.hpp"

namespace genz::bench {
namespace {

void zone_steps(benchmark::State& state, ObservationForm sensors) {
  constexpr int envs = 256;
  constexpr int steps = 200;
  const auto world = load_world("zones");
  const auto batch = world->batch(envs, sensors);
  const Columns actions(2, envs);
  const Columns robots(point_robot::column_count, envs);
  Random random(1);
  for (int env = 0; env < envs; ++env) {
    batch->reset(env, random.fork(env));
    batch->set_subgoal(env, {only(1), only(2) | only(3) | only(4)});
    robots[point_robot::thrust][env] = actions[0][env] = random.uniform(-1, 1);
    robots[point_robot::turn][env] = actions[1][env] = random.uniform(-1, 1);
    robots[point_robot::moving][env] = 1;
  }
  const std::vector<std::uint8_t> active(envs, 1);
  std::vector<float> readings(static_cast<std::size_t>(envs) * world->readings(sensors).size());
  for ([[maybe_unused]] const auto iteration : state) {
    for (int step = 0; step < steps; ++step) {
      batch->step(actions, active);
      batch->observe(batch->every_env, readings.data());
    }
    for (const int env : batch->every_env) batch->restart(env);
  }
  state.counters["steps"] = {envs * steps, benchmark::Counter::kIsIterationInvariantRate};
  const double physics = seconds_of([&] {
    for (int step = 0; step < 50 * steps; ++step)
      point_robot::step(robots.data, robots.stride, envs);
  });
  state.SetLabel(
      std::format("one core; goal 5M/s; physics alone {:.0f}M/s", 50e-6 * envs * steps / physics));
}

/// Steps a world with its readings, and then the same robots with the same controls in bare MuJoCo.
void robot_steps(benchmark::State& state, const std::string& name) {
  constexpr int envs = 32;
  constexpr int steps = 200;
  const auto world = load_world(name);
  const auto batch = world->batch(envs, ObservationForm::compact);
  const Columns actions(2, envs);
  Random random(1);
  for (const int env : batch->every_env) {
    batch->reset(env, random.fork(env));
    batch->set_subgoal(env, {only(1), only(2) | only(3) | only(4)});
    actions[0][env] = random.uniform(-1, 1);
    actions[1][env] = random.uniform(-1, 1);
  }
  const RobotModel& robot = *dynamic_cast<const Zones&>(*world).robot;
  const mjModel* model = robot.model.get();
  const std::shared_ptr<mjData> data(mj_makeData(model), mj_deleteData);
  const std::vector<std::uint8_t> active(envs, 1);
  std::vector<float> readings(envs * world->readings(ObservationForm::compact).size());

  double ours = 0;
  double bare = 0;
  for ([[maybe_unused]] const auto iteration : state) {
    for (const int env : batch->every_env) batch->restart(env);
    const double seconds = seconds_of([&] {
      for (int step = 0; step < steps; ++step) {
        batch->step(actions, active);
        batch->observe(batch->every_env, readings.data());
      }
    });
    state.SetIterationTime(seconds);
    ours += seconds;
    for (const int env : batch->every_env) {
      mj_resetData(model, data.get());
      for (int control = 0; control < 2; ++control)
        data->ctrl[control] = actions[control][env] * model->actuator_ctrlrange[2 * control + 1];
      bare += seconds_of([&] {
        for (int step = 0; step < steps * robot.substeps; ++step) mj_step(model, data.get());
      });
    }
  }
  state.counters["steps"] = {envs * steps, benchmark::Counter::kIsIterationInvariantRate};
  state.SetLabel(
      std::format("one core; mj_step alone takes {:.0f}% of that, goal 80%", 100 * bare / ours));
}

void decisions(benchmark::State& state, const std::string& world, const std::string& formula) {
  Simulator simulator(load_world(world), 1);
  Controller controller(formula, "", world);
  std::vector<float> readings(controller.readings());
  std::vector<double> seconds;
  for ([[maybe_unused]] const auto iteration : state) {
    simulator.batch->telemetry(0, readings.data());
    std::span<const float> action;
    seconds.push_back(
        seconds_of([&] { action = controller.step(readings, simulator.batch->labels[0]).action; }));
    state.SetIterationTime(seconds.back());
    simulator.step(action, std::array<std::uint8_t, 1>{1});
  }
  std::ranges::sort(seconds);
  state.SetLabel(std::format("goal 10 µs; {:.1f} µs at the 99th percentile",
                             1e6 * seconds[seconds.size() * 99 / 100]));
}

void frames(benchmark::State& state, const std::string& world) {
  const Simulator simulator(load_world(world), 1);
  Image image;
  for ([[maybe_unused]] const auto iteration : state)
    image =
        draw_frame(simulator.batch->scene(0), simulator.batch->state(0), simulator.world->alphabet);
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
                                       {"letter", "GF a & GF(b | c) & G !d"}}) {
    benchmark::RegisterBenchmark(std::format("controller {}", world), decisions, world, formula)
        ->UseManualTime()
        ->Iterations(50'000)
        ->Unit(benchmark::kMicrosecond);
    benchmark::RegisterBenchmark(std::format("video frame {}", world), frames, world)
        ->Unit(benchmark::kMicrosecond);
  }
}

}  // namespace genz::bench
