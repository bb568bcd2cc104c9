#include "genz/plan/route.hpp"

#include <array>
#include <numbers>
#include <tuple>
#include <utility>

namespace genz {
namespace {

using Movers = Obstacles::Movers;

// Each in the sensor's clearance unit: for the point robot, the 3 cm of a step at top speed.
constexpr float comfortable_clearance = 7;  ///< about the distance in which it can stop
constexpr std::array narrow_clearances{2.0F, 1.2F, 0.7F};  ///< in the first it can turn on the spot
constexpr float narrow_price = 30;  ///< the time lost by slowing down for a narrow gap

/// A* on a visibility graph that grows as it is needed. An edge is checked only when it comes up,
/// and an obstacle gets vertices, on a polygon round it, only once it has blocked an edge.
class Search {
 public:
  /// Says whether there is a way shorter than `limit`, and if so writes its points.
  bool run(const Obstacles& obstacles, Movers movers, LineSegment ends, float clearance,
           float limit, std::vector<Point>& points) {
    limit_ = limit;
    vertices_.assign({{ends.from}, {ends.to}});
    settled_.clear();
    queue_.clear();
    has_vertices_.assign(obstacles.size(), 0);
    settle(start, start, 0);

    while (!queue_.empty()) {
      std::ranges::pop_heap(queue_, std::greater(), &Edge::estimate);
      const auto [estimate, from, to] = queue_.back();
      queue_.pop_back();
      if (vertices_[to].is_closed) continue;
      const LineSegment segment{vertices_[from].point, vertices_[to].point};
      Nearest nearest = obstacles.nearest(segment, movers);
      const bool has_end = from == start || to == goal;
      if (nearest.clearance >= slack * clearance ||
          (has_end && is_clear(obstacles, movers, segment, slack * clearance, &nearest.index))) {
        if (to != goal && has_end && !has_room(obstacles, movers, to, clearance)) continue;
        settle(to, from, vertices_[from].cost + distance(segment.from, segment.to));
        if (to == goal) return trace_back(points);
        continue;
      }
      if (to != goal && !vertices_[to].is_checked) has_room(obstacles, movers, to, clearance);
      surround(obstacles, nearest.index, clearance);
    }
    return false;
  }

 private:
  static constexpr int start = 0;
  static constexpr int goal = 1;

  /// A polygon's own sides have just the clearance, less rounding.
  static constexpr float slack = 0.97F;

  struct Vertex {
    Point point;
    Point outward;
    float tangent_limit = 1;  ///< the sine of the angle to its polygon's sides
    float cost = 0;
    int parent = 0;
    bool is_closed = false;   ///< settled, or too near an obstacle
    bool is_checked = false;  ///< for that

    /// A shortest path only ever touches a polygon along a line that does not enter it.
    [[nodiscard]] bool is_tangent(Point along, float length) const {
      return std::abs(along.dot(outward)) <= tangent_limit * length;
    }
  };

  struct Edge {
    float estimate;  ///< of the whole way through it
    int from;
    int to;
  };

  bool has_room(const Obstacles& obstacles, Movers movers, int index, float clearance) {
    const Point point = vertices_[index].point;
    const Nearest nearest = obstacles.nearest({point, point}, movers);
    vertices_[index].is_checked = true;
    if (nearest.clearance >= slack * clearance) return true;
    vertices_[index].is_closed = true;
    surround(obstacles, nearest.index, clearance);
    return false;
  }

  void offer(int from, int to) {
    const Vertex& tail = vertices_[from];
    const Vertex& head = vertices_[to];
    const Point along = head.point - tail.point;
    const float length = along.length();
    // An end may lie within a polygon.
    if (from != start && to != goal &&
        !(tail.is_tangent(along, length) && head.is_tangent(along, length)))
      return;
    const float estimate = tail.cost + length + distance(head.point, vertices_[goal].point);
    if (estimate >= limit_) return;
    queue_.push_back({estimate, from, to});
    std::ranges::push_heap(queue_, std::greater(), &Edge::estimate);
  }

  void settle(int index, int parent, float cost) {
    Vertex& vertex = vertices_[index];
    std::tie(vertex.is_closed, vertex.parent, vertex.cost) = std::tuple(true, parent, cost);
    settled_.push_back(index);
    for (int other = goal; other < std::ssize(vertices_) && index != goal; ++other) {
      if (!vertices_[other].is_closed) offer(index, other);
    }
  }

