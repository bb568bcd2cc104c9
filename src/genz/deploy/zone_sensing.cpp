#include <bit>
#include <numbers>
#include <numeric>

#include "genz/deploy/sensing.hpp"
#include "genz/world/point_robot.hpp"
#include "genz/world/zone_readings.hpp"

namespace genz::graph {
namespace {

namespace robot = point_robot;
using namespace zone_readings;

constexpr float pi = std::numbers::pi_v<float>;

Value length(const Value& x, const Value& y) {
  return operate("Sqrt", {x * x + y * y});
}

Value sign(const Value& value) {
  return 1 - 2 * (value < 0);
}

/// One thing in the body frame, with the direction of its centre and the closeness of its edge.
struct Sighting {
  Value x, y, ahead, left, closeness;
};

/// The things that a lidar may show are the beacons, and then the station and the two nearest
/// walls. Each list here has an element for every one of them.
class ZoneSensing {
 public:
  ZoneSensing(const Inputs& inputs, const Zones& zones)
      : inputs_(inputs),
        model_(inputs.model),
        zones_(zones),
        things_(static_cast<int>(zones.beacons.size()) + 3),
        cosine_(operate("Cos", {body(robot::heading)})),
        sine_(operate("Sin", {body(robot::heading)})),
        leaving_(inputs.reach[*zones.alphabet.background()]),
        confined_(inputs.avoid[*zones.alphabet.background()]),
        idle_(1 - any(inputs.reach)),
        station_(
            choose(inputs.memory[2], slice(inputs.memory, 0, 2), slice(inputs.readings, 0, 2))) {
    locate();
    list_places();
  }

  Sensing paper() {
    const auto wall = [](const Value& offset) { return exp(0 - abs(offset)); };
    const Value x = body(robot::x), y = body(robot::y);
    const Value reach = choose(idle_ * confined_, 1 - inputs_.avoid, inputs_.reach);
    return finish(
        {slice(inputs_.readings, 6, 2), 9.81F, forward(), sideways(), 0, 0, 0,
         body(robot::turn_speed), -0.5F * sine_, -0.5F * cosine_, 0, wall(x - zones_.half_width),
         wall(y + zones_.half_height), wall(x + zones_.half_width), wall(y - zones_.half_height),
         lidar(goals(reach), paper_response, 0), lidar(hazards(), paper_response, 0)},
        1);
  }

  Sensing compact() {
    const Value reach = goals(inputs_.reach);
    const Value avoid = hazards() + last_things({0, 1, 1});
    const Value around = surroundings() * max(leaving_, confined_);
    const Value station = idle_ * (1 - any(around)) * last_things({1, 0, 0});
    const Sighting goal = nearest(choose(any(reach), reach, around + station));
    const Sighting hazard = nearest(avoid);
    const Sighting context = nearest(around);
    if (zones_.is_point_like()) front_ = sign(goal.ahead), side_ = sign(goal.left);

    const Value onward_x = context.x - goal.x, onward_y = context.y - goal.y;
    const Value bend = 2 * any(reach) * any(around) / (length(onward_x, onward_y) + 1e-6F);
    const Value ahead = 2 * forward(), left = 2 * sideways();
    const LidarResponse response =
        goal_response(2 * std::max(zones_.half_width, zones_.half_height));
    return finish(
        {front_ * ahead, side_ * left, front_ * side_ * body(robot::turn_speed) / 6, 2 * leaving_,
         2 * confined_, 2 * idle_, 2 * front_ * goal.ahead, 2 * side_ * goal.left, goal.closeness,
         ahead * goal.ahead + left * goal.left, hazard.closeness,
         (ahead * hazard.ahead + left * hazard.left) * min(1, hazard.closeness),
         bend * (goal.ahead * onward_x + goal.left * onward_y),
         bend * front_ * side_ * (goal.ahead * onward_y - goal.left * onward_x),
         actions_on_their_way(), lidar(reach, response, 1), lidar(avoid, hazard_response, 1),
         lidar(around, response, 1) + lidar(station, station_response, 1)},
        zones_.is_point_like() ? compact_thrust : 1);
  }

 private:
  [[nodiscard]] Value body(int column) const { return inputs_.readings[column]; }
  [[nodiscard]] Value forward() const {
    return cosine_ * body(robot::x_speed) + sine_ * body(robot::y_speed);
  }
  [[nodiscard]] Value sideways() const {
    return cosine_ * body(robot::y_speed) - sine_ * body(robot::x_speed);
  }
  [[nodiscard]] int first_sensor() const { return Zones::body_telemetry + 2 * zones_.zone_count; }

  Value last_things(std::vector<float> flags) {
    flags.insert(flags.begin(), zones_.beacons.size(), 0);
    return model_.constant(flags);
  }

