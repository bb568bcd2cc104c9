#include "genz/methods/genz/probe.hpp"

#include <numeric>

#include "genz/core/text.hpp"
#include "genz/methods/genz/policy.hpp"

namespace genz {
namespace {

constexpr int longest_hold = 8;

/// The probe keeps each action this long, and takes at least this many steps in all and in a copy.
constexpr int block_steps = 2 * longest_hold;
constexpr int probe_steps = 4096;
constexpr int probe_steps_of_copy = 4 * block_steps;

constexpr std::size_t least_entries = 12;

/// How much the readings may change within one decision. At 1, they would be unrelated.
constexpr double most_change = 0.08;

/// An episode has at least this many decisions; one that random actions cut short, the second.
constexpr int least_decisions = 100;
constexpr int least_decisions_to_live = 20;

/// The discount looks ahead over this share of an episode, within these numbers of decisions.
constexpr float foresight_share = 1.0F / 12;
constexpr float least_foresight = 12;
constexpr float most_foresight = 40;

/// A subgoal is given up after this many times as long.
constexpr float patience_ratio = 4;

/// What happened under random actions.
struct Probe {
  Probe(const World& world, ObservationForm form, Random random) : copies(world.copies) {
    const auto& sensor = std::get<ChannelSensor>(world.sensor);
    const int own = sensor.readings > 0 ? sensor.readings : sensor.measurement_size();
    const int strengths = sensor.channel > 0 ? sensor.propositions : 0;
    width = own + strengths;
    const ActionDistribution distribution = distribution_for(world.actions, OutputForm::plain);
    const auto observer = make_subgoal_observer(world, form, copies);
    const auto simulator = world.make_env(copies, false);
    const Percepts& percepts = simulator->percepts();
    const Columns answers(world.actions.size, copies);
    const Columns actions(world.actions.size, copies);
    const std::vector<std::uint8_t> active(copies, 1);

    simulator->reset_all(random.fork(0));
    // Where episodes are too short for an action to be kept, only the channels need measuring.
    const int steps = std::max(probe_steps_of_copy, probe_steps / copies) /
                      (world.horizon < 2 * least_decisions ? 4 : 1);
    for (int step = 0; step < steps; ++step) {
      for (const int env : percepts.every_env) {
        const float* row = sensor.row_of({percepts, env});
        std::copy_n(row, own, std::back_inserter(readings));
        for (const float* channel = row + sensor.readings; std::ssize(readings) % width != 0;
             channel += sensor.channel)
          readings.push_back(std::reduce(channel, channel + sensor.channel));
        watch_channels(world, {percepts, env});
        endings.push_back(percepts.endings[env]);
        if (step % block_steps == 0) distribution.draw_uniformly(random, answers.from_row(env));
      }
      observer->decode(percepts.every_env, answers, actions);
      simulator->step(actions, active);
    }
  }

  void watch_channels(const World& world, const Percept& percept) {
    const auto& sensor = std::get<ChannelSensor>(world.sensor);
    const std::vector<std::string>& names = world.alphabet.propositions();
    const float* channels = sensor.row_of(percept) + sensor.readings;
    last_strengths.resize(copies * names.size());
    for (std::size_t name = 0; name < names.size(); ++name) {
      float& last = last_strengths[percept.env * names.size() + name];
      const bool is_inside = contains(world.alphabet.names(percept.label()), names[name]);
      if (is_inside && last > 0) entry_strengths.push_back(last);
      last = 0;
      const std::span channel(channels + name * sensor.channel, sensor.channel);
      for (int index = 0; !is_inside && index < sensor.channel; ++index)
        last = std::max(last, strength_around(channel, index));
      strongest_outside = std::max(strongest_outside, last);
      if (percept.ending() != Ending::none) last = 0;
    }
  }

  /// How strong a channel is at the edge of its region: on the last steps before it is entered. Two
  /// regions in one direction can make it stronger, so the greatest serves only if those are few.
  [[nodiscard]] float channel_edge() {
    if (entry_strengths.size() < least_entries) return strongest_outside;
    const auto chosen = entry_strengths.begin() + std::ssize(entry_strengths) * 3 / 4;
    std::ranges::nth_element(entry_strengths, chosen);
    return *chosen;
  }

  /// Half the mean square of a reading's change over `lag` steps of one action, as a share of its
  /// variance. It is averaged over the readings that change often, and so not over a flag beside a
  /// body's speeds; or, if there are none, over those that change at all.
  [[nodiscard]] double change_over(int lag) const {
    std::array<std::vector<double>, 2> shares;  // of the rare and the frequent
    for (int reading = 0; reading < width; ++reading) {
      const auto at = [&](std::size_t row) -> double { return readings[row * width + reading]; };
      double changes = 0, changed = 0, count = 0, sum = 0, squares = 0;
      for (std::size_t row = 0; row + lag * copies < endings.size(); ++row) {
        if (!is_unbroken(row, lag)) continue;
        const double later = at(row + lag * copies);
        changes += (later - at(row)) * (later - at(row));
        changed += later != at(row) ? 1 : 0;
        sum += later - at(0);
        squares += (later - at(0)) * (later - at(0));
        ++count;
      }
      if (changes == 0) continue;
      shares[changed > count / 2 ? 1 : 0].push_back(
          std::min(1.0, changes / 2 / (squares - sum * sum / count + 1e-30)));
    }
    const std::vector<double>& chosen = shares[shares[1].empty() ? 0 : 1];
    return chosen.empty()
               ? 1
               : std::reduce(chosen.begin(), chosen.end()) / static_cast<double>(chosen.size());
  }

  [[nodiscard]] bool is_unbroken(std::size_t row, int lag) const {
    for (int step = 0; step < lag; ++step) {
      if (endings[row + step * copies] != Ending::none) return false;
    }
    return static_cast<int>(row / copies % block_steps) + lag <= block_steps;
  }

  /// The mean number of steps until the world terminates.
  [[nodiscard]] long lifetime() const {
    return std::ssize(endings) / std::max(1L, std::ranges::count(endings, Ending::terminated));
  }

  int copies;
  int width;
  std::vector<float> readings;  ///< for each copy and step, with each channel's total
  std::vector<Ending> endings;
  std::vector<float> last_strengths;  ///< of each copy's channels; 0 inside their regions
  std::vector<float> entry_strengths;
  float strongest_outside = 0;
};

int hold_for(const Probe& probe, int horizon) {
  const long most = std::min<long>(
      {longest_hold, horizon / least_decisions, probe.lifetime() / least_decisions_to_live});
  int hold = 1;
  while (hold < most && probe.change_over(hold + 1) <= most_change) ++hold;
  return hold;
}

}  // namespace

Recipe probed(Recipe recipe, const World& world, Random random) {
  if (!world.moves_in_lockstep()) return recipe;
  Probe probe(world, recipe.sensors, random);
  if (const float edge = probe.channel_edge(); edge > 0) recipe.channel_edge = edge;
  if (recipe.hold == 0)
    recipe.hold = recipe.learner.is_off_policy() ? hold_for(probe, world.horizon) : 1;
  const auto hold = static_cast<float>(recipe.hold);
  if (recipe.discount == 0) {
    const float decisions = foresight_share * static_cast<float>(world.horizon) / hold;
    recipe.discount = 1 - 1 / std::clamp(decisions, least_foresight, most_foresight);
  }
  if (recipe.patience == 0)
    recipe.patience = static_cast<int>(
        std::min<float>(patience_ratio * hold / (1 - recipe.discount), horizon_limit));
  return recipe;
}

}  // namespace genz
