#include <bit>
#include <numbers>
#include <numeric>

#include "genz/observe/region_features.hpp"

namespace genz::region_features {
namespace {

using graph::Indices;
using graph::Value;

constexpr float pi = std::numbers::pi_v<float>;

// The memory holds the station's x and y, and then whether it is still in use.
constexpr int station_index = 0;
constexpr int has_station_index = 2;

Value sign(const Value& value) {
  return 1 - 2 * (value < 0);
}

/// The possible lidar targets are the sensor's circles, the station (where an idle robot stopped)
/// and the two nearest walls. Each list here has an element for every one of them.
class Tracer {
 public:
  Tracer(const graph::Inputs& inputs, const RegionSensor& sensor)
      : inputs_(inputs),
        model_(inputs.model),
        sensor_(sensor),
        targets_(static_cast<int>(sensor.circles.size()) + 3),
        cosine_(graph::operate("Cos", {inputs.measurement[body::heading]})),
        sine_(graph::operate("Sin", {inputs.measurement[body::heading]})),
        now_{inputs.reach[sensor.ground], inputs.avoid[sensor.ground], 1 - any(inputs.reach)},
        station_(choose(inputs.memory[has_station_index], slice(inputs.memory, station_index, 2),
                        slice(inputs.measurement, body::x, 2))) {
    now_.mirror = {model_.constant({1}), model_.constant({1})};
    locate();
    list_places();
  }

  TracedObservation paper_form() {
    const Value reach = choose(now_.is_idle * now_.is_confined, 1 - inputs_.avoid, inputs_.reach);
    return finish(paper<Value>(sensor_, *this),
                  {lidar(goals(reach), paper_response, 0), lidar(hazards(), paper_response, 0)}, 1);
  }

  TracedObservation compact_form(bool is_general) {
    const Value reach = goals(inputs_.reach);
    const Value avoid = hazards() + flag_walls();
    const Value around = surroundings() * max(now_.is_leaving, now_.is_confined);
    const Value station = now_.is_idle * (1 - any(around)) * flag_station();
    const Value aimed_at = choose(any(reach), reach, around + station);
    now_.goal = bearing(aimed_at);
    now_.hazard = bearing(avoid);
    const Value goal = nearest(aimed_at);
    const Value context = nearest(around);
    const Vector<Value> onward{centres_.ahead[context] - centres_.ahead[goal],
                               centres_.left[context] - centres_.left[goal]};
    now_.onward = scaled(Bearing<Value>::of(onward, 0).direction, any(reach) * any(around));
    if (sensor_.is_point_like)
      now_.mirror = {sign(now_.goal.direction.ahead), sign(now_.goal.direction.left)};

    const float thrust = sensor_.is_point_like ? compact_thrust : 1;
    if (is_general) {
      const Value clearance = distance_ - radius_;
      const Value zero = model_.constant({0});  // arithmetic needs a tensor to record on
      const Surroundings<Value> more{.goal_distance = any(aimed_at) * clearance[goal],
                                     .goal_radius = any(aimed_at) * radius_[goal],
                                     .hazard_distance = clearance[nearest(avoid)],
                                     .is_detour = zero,
                                     .is_final = zero,
                                     .onward_distance = zero};
      const auto own = general(*this, now_, more);
      std::vector<Value> parts(own.begin(), own.end());
      parts.push_back(range_scan(hazards()));
      TracedObservation traced = finish(compact(sensor_, *this, now_), parts, thrust);
      traced.goal_distance = any(reach) * more.goal_distance;
      return traced;
    }
    const LidarResponse response = goal_response(sensor_);
    return finish(compact(sensor_, *this, now_),
                  {lidar(reach, response, 1), lidar(avoid, hazard_response, 1),
                   lidar(around, response, 1) + lidar(station, station_response, 1)},
                  thrust);
  }

  /// One of the body's columns.
  Value operator()(int column) const {
    if (column == body::cosine) return cosine_;
    if (column == body::sine) return sine_;
    if (column < RegionSensor::measured_columns) return inputs_.measurement[column];
    return inputs_.measurement[sensor_.measurement_size() - sensor_.body_columns() + column];
  }

 private:
  static Vector<Value> scaled(const Vector<Value>& vector, const Value& factor) {
    return {factor * vector.ahead, factor * vector.left};
  }

