#include "genz/app/follow.hpp"
#include "genz/app/library.hpp"
#include "genz/core/text.hpp"
#include "genz/worlds/registry.hpp"
#include "limit.hpp"
#include "measure.hpp"

namespace genz::bench {
namespace {

/// `agent` is a planner or another method. `subject` is a formula for `run`, or a suite for `eval`.
Feature following(const std::string& verb, const std::string& subject, const std::string& world,
                  const std::string& agent, long episodes, const std::string& file_option = "") {
  const bool is_suite = verb == "eval";
  const std::string agent_option = contains(planner_names(), agent) ? "planner" : "method";
  const std::string file = file_option.empty() ? "" : scratch(file_option);
  FollowRequest request{{.world = world}};
  (agent_option == "planner" ? request.planner : request.method) = agent;
  (file_option == "trace" ? request.trace : request.picture) = file;
  request.episodes = episodes;

  Feature feature{.command = {verb, subject, "--episodes", std::to_string(episodes)}};
  std::string keywords;
  for (const auto& [option, value] : {std::pair<std::string, std::string>{"world", world},
                                      {agent_option, agent},
                                      {file_option, file}}) {
    if (value.empty()) continue;
    feature.command.push_back(std::format("--{}={}", option, value));
    keywords += std::format(", {}='{}'", option, value);
  }
  feature.python = std::format("repr(genz.{}('{}', episodes={}{}))", is_suite ? "evaluate" : "run",
                               subject, episodes, keywords);
  feature.call = [=] {
    benchmark::DoNotOptimize((is_suite ? follow_suite : follow_formula)(subject, request).text());
  };
  feature.other_limit = [=] {
    double seconds = file.empty() ? 0 : printing_limit(file);
    if (!is_suite) return seconds + spot_limit(subject);
    for (const Group& group : read_suite(find_suite(subject, *load_world(world)), method_names())) {
      for (const Task& task : group.tasks) seconds += spot_limit(task.formula);
    }
    return seconds;
  };
  return feature;
}

Feature with_goal(const std::string& goal, Feature feature) {
  feature.goal = goal;
  return feature;
}

/// Random formulas, which nothing has been tuned to.
std::string unseen_suite(const std::string& world) {
  const std::string file = scratch(world + ".txt");
  write_file(file, sampled_suite(*load_world(world), {{2, 5}, 4, 2, 77}).text);
  return file;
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

}  // namespace

void register_following() {
  std::vector<std::string> agents = method_names();
  std::erase(agents, default_method);
  for (const std::string& planner : planner_names()) agents.push_back(planner);
  for (const auto& [world, formula] :
       {std::pair<std::string, std::string>{"letter", "!a U (b & F c)"},
        {"zones", "!yellow U (blue & F green)"}}) {
    const std::string unseen = unseen_suite(world);
    for (const std::string& agent : agents) {
      if (agent == "optimal" && world != "letter") continue;
      const std::string name = std::format(" {} {}", world, agent);
      add_feature("run" + name, with_goal("50 ms", following("run", formula, world, agent, 1)));
      add_feature("eval unseen" + name,
                  following("eval", unseen, world, agent, world == "letter" ? 5000 : 2000));
      if (agent != "greedy" && agent != "lookahead") continue;
      add_feature("eval paper" + name,
                  with_goal("5 s", following("eval", "paper", world, agent, 1000)));
    }
    add_feature("trace " + world, following("eval", "paper", world, "greedy", 100, "trace"));
    add_feature("picture " + world, following("eval", "paper", world, "greedy", 1, "picture"));
  }
  for (const auto& [world, episodes] : {std::pair<std::string, long>{"zones10", 2000},
                                        {"zones-overlap", 2000},
                                        {"zones-mujoco", 50},
                                        {"zones-car", 50}}) {
    add_feature("eval unseen " + world,
                following("eval", unseen_suite(world), world, "lookahead", episodes));
  }
  add_feature(
      "run twelve goals",
      with_goal("1 s", following("run", "Fa & Fb & Fc & Fd & Fe & Ff & Fg & Fh & Fi & Fj & Fk & Fl",
                                 "letter", "lookahead", 1)));
  const auto [formula, world] = wide_task();
  add_feature("run 64 propositions",
              with_goal("1 s", following("run", formula, world, "lookahead", 1)));
  write_file(scratch("fog.toml"),
             "kind = 'grid'\nsize = 256\nview = 9\nregions = [{name = 'goal'}, {name = 'lava', "
             "count = 2000}]");
  add_feature("run in a large grid with a small view",
              with_goal("0.2 s each", following("run", "F goal & G !lava", scratch("fog.toml"),
                                                "lookahead", 10)));
  add_feature("eval hard", following("eval", "hard", "hard-crowd", "lookahead", 200));
}

}  // namespace genz::bench
