#include "genz/world/zone_readings.hpp"

#include <algorithm>
#include <bit>

#include "genz/world/encoded.hpp"
#include "genz/world/zone_batch.hpp"

// The paper's readings are 16 of the body, then a reach and an avoid lidar.
//
// The compact ones are 16 of the body and the nearest things, and three lidars. They measure to a
// region's edge, so one policy serves any radius. The avoid lidar fades quickly, so far hazards
// are no distraction, and it shows the walls. The third shows the hint or, when the job is to stay
// in or to get out, the region that the robot is in. With no job but to keep safe, it shows where
// the robot stopped, so that it has something to hold on to. The robot drives as well backward as
// forward, so the readings are mirrored to put the nearest goal ahead and to the left: one lesson
// then serves for four. Other robots' readings are not mirrored, and end with their own sensors.
namespace genz {
namespace {

namespace robot = point_robot;
using namespace zone_readings;

enum LidarIndex : std::uint8_t { reach_lidar, avoid_lidar, context_lidar };

/// The direction of a circle's centre, and how far off its edge is.
struct Bearing {
  float ahead = 0;
  float left = 0;
  float clearance = INFINITY;
};

Bearing bearing_of(const Circle& circle) {
  const float distance = std::sqrt(circle.x * circle.x + circle.y * circle.y) + 1e-6F;
  return {circle.x / distance, circle.y / distance, distance - circle.radius};
}

/// Steep within braking distance of an edge, and 0 far from it.
float closeness(const Bearing& bearing) {
  return std::max(0.0F, 2 - 4 * bearing.clearance);
}

}  // namespace

ChannelLayout Zones::channel_layout() const {
  const int own = body_readings + raw_readings;
  return {static_cast<int>(alphabet.propositions().size()), lidar_bins, own, own};
}

Shape Zones::readings(ObservationForm sensors) const {
  if (sensors == ObservationForm::encoded) return encoded_readings(*this);
  return {.channels = body_readings + (sensors == ObservationForm::paper ? 2 : 3) * lidar_bins +
                      raw_readings};
}

Shape Zones::full_readings() const {
  return {.channels = body_readings +
                      static_cast<int>(alphabet.propositions().size()) * lidar_bins + raw_readings};
}

ZoneBatch::Echo ZoneBatch::echo_of(int beacon, int lidar) const {
  if (sensors_ == ObservationForm::paper) return {beacon, lidar, paper_response};
  const float side = 2 * std::max(zones_.half_width, zones_.half_height);
  LidarResponse response = hazard_response;
  if (lidar != avoid_lidar) response = goal_response(side);
  response.offset += response.falloff * zones_.beacons[beacon].radius;
  return {beacon, lidar, response};
}

void ZoneBatch::set_subgoal(int env, const Subgoal& subgoal) {
  EnvState& own = envs_[env];
  if (own.subgoal.has_goal() || own.subgoal.avoid[ground_])
    own.station = {robots_[robot::x][env], robots_[robot::y][env]};
  own.echoes.clear();
  own.subgoal = subgoal;

  // The paper's readings have no way to say "stay", but reaching for the region comes close.
  const bool staying =
      sensors_ == ObservationForm::paper && !subgoal.has_goal() && subgoal.avoid[ground_];
  const LabelSet reach = staying ? ~subgoal.avoid : subgoal.reach;
  for (int place = 0; place < zones_.place_count; ++place) {
    if (place == subgoal.target || reach[zones_.zone_places[place].label]) {
      show(env, zones_.place_beacons[place], reach_lidar);
    }
  }
  show_hazards(env, subgoal);
  if (sensors_ == ObservationForm::compact && subgoal.hint != nowhere && !subgoal.avoid[ground_]) {
    show(env, zones_.place_beacons[subgoal.hint], context_lidar);
  }
}

/// A disc that is avoided throughout shows as itself. The rest show through their faces.
void ZoneBatch::show_hazards(int env, const Subgoal& subgoal) {
  const auto avoided = [&](int place) {
    return place != subgoal.target && subgoal.avoid[zones_.zone_places[place].label];
  };
  for (std::size_t index = 0; index < zones_.clusters.size(); ++index) {
    const Cluster& cluster = zones_.clusters[index];
    std::uint32_t whole = (1U << cluster.discs.size()) - 1;
    for (int place = cluster.first_place; place < cluster.end_place; ++place) {
      if (!avoided(place)) whole &= ~zones_.zone_places[place].cover;
    }
    for (std::uint32_t rest = whole; rest != 0; rest &= rest - 1) {
      show(env, zones_.cluster_beacons[index] + std::countr_zero(rest), avoid_lidar);
    }
    for (int place = cluster.first_place; place < cluster.end_place; ++place) {
      const ZonePlace& face = zones_.zone_places[place];
      if (!avoided(place) || (face.cover & whole) != 0) continue;
      for (int circle = 0; circle < std::ssize(face.circles); ++circle) {
        show(env, zones_.place_beacons[place] + circle, avoid_lidar);
      }
    }
  }
}

/// The beacon of a disc around the robot that is allowed throughout, or else that of its face.
int ZoneBatch::surroundings(int env) const {
  const Subgoal& subgoal = envs_[env].subgoal;
  const ZonePlace& here = zones_.zone_places[places[env]];
  const Cluster& cluster = zones_.clusters[here.cluster];
  std::uint32_t discs = here.cover;
  for (int place = cluster.first_place; place < cluster.end_place; ++place) {
    const ZonePlace& face = zones_.zone_places[place];
    if (place != subgoal.target && subgoal.avoid[face.label]) discs &= ~face.cover;
  }
  return discs == 0 ? zones_.place_beacons[places[env]]
                    : zones_.cluster_beacons[here.cluster] + std::countr_zero(discs);
}

void ZoneBatch::observe(std::span<const int> envs, float* rows) {
  const int size = zones_.readings(sensors_).size();
  std::fill_n(rows, envs.size() * size, 0.0F);
  for (const int env : envs) {
    sight(env, envs_[env].echoes, sensors_ == ObservationForm::compact);
    blur(env);
    sensors_ == ObservationForm::paper ? read_paper(env, rows) : read_compact(env, rows);
    draw_lidars(env, rows + body_readings);
    rows += size;
    read_sensors(env, rows);
  }
  lidar_.flush();
}

void ZoneBatch::observe_everything(float* rows) {
  const int size = zones_.full_readings().size();
  std::fill_n(rows, envs_.size() * size, 0.0F);
  for (int env = 0; env < std::ssize(envs_); ++env, rows += size) {
    read_everything(env, 0, rows, rows + body_readings);
    read_sensors(env, rows + size);
  }
  lidar_.flush();
}

void ZoneBatch::observe_channels(std::span<const int> envs, float* rows) {
  const ChannelLayout layout = zones_.channel_layout();
  std::fill_n(rows, envs.size() * layout.size(), 0.0F);
  for (const int env : envs) {
    read_everything(env, goal_offset, rows + layout.size() - layout.own, rows);
    read_sensors(env, rows += layout.size());
  }
  lidar_.flush();
}

/// The paper's readings, with the lidars multiplied by exp(`gain`).
void ZoneBatch::read_everything(int env, float gain, float* body, float* lidars) {
  for (Echo& echo : every_echo_) echo.response = {gain, paper_response.falloff};
  envs_[env].mirror = {1, 1};
  sight(env, every_echo_, false);
  blur(env);
  read_paper(env, body);
  draw_lidars(env, lidars);
}

void ZoneBatch::read_sensors(int env, float* end_of_row) const {
  for (int index = -zones_.raw_readings; index < 0; ++index)
    end_of_row[index] = robots_[robots_.columns() + index][env];
}

void ZoneBatch::blur(int env) {
  if (noise_ == 0) return;
  for (Sighting& sighting : sightings_) {
    sighting.circle.x += jitter(env);
    sighting.circle.y += jitter(env);
  }
}

void ZoneBatch::draw_lidars(int env, float* lidars) {
  const auto [front, side] = envs_[env].mirror;
  for (const auto& [circle, lidar, response] : sightings_) {
    lidar_.add(front * circle.x, side * circle.y, response, lidars + lidar * lidar_bins);
  }
}

void ZoneBatch::interpret(std::span<const int> envs, ColumnView answers, ColumnView actions) const {
  const float thrust =
      sensors_ == ObservationForm::compact && zones_.is_point_like() ? compact_thrust : 1;
  for (std::size_t row = 0; row < envs.size(); ++row) {
    const auto [front, side] = envs_[envs[row]].mirror;
    for (int control = 0; control < zones_.actions.size; ++control) {
      const float action = (control == 0 ? front * thrust : front * side) * answers[control][row];
      actions[control][envs[row]] = std::min(std::max(action, -1.0F), 1.0F);
    }
  }
}

void ZoneBatch::sight(int env, std::span<const Echo> echoes, bool with_context) {
  const float x = robots_[robot::x][env];
  const float y = robots_[robot::y][env];
  const float cosine = robots_[robot::cosine][env];
  const float sine = robots_[robot::sine][env];
  const EnvState& own = envs_[env];
  sightings_.resize(echoes.size() + (with_context ? 3 : 0));
  Sighting* next = sightings_.data();
  const auto add = [&](const Circle& circle, int lidar, LidarResponse response) {
    const float east = circle.x - x;
    const float north = circle.y - y;
    *next++ = {{cosine * east + sine * north, cosine * north - sine * east, circle.radius},
               lidar,
               response};
  };
  for (const auto& [beacon, lidar, response] : echoes) add(own.beacons[beacon], lidar, response);
  if (!with_context) return;

  if (places[env] != nowhere && (own.subgoal.reach[ground_] || own.subgoal.avoid[ground_])) {
    const auto [beacon, lidar, response] = echo_of(surroundings(env), context_lidar);
    add(own.beacons[beacon], lidar, response);
  } else if (!own.subgoal.has_goal()) {
    add(own.station, context_lidar, station_response);
  }
  add({std::copysign(zones_.half_width, x), y}, avoid_lidar, hazard_response);
  add({x, std::copysign(zones_.half_height, y)}, avoid_lidar, hazard_response);
  sightings_.resize(next - sightings_.data());
}

void ZoneBatch::read_compact(int env, float* row) {
  const auto value = [&](robot::Column column) { return robots_[column][env]; };
  EnvState& own = envs_[env];

  // The nearest thing on each lidar. With no goal, the context takes its part.
  std::array<const Circle*, 3> nearest{};
  std::array<float, 3> least{INFINITY, INFINITY, INFINITY};
  for (const auto& [circle, lidar, response] : sightings_) {
    const float clearance = gap(circle, {});
    nearest[lidar] = clearance < least[lidar] ? &circle : nearest[lidar];
    least[lidar] = std::min(least[lidar], clearance);
  }
  if (nearest[reach_lidar] == nullptr) std::swap(nearest[reach_lidar], nearest[context_lidar]);
  const Bearing hazard = bearing_of(*nearest[avoid_lidar]);
  const Bearing goal =
      nearest[reach_lidar] != nullptr ? bearing_of(*nearest[reach_lidar]) : Bearing();
  if (zones_.is_point_like())
    own.mirror = {std::copysign(1.0F, goal.ahead), std::copysign(1.0F, goal.left)};
  const auto [front, side] = own.mirror;

  const float east = 2 * (value(robot::x_speed) + jitter(env));
  const float north = 2 * (value(robot::y_speed) + jitter(env));
  const float forward = value(robot::cosine) * east + value(robot::sine) * north;
  const float sideways = value(robot::cosine) * north - value(robot::sine) * east;
  row[0] = front * forward;
  row[1] = side * sideways;
  row[2] = front * side * value(robot::turn_speed) / 6;
  row[3] = own.subgoal.reach[ground_] ? 2 : 0;
  row[4] = own.subgoal.avoid[ground_] ? 2 : 0;
  row[5] = own.subgoal.has_goal() ? 0 : 2;
  row[6] = 2 * front * goal.ahead;
  row[7] = 2 * side * goal.left;
  row[8] = closeness(goal);
  row[9] = forward * goal.ahead + sideways * goal.left;
  row[10] = closeness(hazard);
  row[11] = (forward * hazard.ahead + sideways * hazard.left) * std::min(1.0F, row[10]);
  if (const Circle* context = nearest[context_lidar]) {
    // How the way bends at the goal.
    const Bearing onward =
        bearing_of({context->x - nearest[reach_lidar]->x, context->y - nearest[reach_lidar]->y});
    row[12] = 2 * (goal.ahead * onward.ahead + goal.left * onward.left);
    row[13] = 2 * front * side * (goal.ahead * onward.left - goal.left * onward.ahead);
  }
  // Under a delay, the actions still on their way are part of the state.
  for (int age = 1; age <= zones_.delay; ++age) {
    const auto [thrust, turn] = own.sent[(own.steps + age) % own.sent.size()];
    row[14] += front * std::clamp(20 * thrust, -1.0F, 1.0F) / static_cast<float>(zones_.delay);
    row[15] += front * side * turn / static_cast<float>(zones_.delay);
  }
}

void ZoneBatch::read_paper(int env, float* row) const {
  const auto value = [&](robot::Column column) { return robots_[column][env]; };
  const auto wall = [](float offset) { return std::exp(-std::abs(offset)); };
  const float cosine = value(robot::cosine);
  const float sine = value(robot::sine);
  row[0] = value(robot::forward_acceleration);
  row[1] = value(robot::side_acceleration);
  row[2] = 9.81F;
  row[3] = cosine * value(robot::x_speed) + sine * value(robot::y_speed);
  row[4] = cosine * value(robot::y_speed) - sine * value(robot::x_speed);
  row[8] = value(robot::turn_speed);
  row[9] = -0.5F * sine;
  row[10] = -0.5F * cosine;
  row[12] = wall(value(robot::x) - zones_.half_width);
  row[13] = wall(value(robot::y) + zones_.half_height);
  row[14] = wall(value(robot::x) + zones_.half_width);
  row[15] = wall(value(robot::y) - zones_.half_height);
}

}  // namespace genz
