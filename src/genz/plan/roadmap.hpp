#pragma once

#include <optional>
#include <span>
#include <vector>

#include "genz/world/chart.hpp"

namespace genz {

/// On open ground, a stop stands for a stay of about this many steps.
inline constexpr int dwell_steps = 32;

/// A chart as a graph of stops, each with one label, and the legs between them.
///
/// On a grid the stops are the cells, and a leg is a step. On open ground they are the places,
/// then the ground just outside each, and last the ground where the agent is.
class Roadmap {
 public:
  /// A place that lies across a leg, and what going round it costs.
  struct Obstacle {
    Label label;
    int steps;
  };

  struct Leg {
    int stop;
    int steps;
    int first_obstacle = 0;
    int end_obstacle = 0;
  };

  /// `surcharges` are added to the legs into each place; there may be fewer than places.
  void draw(const Chart& chart, std::optional<Label> background, std::span<const int> surcharges);

  [[nodiscard]] int stops() const { return static_cast<int>(labels_.size()); }
  [[nodiscard]] Label label(int stop) const { return labels_[stop]; }
  [[nodiscard]] bool is_place(int stop) const { return stop < places_; }
  [[nodiscard]] bool borders_unseen(int stop) const { return borders_unseen_[stop]; }

  /// The agent's stop, when it is at `place` and was last at the stop `previous`.
  [[nodiscard]] int stop_at(int place, int previous = nowhere) const {
    if (place != nowhere) return place;
    if (previous == nowhere) return stops() - 1;
    return is_place(previous) ? places_ + previous : previous;
  }

  [[nodiscard]] std::span<const Leg> legs(int stop) const {
    return {legs_.data() + starts_[stop], legs_.data() + starts_[stop + 1]};
  }

  [[nodiscard]] std::span<const Obstacle> obstacles(const Leg& leg) const {
    return {obstacles_.data() + leg.first_obstacle, obstacles_.data() + leg.end_obstacle};
  }

 private:
  void draw_cells(const Chart& chart);
  void draw_ground(const Chart& chart, Label background, std::span<const int> surcharges);
  void add_journey(const Chart& chart, const Chart::Place& from, int to, int surcharge);
  void end_stop(Label label, bool borders_unseen = false);

  int places_ = 0;
  std::vector<Label> labels_;
  std::vector<bool> borders_unseen_;
  std::vector<int> starts_;
  std::vector<Leg> legs_;
  std::vector<Obstacle> obstacles_;
};

}  // namespace genz
