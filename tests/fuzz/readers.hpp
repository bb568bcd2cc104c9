#pragma once

#include <unistd.h>

#include "genz/app/gym/simulator.hpp"
#include "genz/app/library.hpp"
#include "genz/app/study/study.hpp"
#include "genz/core/error.hpp"
#include "genz/worlds/external/external.hpp"
#include "genz/worlds/registry.hpp"

// Each reader of users' files, followed by a little use of what it gave. Whatever the bytes, each
// may throw InputError, and must do nothing worse.
namespace genz::fuzz {

inline std::filesystem::path scratch_file(const std::string& name, std::string_view bytes) {
  const auto folder =
      std::filesystem::temp_directory_path() / std::format("genz-fuzz-{}", getpid());
  std::filesystem::create_directories(folder);
  write_file(folder / name, bytes);
  return folder / name;
}

inline const World& zones() {
  static const auto world = load_world("zones");
  return *world;
}

inline const World& fixture_world() {
  static const auto world = load_world(GENZ_ROOT "/tests/fixtures/version1/world.toml");
  return *world;
}

inline void read_policy(std::string_view bytes) {
  const auto policy = Policy::parse(bytes, "policy");
  if (!policy->blueprint.empty()) std::ignore = policy->misfit(ExternalWorld(policy->blueprint));
  const World& world = policy->traits.at("kind") == "grid" ? fixture_world() : zones();
  static const Mission on_grid("F goal", fixture_world().alphabet);
  static const Mission among_zones("!blue U green", zones().alphabet);
  run_episodes(world, &world == &zones() ? among_zones : on_grid, policy->agents(world),
               {.horizon = 3, .threads = 1});
}

inline void read_checkpoint(std::string_view bytes) {
  const auto folder = scratch_file("checkpoint.safetensors", bytes).parent_path();
  std::filesystem::remove(folder / policy_file_name);
  find_method("genz").train(
      {fixture_world(), GENZ_ROOT "/tests/fixtures/version1/recipe.toml"},
      {.threads = 1, .folder = folder, .if_present = TrainOptions::IfPresent::resume, .poll = [] {
         throw InputError("it has been read, and would now train");
       }});
}

inline void read_formula(std::string_view text) {
  const Mission mission(std::string(text), zones().alphabet);
  MonitorState(mission, 0).step(1);
}

inline void read_world(std::string_view text) {
  Simulator simulator(parse_world({"world.toml", std::string(text)}), 1);
  const World& world = *simulator.world;
  const auto reduced = make_subgoal_observer(world, ObservationForm::paper, 1);
  std::vector<float> row(simulator.observer->shape.size() + reduced->shape.size() +
                         world.measurement_size());
  simulator.step(std::vector<float>(world.actions.size, 1), std::array<std::uint8_t, 1>{1});
  simulator.observer->observe(simulator.percepts, std::array{0}, row.data());
  world.measure({simulator.percepts, 0}, row.data());
  reduced->set_subgoal({simulator.percepts, 0}, {only(1), only(0)}, true);
  reduced->observe(simulator.percepts, std::array{0}, row.data());
}

inline void read_suite(std::string_view text) {
  compile_suite({"suite.txt", std::string(text)}, zones().alphabet, method_names());
}

inline void read_study(std::string_view text) {
  Study::load(scratch_file("study.toml", text));
}

inline void read(const std::string& reader, std::string_view bytes) try {
  static const std::map<std::string, void (*)(std::string_view)> readers{
      {"policy", read_policy}, {"checkpoint", read_checkpoint}, {"formula", read_formula},
      {"world", read_world},   {"suite", read_suite},           {"study", read_study}};
  readers.at(reader)(bytes);
} catch (const InputError&) {
  return;
}

}  // namespace genz::fuzz
