#include "genz/worlds/planar/planar.hpp"

#include <algorithm>
#include <complex>

#include "genz/core/error.hpp"

namespace genz {
namespace {

constexpr float robot_keep_out = 0.4F;

/// Fixed regions may be packed closely, so the robot may start this much nearer to them.
constexpr float robot_leeway = 0.3F;

/// How far a given layout may be from what the world's file says, in metres.
constexpr float tolerance = 1e-3F;

std::complex<float> point(const Circle& circle) {
  return {circle.x, circle.y};
}

/// The pose that carries a cluster's own discs to `placed`.
Pose pose_of(const Cluster& cluster, const std::vector<Circle>& placed) {
  const auto bearing = [&](const std::vector<Circle>& discs) {
    return std::arg(point(discs.back()) - point(discs[0]));
  };
  const float heading = cluster.fixed ? 0 : bearing(placed) - bearing(cluster.discs);
  const auto turned = [&](std::size_t disc) {
    return std::polar(1.0F, heading) * point(cluster.discs[disc]);
  };
  const std::complex<float> origin = cluster.fixed ? 0 : point(placed[0]) - turned(0);
  for (std::size_t disc = 0; disc < placed.size(); ++disc) {
    if (std::abs(origin + turned(disc) - point(placed[disc])) <= tolerance) continue;
    throw InputError("the layout moves '{}' from where the world's file puts it",
                     cluster.names[disc][0]);
  }
  return {origin.real(), origin.imag(), heading};
}

}  // namespace

PlanarLayout Planar::layout_of(const std::vector<Drawing::Disc>& zones, Pose first) const {
  PlanarLayout layout{first};
  std::vector<Circle> earlier;
  std::size_t next = 0;
  for (const Cluster& cluster : clusters) {
    // The centres about which the discs move.
    std::vector<Circle> discs;
    for (std::size_t disc = 0; disc < cluster.discs.size(); ++disc) {
      for (const std::string& expected : cluster.names[disc]) {
        const float radius = cluster.discs[disc].radius;
        if (next == zones.size() || zones[next].name != expected ||
            std::abs(zones[next].radius - radius) > tolerance) {
          throw InputError(
              "zone {} of the layout must be '{}', of radius {}, as in the world's file", next + 1,
              expected, radius);
        }
        ++next;
      }
      const Drawing::Disc& zone = zones[next - 1];
      discs.push_back({zone.x - cluster.travel * std::cos(zone.phase),
                       zone.y - cluster.travel * std::sin(zone.phase),
                       zone.radius + cluster.travel});
    }
    layout.phases.push_back(zones[next - 1].phase);
    layout.clusters.push_back(pose_of(cluster, discs));
    for (const Circle& disc : discs) {
      if (std::ranges::any_of(earlier, [&](const Circle& other) { return gap(disc, other) < 0; })) {
        throw InputError(
            "zone {} of the layout meets another, which the world's file does not allow", next);
      }
    }
    earlier.insert(earlier.end(), discs.begin(), discs.end());
  }
  if (next != zones.size())
    throw InputError("the layout must have {} zones, not {}", next, zones.size());
  return layout;
}

bool Planar::try_layout(Random& random, PlanarLayout& layout) const {
  thread_local std::vector<Circle> taken;
  taken.clear();
  for (const Cluster& cluster : clusters) {
    if (!cluster.fixed) continue;
    for (const Circle& disc : cluster.discs) {
      taken.push_back({disc.x, disc.y, disc.radius + cluster.travel});
    }
  }
  const auto place = [&](float keep_out, float leeway, Pose& pose) {
    const float across = regions().half_width - margin - keep_out;
    const float up = regions().half_height - margin - keep_out;
    for (int draw = 0; draw < 100 && across >= 0 && up >= 0; ++draw) {
      const Circle spot{random.uniform(-across, across), random.uniform(-up, up), keep_out};
      const auto touches = [&](const Circle& other) { return gap(spot, other) < -leeway; };
      if (std::ranges::any_of(taken, touches)) continue;
      taken.push_back(spot);
      pose = {spot.x, spot.y, random.angle()};
      return true;
    }
    return false;
  };

  if (start) {
    layout.start = *start;
    taken.push_back({start->x, start->y, robot_keep_out});
  } else if (!place(robot_keep_out, robot_leeway, layout.start)) {
    return false;
  }
  layout.clusters.assign(clusters.size(), {});
  layout.phases.resize(clusters.size());
  for (std::size_t index = 0; index < clusters.size(); ++index) {
    const Cluster& cluster = clusters[index];
    if (!cluster.fixed && !place(cluster.keep_out, 0, layout.clusters[index])) return false;
    layout.phases[index] = random.angle();
  }
  return true;
}

}  // namespace genz