  /// The polygon has enough sides that its corners stand out by under half the clearance.
  void surround(const Obstacles& obstacles, int index, float clearance) {
    if (index == Obstacles::wall || std::exchange(has_vertices_[index], 1) != 0) return;
    const Circle circle = obstacles.circle(index);
    const float reach = circle.radius + clearance;
    constexpr float pi = std::numbers::pi_v<float>;
    const int sides = std::clamp(1 + static_cast<int>(pi * std::sqrt(reach / clearance)), 6, 96);
    const Point half_turn = Point::at_angle(pi / static_cast<float>(sides));
    Point outward{1, 0};
    for (int side = 0; side < sides; ++side) {
      vertices_.push_back(
          {circle.centre() + reach / half_turn.x * outward, outward, 1.02F * half_turn.y});
      for (const int from : settled_) offer(from, static_cast<int>(vertices_.size()) - 1);
      outward = outward.turned(half_turn).turned(half_turn);
    }
  }

  bool trace_back(std::vector<Point>& points) const {
    points.clear();
    for (int index = goal; index != start; index = vertices_[index].parent)
      points.push_back(vertices_[index].point);
    points.push_back(vertices_[start].point);
    std::ranges::reverse(points);
    return true;
  }

  float limit_ = 0;
  std::vector<Vertex> vertices_;
  std::vector<int> settled_;
  std::vector<Edge> queue_;
  std::vector<std::uint8_t> has_vertices_;  ///< by obstacle
};

/// A narrow route hugs every obstacle. This moves its corners outward wherever there is room.
void widen(const Obstacles& obstacles, float wanted, Route& route) {
  for (std::size_t index = 1; index + 1 < route.points.size(); ++index) {
    const Point before = route.points[index - 1];
    const Point corner = route.points[index];
    const Point after = route.points[index + 1];
    const Point outward = ((corner - before).unit() + (corner - after).unit()).unit();
    float room = obstacles.clearance(corner, route.movers);
    for (const float share : {0.25F, 0.5F, 1.0F}) {
      const Point moved = corner + share * (wanted - route.clearance) * outward;
      const float more = obstacles.clearance(moved, route.movers);
      if (more <= room || !is_clear(obstacles, route.movers, {before, moved}, route.clearance) ||
          !is_clear(obstacles, route.movers, {moved, after}, route.clearance))
        break;
      room = more;
      route.points[index] = moved;
    }
  }
}

}  // namespace

bool is_clear(const Obstacles& obstacles, Movers movers, const LineSegment& segment,
              float clearance, int* blocker) {
  Nearest nearest = obstacles.nearest(segment, movers);
  if (nearest.clearance >= clearance) return true;
  const float at_start = obstacles.clearance(segment.from, movers);
  const float at_end = obstacles.clearance(segment.to, movers);
  const float tightest = std::min(at_start, at_end);
  if (tightest < clearance && nearest.clearance >= tightest - std::abs(tightest) / 2) {
    const float length = distance(segment.from, segment.to) + 1e-6F;
    const auto waived = [&](float room) {
      return room < clearance ? (3 * clearance - 2 * room) / length : 0;
    };
    if (waived(at_start) + waived(at_end) >= 1) return true;
    nearest =
        obstacles.nearest({segment.at(waived(at_start)), segment.at(1 - waived(at_end))}, movers);
  }
  if (blocker != nullptr) *blocker = nearest.index;
  return nearest.clearance >= clearance;
}

float Route::length_from(std::size_t first) const {
  float length = 0;
  for (std::size_t end = first + 1; end < points.size(); ++end)
    length += distance(points[end - 1], points[end]);
  return length;
}

bool Route::find(const Obstacles& obstacles, LineSegment ends, float unit) {
  thread_local Search search;
  const auto run = [&](float steps, float limit) {
    if (!search.run(obstacles, movers, ends, steps * unit, limit, points)) return false;
    clearance = steps * unit;
    return true;
  };
  const float price = narrow_price * unit;
  for (const Movers choice : {Movers::swept, Movers::ignored}) {
    if (choice == Movers::ignored && obstacles.movers().empty()) break;
    movers = choice;
    if (run(comfortable_clearance, distance(ends.from, ends.to) + price)) return true;
    if (std::ranges::none_of(narrow_clearances, [&](float steps) { return run(steps, INFINITY); }))
      continue;
    if (!run(comfortable_clearance, length_from(0) + price))
      widen(obstacles, comfortable_clearance * unit, *this);
    return true;
  }
  points.clear();
  return false;
}

}  // namespace genz
