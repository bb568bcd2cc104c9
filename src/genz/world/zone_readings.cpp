#include <algorithm>
#include <bit>

#include "genz/world/zone_batch.hpp"

// The paper's readings are 16 of the body, then a reach and an avoid lidar.
//
// The compact ones are 8 of the body and three lidars. They measure to a region's edge, so one
// policy serves any radius. The avoid lidar fades quickly, so far hazards are no distraction, and
// it shows the walls. The third shows the hint or, when the job is to stay in or to get out, the
// region that the robot is in.
namespace genz {
namespace {

namespace robot = point_robot;

enum LidarIndex : std::uint8_t { reach_lidar, avoid_lidar, context_lidar };

constexpr int paper_body = 16;
constexpr int compact_body = 8;
constexpr LidarResponse paper_response{0, 0.5F};
constexpr LidarResponse hazard_response{1.0F, 2.5F};
constexpr float goal_offset = 1.0F;
constexpr float goal_falloff_across_arena = 3.3F;

}  // namespace

Shape Zones::readings(Sensors sensors) const {
  return {.channels = sensors == Sensors::paper ? paper_body + 2 * lidar_bins
                                                : compact_body + 3 * lidar_bins};
}

ZoneBatch::Echo ZoneBatch::echo_of(int beacon, int lidar) const {
  if (sensors_ == Sensors::paper) return {beacon, lidar, paper_response};
  const float side = 2 * std::max(zones_.half_width, zones_.half_height);
  LidarResponse response = hazard_response;
  if (lidar != avoid_lidar) response = {goal_offset, goal_falloff_across_arena / side};
  response.offset += response.falloff * beacons_[beacon].radius;
  return {beacon, lidar, response};
}

void ZoneBatch::attend(int lane, const Focus& focus) {
  lanes_[lane].echoes.clear();
  lanes_[lane].focus = focus;

  // The paper's readings have no way to say "stay", but reaching for the region comes close.
  const bool staying = sensors_ == Sensors::paper && !focus.has_goal() && focus.avoid[ground_];
  const LabelSet reach = staying ? ~focus.avoid : focus.reach;
  for (int place = 0; place < zones_.place_count; ++place) {
    if (place == focus.target || reach[zones_.zone_places[place].label]) {
      show(lane, place_beacons_[place], reach_lidar);
    }
  }
  show_hazards(lane, focus);
  if (sensors_ == Sensors::compact && focus.hint != nowhere && !focus.avoid[ground_]) {
    show(lane, place_beacons_[focus.hint], context_lidar);
  }
}

/// A disc that is avoided throughout shows as itself. The rest show through their faces.
void ZoneBatch::show_hazards(int lane, const Focus& focus) {
  const auto avoided = [&](int place) {
    return place != focus.target && focus.avoid[zones_.zone_places[place].label];
  };
  for (std::size_t index = 0; index < zones_.clusters.size(); ++index) {
    const Cluster& cluster = zones_.clusters[index];
    std::uint32_t whole = (1U << cluster.discs.size()) - 1;
    for (int place = cluster.first_place; place < cluster.end_place; ++place) {
      if (!avoided(place)) whole &= ~zones_.zone_places[place].cover;
    }
    for (std::uint32_t rest = whole; rest != 0; rest &= rest - 1) {
      show(lane, cluster_beacons_[index] + std::countr_zero(rest), avoid_lidar);
    }
    for (int place = cluster.first_place; place < cluster.end_place; ++place) {
      const ZonePlace& face = zones_.zone_places[place];
      if (!avoided(place) || (face.cover & whole) != 0) continue;
      for (int circle = 0; circle < std::ssize(face.circles); ++circle) {
        show(lane, place_beacons_[place] + circle, avoid_lidar);
      }
    }
  }
}

/// The beacon of a disc around the robot that is allowed throughout, or else that of its face.
int ZoneBatch::surroundings(int lane) const {
  const Focus& focus = lanes_[lane].focus;
  const ZonePlace& here = zones_.zone_places[places[lane]];
  const Cluster& cluster = zones_.clusters[here.cluster];
  std::uint32_t discs = here.cover;
  for (int place = cluster.first_place; place < cluster.end_place; ++place) {
    const ZonePlace& face = zones_.zone_places[place];
    if (place != focus.target && focus.avoid[face.label]) discs &= ~face.cover;
  }
  return discs == 0 ? place_beacons_[places[lane]]
                    : cluster_beacons_[here.cluster] + std::countr_zero(discs);
}

void ZoneBatch::observe(std::span<const int> lanes, float* rows) {
  const int size = zones_.readings(sensors_).size();
  const int body = sensors_ == Sensors::paper ? paper_body : compact_body;
  std::fill_n(rows, lanes.size() * size, 0.0F);
  for (const int lane : lanes) {
    sensors_ == Sensors::paper ? read_paper_body(lane, rows) : read_body(lane, rows);
    const float x = robots_[robot::x][lane];
    const float y = robots_[robot::y][lane];
    const float cosine = robots_[robot::cosine][lane];
    const float sine = robots_[robot::sine][lane];
    const auto echo = [&](float east, float north, LidarResponse response, int lidar) {
      if (zones_.noise > 0) {
        east += jitter(lane);
        north += jitter(lane);
      }
      lidar_.add(cosine * east + sine * north, cosine * north - sine * east, response,
                 rows + body + lidar * lidar_bins);
    };
    const Lane& own = lanes_[lane];
    const auto sense = [&](const Echo& shown) {
      const Circle& circle = own.beacons[shown.beacon];
      echo(circle.x - x, circle.y - y, shown.response, shown.lidar);
    };
    for (const Echo& shown : own.echoes) sense(shown);
    if (sensors_ == Sensors::compact) {
      if (places[lane] != nowhere && (own.focus.reach[ground_] || own.focus.avoid[ground_])) {
        sense(echo_of(surroundings(lane), context_lidar));
      }
      echo(std::copysign(zones_.half_width, x) - x, 0, hazard_response, avoid_lidar);
      echo(0, std::copysign(zones_.half_height, y) - y, hazard_response, avoid_lidar);
    }
    rows += size;
  }
  lidar_.flush();
}

void ZoneBatch::read_body(int lane, float* row) {
  const auto value = [&](robot::Column column) { return robots_[column][lane]; };
  const Lane& own = lanes_[lane];
  const float east = value(robot::x_speed) + jitter(lane);
  const float north = value(robot::y_speed) + jitter(lane);
  row[0] = 2 * (value(robot::cosine) * east + value(robot::sine) * north);
  row[1] = 2 * (value(robot::cosine) * north - value(robot::sine) * east);
  row[2] = value(robot::turn_speed) / 6;
  row[3] = own.focus.reach[ground_] ? 2 : 0;
  row[4] = own.focus.avoid[ground_] ? 2 : 0;
  row[5] = own.focus.has_goal() ? 0 : 2;

  // Under a delay, the actions still on their way are part of the state.
  for (int age = 1; age <= zones_.delay; ++age) {
    const auto [thrust, turn] = own.sent[(own.steps + age) % own.sent.size()];
    row[6] += std::clamp(20 * thrust, -1.0F, 1.0F) / static_cast<float>(zones_.delay);
    row[7] += std::clamp(turn, -1.0F, 1.0F) / static_cast<float>(zones_.delay);
  }
}

void ZoneBatch::read_paper_body(int lane, float* row) const {
  const auto value = [&](robot::Column column) { return robots_[column][lane]; };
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

bool ZoneBatch::survey(int lane, Chart& chart) {
  const bool first = chart.places.empty();
  chart.open_ground = true;
  chart.speed = robot::top_speed;
  chart.places.resize(zones_.place_count);
  for (int place = 0; place < zones_.place_count; ++place) {
    const ZonePlace& face = zones_.zone_places[place];
    const Circle& circle = lanes_[lane].beacons[place_beacons_[place]];
    const float east = circle.x - robots_[robot::x][lane] + jitter(lane);
    const float north = circle.y - robots_[robot::y][lane] + jitter(lane);
    chart.places[place] = {true, face.label, east, north, circle.radius, std::has_single_bit(face.cover)};
  }
  if (!first) return false;

  // Crossing an edge enters or leaves one disc, so faces adjoin when they differ by one.
  chart.degree = 0;
  for (const Cluster& cluster : zones_.clusters) {
    chart.degree = std::max(chart.degree, static_cast<int>(cluster.discs.size()));
  }
  chart.exits.assign(chart.places.size() * chart.degree, nowhere);
  for (int place = 0; place < zones_.place_count; ++place) {
    const ZonePlace& face = zones_.zone_places[place];
    const Cluster& cluster = zones_.clusters[face.cluster];
    for (int other = cluster.first_place; other < cluster.end_place; ++other) {
      const std::uint32_t crossed = face.cover ^ zones_.zone_places[other].cover;
      if (std::has_single_bit(crossed)) chart.exits[place * chart.degree + std::countr_zero(crossed)] = other;
    }
  }
  return true;
}

}  // namespace genz
