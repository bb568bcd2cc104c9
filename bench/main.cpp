// Each benchmark's label gives its goal, and the limit that was measured in the same run.
#include <benchmark/benchmark.h>

#include <hwy/targets.h>

#include <nlohmann/json.hpp>

#include "genz/core/text.hpp"
#include "genz/evaluate/episodes.hpp"
#include "genz/evaluate/suite.hpp"
#include "genz/methods/genz/training.hpp"
#include "genz/methods/library.hpp"
#include "genz/nn/product.hpp"
#include "genz/world/point_robot.hpp"
#include "measure.hpp"

namespace genz::bench {
namespace {

using benchmark::State;

/// The matrix arithmetic of a run: one pass to act, and three for each epoch, less the first
/// layer's gradient of its input, which nothing needs.
double training_flops(const World& world, const Recipe& recipe, double decisions, double epochs) {
  const Network network = GenzPolicy(world, recipe).network;
  const Layer& first = network.layers()[0];
  const auto cost = static_cast<double>(network.cost());
  return 2 * decisions * (cost + epochs * (3 * cost - first.depth * first.output.size()));
}

void whole_training(State& state, const std::string& name, const std::string& preset, int goal) {
  const auto world = load_world(name);
  const Recipe recipe = Recipe::load(preset, *world);
  const Finished run = time_command(state, {"train", "--world", name, "--preset", preset, "--out",
                                            scratch("run"), "--overwrite"});
  const double flops =
      training_flops(*world, recipe, static_cast<double>(recipe.ppo.decisions), recipe.ppo.epochs);
  state.SetLabel(std::format("goal {} s; {:.2f} s at matrix peak; {:.0f} MB, goal 300", goal,
                             flops / matrix_peak(fastest_precision()), run.megabytes));
}

/// Gives the share of the matrix peak, counting only the epochs that ran.
double time_training(State& state, const World& world, const Recipe& recipe) {
  double uses = 0;
  double seconds = 0;
  for ([[maybe_unused]] const auto iteration : state) {
    seconds += seconds_of([&] {
      train(world, recipe,
            {.report = [&](const Progress& progress) { uses += progress.tally.samples; }});
    });
  }
  const auto decisions =
      static_cast<double>(recipe.ppo.iterations() * recipe.ppo.batch() * state.iterations());
  state.counters["decisions/s"] = decisions / seconds;
  return training_flops(world, recipe, decisions, uses / decisions) / seconds /
         matrix_peak(fastest_precision());
}

void training_loop(State& state, const std::string& name) {
  const auto world = load_world(name);
  const double share = time_training(
      state, *world,
      Recipe::load("default", *world, {"decisions=5e6", "trunk=[128,128]", "checkpoints=1"}));
  state.SetLabel(std::format("{:.0f}% of the matrix peak, {:.0f} GFLOP/s; goal 50%", 100 * share,
                             matrix_peak(fastest_precision()) / 1e9));
}

void quick_in_process(State& state, const std::string& name) {
  const auto world = load_world(name);
  const double share = time_training(state, *world, Recipe::load("quick", *world));
  state.SetLabel(std::format("{:.0f}% of the matrix peak, {:.0f} GFLOP/s", 100 * share,
                             matrix_peak(fastest_precision()) / 1e9));
}

void comparison_training(State& state, const std::string& name, const std::string& method) {
  const Finished run = time_command(state, {"train", "--world", name, "--method", method, "--out",
                                            scratch("run"), "--overwrite"});
  state.SetLabel(std::format("goal 600 s; {:.0f} MB", run.megabytes));
}

void paper_network(State& state) {
  const Recipe recipe =
      Recipe::load("paper", *load_world("zones"),
                   {"decisions=1e6", "epochs=10", "kl_limit=1e6", "checkpoints=1"});
  state.SetLabel(std::format("goal 150k/s; {:.0f}% of the matrix peak",
                             100 * time_training(state, *load_world("zones"), recipe)));
}

void zone_steps(State& state, Sensors sensors) {
  constexpr int lanes = 256;
  constexpr int steps = 200;
  const auto world = load_world("zones");
  const auto batch = world->batch(lanes, sensors);
  const Columns actions(2, lanes);
  const Columns robots(point_robot::column_count, lanes);
  std::vector<int> every_lane;
  Random random(1);
  for (int lane = 0; lane < lanes; ++lane) {
    every_lane.push_back(lane);
    batch->reset(lane, random.fork(lane));
    batch->attend(lane, {only(1), only(2) | only(3) | only(4)});
    robots[point_robot::thrust][lane] = actions[0][lane] = random.uniform(-1, 1);
    robots[point_robot::turn][lane] = actions[1][lane] = random.uniform(-1, 1);
    robots[point_robot::moving][lane] = 1;
  }
  const std::vector<std::uint8_t> active(lanes, 1);
  std::vector<float> readings(static_cast<std::size_t>(lanes) * world->readings(sensors).size());
  for ([[maybe_unused]] const auto iteration : state) {
    for (int step = 0; step < steps; ++step) {
      batch->step(actions, active);
      batch->observe(every_lane, readings.data());
    }
    for (const int lane : every_lane) batch->restart(lane);
  }
  state.counters["steps"] = {lanes * steps, benchmark::Counter::kIsIterationInvariantRate};
  const double physics = seconds_of([&] {
    for (int step = 0; step < 50 * steps; ++step)
      point_robot::step(robots.data, robots.stride, lanes);
  });
  state.SetLabel(
      std::format("one core; goal 5M/s; physics alone {:.0f}M/s", 50e-6 * lanes * steps / physics));
}

void whole_evaluation(State& state, const std::string& name, const std::string& planner) {
  const Finished run = time_command(state, {"eval", "paper", "--world", name, "--planner", planner,
                                            "--episodes", "1000", "--json"});
  const GenzPolicy policy = dynamic_cast<const GenzPolicy&>(*bundled_policy(*load_world(name)));
  const auto results = nlohmann::json::parse(run.output);
  double steps = 0;
  for (const auto& task : results["tasks"])
    steps += 1000 * task[task["steps"].is_null() ? "horizon" : "steps"].get<double>();
  const double flops = 2 * steps / policy.hold * static_cast<double>(policy.network.cost());
  state.SetLabel(std::format("goal 5 s; {:.2f} s at the fp32 matrix peak",
                             flops / matrix_peak(Precision::fp32)));
}

void whole_run(State& state, const std::string& formula, const std::string& world,
               const std::string& goal) {
  time_command(state, {"run", formula, "--world", world});
  state.SetLabel(std::format("goal {}; starting the process alone takes {:.1f} ms", goal,
                             1e3 * run_command({"--version"}).seconds));
}

/// Notes how long each call of an agent takes.
class TimedAgent final : public Agent {
 public:
  TimedAgent(std::unique_ptr<Agent> agent, std::vector<double>& seconds)
      : agent_(std::move(agent)), seconds_(seconds) {}