  /// Puts every thing in the body frame.
  void locate() {
    const auto each = [&](const auto& field) {
      std::vector<float> values;
      for (const Beacon& beacon : zones_.beacons) values.push_back(field(beacon));
      return model_.constant(values);
    };
    const auto centre = [&](int Beacon::* zone, int axis) {
      return inputs_.readings[to_indices(each([=](const Beacon& beacon) {
        return static_cast<float>(Zones::body_telemetry + 2 * (beacon.*zone) + axis);
      }))];
    };
    const Value first_x = centre(&Beacon::first, 0), span_x = centre(&Beacon::last, 0) - first_x;
    const Value first_y = centre(&Beacon::first, 1), span_y = centre(&Beacon::last, 1) - first_y;
    const Value along = each([](const Beacon& beacon) { return beacon.along.real(); });
    const Value across = each([](const Beacon& beacon) { return beacon.along.imag(); });
    const Value xs = first_x + along * span_x - across * span_y +
                     each([](const Beacon& beacon) { return beacon.shift.real(); });
    const Value ys = first_y + along * span_y + across * span_x +
                     each([](const Beacon& beacon) { return beacon.shift.imag(); });

    const Value x = body(robot::x), y = body(robot::y);
    const Value east = join({xs, station_[0], sign(x) * zones_.half_width, x}) - x;
    const Value north = join({ys, station_[1], y, sign(y) * zones_.half_height}) - y;
    x_ = cosine_ * east + sine_ * north;
    y_ = cosine_ * north - sine_ * east;
    distance_ = length(x_, y_);
    radius_ = join({each([](const Beacon& beacon) { return beacon.radius; }), 0, 0, 0});
  }

  /// Tables with a row for each place, which flag its things.
  void list_places() {
    const Indices shape{zones_.place_count, things_};
    std::vector<float> first(shape[0] * shape[1]), discs(first), circles(first);
    Indices labels;
    for (int place = 0; const ZonePlace& face : zones_.zone_places) {
      const int row = place * things_;
      const int own = row + zones_.place_beacons[place++];
      first[own] = 1;
      if (zones_.clusters[face.cluster].discs.size() > 1)
        std::fill_n(&circles[own], face.circles.size(), 1);
      for (std::uint32_t rest = face.cover; rest != 0; rest &= rest - 1)
        discs[row + zones_.cluster_beacons[face.cluster] + std::countr_zero(rest)] = 1;
      labels.push_back(face.label);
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

  /// The first disc around the robot that is allowed throughout, or else its face, if it is in one.
  Value surroundings() {
    const Value inside = is_disc_ * (1 - (radius_ < distance_));
    const Value differences = product(1 - discs_, inside) + product(discs_, 1 - inside);
    const Value allowed = inside * (product(inputs_.avoid[labels_], discs_) < 1);
    const Value first =
        allowed * (operate("CumSum", {allowed, reshape(model_.indices({0}), {})}) < 2);
    return choose(any(allowed), first, product(differences < 1, first_circle_));
  }

  /// With nothing shown, its direction and closeness are 0.
  [[nodiscard]] Sighting nearest(const Value& shown) const {
    const Value index = operate("ArgMin", {choose(shown, distance_ - radius_, 1e9F)});
    const Value distance = distance_[index] + 1e-6F;
    const Value seen = any(shown);
    return {x_[index], y_[index], seen * x_[index] / distance, seen * y_[index] / distance,
            seen * max(0, 2 - 4 * (distance - radius_[index]))};
  }

  /// With `to_edge` 0, distances are to centres.
  Value lidar(const Value& shown, LidarResponse response, float to_edge) {
    const Value reading =
        shown * exp(response.offset - response.falloff * (distance_ - to_edge * radius_));
    const Value x = front_ * x_ + 1e-20F;
    const Value bearing =
        (operate("Atan", {side_ * y_ / x}) + pi * (x < 0)) * (lidar_bins / (2 * pi));
    std::vector<float> centres(lidar_bins);
    std::iota(centres.begin(), centres.end(), 0.5F);
    const Value direct = abs(bearing - model_.constant(centres, {lidar_bins, 1}));
    const Value share = max(min(1.5F - min(direct, abs(direct - lidar_bins)), 1), 0);
    return reshape(reduce("ReduceMax", share * reading, 1), {-1});
  }

  Value actions_on_their_way() {
    if (zones_.delay == 0) return model_.constant({0, 0});
    const Value sent = reshape(slice(inputs_.readings, first_sensor(), 2 * zones_.delay), {-1, 2});
    const Value total = reduce("ReduceSum", min(max(sent * model_.constant({20, 1}), -1), 1));
    return reshape(total, {-1}) * join({front_, front_ * side_}) / zones_.delay;
  }

  Sensing finish(std::vector<Value> parts, float thrust) {
    parts.push_back(slice(inputs_.readings, first_sensor(), zones_.raw_readings));
    const Value gain = zones_.is_point_like() ? join({front_ * thrust, front_ * side_}) : 1;
    return {join(parts), join({station_, idle_ * (1 - confined_)}),
            [=](const Value& answer) { return min(max(gain * answer, -1), 1); }};
  }

  const Inputs& inputs_;
  Model& model_;
  const Zones& zones_;
  int things_;
  Value cosine_, sine_, leaving_, confined_, idle_;
  Value station_;  ///< the memory holds it, and then whether it still counts
  Value front_ = model_.constant({1}), side_ = front_;
  Value x_ = 0, y_ = 0, distance_ = 0, radius_ = 0;
  Value labels_ = 0, first_circle_ = 0, circles_ = 0, discs_ = 0, is_disc_ = 0;
};

}  // namespace

Sensing sense(const Inputs& inputs, const Zones& zones, ObservationForm sensors) {
  ZoneSensing sensing(inputs, zones);
  return sensors == ObservationForm::paper ? sensing.paper() : sensing.compact();
}

}  // namespace genz::graph
