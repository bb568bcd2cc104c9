#include "commands.hpp"

#include <unistd.h>

#include <cstdlib>
#include <iostream>

#include "genz/app/check.hpp"
#include "genz/app/export.hpp"
#include "genz/app/outputs.hpp"
#include "genz/logic/formats.hpp"
#include "genz/methods/genz/import.hpp"
#include "genz/report/explanation.hpp"
#include "genz/worlds/registry.hpp"
#include "interrupt.hpp"

namespace genz::cli {

namespace {

void speak_on_stderr(AgentRequest& request) {
  request.on_note = [](const std::string& note) { std::cerr << "genz: " << note << '\n'; };
  request.on_training = progress_display();
}

void prepare(FollowRequest& request) {
  speak_on_stderr(request);
  if (!request.trace.empty() || !request.picture.empty()) request.poll = defer_signals();
}

}  // namespace

void run(FollowArguments arguments) {
  prepare(arguments);
  const Report report = follow_formula(arguments.subject, arguments);
  const bool coloured = isatty(STDOUT_FILENO) != 0 && std::getenv("NO_COLOR") == nullptr;
  std::cout << (arguments.json ? report.json() : report.text(coloured));
}

void evaluate(FollowArguments arguments) {
  prepare(arguments);
  const Report report = follow_suite(arguments.subject, arguments);
  std::cout << (arguments.json ? report.json() : report.text());
}

void train(TrainArguments arguments) {
  const auto world = load_world(arguments.world);
  arguments.options.report = progress_display();
  const auto [policy, check] =
      train_and_check(find_method(arguments.method),
                      {*world, arguments.preset, arguments.overrides,
                       arguments.start.empty() ? nullptr : Policy::load(arguments.start)},
                      arguments.options);
  if (check)
    std::cerr << "genz: the policy "
              << (check->passes() ? "has " + check->figures() : check->failure()) << '\n';
  std::cout << (arguments.options.folder / policy_file_name).string() << '\n';
}

void explain(const std::string& formula, const std::string& world_name, const std::string& picture,
             const std::string& format) {
  const auto world = load_world(world_name);
  require_svg_name(picture);
  require_no_input(picture, *world);
  const Mission mission(formula, world->alphabet);
  if (!picture.empty()) write_file(picture, automaton_picture(mission, world->alphabet));
  if (format == "text") {
    std::cout << explanation_text(mission, world->alphabet);
  } else {
    const BuchiAutomaton automaton(mission, world->alphabet);
    std::cout << (format == "hoa" ? to_hoa : to_dot)(automaton, world->alphabet, mission.reading());
  }
}

void show(const std::string& world_name, std::string picture) {
  const auto world = load_world(world_name);
  if (picture.empty()) {
    picture = std::filesystem::path(world_name).stem().string() + "-world.svg";
    if (std::filesystem::exists(picture) &&
        read_start(picture, 400).find(world_picture_mark) == std::string::npos)
      throw InputError(
          "{} is no picture of a world, and would be replaced; name another with --picture",
          picture);
  }
  require_svg_name(picture);
  require_no_input(picture, *world);
  write_file(picture, world_picture(*world));
  for (const std::string& note : world->notes) std::cerr << "genz: " << note << '\n';
  std::cout << picture << '\n';
}

void sample(const std::string& world_name, const Sampling& sampling) {
  std::cout << sampled_suite(*load_world(world_name), sampling).text;
}

void export_policy(ExportArguments arguments) {
  speak_on_stderr(arguments);
  for (const auto& path :
       export_files(arguments.formula, arguments, arguments.folder, arguments.overwrite))
    std::cout << path.string() << '\n';
}

void import(const std::string& weights, const std::string& out, bool overwrite) {
  const GenzPolicy policy = import_weights(weights);
  const std::filesystem::path file = policy.save(out, overwrite);
  std::cerr << std::format("genz: imported a policy for --world {}\n", policy.world_name);
  std::cout << file.string() << '\n';
}

}  // namespace genz::cli
