#include "genz/app/check.hpp"

#include "genz/evaluate/episodes.hpp"
#include "genz/logic/words.hpp"

namespace genz {
namespace {

constexpr std::size_t most_formulas = 4;
constexpr long episode_count = 128;
constexpr std::uint64_t check_seed = 0xC0FFEE;

constexpr double least_success = 0.8;
constexpr double most_violation = 0.05;
constexpr double least_success_with_no_map = 0.5;
constexpr double most_violation_with_no_map = 0.25;

/// Goals from all through the world's propositions, each avoiding the next where that can be done.
std::vector<std::unique_ptr<Mission>> missions_for(const Alphabet& alphabet) {
  const std::vector<std::string>& names = alphabet.propositions();
  const std::size_t count = std::min(names.size(), most_formulas);
  std::vector<std::unique_ptr<Mission>> missions;
  for (std::size_t index = 0; index < count; ++index) {
    const std::size_t goal = index * names.size() / count;
    const std::string& hazard = names[(goal + 1) % names.size()];
    const bool is_apart = (alphabet.having(names[goal]) & alphabet.having(hazard)).none();
    const std::string way = is_apart ? "!" + spell(hazard) + " U " : "F ";
    if (alphabet.having(names[goal]).any())
      missions.push_back(std::make_unique<Mission>(way + spell(names[goal]), alphabet));
  }
  return missions;
}

/// The world's own, unless that is too short to cross it a few times.
int horizon_for(const World& world) {
  float steps = 0;
  if (const auto* cells = std::get_if<CellSensor>(&world.sensor))
    steps = 10 * static_cast<float>(cells->rows + cells->columns);
  if (const auto* regions = std::get_if<RegionSensor>(&world.sensor))
    steps = 4 * (regions->half_width + regions->half_height) / regions->top_speed;
  return std::max(world.horizon, static_cast<int>(std::min(steps, 1e5F)));
}

}  // namespace

Check Check::of(const Policy& policy, const World& world, bool recovery, int threads,
                const std::function<void()>& poll) {
  Check check{.has_map = world.place_count() > 0 && policy.default_planner(world) != "greedy"};
  const AgentFactory agents = policy.agents(world, {.recovery = recovery});
  const auto missions = missions_for(world.alphabet);
  for (const auto& mission : missions) {
    const EpisodeOptions options{.episodes = episode_count / std::ssize(missions),
                                 .horizon = horizon_for(world),
                                 .seed = check_seed,
                                 .threads = threads,
                                 .keeps_summaries = true,
                                 .poll = poll};
    for (const EpisodeSummary& episode : run_episodes(world, *mission, agents, options).summaries) {
      if (episode.steps == 0 || (check.has_map && episode.status == Status::no_way)) continue;
      ++check.episodes;
      check.successes += is_success(episode.outcome) ? 1 : 0;
      check.violations += episode.outcome == Outcome::violated ? 1 : 0;
    }
  }
  return check;
}

bool Check::passes() const {
  return episodes == 0 || (success() >= (has_map ? least_success : least_success_with_no_map) &&
                           violation() <= (has_map ? most_violation : most_violation_with_no_map));
}

std::string Check::figures() const {
  return std::format("success {:.2f} and violation {:.2f} over {} held-out episodes", success(),
                     violation(), episodes);
}

std::string Check::failure() const {
  const char* advice =
      violation() > 1 - success() - violation()
          ? "with a greater `multiplier_least`, or give the agent more room and less noise"
          : "with a greater `discount` and `patience` if goals are far, or make them easier to "
            "find";
  return std::format("failed its check, with {}; try training for more `decisions`, {}", figures(),
                     advice);
}

CheckedPolicy train_and_check(const Method& method, const Training& training,
                              const TrainOptions& options) {
  CheckedPolicy result{method.train(training, options)};
  if (method.has_planners())
    result.check = Check::of(*result.policy, training.world, false, options.threads, options.poll);
  return result;
}

}  // namespace genz
