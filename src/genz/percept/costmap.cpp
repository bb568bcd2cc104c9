#include "genz/percept/costmap.hpp"

#include <numbers>

namespace genz {
namespace {

constexpr float widest_pitch = 0.063F;

/// With no room, a metre costs this many more.
constexpr float crowding_cost = 3;

}  // namespace

Costmap::Costmap(const FloorPlan& plan, float radius) {
  const Lattice& fine = plan.solid.lattice;
  const int stride = std::max(1, static_cast<int>(widest_pitch / fine.pitch));
  const int columns = std::max(2, (fine.columns - 1) / stride + 1);
  lattice = {fine.origin, fine.pitch * static_cast<float>(stride), columns,
             std::max(2, (fine.rows - 1) / stride + 1)};
  moves = {Move{1, false},      {-1, false},         {columns, false},    {-columns, false},
           {columns + 1, true}, {columns - 1, true}, {1 - columns, true}, {-1 - columns, true}};
  rooms_.resize(lattice.size());
  for (int row = 1; row + 1 < lattice.rows; ++row) {
    for (int column = 1; column + 1 < columns; ++column) {
      rooms_[row * columns + column] = levels - 1;
      narrow(row * columns + column,
             plan.clearances[stride * (row * fine.columns + column)] - radius);
    }
  }
  for (int level = 0; level < levels; ++level) {
    const float lack = 1 - static_cast<float>(level) / (levels - 1);
    const float straight = straight_cost * (1 + crowding_cost * lack * lack * lack);
    costs_[0][level] = static_cast<std::uint8_t>(std::lround(straight));
    costs_[1][level] =
        static_cast<std::uint8_t>(std::lround(straight * std::numbers::sqrt2_v<float>));
  }
}

// Replanning spends most of its time here. The loop has no branch, and reads only locals, which a
// byte that it writes cannot alias, so the compiler vectorises it.
void Costmap::crowd(Point centre, float radius, float least) {
  const Point reach{radius + ample_room, radius + ample_room};
  const Point first = lattice.coordinates(centre - reach);
  const Point last = lattice.coordinates(centre + reach);
  const Point offset = 1 / unit * (lattice.origin - centre);
  const float pitch = lattice.pitch / unit;
  const float edge = radius / unit - 0.5F;
  const int least_open = static_cast<int>(std::lround(least_room / unit));
  const int lowest = static_cast<int>(std::lround(least / unit));
  const int end = static_cast<int>(last.x) + 2;
  for (int row = static_cast<int>(first.y); row <= static_cast<int>(last.y) + 1; ++row) {
    std::uint8_t* rooms = &rooms_[static_cast<std::size_t>(row) * lattice.columns];
    const float up = offset.y + pitch * static_cast<float>(row);
    for (int column = static_cast<int>(first.x); column < end; ++column) {
      const float across = offset.x + pitch * static_cast<float>(column);
      const int level = static_cast<int>(std::sqrt(across * across + up * up) - edge);
      rooms[column] = static_cast<std::uint8_t>(
          std::min<int>(rooms[column], level < least_open ? lowest : level));
    }
  }
}

// Dijkstra's search with Dial's queue: a ring of buckets, one for each cost.
std::vector<Costmap::Cost> Costmap::field(std::span<const int> goals) const {
  std::vector<Cost> totals(rooms_.size(), unreachable);
  std::array<std::vector<int>, 64> buckets;
  // A blocked point starts at 0, so that nothing improves on it and it needs no test.
  for (std::size_t index = 0; index < totals.size(); ++index)
    totals[index] = rooms_[index] != 0 ? unreachable : 0;
  for (const int goal : goals) {
    if (!is_open(goal)) continue;
    totals[goal] = 0;
    buckets[0].push_back(goal);
  }
  for (Cost total = 0, last = 0; total <= last; ++total) {
    std::vector<int>& bucket = buckets[total % buckets.size()];
    for (const int index : bucket) {
      if (totals[index] != total) continue;
      for (const Move move : moves) {
        const Cost next = total + cost(index, move);
        if (next >= totals[index + move.offset]) continue;
        totals[index + move.offset] = next;
        buckets[next % buckets.size()].push_back(index + move.offset);
        last = std::max(last, next);
      }
    }
    bucket.clear();
  }
  for (std::size_t index = 0; index < totals.size(); ++index)
    totals[index] = rooms_[index] != 0 ? totals[index] : unreachable;
  return totals;
}

int Costmap::downhill(const std::vector<Cost>& field, int index) const {
  for (const Move move : moves) {
    const int next = index + move.offset;
    if (field[next] < field[index] && field[next] + cost(next, move) == field[index]) return next;
  }
  return index;
}

}  // namespace genz
