#pragma once

#include <array>
#include <limits>

#include "genz/percept/floor_plan.hpp"

namespace genz {

/// Where a disc's centre can be on a floor, and how much room it has there. Paths run from point to
/// point of its lattice, and cost more where there is little room.
class Costmap {
 public:
  using Cost = std::uint32_t;
  static constexpr Cost unreachable = std::numeric_limits<Cost>::max();

  /// The cost of one pitch where there is room.
  static constexpr Cost straight_cost = 10;

  /// In metres: with less room than the first a point is blocked, and more than the second is no
  /// better.
  static constexpr float least_room = 0.012F;
  static constexpr float ample_room = 0.4F;

  struct Move {
    int offset;
    bool is_diagonal;
  };

  /// Its lattice is fine enough to find every passage that leaves 5 cm on each side.
  Costmap(const FloorPlan& plan, float radius);

  /// In metres; 0 or less where it is blocked.
  [[nodiscard]] float room(Point at) const { return unit * lattice.interpolate(rooms_, at); }
  [[nodiscard]] float room(int index) const { return unit * static_cast<float>(rooms_[index]); }
  [[nodiscard]] bool is_open(int index) const { return rooms_[index] != 0; }

  /// Leaves a point no more room than this.
  void narrow(int index, float metres) {
    const float level = metres < least_room ? 0 : std::min(metres, ample_room) / unit + 0.5F;
    rooms_[index] = std::min(rooms_[index], static_cast<std::uint8_t>(level));
  }

  /// Leaves each point no more room than its distance from a circle, but at least `least`, which is
  /// 0 or `least_room`.
  void crowd(Point centre, float radius, float least);

  /// Of a move onto an open point.
  [[nodiscard]] Cost cost(int index, Move move) const {
    return costs_[move.is_diagonal ? 1 : 0][rooms_[index]];
  }

  [[nodiscard]] float metres(Cost total) const {
    return static_cast<float>(total) * lattice.pitch / straight_cost;
  }

  /// The cost from every point to the nearest of these.
  [[nodiscard]] std::vector<Cost> field(std::span<const int> goals) const;

  /// The neighbour that is lowest in a field, or the point itself at a goal.
  [[nodiscard]] int downhill(const std::vector<Cost>& field, int index) const;

  /// The nearest open point within `reach` that `accepts`, or −1.
  [[nodiscard]] int nearest_open(Point at, float reach, const auto& accepts) const {
    std::pair best(reach, -1);
    lattice.for_each_near(at, reach, [&](int index, Point point) {
      if (is_open(index) && distance(at, point) < best.first && accepts(index))
        best = {distance(at, point), index};
    });
    return best.second;
  }

  /// Numbers the connected sets of open points that have one `kind(index)`. The rest have −1.
  [[nodiscard]] std::vector<int> components(const auto& kind) const {
    std::vector<int> numbers(rooms_.size(), -1);
    std::vector<int> open;
    for (int first = 0, count = 0; first < lattice.size(); ++first) {
      if (!is_open(first) || numbers[first] >= 0) continue;
      const auto own = kind(first);
      numbers[first] = count;
      for (open = {first}; !open.empty();) {
        const int index = open.back();
        open.pop_back();
        for (const Move move : moves) {
          const int next = index + move.offset;
          if (numbers[next] >= 0 || !is_open(next) || kind(next) != own) continue;
          numbers[next] = count;
          open.push_back(next);
        }
      }
      ++count;
    }
    return numbers;
  }

  Lattice lattice;  ///< its outermost points are blocked
  std::array<Move, 8> moves{};

 private:
  static constexpr int levels = 101;
  static constexpr float unit = ample_room / (levels - 1);

  std::vector<std::uint8_t> rooms_;  ///< in units
  std::array<std::array<std::uint8_t, levels>, 2> costs_{};
};

}  // namespace genz
