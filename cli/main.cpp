#include <CLI/CLI.hpp>
#include <charconv>
#include <iostream>

#include "commands.hpp"
#include "genz/core/error.hpp"
#include "genz/core/text.hpp"
#include "genz/core/version.hpp"
#include "genz/worlds/registry.hpp"
#include "interrupt.hpp"

namespace genz::cli {
namespace {

constexpr int bad_input = 2;

/// CLI11 alone would read 010 as octal and wrap −1 round to a huge seed.
CLI::Validator whole_number(std::uint64_t low, std::uint64_t high) {
  const auto check = [=](std::string& text) -> std::string {
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || *end != '\0' || value < low || value > high) {
      return std::format("'{}' is not a whole number from {} to {}", text, low, high);
    }
    text = std::to_string(value);
    return "";
  };
  return {check, ""};
}

CLI::Option* add_world(CLI::App& command, std::string& world) {
  return command
      .add_option("--world", world,
                  "A world file, or one of " + join(bundled_names("worlds"), ", "))
      ->type_name("W")
      ->capture_default_str();
}

void add_seed(CLI::App& command, std::uint64_t& seed) {
  command.add_option("--seed", seed, "The same seed gives the same result")
      ->type_name("S")
      ->transform(whole_number(0, UINT64_MAX))
      ->capture_default_str();
}

void add_threads(CLI::App& command, int& threads) {
  command.add_option("--threads", threads, "Threads to use; every core by default")
      ->type_name("T")
      ->transform(whole_number(1, 1024));
}

void add_method(CLI::App& command, std::string& method) {
  command.add_option("--method", method, "genz by default, or a method that the paper compares")
      ->type_name("M")
      ->check(CLI::IsMember(method_names()));
}

void add_policy(CLI::App& command, AgentRequest& request) {
  command
      .add_option(
          "--policy", request.policy,
          "A policy file or a run's folder; by default a bundled one, unless that falls short")
      ->type_name("P");
  command.add_flag("--allow-misfit", request.allow_misfit,
                   "Use the policy even if it fails its check in this world");
}

void add_follow_options(CLI::App& command, FollowArguments& arguments) {
  add_world(command, arguments.world)->default_str("the policy's own, or else zones");
  add_method(command, arguments.method);
  add_policy(command, arguments);
  command
      .add_option("--planner", arguments.planner,
                  "greedy is the paper's; lookahead (the default) weighs the whole task; optimal "
                  "searches a grid's full map")
      ->type_name("NAME")
      ->check(CLI::IsMember(planner_names()));
  command.add_flag("--written-order", arguments.written_order,
                   "Take GF goals in the order written, not in the best one");
  command.add_flag("!--no-switching", arguments.switching,
                   "With greedy, never set a subgoal aside");
  command.add_flag(
      "!--no-shield", arguments.shield,
      "With lookahead, never overrule the policy, even if it is unsafe or has stalled");
  command
      .add_option("--episodes", arguments.episodes,
                  "Episodes of each formula, each on a new layout")
      ->type_name("N")
      ->transform(whole_number(1, episode_limit))
      ->capture_default_str();
  command
      .add_option("--horizon", arguments.horizon,
                  "The most steps in an episode; by default the suite's or the world's")
      ->type_name("H")
      ->transform(whole_number(1, horizon_limit));
  add_seed(command, arguments.seed);
  add_threads(command, arguments.threads);
  command.add_option("--trace", arguments.trace, "Write every episode, one to a line")
      ->type_name("F.jsonl");
  command.add_option("--picture", arguments.picture, "Draw the first episodes as an animated SVG")
      ->type_name("F.svg");
  command.add_flag("--json", arguments.json, "Print JSON");
}

void add_run(CLI::App& app) {
  const auto arguments = std::make_shared<FollowArguments>();
  CLI::App& command = *app.add_subcommand("run", "Follow a formula");
  command
      .add_option("FORMULA", arguments->subject,
                  "In Linear Temporal Logic; put it in single quotes")
      ->type_name("")
      ->required();
  add_follow_options(command, *arguments);
  command.footer(
      "Operators: ! & | -> <-> xor, X (next), F (eventually), G (always), U (until), R, W, M.\n\n"
      "Examples:\n"
      "  genz run '!yellow U (blue & F green)' --picture run.svg\n"
      "  genz run 'GF a & GF b & G !c' --world letter --episodes 1000");
  command.callback([=] { run(*arguments); });
}

void add_eval(CLI::App& app) {
  const auto arguments = std::make_shared<FollowArguments>();
  arguments->episodes = 1000;
  CLI::App& command = *app.add_subcommand("eval", "Run a suite of formulas and print a table");
  command
      .add_option("SUITE", arguments->subject,
                  "A text file with a formula a line, or one of paper, hard, kinds, patterns, "
                  "random, overlap")
      ->type_name("")
      ->required();
  add_follow_options(command, *arguments);
  command.footer(
      "Examples:\n  genz eval paper --world letter --planner greedy\n  genz eval missions.txt "
      "--policy runs/first --json");
  command.callback([=] { evaluate(*arguments); });
}

void add_train(CLI::App& app) {
  using IfPresent = TrainOptions::IfPresent;
  const auto arguments = std::make_shared<TrainArguments>();
  TrainOptions& options = arguments->options;
  CLI::App& command = *app.add_subcommand("train", "Train a policy on random tasks");
  add_world(command, arguments->world)->required();
  add_method(command, arguments->method);
  command
      .add_option("--preset", arguments->preset,
                  "quick (seconds), default (under a minute), general (for any world of its kind), "
                  "paper (the authors' settings), or a file")
      ->type_name("NAME")
      ->capture_default_str();
  command
      .add_option("--set", arguments->overrides,
                  "Change one setting of the preset; may be repeated")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  command.add_option("--start", arguments->start, "Start from this policy's weights")
      ->type_name("FILE");
  add_seed(command, options.seed);
  add_threads(command, options.threads);
  command
      .add_option("--out", options.folder,
                  "Where policy.safetensors, metrics.csv and the checkpoint go")
      ->type_name("DIR")
      ->required();
  command
      .add_flag_callback(
          "--resume", [&options] { options.if_present = IfPresent::resume; },
          "Go on from the checkpoint in DIR, if there is one; with more decisions, past its end")
      ->excludes(command.add_flag_callback(
          "--overwrite", [&options] { options.if_present = IfPresent::overwrite; },
          "Replace the run in DIR"));
  command.footer(
      "Examples:\n  genz train --world zones --preset quick --out runs/first\n  genz train --world "
      "letter --set 'trunk=[64,64]' --set decisions=5e6 --out runs/small");
  command.callback([=] { train(*arguments); });
}

void add_explain(CLI::App& app) {
  struct Arguments {
    std::string formula, world = "zones", picture, format = "text";
  };
  const auto arguments = std::make_shared<Arguments>();
  CLI::App& command =
      *app.add_subcommand("explain", "Show how a formula is read, its automaton and its subgoals");
  command.add_option("FORMULA", arguments->formula, "In Linear Temporal Logic")
      ->type_name("")
      ->required();
  add_world(command, arguments->world);
  command.add_option("--picture", arguments->picture, "Draw the automaton")->type_name("F.svg");
  command.add_option("--format", arguments->format, "Print the explanation, or a Büchi automaton")
      ->check(CLI::IsMember({"text", "hoa", "dot"}));
  command.footer("Example:\n  genz explain '(!yellow U (green | blue)) & G(green => F magenta)'");
  command.callback([=] {
    explain(arguments->formula, arguments->world, arguments->picture, arguments->format);
  });
}

void add_show(CLI::App& app) {
  const auto world = std::make_shared<std::string>();
  const auto picture = std::make_shared<std::string>();
  CLI::App& command =
      *app.add_subcommand("show", "Draw a world with axes and names, and check its regions");
  command.add_option("WORLD", *world, "A world file, or a built-in name")
      ->type_name("")
      ->required();
  command.add_option("--picture", *picture, "By default WORLD-world.svg, in this folder")
      ->type_name("F.svg");
  command.footer("Example:\n  genz show examples/house.toml");
  command.callback([=] { show(*world, *picture); });
}

void add_study(CLI::App& app) {
  const auto name = std::make_shared<std::string>();
  const auto options = std::make_shared<StudyOptions>();
  CLI::App& command =
      *app.add_subcommand("study", "Train and evaluate methods × worlds × seeds × settings");
  command
      .add_option("STUDY", *name, "A TOML file, or one of " + join(bundled_names("studies"), ", "))
      ->type_name("")
      ->required();
  command
      .add_option("--out", options->out,
                  "Where the jobs, tables and report go. Finished jobs are kept")
      ->type_name("DIR")
      ->required();
  add_threads(command, options->threads);
  command.footer(
      "Under mpirun or srun, the ranks share the jobs.\n\nExample:\n  genz study smoke --out "
      "runs/smoke");
  command.callback([=] { study(*name, *options); });
}

void add_sample(CLI::App& app) {
  const auto world = std::make_shared<std::string>("zones");
  const auto sampling = std::make_shared<Sampling>();
  CLI::App& command = *app.add_subcommand("sample", "Print a suite of random nested formulas");
  add_world(command, *world);
  command.add_option("--depth", sampling->depths, "Goals in a row; give several for a group each")
      ->type_name("D")
      ->transform(whole_number(1, 100))
      ->required();
  command.add_option("--count", sampling->count, "Formulas at each depth")
      ->type_name("N")
      ->transform(whole_number(1, 10'000))
      ->capture_default_str();
  command.add_option("--avoid", sampling->avoid, "The most hazards on the way to each goal")
      ->type_name("K")
      ->transform(whole_number(0, label_limit))
      ->capture_default_str();
  add_seed(command, sampling->seed);
  command.footer("Example:\n  genz sample --world letter --depth 4 8 12 > deep.txt");
  command.callback([=] { sample(*world, *sampling); });
}

void add_generate(CLI::App& app) {
  const auto family = std::make_shared<std::string>();
  const auto seed = std::make_shared<std::uint64_t>();
  std::array<std::vector<std::string>, 2> names;
  for (const Family& one : world_families()) names[one.is_held_out ? 1 : 0].emplace_back(one.name);
  CLI::App& command = *app.add_subcommand("generate", "Print a random world file");
  command
      .add_option("FAMILY", *family,
                  std::format("One of {}; or, held out of all training, {}", join(names[0], ", "),
                              join(names[1], ", ")))
      ->type_name("")
      ->required();
  add_seed(command, *seed);
  command.footer("Example:\n  genz generate door --seed 3 > door.toml");
  command.callback([=] { std::cout << generate_world(*family, *seed); });
}

void add_export(CLI::App& app) {
  const auto arguments = std::make_shared<ExportArguments>();
  CLI::App& command =
      *app.add_subcommand("export", "Write a policy as ONNX, and a formula as a JSON table");
  command.add_option("FORMULA", arguments->formula, "Without one, only the policy is written")
      ->type_name("");
  add_world(command, arguments->world)->default_str("the policy's own, or else zones");
  add_policy(command, *arguments);
  command
      .add_option("--planner", arguments->planner,
                  "The files fly greedy; name it to export even where the default does much better")
      ->type_name("greedy");
  command.add_option("--out", arguments->folder, "Where policy.onnx and mission.json go")
      ->type_name("DIR")
      ->required();
  command.add_flag("--overwrite", arguments->overwrite, "Replace those files");
  command.footer(
      "Example:\n  genz export "
      "'!yellow U blue' --out deploy");
  command.callback([=] { export_policy(*arguments); });
}

void add_import(CLI::App& app) {
  struct Arguments {
    std::string weights, out;
    bool overwrite = false;
  };
  const auto arguments = std::make_shared<Arguments>();
  CLI::App& command =
      *app.add_subcommand("import", "Turn the GenZ-LTL authors' weights into a policy");
  command.add_option("WEIGHTS", arguments->weights, "A safetensors file under their PyTorch names")
      ->type_name("")
      ->required();
  command
      .add_option("--out", arguments->out,
                  "A .safetensors file, or a folder for policy.safetensors")
      ->type_name("P")
      ->required();
  command.add_flag("--overwrite", arguments->overwrite, "Replace that file");
  command.footer("Example:\n  genz import zones_policy.safetensors --out runs/authors");
  command.callback([=] { import(arguments->weights, arguments->out, arguments->overwrite); });
}

/// An unset variable, as in --policy "$RUN", must not quietly mean the default.
void refuse_empty_values(CLI::App& command) {
  const auto check = [](const std::string& text) {
    return std::string(text.empty() ? "its value is empty" : "");
  };
  for (CLI::Option* option : command.get_options()) {
    if (option->nonpositional() && option->get_expected() > 0) option->check(check);
  }
}

int dispatch(int count, char** words) {
  CLI::App app("Trains an agent once, then has it follow any Linear Temporal Logic instruction.",
               "genz");
  app.set_version_flag("--version", std::string("genz ") + version());
  app.require_subcommand(0, 1);
  app.get_formatter()->enable_footer_formatting(false);
  app.footer("Try: genz run '!yellow U (blue & F green)'");
  for (const auto add : {add_run, add_eval, add_train, add_explain, add_show, add_study, add_sample,
                         add_generate, add_export, add_import})
    add(app);
  for (CLI::App* command : app.get_subcommands({})) refuse_empty_values(*command);
  try {
    app.parse(count, words);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : bad_input;
  }
  if (app.get_subcommands().empty()) {
    std::cerr << app.help();
    return bad_input;
  }
  if (!std::cout.flush()) throw std::runtime_error("cannot write the results to standard output");
  return 0;
}

}  // namespace
}  // namespace genz::cli

int main(int count, char** words) try {
  const int status = genz::cli::dispatch(count, words);
  genz::cli::raise_deferred_signal();
  return status;
} catch (const std::exception& error) {
  genz::cli::raise_deferred_signal();
  std::cerr << "genz: " << error.what() << '\n';
  return dynamic_cast<const genz::InputError*>(&error) != nullptr ? genz::cli::bad_input : 1;
}
