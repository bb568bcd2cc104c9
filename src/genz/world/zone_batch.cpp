#include "genz/world/zone_batch.hpp"

#include <algorithm>
#include <bit>

#include "genz/world/encoded.hpp"

namespace genz {
namespace {

namespace robot = point_robot;

int count_discs(const Zones& zones) {
  int count = 0;
  for (const Cluster& cluster : zones.clusters) count += static_cast<int>(cluster.discs.size());
  return count;
}

float turn_rate(const Cluster& cluster) {
  return cluster.speed > 0 ? cluster.speed / cluster.travel : 0;
}

}  // namespace

std::unique_ptr<Batch> Zones::batch(int lanes, Sensors sensors) const {
  if (sensors == Sensors::encoded) return std::make_unique<Encoded<ZoneBatch>>(*this, lanes);
  return std::make_unique<ZoneBatch>(*this, lanes, sensors);
}

ZoneBatch::ZoneBatch(const Zones& zones, int lanes, Sensors sensors)
    : Batch(lanes),
      zones_(zones),
      sensors_(sensors),
      ground_(*zones.alphabet.background()),
      noise_(zones.noise),
      lanes_(lanes),
      robots_(robot::column_count + zones.raw_readings, lanes),
      centres_(2 * count_discs(zones), lanes),
      contacts_(2, lanes),
      known_contacts_(lanes) {
  for (int index = 0; index < std::ssize(zones.clusters); ++index) {
    const Cluster& cluster = zones.clusters[index];
    moves_ = moves_ || cluster.speed > 0;
    cluster_marks_.push_back(static_cast<int>(marks_.size()));
    for (float bit = 1; const Circle& disc : cluster.discs) {
      marks_.push_back({disc.radius, static_cast<float>(index), bit});
      bit *= 2;
    }
    for (int beacon = zones.cluster_beacons[index]; const auto& names : cluster.names) {
      for (const std::string& name : names)
        every_echo_.push_back({beacon, zones.alphabet.index_of(name)});
      ++beacon;
    }
  }
  for (Lane& lane : lanes_) {
    lane.beacons.resize(zones_.beacons.size());
    lane.echoes.reserve(2 * zones_.beacons.size() + 1);
    lane.sent.resize(zones.delay + 1);
  }
  sightings_.reserve(lanes_[0].echoes.capacity() + 3);
  if (zones.robot) simulation_.emplace(*zones.robot, lanes, robots_, sensors == Sensors::paper);
}

void ZoneBatch::use_threads(int threads) {
  if (simulation_) simulation_->use_threads(threads);
}

void ZoneBatch::reset(int lane, Random random) {
  lanes_[lane].random = random;
  while (!zones_.try_layout(lanes_[lane].random, lanes_[lane].layout)) {
  }
  restart(lane);
}

void ZoneBatch::restart(int lane) {
  const auto [x, y, heading] = lanes_[lane].layout.start;
  start_from(lane, {x, y, heading});
}

void ZoneBatch::reset_to(int lane, const Scene& scene, const State& state) {
  lanes_[lane].layout = zones_.layout_of(std::get<ZoneScene>(scene), state);
  start_from(lane, state);
}

void ZoneBatch::start_from(int lane, const State& state) {
  Lane& own = lanes_[lane];
  own.steps = 0;
  own.station = {state[robot::x], state[robot::y]};
  known_contacts_[lane] = {-1, -1};
  own.sent.assign(zones_.delay + 1, {});
  for (int column = 0; column < robot::column_count; ++column) {
    robots_[column][lane] = column < std::ssize(state) ? state[column] : 0;
  }
  if (simulation_) simulation_->place(lane, state);
  for (int cluster = 0; cluster < std::ssize(zones_.clusters); ++cluster)
    position_cluster(lane, cluster);
  touch(lane, 1);
}

void ZoneBatch::position_cluster(int lane, int index) {
  Lane& own = lanes_[lane];
  const Cluster& cluster = zones_.clusters[index];
  Pose pose = own.layout.clusters[index];
  if (cluster.speed > 0) {
    const float phase =
        own.layout.phases[index] + turn_rate(cluster) * static_cast<float>(own.steps);
    pose.x += cluster.travel * std::cos(phase);
    pose.y += cluster.travel * std::sin(phase);
  }
  const bool turned = !cluster.fixed && cluster.discs.size() > 1;
  const float cosine = turned ? std::cos(pose.heading) : 1;
  const float sine = turned ? std::sin(pose.heading) : 0;
  const int first = zones_.cluster_beacons[index];
  const int faces = first + static_cast<int>(cluster.discs.size());
  for (int beacon = first; beacon < faces; ++beacon) {
    const auto [x, y, radius] = Circle(zones_.beacons[beacon]);
    own.beacons[beacon] = {pose.x + cosine * x - sine * y, pose.y + sine * x + cosine * y, radius};
  }
  const std::complex<float> origin(own.beacons[first].x, own.beacons[first].y);
  const std::complex<float> last(own.beacons[faces - 1].x, own.beacons[faces - 1].y);
  for (int beacon = faces; beacon < zones_.cluster_beacons[index + 1]; ++beacon) {
    const Beacon& fixed = zones_.beacons[beacon];
    const auto point = origin + fixed.along * (last - origin) + fixed.shift;
    own.beacons[beacon] = {point.real(), point.imag(), fixed.radius};
  }
  mark_centres(lane, index);
}

void ZoneBatch::mark_centres(int lane, int index) {
  const Lane& own = lanes_[lane];
  for (int disc = 0; disc < std::ssize(zones_.clusters[index].discs); ++disc) {
    const ColumnView centre = centres_.from_column(2 * (cluster_marks_[index] + disc));
    centre[0][lane] = own.beacons[zones_.cluster_beacons[index] + disc].x;
    centre[1][lane] = own.beacons[zones_.cluster_beacons[index] + disc].y;
  }
}

void ZoneBatch::step(ColumnView actions, std::span<const std::uint8_t> active) {
  const int count = static_cast<int>(lanes_.size());
  const ColumnView controls = zones_.is_point_like() ? robots_.from_column(robot::thrust) : actions;
  for (int control = 0; control < 2 && zones_.is_point_like(); ++control)
    std::copy_n(actions[control], count, controls[control]);
  std::ranges::copy(active, robots_[robot::moving]);
  for (int lane = 0; lane < count && (moves_ || zones_.delay > 0); ++lane) {
    if (active[lane] == 0) continue;
    Lane& own = lanes_[lane];
    ++own.steps;
    for (int control = 0; control < 2 && zones_.delay > 0; ++control) {
      own.sent[(own.steps - 1) % own.sent.size()][control] = actions[control][lane];
      controls[control][lane] = own.sent[own.steps % own.sent.size()][control];
    }
    for (int cluster = 0; cluster < std::ssize(zones_.clusters); ++cluster) {
      if (zones_.clusters[cluster].speed > 0) position_cluster(lane, cluster);
    }
  }
  simulation_ ? simulation_->step(controls, active)
              : robot::step(robots_.data, robots_.stride, count);
  touch(0, count);
}

void ZoneBatch::touch(int first_lane, int count) {
  const ColumnView robots = robots_.from_row(first_lane);
  find_directions(robots[robot::heading], count, robots[robot::cosine], robots[robot::sine]);
  find_contacts(marks_, centres_.from_row(first_lane), robots_.from_row(first_lane), count,
                contacts_.from_row(first_lane));
  const float* x = robots_[robot::x];
  const float* y = robots_[robot::y];
  const float* clusters = contacts_[0];
  const float* covers = contacts_[1];
  const float half_width = zones_.half_width;
  const float half_height = zones_.half_height;
  for (int lane = first_lane; lane < first_lane + count; ++lane) {
    escaped[lane] = std::abs(x[lane]) >= half_width || std::abs(y[lane]) >= half_height ? 1 : 0;
    const Contact contact{clusters[lane], covers[lane]};
    if (contact == known_contacts_[lane]) continue;
    known_contacts_[lane] = contact;
    places[lane] = place_of(static_cast<int>(contact[0]), static_cast<std::uint32_t>(contact[1]));
    labels[lane] = places[lane] == nowhere ? ground_ : zones_.zone_places[places[lane]].label;
  }
}

int ZoneBatch::place_of(int index, std::uint32_t cover) const {
  if (cover == 0) return nowhere;
  // Rounding on an edge can give a cover that no face has; the closest one stands in.
  const Cluster& cluster = zones_.clusters[index];
  const auto first = zones_.zone_places.begin();
  const auto difference = [&](const ZonePlace& place) {
    return std::popcount(place.cover ^ cover);
  };
  return static_cast<int>(std::ranges::min_element(first + cluster.first_place,
                                                   first + cluster.end_place, {}, difference) -
                          first);
}

Scene ZoneBatch::scene(int lane) const {
  const Lane& own = lanes_[lane];
  ZoneScene scene{{}, zones_.half_width, zones_.half_height};
  for (std::size_t index = 0; index < zones_.clusters.size(); ++index) {
    const Cluster& cluster = zones_.clusters[index];
    const float phase =
        own.layout.phases[index] + turn_rate(cluster) * static_cast<float>(own.steps);
    for (std::size_t disc = 0; disc < cluster.discs.size(); ++disc) {
      const auto [x, y, radius] = own.beacons[zones_.cluster_beacons[index] + disc];
      for (const std::string& name : cluster.names[disc]) {
        scene.zones.push_back({name, x, y, radius, cluster.travel, phase, turn_rate(cluster)});
      }
    }
  }
  return scene;
}

State ZoneBatch::state(int lane) const {
  State state{};
  for (int column = 0; column < std::ssize(state); ++column) state[column] = robots_[column][lane];
  return state;
}

}  // namespace genz
