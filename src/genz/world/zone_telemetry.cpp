#include <algorithm>
#include <complex>

#include "genz/world/zone_batch.hpp"

// A robot's telemetry is its state and its two accelerations; the x and y of each zone, in the
// order of a scene; its own sensors; and under a delay, the actions on their way, oldest first.
namespace genz {
namespace {

namespace robot = point_robot;

constexpr std::array body_columns{robot::x,
                                  robot::y,
                                  robot::heading,
                                  robot::x_speed,
                                  robot::y_speed,
                                  robot::turn_speed,
                                  robot::forward_acceleration,
                                  robot::side_acceleration};
static_assert(body_columns.size() == Zones::body_telemetry);

}  // namespace

int Zones::measurement_size() const {
  return body_telemetry + 2 * zone_count + raw_readings + 2 * delay;
}

void ZoneBatch::telemetry(int env, float* row) {
  const EnvState& own = envs_[env];
  for (const robot::Column column : body_columns) {
    const bool noisy = column == robot::x_speed || column == robot::y_speed;
    *row++ = robots_[column][env] + (noisy ? jitter(env) : 0);
  }
  const Scene seen = scene(env);
  for (const ZoneScene::Zone& zone : std::get<ZoneScene>(seen).zones) {
    *row++ = zone.x + jitter(env);
    *row++ = zone.y + jitter(env);
  }
  read_sensors(env, row += zones_.raw_readings);
  for (int age = 1; age <= zones_.delay; ++age)
    row = std::ranges::copy(own.sent[(own.steps + age) % own.sent.size()], row).out;
}

void ZoneBatch::mimic(int env, const float* row, Label label) {
  EnvState& own = envs_[env];
  noise_ = 0;  // real readings bring their own
  for (const robot::Column column : body_columns) robots_[column][env] = *row++;
  if (std::isnan(own.station.x)) own.station = {robots_[robot::x][env], robots_[robot::y][env]};

  const auto centre = [&](int zone) { return std::complex(row[2 * zone], row[2 * zone + 1]); };
  for (int index = 0; const Beacon& beacon : zones_.beacons) {
    const std::complex<float> first = centre(beacon.first);
    const auto point = first + beacon.along * (centre(beacon.last) - first) + beacon.shift;
    own.beacons[index++] = {point.real(), point.imag(), beacon.radius};
  }
  for (int cluster = 0; cluster < std::ssize(zones_.clusters); ++cluster)
    mark_centres(env, cluster);
  row += 2 * zones_.zone_count;
  for (int column = robot::column_count; column < robots_.columns(); ++column)
    robots_[column][env] = *row++;
  for (int age = 1; age <= zones_.delay; ++age, row += 2) own.sent[age] = {row[0], row[1]};

  // Near an edge, the label and the positions may disagree. The label is the one that counts.
  known_contacts_[env] = {-1, -1};
  touch(env, 1);
  if (labels[env] == label) return;
  labels[env] = label;
  places[env] = nowhere;
  const Circle here{robots_[robot::x][env], robots_[robot::y][env]};
  float least = INFINITY;
  for (int place = 0; place < zones_.place_count; ++place) {
    const float clearance = gap(own.beacons[zones_.place_beacons[place]], here);
    if (zones_.zone_places[place].label != label || clearance >= least) continue;
    least = clearance;
    places[env] = place;
  }
}

}  // namespace genz
