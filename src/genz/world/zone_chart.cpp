#include <algorithm>
#include <bit>

#include "genz/world/zone_batch.hpp"

namespace genz {

namespace robot = point_robot;

bool ZoneBatch::survey(int env, Chart& chart) {
  const bool first = chart.places.empty();
  chart.open_ground = true;
  chart.speed = zones_.robot ? zones_.robot->top_speed : robot::top_speed;
  chart.places.resize(zones_.place_count);
  for (int place = 0; place < zones_.place_count; ++place) {
    const ZonePlace& face = zones_.zone_places[place];
    const Circle& circle = envs_[env].beacons[zones_.place_beacons[place]];
    const float east = circle.x - robots_[robot::x][env] + jitter(env);
    const float north = circle.y - robots_[robot::y][env] + jitter(env);
    chart.places[place] = {true,  face.label,    east,
                           north, circle.radius, std::has_single_bit(face.cover)};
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
      if (std::has_single_bit(crossed))
        chart.exits[place * chart.degree + std::countr_zero(crossed)] = other;
    }
  }
  return true;
}

int ZoneBatch::pick_place(int env, bool near, Random& random) const {
  if (near && places[env] != nowhere) {
    const Cluster& cluster = zones_.clusters[zones_.zone_places[places[env]].cluster];
    const int faces = cluster.end_place - cluster.first_place;
    if (faces > 1) return cluster.first_place + random.below(faces);
  }
  return random.below(zones_.place_count);
}

}  // namespace genz
