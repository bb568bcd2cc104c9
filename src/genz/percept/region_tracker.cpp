#include "genz/percept/region_tracker.hpp"

#include <utility>

#include "genz/percept/point_robot.hpp"

namespace genz {
namespace {

/// The error that is allowed for, in standard deviations.
constexpr float deviations = 3.5F;

/// The weight that a position keeps after each step. Without noise, the last few say it all.
constexpr double noisy_retention = 0.99;
constexpr double exact_retention = 0.8;

/// About the rounding of a position, in metres.
constexpr double least_noise = 2e-6;

/// std::complex's own product checks for infinities, which takes longer than the product.
std::complex<double> times(std::complex<double> left, std::complex<double> right) {
  return {left.real() * right.real() - left.imag() * right.imag(),
          left.real() * right.imag() + left.imag() * right.real()};
}

}  // namespace

RegionTracker::RegionTracker(const RegionSensor& sensor, int envs)
    : sensor_(sensor),
      episodes_(envs),
      group_sums_(envs * sensor.groups.size()),
      disc_sums_(envs * sensor.circles.size()),
      estimates_(envs, sensor.body_columns(), static_cast<int>(sensor.circles.size()),
                 static_cast<int>(sensor.circles.size())),
      controls_(point_robot::control_count, envs) {
  const int delay = sensor.has_known_dynamics ? sensor.delay : 0;
  for (const RegionSensor::Group& group : sensor.groups) {
    step_turns_.push_back(std::polar<double>(1, group.turn_rate));
    delay_turns_.push_back(std::polar<double>(1, static_cast<double>(group.turn_rate) * delay));
  }
}

void RegionTracker::update(const Percepts& sensed, std::span<const int> envs) {
  estimates_.layout_changed = sensed.layout_changed;
  for (const int env : envs) {
    estimates_.labels[env] = sensed.labels[env];
    estimates_.endings[env] = sensed.endings[env];
    estimates_.places[env] = sensed.places[env];
    for (int column = 0; column < sensed.body.columns(); ++column)
      estimates_.body[column][env] = sensed.body[column][env];
    estimate_speeds({sensed, env});
    for (int group = 0; group < std::ssize(sensor_.groups); ++group)
      estimate_group({sensed, env}, group);
    episodes_[env] = {false, Percept{sensed, env}.position()};
  }
  if (sensor_.delay > 0 && sensor_.has_known_dynamics) predict_robots(envs);
}

/// The pose is exact, so its change is a better guide than noisy speeds, unless it has jumped.
void RegionTracker::estimate_speeds(const Percept& sensed) {
  if (sensor_.noise == 0 || !sensor_.has_known_dynamics) return;
  const Episode& own = episodes_[sensed.env];
  const Point moved =
      own.is_new ? Point() : 1 / point_robot::step_time * (sensed.position() - own.last_position);
  for (const auto& [column, speed] :
       {std::pair(body::x_speed, moved.x), {body::y_speed, moved.y}}) {
    const float error = deviations * sensor_.noise;
    estimates_.body[column][sensed.env] =
        std::clamp(speed, sensed.body(column) - error, sensed.body(column) + error);
  }
}

void RegionTracker::estimate_group(const Percept& sensed, int index) {
  const RegionSensor::Group& group = sensor_.groups[index];
  const int env = sensed.env;
  const bool is_exact = sensor_.noise == 0;
  const double retention = episodes_[env].is_new || (is_exact && group.travel == 0) ? 0
                           : is_exact ? exact_retention
                                      : noisy_retention;
  const Complex turn = retention * step_turns_[index];
  auto& [weight, turns] = group_sums_[env * sensor_.groups.size() + index];
  weight = retention * weight + 1;
  turns = times(std::conj(turn), turns) + 1.0;

  // The arm's prior has the deviation `travel`. Its posterior has noise / √information.
  const double noise = std::max<double>(sensor_.noise, least_noise);
  const double share = 1 / weight;
  double information = 0;
  double error = is_exact ? 0 : deviations * noise * std::sqrt(share);
  if (group.travel > 0) {
    information = weight - std::norm(turns) * share + noise * noise / (group.travel * group.travel);
    error += 2 * std::min<double>(group.travel, deviations * noise / std::sqrt(information));
  }

  for (int circle = group.first_circle; circle < group.first_circle + group.discs; ++circle) {
    const Complex now(sensed.all.centres[2 * circle][env], sensed.all.centres[2 * circle + 1][env]);
    auto& [positions, unturned] = disc_sums_[env * sensor_.circles.size() + circle];
    positions = retention * positions + now;
    Complex position = positions * share;
    Complex arm;
    if (group.travel > 0) {
      unturned = times(turn, unturned) + now;
      arm = (unturned - times(std::conj(turns), position)) / information;
      const Complex centre = is_exact ? now - arm : position - times(turns, arm) * share;
      arm = times(arm, delay_turns_[index]);
      position = centre + arm;
    }
    estimates_.centres[2 * circle][env] = static_cast<float>(position.real());
    estimates_.centres[2 * circle + 1][env] = static_cast<float>(position.imag());
    for (int column = 3 * circle; const double value : {arm.real(), arm.imag(), error})
      estimates_.tracks[column++][env] = static_cast<float>(value);
  }
  sensor_.place_overlaps(group, estimates_, env);
  for (int column = 3 * (group.first_circle + group.discs); column < 3 * group.end_circle; ++column)
    estimates_.tracks[column][env] = estimates_.tracks[column - 3][env];
}

/// Plays the actions that are still on their way, and leaves none pending.
void RegionTracker::predict_robots(std::span<const int> envs) {
  Columns& robots = estimates_.body;
  std::fill_n(controls_[point_robot::moving], estimates_.size(), 0.0F);
  for (const int env : envs) controls_[point_robot::moving][env] = 1;
  for (int column = sensor_.first_pending_column(); column < robots.columns(); column += 2) {
    for (const int env : envs) {
      controls_[point_robot::thrust][env] = std::exchange(robots[column][env], 0);
      controls_[point_robot::turn][env] = std::exchange(robots[column + 1][env], 0);
    }
    point_robot::step(robots.data, controls_.data, controls_.stride, estimates_.size());
  }
  find_directions(robots[body::heading], estimates_.size(), robots[body::cosine],
                  robots[body::sine]);
}

}  // namespace genz