  Value extra_targets(std::vector<float> flags) {
    flags.insert(flags.begin(), sensor_.circles.size(), 0);
    return model_.constant(flags);
  }
  Value flag_station() { return extra_targets({1, 0, 0}); }
  Value flag_walls() { return extra_targets({0, 1, 1}); }

  /// Puts every target in the body frame.
  void locate() {
    // Where in the measurement each circle finds the discs that place it. A disc places itself.
    Indices firsts;
    Indices lasts;
    const auto measured = [&](int disc) {
      const auto zone = std::ranges::find(sensor_.zones, disc, &RegionSensor::Zone::circle);
      return RegionSensor::measured_columns + 2 * (zone - sensor_.zones.begin());
    };
    for (const RegionSensor::Group& group : sensor_.groups) {
      const int last_disc = group.first_circle + group.discs - 1;
      for (int circle = group.first_circle; circle < group.end_circle; ++circle) {
        firsts.push_back(measured(circle <= last_disc ? circle : group.first_circle));
        lasts.push_back(measured(last_disc));
      }
    }
    const auto each = [&](const auto& field) {
      std::vector<float> values;
      for (const auto& shape : sensor_.circles) values.push_back(field(shape));
      return model_.constant(values);
    };
    const Value& xs = inputs_.measurement;
    const Value ys = slice(xs, 1, sensor_.measurement_size() - 1);
    const Value first_x = xs[model_.indices(firsts)], span_x = xs[model_.indices(lasts)] - first_x;
    const Value first_y = ys[model_.indices(firsts)], span_y = ys[model_.indices(lasts)] - first_y;
    const Value along = each([](const auto& shape) { return shape.along.real(); });
    const Value across = each([](const auto& shape) { return shape.along.imag(); });
    const Value circle_x = first_x + along * span_x - across * span_y +
                           each([](const auto& shape) { return shape.shift.real(); });
    const Value circle_y = first_y + along * span_y + across * span_x +
                           each([](const auto& shape) { return shape.shift.imag(); });

    const Value x = (*this)(body::x), y = (*this)(body::y);
    centres_ = Vector<Value>::from_compass(
        *this, graph::join({circle_x, station_[0], sign(x) * sensor_.half_width, x}) - x,
        graph::join({circle_y, station_[1], y, sign(y) * sensor_.half_height}) - y);
    distance_ = hypot(centres_.ahead, centres_.left);
    radius_ = graph::join({each([](const auto& shape) { return shape.radius; }), 0, 0, 0});
  }

  /// Tables with a row for each place, which flag its targets.
  void list_places() {
    const Indices shape{sensor_.place_count(), targets_};
    std::vector<float> first(shape[0] * shape[1]), discs(first), circles(first);
    Indices labels;
    for (int row = 0; const RegionSensor::Place& place : sensor_.places) {
      const RegionSensor::Group& group = sensor_.groups[place.group];
      first[row + place.first_circle] = 1;
      if (group.discs > 1) std::fill_n(&circles[row + place.first_circle], place.circles, 1);
      for (std::uint32_t rest = place.cover; rest != 0; rest &= rest - 1)
        discs[row + group.first_circle + std::countr_zero(rest)] = 1;
      labels.push_back(place.label);
      row += targets_;
    }
    first_circle_ = model_.constant(first, shape);
    circles_ = model_.constant(circles, shape);
    discs_ = model_.constant(discs, shape);
    is_disc_ = reshape(any(discs_), {-1});
    labels_ = model_.indices(labels);
  }

  [[nodiscard]] Value goals(const Value& labels) const {
    return product(labels[labels_], first_circle_);
  }

  [[nodiscard]] Value hazards() const {
    const Value avoided = inputs_.avoid[labels_];
    const Value whole = is_disc_ * (product(1 - avoided, discs_) < 1);
    return whole + product(avoided * (product(discs_, whole) < 1), circles_);
  }

  /// The first disc around the robot that is allowed throughout, or else the circle of its place.
  Value surroundings() {
    const Value inside = is_disc_ * (1 - (radius_ < distance_));
    const Value differences = product(1 - discs_, inside) + product(discs_, 1 - inside);
    const Value allowed = inside * (product(inputs_.avoid[labels_], discs_) < 1);
    const Value axis = reshape(model_.indices({0}), {});  // which must have no dimension
    const Value first = allowed * (graph::operate("CumSum", {allowed, axis}) < 2);
    return choose(any(allowed), first, product(differences < 1, first_circle_));
  }