  [[nodiscard]] Sensors sensors() const override { return agent_->sensors(); }
  [[nodiscard]] std::optional<Label> goal(int lane) const override { return agent_->goal(lane); }
  void begin(Batch& batch, int lane, Tracker& tracker) override {
    seconds_.push_back(seconds_of([&] { agent_->begin(batch, lane, tracker); }));
  }
  void act(Batch& batch, std::span<Tracker> trackers, std::span<const std::uint8_t> active,
           ColumnView actions) override {
    seconds_.push_back(seconds_of([&] { agent_->act(batch, trackers, active, actions); }));
  }

 private:
  std::unique_ptr<Agent> agent_;
  std::vector<double>& seconds_;
};

/// Each episode is played twice and each call's lesser time kept, which drops the system's pauses.
void slowest_replan(State& state, const std::string& name) {
  const auto world = load_world(name);
  const AgentFactory agents = bundled_policy(*world)->agents();
  const auto slowest_in = [&](const Task& task, std::uint64_t seed) {
    std::array<std::vector<double>, 2> seconds;
    for (std::vector<double>& calls : seconds) {
      const auto timed = [&](const Assignment& assignment) {
        return std::make_unique<TimedAgent>(agents(assignment), calls);
      };
      run_episodes(*world, *task.mission, timed, {.horizon = task.horizon, .seed = seed});
    }
    std::ranges::transform(seconds[0], seconds[1], seconds[0].begin(), std::ranges::min);
    return std::ranges::max(seconds[0]);
  };
  for ([[maybe_unused]] const auto iteration : state) {
    double slowest = 0;
    for (const Group& group : load_suite("paper", *world)) {
      for (const Task& task : group.tasks) {
        for (int seed = 0; seed < 50; ++seed) slowest = std::max(slowest, slowest_in(task, seed));
      }
    }
    state.SetIterationTime(slowest);
  }
  state.SetLabel("goal 1 ms");
}

/// A formula that names 64 propositions, and a zones world with a disc for each.
std::pair<std::string, std::string> wide_task() {
  std::string text = "kind = 'zones'\nmargin = 0.3\nregions = [\n";
  std::vector<std::string> hazards;
  for (int index = 0; index < 64; ++index) {
    const auto [row, column] = std::div(index, 8);
    text += std::format("{{name = 'p{}', at = [{}, {}], radius = 0.2}},\n", index,
                        0.7 * (column - 3.5), 0.7 * (row - 3.5));
    if (index > 1) hazards.push_back(std::format("p{}", index));
  }
  write_file(scratch("wide.toml"), text + "]\n");
  return {std::format("!({}) U (p0 & F p1)", join(hazards, " | ")), scratch("wide.toml")};
}

void register_all() {
  const auto add = [](const std::string& name, const auto&... arguments) {
    return benchmark::RegisterBenchmark(name, arguments...)->Unit(benchmark::kMillisecond);
  };
  for (const std::string world : {"letter", "zones"}) {
    add("train quick " + world, whole_training, world, "quick", 3)->UseManualTime()->Iterations(3);
    add("train default " + world, whole_training, world, "default", 60)
        ->UseManualTime()
        ->Iterations(1);
    add("training loop " + world, training_loop, world)->UseRealTime()->Iterations(1);
    add("quick in process " + world, quick_in_process, world)->UseRealTime()->Iterations(1);
    for (const std::string& method : method_names()) {
      if (method == "genz") continue;
      add(std::format("train {} {}", method, world), comparison_training, world, method)
          ->UseManualTime()
          ->Iterations(1);
    }
    for (const std::string planner : {"greedy", "lookahead"}) {
      add(std::format("eval paper {} {}", world, planner), whole_evaluation, world, planner)
          ->UseManualTime()
          ->Iterations(1);
    }
    add("slowest replan " + world, slowest_replan, world)->UseManualTime()->Iterations(1);
  }
  add("train zones-car",
      [](State& state) {
        time_command(state,
                     {"train", "--world", "zones-car", "--out", scratch("run"), "--overwrite"});
        state.SetLabel("goal 900 s");
      })
      ->UseManualTime()
      ->Iterations(1);
  add("paper network, 10 epochs", paper_network)->UseRealTime()->Iterations(1);
  add("zones steps, paper sensors", zone_steps, Sensors::paper);
  add("zones steps, compact sensors", zone_steps, Sensors::compact);
  add("run zones", whole_run, "!yellow U (blue & F green)", "zones", "50 ms")->UseManualTime();
  add("run letter", whole_run, "!a U (b & F c)", "letter", "50 ms")->UseManualTime();
  add("run twelve goals", whole_run, "Fa & Fb & Fc & Fd & Fe & Ff & Fg & Fh & Fi & Fj & Fk & Fl",
      "letter", "1 s")
      ->UseManualTime();
  add("run 64 propositions", [](State& state) {
    const auto [formula, world] = wide_task();
    run_command({"run", formula, "--world", world});  // trains its policy
    whole_run(state, formula, world, "1 s");
  })->UseManualTime();
  for (const std::string example : {"office", "yard"}) {
    add("new world " + example,
        [=](State& state) {
          time_command(state, {"run", "true", "--world",
                               std::format("{}/examples/{}.toml", GENZ_ROOT, example)});
          state.SetLabel("goal 15 s, training included");
        })
        ->UseManualTime()
        ->Iterations(1);
  }
}

}  // namespace
}  // namespace genz::bench

int main(int count, char** words) try {
  benchmark::Initialize(&count, words);
  if (benchmark::ReportUnrecognizedArguments(count, words)) return 2;
  // oneDNN reads this itself. Highway is held to the same, within this process only.
  if (const char* limit = std::getenv("ONEDNN_MAX_CPU_ISA");
      limit != nullptr && std::string_view(limit) == "AVX2")
    hwy::DisableTargets(HWY_AVX2 - 1);
  genz::bench::register_all();
  genz::bench::register_robots();
  benchmark::RunSpecifiedBenchmarks();
  std::filesystem::remove_all(genz::bench::scratch(""));
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
