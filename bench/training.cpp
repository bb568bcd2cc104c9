#include "genz/app/study/run_study.hpp"
#include "genz/core/text.hpp"
#include "genz/methods/genz/import.hpp"
#include "genz/worlds/registry.hpp"
#include "limit.hpp"
#include "measure.hpp"

namespace genz::bench {
namespace {

Feature training(const std::string& world, const std::string& method, const std::string& preset,
                 const std::vector<std::string>& overrides = {}, const std::string& goal = "") {
  const std::string folder = scratch("run");
  Feature feature{
      .call =
          [=] {
            find_method(method).train({*load_world(world), preset, overrides}, {.folder = folder});
          },
      .command = {"train", "--world", world, "--method", method, "--preset", preset, "--out",
                  folder},
      .python =
          std::format("genz.train('{}', method='{}', preset='{}', settings=dict({}), out='{}')",
                      world, method, preset, join(overrides, ", "), folder),
      .goal = goal,
      .output = folder};
  for (const std::string& setting : overrides) feature.command.push_back("--set=" + setting);
  return feature;
}

/// For long runs, since the short ones show that the interfaces add nothing.
Feature in_process(Feature feature) {
  feature.command.clear();
  feature.python.clear();
  return feature;
}

/// Half of each core goes to a thread that never rests, so twice the quiet time is the best.
Feature on_a_busy_machine(const Feature& quiet) {
  const auto call = [=] {
    std::vector<std::jthread> rivals(core_count());
    for (std::jthread& rival : rivals) {
      rival = std::jthread([](const std::stop_token& stop) {
        while (!stop.stop_requested()) {
        }
      });
    }
    quiet.call();
  };
  return {.call = call, .goal = "twice the quiet time", .output = quiet.output};
}

Feature small_study() {
  const std::string file = scratch("study.toml");
  const std::string folder = scratch("study");
  write_file(file,
             "worlds = ['letter', 'zones']\npreset = 'quick'\nepisodes = 200\n"
             "sampled = {depths = [2, 5], seed = 77}");
  return {.call = [=] { run_study(Study::load(file), {folder}); },
          .command = {"study", file, "--out", folder},
          .python = std::format("genz.study('{}', out='{}')", file, folder),
          .output = folder};
}

Feature importing(const std::string& weights) {
  const std::string folder = scratch("imported");
  return {.call = [=] { import_weights(weights).save(folder, false); },
          .command = {"import", weights, "--out", folder},
          .python = std::format("genz.Policy.import_weights('{}').save('{}')", weights, folder),
          .other_limit = [=] { return copying_limit(weights); },
          .output = folder};
}

}  // namespace

void register_training() {
  for (const std::string world : {"letter", "zones"}) {
    for (const std::string& method : method_names()) {
      const bool own = method == default_method;
      add_feature(std::format("train quick {} {}", world, method),
                  training(world, method, "quick", {}, own ? "1.5 s" : ""));
      add_feature(std::format("train default {} {}", world, method),
                  in_process(training(world, method, "default", {}, own ? "60 s" : "600 s")));
    }
    add_feature("train loop " + world, training(world, default_method, "default",
                                                {"decisions=5e6", "checkpoints=1"}, "2×"));
  }
  for (const std::string world : {"zones10", "zones-overlap"})
    add_feature("train quick " + world, training(world, default_method, "quick"));
  for (const std::string world : {"letter", "zones"})
    add_feature("train general " + world,
                in_process(training(world, default_method, "general", {}, "180 s")));
  add_feature("train short zones-car",
              training("zones-car", default_method, "default", {"decisions=1e5"}));
  add_feature("train default zones-car",
              in_process(training("zones-car", default_method, "default", {}, "900 s")));
  add_feature("train paper network, 1M steps at 10 epochs",
              in_process(training("zones", default_method, "paper",
                                  {"decisions=1e6", "epochs=10", "kl_limit=1e6", "checkpoints=1"},
                                  "6.7 s")));
  add_feature("train on a busy machine",
              on_a_busy_machine(training("zones", default_method, "quick")));
  add_feature("study", small_study());
  const std::string weights = GENZ_ROOT "/../shared/reference/letter_policy.safetensors";
  if (std::filesystem::exists(weights)) add_feature("import", importing(weights));
}

}  // namespace genz::bench
