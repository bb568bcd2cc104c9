#include "genz/evaluate/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace genz {
namespace {

constexpr double z95 = 1.959964;

}  // namespace

Figures average(std::span<const Figures> tasks) {
  Figures result;
  for (const auto& [name, field] : figure_fields) {
    const auto count = std::ranges::count_if(
        tasks, [&](const Figures& task) { return (task.*field).has_value(); });
    if (count == 0) continue;
    Estimate& mean = (result.*field).emplace();
    for (const auto part : {&Estimate::mean, &Estimate::low, &Estimate::high}) {
      for (const Figures& task : tasks) mean.*part += (task.*field).value_or(Estimate()).*part;
      mean.*part /= static_cast<double>(count);
    }
  }
  if (std::ranges::any_of(tasks, [](const Figures& task) { return task.success && !task.steps; }))
    result.steps.reset();
  return result;
}

Estimate across_seeds(std::span<const double> values) {
  const auto count = static_cast<double>(values.size());
  const double mean = std::reduce(values.begin(), values.end()) / count;
  if (values.size() < 2) return {mean, mean, mean};
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);

  // Past this table, the series in 1/ν is good to three digits.
  constexpr std::array quantiles{12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262};
  const double freedom = count - 1;
  const double quantile = values.size() - 2 < quantiles.size()
                              ? quantiles[values.size() - 2]
                              : z95 + 2.372 / freedom + 3.1 / (freedom * freedom);
  const double half = quantile * std::sqrt(squares / freedom / count);
  return {mean, mean - half, mean + half};
}

void Sums::add(long value) {
  *this += {1, value, value * value};
}

Sums& Sums::operator+=(const Sums& other) {
  count += other.count;
  total += other.total;
  squares += other.squares;
  return *this;
}

std::optional<Estimate> Sums::estimate() const {
  if (count == 0) return std::nullopt;
  const auto samples = static_cast<double>(count);
  const double mean = static_cast<double>(total) / samples;
  const double spread = std::max(0.0, static_cast<double>(squares) / samples - mean * mean);
  const double half = z95 * std::sqrt(spread / std::max(samples - 1, 1.0));
  return Estimate{mean, mean - half, mean + half};
}

void Score::add(const EpisodeSummary& episode) {
  ++outcomes[static_cast<int>(episode.outcome)];
  if (episode.status) ++statuses[static_cast<int>(*episode.status)];
  if (is_success(episode.outcome)) steps.add(episode.steps_to_success());
  if (episode.outcome != Outcome::violated) visits.add(episode.visits);
  all_steps += episode.steps;
  interventions += episode.interventions;
  bumps += episode.bumps;
}

Score& Score::operator+=(const Score& other) {
  std::ranges::transform(outcomes, other.outcomes, outcomes.begin(), std::plus());
  std::ranges::transform(statuses, other.statuses, statuses.begin(), std::plus());
  steps += other.steps;
  visits += other.visits;
  all_steps += other.all_steps;
  interventions += other.interventions;
  bumps += other.bumps;
  return *this;
}

long Score::episodes() const {
  return std::reduce(outcomes.begin(), outcomes.end());
}

Estimate Score::share(long part) const {
  const auto samples = static_cast<double>(episodes());
  const double mean = static_cast<double>(part) / samples;
  const double pull = z95 * z95 / samples;
  const double centre = (mean + pull / 2) / (1 + pull);
  const double half = std::sqrt(pull * mean * (1 - mean) + pull * pull / 4) / (1 + pull);
  return {mean, part == 0 ? 0 : centre - half, part == episodes() ? 1 : centre + half};
}

}  // namespace genz
