#include "genz/world/zones.hpp"

#include <algorithm>

namespace genz {
namespace {

constexpr float robot_keep_out = 0.4F;

/// Fixed regions may be packed closely, so the robot may start this much nearer to them.
constexpr float robot_leeway = 0.3F;

}  // namespace

bool Zones::try_layout(Random& random, ZoneLayout& layout) const {
  thread_local std::vector<Circle> taken;
  taken.clear();
  for (const Cluster& cluster : clusters) {
    if (!cluster.fixed) continue;
    for (const Circle& disc : cluster.discs) {
      taken.push_back({disc.x, disc.y, disc.radius + cluster.travel});
    }
  }
  const auto place = [&](float keep_out, float leeway, Pose& pose) {
    const float across = half_width - margin - keep_out;
    const float up = half_height - margin - keep_out;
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
