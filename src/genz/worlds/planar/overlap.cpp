#include "genz/worlds/planar/overlap.hpp"

#include <algorithm>
#include <map>
#include <numbers>

namespace genz {
namespace {

constexpr int circle_limit = 5;
constexpr int rings = 24;

/// Points in every face: a polar lattice in each disc, and since a sliver could slip through
/// that, the four corners at each crossing of two edges.
std::vector<Circle> sample_points(std::span<const Circle> discs) {
  constexpr float nudge = 1e-4F;
  std::vector<Circle> points;
  for (const Circle& disc : discs) {
    points.push_back({disc.x, disc.y});
    for (int ring = 1; ring <= rings; ++ring) {
      const float radius = (disc.radius - nudge) * static_cast<float>(ring) / rings;
      for (int spoke = 0; spoke < 6 * ring; ++spoke) {
        const float angle = std::numbers::pi_v<float> * static_cast<float>(spoke) / (3.0F * ring);
        points.push_back({disc.x + radius * std::cos(angle), disc.y + radius * std::sin(angle)});
      }
    }
    for (const Circle& other : discs) {
      const float apart = std::hypot(other.x - disc.x, other.y - disc.y);
      const float bearing = std::atan2(other.y - disc.y, other.x - disc.x);
      for (const float own : {disc.radius - nudge, disc.radius + nudge}) {
        for (const float theirs : {other.radius - nudge, other.radius + nudge}) {
          const float cosine = (apart * apart + own * own - theirs * theirs) / (2 * apart * own);
          if (apart == 0 || std::abs(cosine) > 1) continue;
          const float angle = bearing + std::acos(cosine);
          points.push_back({disc.x + own * std::cos(angle), disc.y + own * std::sin(angle)});
        }
      }
    }
  }
  return points;
}

/// The discs that cover a point, and the largest circle around it that crosses no edge.
std::pair<std::uint32_t, Circle> room_at(std::span<const Circle> discs, Point point) {
  std::uint32_t cover = 0;
  float clearance = INFINITY;
  for (std::size_t index = 0; index < discs.size(); ++index) {
    const float outside = gap(discs[index], {point.x, point.y});
    if (outside <= 0) cover |= 1U << index;
    clearance = std::min(clearance, std::abs(outside));
  }
  return {cover, {point.x, point.y, clearance}};
}

/// Climbs to the roomiest point of a face. In one that is thinner than the lattice, the best sample
/// may lie near a tip, where a robot could not park.
Circle widened(std::span<const Circle> discs, std::uint32_t face, Circle circle) {
  constexpr int directions = 64;
  const float spacing = std::ranges::max(discs, {}, &Circle::radius).radius / rings;
  for (float step = circle.radius < spacing ? spacing : 0; step > circle.radius / 8 + 1e-5F;) {
    const Circle from = circle;
    for (int direction = 0; direction < directions; ++direction) {
      const float angle =
          2 * std::numbers::pi_v<float> * static_cast<float>(direction) / directions;
      const auto [cover, next] = room_at(discs, from.centre() + step * Point::at_angle(angle));
      if (cover == face && next.radius > circle.radius + step / 100) circle = next;
    }
    if (circle == from) step /= 2;
  }
  return circle;
}

/// Repeatedly takes the largest of `candidates` whose centre is still uncovered.
std::vector<Circle> fill(std::vector<Circle> candidates) {
  std::ranges::stable_sort(candidates, std::greater(), &Circle::radius);
  std::vector<Circle> circles;
  for (const Circle& candidate : candidates) {
    if (circles.size() == circle_limit || candidate.radius < candidates[0].radius / 5) break;
    const auto covers = [&](const Circle& taken) {
      return gap(taken, {candidate.x, candidate.y}) < candidate.radius / 2;
    };
    if (std::ranges::none_of(circles, covers)) circles.push_back(candidate);
  }
  return circles;
}

}  // namespace

std::vector<Face> find_faces(std::span<const Circle> discs) {
  if (discs.size() == 1) return {{1, {discs[0]}}};

  std::map<std::uint32_t, std::vector<Circle>> candidates;
  for (const Circle& point : sample_points(discs)) {
    const auto [cover, circle] = room_at(discs, point.centre());
    if (cover != 0) candidates[cover].push_back(circle);
  }
  std::vector<Face> faces;
  for (auto& [cover, circles] : candidates) {
    Circle& largest = *std::ranges::max_element(circles, {}, &Circle::radius);
    largest = widened(discs, cover, largest);
    faces.push_back({cover, fill(std::move(circles))});
  }
  return faces;
}

}  // namespace genz
