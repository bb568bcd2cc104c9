#include "genz/percept/obstacles.hpp"

#include <numbers>

namespace genz {
namespace {

constexpr float half_turn = std::numbers::pi_v<float>;

/// Each edge is cut into at most two arcs by every other disc of its group.
std::size_t most_arcs(const RegionSensor& sensor) {
  std::size_t arcs = 0;
  for (const RegionSensor::Group& group : sensor.groups)
    arcs += std::max(1, 2 * group.discs * (group.discs - 1));
  return arcs;
}

}  // namespace

Obstacles::Obstacles(const RegionSensor& sensor) : sensor_(sensor), capacity_(0) {
  for (const RegionSensor::Group& group : sensor.groups)
    capacity_ += group.discs + 4 * group.discs * (group.discs - 1);
  columns_.resize(3 * capacity_);
  arcs_.reserve(most_arcs(sensor));
  movers_.reserve(sensor.has_moving_discs ? sensor.contact_discs.size() : 0);
  angles_.reserve(64);
}

void Obstacles::add_disc(const Circle& disc) {
  columns_[discs_] = disc.x;
  columns_[capacity_ + discs_] = disc.y;
  columns_[2 * capacity_ + discs_++] = disc.radius;
}

/// Cuts a disc's edge wherever another crosses it, and keeps the pieces that have an obstacle on
/// just one side. Their ends are added as points.
void Obstacles::add_arcs(const Percept& percept, const RegionSensor::Group& group, int disc,
                         const auto& counts) {
  const Circle own = sensor_.circle(percept, group.first_circle + disc);
  const float error = RegionSensor::track(percept, group.first_circle + disc).error;
  angles_.clear();
  for (int index = 0; index < group.discs; ++index) {
    const Circle other = sensor_.circle(percept, group.first_circle + index);
    const Point apart = other.centre() - own.centre();
    const float cosine =
        (apart.dot(apart) + own.radius * own.radius - other.radius * other.radius) /
        (2 * apart.length() * own.radius);
    if (!(std::abs(cosine) < 1)) continue;
    for (const float side : {-1.0F, 1.0F})
      angles_.push_back(
          std::remainder(std::atan2(apart.y, apart.x) + side * std::acos(cosine), 2 * half_turn));
  }
  const bool is_cut = !angles_.empty();
  if (!is_cut) angles_.push_back(0);
  std::ranges::sort(angles_);
  angles_.push_back(angles_[0] + 2 * half_turn);

  for (std::size_t end = 1; end < angles_.size(); ++end) {
    const float half = (angles_[end] - angles_[end - 1]) / 2;
    const Point middle = Point::at_angle(angles_[end] - half);
    const Point point = own.centre() + own.radius * middle;
    std::uint32_t others = 0;
    for (int index = 0; index < group.discs; ++index) {
      const Circle other = sensor_.circle(percept, group.first_circle + index);
      if (index != disc && gap(other, {point.x, point.y}) < 0) others |= 1U << index;
    }
    if (counts(sensor_.place_of(group, others)) ==
        counts(sensor_.place_of(group, others | 1U << disc)))
      continue;
    arcs_.push_back({own, middle, is_cut ? std::cos(half) : -2, error});
    for (std::size_t index = end - 1; is_cut && index <= end; ++index) {
      const Point tip = own.centre() + own.radius * Point::at_angle(angles_[index]);
      add_disc({tip.x, tip.y, error});
    }
  }
}

void Obstacles::find(const Percept& percept, const LabelSet& labels, int spared) {
  discs_ = 0;
  arcs_.clear();
  movers_.clear();
  const auto counts = [&](int place) {
    return labels[sensor_.label_of(place)] && (place == nowhere || place != spared);
  };
  for (const RegionSensor::Group& group : sensor_.groups) {
    const std::uint32_t whole = sensor_.discs_where(group, counts);
    bool has_arcs = counts(nowhere);
    for (int place = group.first_place; group.discs > 1 && place < group.end_place; ++place)
      has_arcs = has_arcs || (counts(place) && (sensor_.places[place].cover & whole) == 0);

    for (int disc = 0; disc < group.discs; ++disc) {
      if ((whole >> disc & 1) == 0) {
        if (has_arcs) add_arcs(percept, group, disc, counts);
        continue;
      }
      const Circle circle = sensor_.circle(percept, group.first_circle + disc);
      const auto [arm, error] = RegionSensor::track(percept, group.first_circle + disc);
      if (group.travel == 0) {
        add_disc({circle.x, circle.y, circle.radius + error});
      } else {
        movers_.push_back({{circle.x - arm.x, circle.y - arm.y, arm.length()},
                           arm,
                           circle.radius + error,
                           group.turn_rate});
      }
    }
  }
  still_discs_ = discs_;
  for (const Mover& mover : movers_)
    add_disc({mover.orbit.x, mover.orbit.y, mover.orbit.radius + mover.radius});
}

Circle Obstacles::circle(int index) const {
  if (index >= discs_) return arcs_[index - discs_].circle;
  return {columns_[index], columns_[capacity_ + index], columns_[2 * capacity_ + index]};
}

/// The two come nearest where they cross, at an end of either, or where the segment is nearest to
/// the centre. The arc's own ends are left to the points that stand for them.
float Obstacles::Arc::clearance(const LineSegment& segment) const {
  float least = INFINITY;
  const auto consider = [&](Point point) {
    const Point outward = point - circle.centre();
    const float length = outward.length();
    if (outward.dot(middle) >= least_cosine * length)
      least = std::min(least, std::abs(length - circle.radius));
  };
  for (const Point point : {segment.from, segment.to, segment.nearest_to(circle.centre())})
    consider(point);
  segment.for_each_crossing(circle, [&](float share) { consider(segment.at(share)); });
  return least - error;
}

Nearest Obstacles::nearest(const LineSegment& segment, Movers movers) const {
  const auto to_walls = [&](Point point) {
    return std::min(sensor_.half_width - std::abs(point.x),
                    sensor_.half_height - std::abs(point.y));
  };
  Nearest best{std::min(to_walls(segment.from), to_walls(segment.to)), wall};
  if (const int count = movers == Movers::swept ? discs_ : still_discs_; count > 0) {
    const Nearest disc = find_nearest_disc(columns_, count, segment);
    if (disc.clearance < best.clearance) best = disc;
  }
  for (int index = discs_; const Arc& arc : arcs_) {
    const Nearest own{arc.clearance(segment), index++};
    if (own.clearance < best.clearance) best = own;
  }
  return best;
}

}  // namespace genz