  /// The index of the shown target whose edge is nearest.
  [[nodiscard]] Value nearest(const Value& shown) const {
    return graph::operate("ArgMin", {choose(shown, distance_ - radius_, 1e9F)});
  }

  [[nodiscard]] Bearing<Value> bearing(const Value& shown) const {
    const Value index = nearest(shown);
    const auto [direction, closeness] =
        Bearing<Value>::of({centres_.ahead[index], centres_.left[index]}, radius_[index]);
    return {scaled(direction, any(shown)), any(shown) * closeness};
  }

  /// With `to_edge` 0, distances are to centres.
  Value lidar(const Value& shown, LidarResponse response, float to_edge) {
    const Value intensity =
        shown * exp(response.offset - response.falloff * (distance_ - to_edge * radius_));
    const Value x = now_.mirror.front * centres_.ahead + 1e-20F;
    const Value angle =
        graph::operate("Atan", {now_.mirror.side * centres_.left / x}) + pi * (x < 0);
    std::vector<float> bins(lidar_bins);
    std::iota(bins.begin(), bins.end(), 0.5F);
    const Value direct =
        abs(angle * (lidar_bins / (2 * pi)) - model_.constant(bins, {lidar_bins, 1}));
    const Value share = max(min(1.5F - min(direct, abs(direct - lidar_bins)), 1), 0);
    return reshape(reduce("ReduceMax", share * intensity, 1), {-1});
  }

  /// The twin of genz::scan().
  Value range_scan(const Value& shown) {
    const std::span<const float> directions = beam_directions();
    const Value x =
        model_.constant({directions.begin(), directions.begin() + scan_beams}, {scan_beams, 1});
    const Value y =
        model_.constant({directions.begin() + scan_beams, directions.end()}, {scan_beams, 1});
    const Value ahead = now_.mirror.front * centres_.ahead;
    const Value left = now_.mirror.side * centres_.left;
    const Value along = x * ahead + y * left;
    const Value aside = x * left - y * ahead;
    const Value width = max(radius_, along * beam_spread);
    const Value depth = width * width - aside * aside;
    const Value hit = along - graph::operate("Sqrt", {max(depth, 0)}) + width - radius_;
    Value range = reduce("ReduceMin", choose(shown * (0 < min(along, depth)), hit, scan_range), 1);
    for (const auto& [wall_ahead, wall_left, distance] : walls(sensor_, *this, now_.mirror))
      range = min(range, distance / max(x * wall_ahead + y * wall_left, 1e-6F));
    const Value nearness = 1 - min(max(range, 0), scan_range) / scan_range;
    return reshape(scan_gain * (nearness * nearness) * (nearness * nearness), {-1});
  }

  TracedObservation finish(const std::array<Value, feature_count>& features,
                           const std::vector<Value>& lidars, float thrust) {
    std::vector<Value> parts(features.begin(), features.end());
    parts.insert(parts.end(), lidars.begin(), lidars.end());
    for (int own = 0; own < sensor_.own_sensors; ++own)
      parts.push_back((*this)(body::column_count + own));
    const Value gain = sensor_.is_point_like ? graph::join({action_gain(now_.mirror, thrust, 0),
                                                            action_gain(now_.mirror, thrust, 1)})
                                             : 1;
    return {join(parts), graph::join({station_, now_.is_idle * (1 - now_.is_confined)}),
            [=](const Value& answer) { return min(max(gain * answer, -1), 1); }};
  }

  const graph::Inputs& inputs_;
  graph::Model& model_;
  const RegionSensor& sensor_;
  int targets_;
  Value cosine_, sine_;
  Situation<Value> now_;
  Value station_;
  Vector<Value> centres_;
  Value distance_ = 0, radius_ = 0;
  Value labels_ = 0, first_circle_ = 0, circles_ = 0, discs_ = 0, is_disc_ = 0;
};

}  // namespace

TracedObservation trace(const graph::Inputs& inputs, const RegionSensor& sensor,
                        ObservationForm form) {
  Tracer tracer(inputs, sensor);
  return form == ObservationForm::paper ? tracer.paper_form()
                                        : tracer.compact_form(form == ObservationForm::general);
}

}  // namespace genz::region_features
