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

std::unique_ptr<VectorEnv> Zones::batch(int envs, ObservationForm sensors) const {
  if (sensors == ObservationForm::encoded) return std::make_unique<Encoded<ZoneBatch>>(*this, envs);
  return std::make_unique<ZoneBatch>(*this, envs, sensors);
}

ZoneBatch::ZoneBatch(const Zones& zones, int envs, ObservationForm sensors)
    : VectorEnv(envs),
      zones_(zones),
      sensors_(sensors),
      ground_(*zones.alphabet.background()),
      noise_(zones.noise),
      envs_(envs),
      robots_(robot::column_count + zones.raw_readings, envs),
      centres_(2 * count_discs(zones), envs),
      contacts_(2, envs),
      known_contacts_(envs) {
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
  for (EnvState& env : envs_) {
    env.beacons.resize(zones_.beacons.size());
    env.echoes.reserve(2 * zones_.beacons.size() + 1);
    env.sent.resize(zones.delay + 1);
  }
  sightings_.reserve(envs_[0].echoes.capacity() + 3);
  if (zones.robot)
    simulation_.emplace(*zones.robot, envs, robots_, sensors == ObservationForm::paper);
}

void ZoneBatch::use_threads(int threads) {
  if (simulation_) simulation_->use_threads(threads);
}

void ZoneBatch::reset(int env, Random random) {
  envs_[env].random = random;
  while (!zones_.try_layout(envs_[env].random, envs_[env].layout)) {
  }
  restart(env);
}

void ZoneBatch::restart(int env) {
  const auto [x, y, heading] = envs_[env].layout.start;
  start_from(env, {x, y, heading});
}

void ZoneBatch::reset_to(int env, const Scene& scene, const State& state) {
  envs_[env].layout = zones_.layout_of(std::get<ZoneScene>(scene), state);
  start_from(env, state);
}

void ZoneBatch::start_from(int env, const State& state) {
  EnvState& own = envs_[env];
  own.steps = 0;
  own.station = {state[robot::x], state[robot::y]};
  known_contacts_[env] = {-1, -1};
  own.sent.assign(zones_.delay + 1, {});
  for (int column = 0; column < robot::column_count; ++column) {
    robots_[column][env] = column < std::ssize(state) ? state[column] : 0;
  }
  if (simulation_) simulation_->place(env, state);
  for (int cluster = 0; cluster < std::ssize(zones_.clusters); ++cluster)
    position_cluster(env, cluster);
  touch(env, 1);
}

void ZoneBatch::position_cluster(int env, int index) {
  EnvState& own = envs_[env];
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
  mark_centres(env, index);
}

void ZoneBatch::mark_centres(int env, int index) {
  const EnvState& own = envs_[env];
  for (int disc = 0; disc < std::ssize(zones_.clusters[index].discs); ++disc) {
    const ColumnView centre = centres_.from_column(2 * (cluster_marks_[index] + disc));
    centre[0][env] = own.beacons[zones_.cluster_beacons[index] + disc].x;
    centre[1][env] = own.beacons[zones_.cluster_beacons[index] + disc].y;
  }
}

void ZoneBatch::step(ColumnView actions, std::span<const std::uint8_t> active) {
  const int count = static_cast<int>(envs_.size());
  const ColumnView controls = zones_.is_point_like() ? robots_.from_column(robot::thrust) : actions;
  for (int control = 0; control < 2 && zones_.is_point_like(); ++control)
    std::copy_n(actions[control], count, controls[control]);
  std::ranges::copy(active, robots_[robot::moving]);
  for (int env = 0; env < count && (moves_ || zones_.delay > 0); ++env) {
    if (active[env] == 0) continue;
    EnvState& own = envs_[env];
    ++own.steps;
    for (int control = 0; control < 2 && zones_.delay > 0; ++control) {
      own.sent[(own.steps - 1) % own.sent.size()][control] = actions[control][env];
      controls[control][env] = own.sent[own.steps % own.sent.size()][control];
    }
    for (int cluster = 0; cluster < std::ssize(zones_.clusters); ++cluster) {
      if (zones_.clusters[cluster].speed > 0) position_cluster(env, cluster);
    }
  }
  simulation_ ? simulation_->step(controls, active)
              : robot::step(robots_.data, robots_.stride, count);
  touch(0, count);
}

void ZoneBatch::touch(int first_env, int count) {
  const ColumnView robots = robots_.from_row(first_env);
  find_directions(robots[robot::heading], count, robots[robot::cosine], robots[robot::sine]);
  find_contacts(marks_, centres_.from_row(first_env), robots_.from_row(first_env), count,
                contacts_.from_row(first_env));
  const float* x = robots_[robot::x];
  const float* y = robots_[robot::y];
  const float* clusters = contacts_[0];
  const float* covers = contacts_[1];
  const float half_width = zones_.half_width;
  const float half_height = zones_.half_height;
  for (int env = first_env; env < first_env + count; ++env) {
    escaped[env] = std::abs(x[env]) >= half_width || std::abs(y[env]) >= half_height ? 1 : 0;
    const Contact contact{clusters[env], covers[env]};
    if (contact == known_contacts_[env]) continue;
    known_contacts_[env] = contact;
    places[env] = place_of(static_cast<int>(contact[0]), static_cast<std::uint32_t>(contact[1]));
    labels[env] = places[env] == nowhere ? ground_ : zones_.zone_places[places[env]].label;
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

Scene ZoneBatch::scene(int env) const {
  const EnvState& own = envs_[env];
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

State ZoneBatch::state(int env) const {
  State state{};
  for (int column = 0; column < std::ssize(state); ++column) state[column] = robots_[column][env];
  return state;
}

}  // namespace genz
