// Observations of a robot among discs, which region_features.hpp describes.
#include <bit>

#include "genz/observe/by_sensor.hpp"
#include "genz/observe/region_rows.hpp"
#include "genz/percept/point_robot.hpp"

namespace genz {
namespace {

namespace features = region_features;
using features::columns_of;
using features::feature_count;
using Vector = features::Vector<float>;
using Bearing = features::Bearing<float>;
using Mirror = features::Mirror<float>;

/// The furthest that a detour is shown as a goal, in metres.
constexpr float stand_in_distance = 2;

/// An integer that sorts by the value and then by the index, which is its low half. The least of
/// these takes no branch, and which thing is nearest cannot be predicted.
std::int64_t sort_key(float value, std::uint32_t index) {
  const auto bits = std::bit_cast<std::int32_t>(value);
  return std::int64_t{bits ^ ((bits >> 31) & INT32_MAX)} << 32 | index;
}

class ReducedRegions final : public SubgoalObserver {
 public:
  ReducedRegions(const WorldSpec& world, const RegionSensor& sensor, ObservationForm form, int envs)
      : sensor_(sensor),
        form_(form),
        controls_(world.actions.size),
        mirrored_((form == ObservationForm::compact || is_general()) && sensor.is_point_like),
        goal_response_(features::goal_response(sensor)),
        aims_(envs) {
    const int rest = is_general() ? feature_count + scan_beams : (is_paper() ? 2 : 3) * lidar_bins;
    shape = {.channels = feature_count + rest + sensor.own_sensors};
    scanned_.reserve(2 * sensor.circles.size());
    unscaled = sensor.own_sensors;
    for (Aim& aim : aims_) aim.targets.reserve(2 * sensor.circles.size() + 1);
    previewed_.targets.reserve(2 * sensor.circles.size() + 1);
    detections_.resize(2 * sensor.circles.size() + 4);
  }

  void set_subgoal(const Percept& percept, const Subgoal& subgoal, bool starts_episode) override {
    Aim& aim = aims_[percept.env];
    if (starts_episode) aim.station.reset();
    aim_at(percept, subgoal, aim);
  }

  void set_detour(int env, const std::optional<Detour>& detour) override {
    aims_[env].detour = detour;
  }

  void observe(const Percepts& percepts, std::span<const int> envs, float* rows) override {
    std::fill_n(rows, envs.size() * shape.size(), 0.0F);
    for (const int env : envs) {
      write({percepts, env}, aims_[env], rows);
      rows += shape.size();
    }
    lidar_.flush();
  }

  void preview(const Percept& percept, const Subgoal& subgoal, float* row) override {
    previewed_.station = aims_[percept.env].station;
    aim_at(percept, subgoal, previewed_);
    std::fill_n(row, shape.size(), 0.0F);
    write(percept, previewed_, row);
    lidar_.flush();
  }

  void decode(std::span<const int> envs, ColumnView answers, ColumnView actions) const override {
    for (std::size_t row = 0; row < envs.size(); ++row) {
      features::decode_row(aims_[envs[row]].mirror, mirrored_ ? features::compact_thrust : 1,
                           controls_, answers.from_row(row), actions.from_row(envs[row]));
    }
  }

  [[nodiscard]] TracedObservation trace(const graph::Inputs& inputs) const override {
    return features::trace(inputs, sensor_, form_);
  }

  void archive(Archive& archive) override { archive(aims_); }

 private:
  enum LidarIndex : std::uint8_t { reach_lidar, avoid_lidar, context_lidar };

  /// One of the sensor's circles that a subgoal shows, and on which lidar.
  struct Target {
    int circle;
    LidarIndex lidar;
    LidarResponse response;
  };

  /// Something that a lidar shows at one step.
  struct Detection {
    Vector centre;
    float radius;
    LidarIndex lidar;
    LidarResponse response;
    int circle;  ///< of the sensor's, or `nowhere`
  };

  /// A subgoal, with its lidar targets.
  struct Aim {
    Subgoal subgoal;
    std::vector<Target> targets;
    std::optional<Circle> station;  ///< where the robot was when it was left with nothing to do
    std::optional<Detour> detour;
    Mirror mirror;  ///< of the last observation

    void archive(Archive& archive) { archive(subgoal, targets, station, detour, mirror); }
  };

  [[nodiscard]] bool is_paper() const { return form_ == ObservationForm::paper; }
  [[nodiscard]] bool is_general() const { return form_ == ObservationForm::general; }

  [[nodiscard]] Target target(int circle, LidarIndex lidar) const {
    if (is_paper()) return {circle, lidar, features::paper_response};
    LidarResponse response = lidar == avoid_lidar ? features::hazard_response : goal_response_;
    response.offset += response.falloff * sensor_.circles[circle].radius;
    return {circle, lidar, response};
  }

  void aim_at(const Percept& percept, const Subgoal& subgoal, Aim& aim) const {
    const bool confined = subgoal.avoid[sensor_.ground];
    if (!aim.station || aim.subgoal.has_goal() || aim.subgoal.avoid[sensor_.ground])
      aim.station = {percept.body(body::x), percept.body(body::y)};
    aim.subgoal = subgoal;
    aim.detour.reset();
    aim.targets.clear();

    // The paper's form has no way to say "stay", but reaching for the region comes close.
    const bool staying = is_paper() && !subgoal.has_goal() && confined;
    const LabelSet reach = staying ? ~subgoal.avoid : subgoal.reach;
    for (int index = 0; const RegionSensor::Place& place : sensor_.places) {
      if (index++ == subgoal.waypoint || reach[place.label])
        aim.targets.push_back(target(place.first_circle, reach_lidar));
    }
    for (const RegionSensor::Group& group : sensor_.groups) add_hazards(group, aim);
    if (!is_paper() && subgoal.next_waypoint != nowhere && !confined)
      aim.targets.push_back(
          target(sensor_.places[subgoal.next_waypoint].first_circle, context_lidar));
  }

  [[nodiscard]] bool is_avoided(int place, const Subgoal& subgoal) const {
    return place != subgoal.waypoint && subgoal.avoid[sensor_.places[place].label];
  }

  /// A disc that is avoided throughout shows as itself. The rest show through their places.
  void add_hazards(const RegionSensor::Group& group, Aim& aim) const {
    const std::uint32_t whole =
        sensor_.discs_where(group, [&](int place) { return is_avoided(place, aim.subgoal); });
    for (std::uint32_t rest = whole; rest != 0; rest &= rest - 1)
      aim.targets.push_back(target(group.first_circle + std::countr_zero(rest), avoid_lidar));
    for (int index = group.first_place; index < group.end_place; ++index) {
      const RegionSensor::Place& place = sensor_.places[index];
      if (!is_avoided(index, aim.subgoal) || (place.cover & whole) != 0) continue;
      for (int circle = 0; circle < place.circles; ++circle)
        aim.targets.push_back(target(place.first_circle + circle, avoid_lidar));
    }
  }

  /// A disc around the robot that is allowed throughout, or else the circle of its place.
  [[nodiscard]] int surroundings(const Percept& percept, const Subgoal& subgoal) const {
    const RegionSensor::Place& here = sensor_.places[percept.place()];
    const RegionSensor::Group& group = sensor_.groups[here.group];
    const std::uint32_t discs = here.cover & sensor_.discs_where(group, [&](int place) {
      return !is_avoided(place, subgoal);
    });
    return discs == 0 ? here.first_circle : group.first_circle + std::countr_zero(discs);
  }

  std::span<const Detection> detect(const Percept& percept, const Aim& aim) {
    // Copied once, since the compiler cannot tell that detections do not overwrite them.
    const float x = percept.body(body::x);
    const float y = percept.body(body::y);
    const auto heading = [cosine = percept.body(body::cosine), sine = percept.body(body::sine)](
                             int column) { return column == body::cosine ? cosine : sine; };
    Detection* next = detections_.data();
    const auto add = [&](const Circle& circle, LidarIndex lidar, LidarResponse response,
                         int index = nowhere) {
      *next++ = {Vector::from_compass(heading, circle.x - x, circle.y - y), circle.radius, lidar,
                 response, index};
    };
    const float range = is_general() ? scan_range : INFINITY;
    for (const auto& [index, lidar, response] : aim.targets) {
      const Circle circle = sensor_.circle(percept, index);
      const Point offset = circle.centre() - Point{x, y};
      const bool is_shown = lidar == avoid_lidar ? offset.dot(offset) < (range + circle.radius) *
                                                                            (range + circle.radius)
                                                 : !aim.detour;
      if (is_shown) add(circle, lidar, response, index);
    }
    if (aim.detour && is_general()) {
      add({aim.detour->corner.x, aim.detour->corner.y}, reach_lidar, {});
      add({aim.detour->onward.x, aim.detour->onward.y}, context_lidar, {});
    } else if (aim.detour) {
      // These forms know only goals, so they are shown one that lies past the corner.
      const Point ahead = Point{x, y} + std::min(aim.detour->length, stand_in_distance) *
                                            (aim.detour->corner - Point{x, y}).unit();
      add({ahead.x, ahead.y}, reach_lidar, is_paper() ? features::paper_response : goal_response_);
    }
    if (is_paper()) return {detections_.data(), next};

    const Subgoal& subgoal = aim.subgoal;
    if (percept.place() != nowhere &&
        (subgoal.reach[sensor_.ground] || subgoal.avoid[sensor_.ground])) {
      const auto [circle, lidar, response] = target(surroundings(percept, subgoal), context_lidar);
      add(sensor_.circle(percept, circle), lidar, response, circle);
    } else if (!subgoal.has_goal()) {
      add(*aim.station, context_lidar, features::station_response);
    }
    add({std::copysign(sensor_.half_width, x), y}, avoid_lidar, features::hazard_response);
    add({x, std::copysign(sensor_.half_height, y)}, avoid_lidar, features::hazard_response);
    return {detections_.data(), next};
  }

  /// The nearest detection on each lidar, or null. With no goal, the context stands in for it.
  static std::array<const Detection*, 3> nearest_of(std::span<const Detection> detections) {
    constexpr std::int64_t none = INT64_MAX;
    std::array<std::int64_t, 3> least{none, none, none};
    for (std::uint32_t index = 0; const Detection& one : detections) {
      least[one.lidar] = std::min(least[one.lidar], sort_key(clearance_of(one), index++));
    }
    const auto nearest = [&](LidarIndex lidar) {
      return least[lidar] == none ? nullptr : &detections[static_cast<std::uint32_t>(least[lidar])];
    };
    if (least[reach_lidar] == none) return {nearest(context_lidar), nearest(avoid_lidar), nullptr};
    return {nearest(reach_lidar), nearest(avoid_lidar), nearest(context_lidar)};
  }

  [[nodiscard]] features::Situation<float> situation(const std::array<const Detection*, 3>& nearest,
                                                     const Subgoal& subgoal) const {
    const auto [goal, hazard, context] = nearest;
    features::Situation<float> now{subgoal.reach[sensor_.ground] ? 1.0F : 0,
                                   subgoal.avoid[sensor_.ground] ? 1.0F : 0,
                                   subgoal.has_goal() ? 0 : 1.0F};
    if (goal != nullptr) now.goal = Bearing::of(goal->centre, goal->radius);
    if (hazard != nullptr) now.hazard = Bearing::of(hazard->centre, hazard->radius);
    if (context != nullptr) {
      const Vector onward{context->centre.ahead - goal->centre.ahead,
                          context->centre.left - goal->centre.left};
      now.onward = Bearing::of(onward, 0).direction;
    }
    if (mirrored_) {
      now.mirror = {std::copysign(1.0F, now.goal.direction.ahead),
                    std::copysign(1.0F, now.goal.direction.left)};
    }
    return now;
  }

  static float clearance_of(const Detection& one) {
    return features::hypot(one.centre.ahead, one.centre.left) - one.radius;
  }

  /// In the body frame, in metres a second.
  [[nodiscard]] Vector velocity_of(const Percept& percept, const Detection& one) const {
    if (!sensor_.has_moving_discs || one.circle == nowhere) return {};
    const Point velocity = sensor_.group_of(one.circle).turn_rate / point_robot::step_time *
                           RegionSensor::track(percept, one.circle).arm.left();
    return Vector::from_compass(columns_of(percept), velocity.x, velocity.y);
  }

  /// What follows the compact features in the general form.
  void write_general(const Percept& percept, const Aim& aim, std::span<const Detection> detections,
                     const std::array<const Detection*, 3>& nearest,
                     const features::Situation<float>& now, float* row) {
    const auto [goal, hazard, context] = nearest;
    features::Surroundings<float> around;
    if (goal != nullptr) {
      around = {.goal_distance = clearance_of(*goal),
                .goal_radius = goal->radius,
                .goal_velocity = velocity_of(percept, *goal)};
    }
    around.hazard_distance = clearance_of(*hazard);  // there is always a wall
    around.is_detour = aim.detour ? 1 : 0;
    const Subgoal& subgoal = aim.subgoal;
    if (context != nullptr && subgoal.waypoint != nowhere) {
      around.is_final = !aim.detour && subgoal.next_waypoint == subgoal.waypoint ? 1 : 0;
      around.onward_distance = features::hypot(context->centre.ahead - goal->centre.ahead,
                                               context->centre.left - goal->centre.left);
    }

    scanned_.clear();
    float most_nearness = 0;
    for (const Detection& one : detections) {
      if (one.lidar != avoid_lidar || one.circle == nowhere) continue;
      scanned_.push_back(
          {now.mirror.front * one.centre.ahead, now.mirror.side * one.centre.left, one.radius});
      const Vector velocity = velocity_of(percept, one);
      if (velocity.dot(velocity) == 0) continue;
      if (const float nearness = scan_range - clearance_of(one); nearness > most_nearness) {
        const Vector direction = Bearing::of(one.centre, one.radius).direction;
        around.mover = {nearness * direction.ahead, nearness * direction.left};
        around.mover_velocity = {nearness * velocity.ahead, nearness * velocity.left};
        most_nearness = nearness;
      }
    }
    std::ranges::copy(features::general(columns_of(percept), now, around), row);
    scan(scanned_, features::walls(sensor_, columns_of(percept), now.mirror), row + feature_count);
  }

  /// The row must be zeros, and its lidars are drawn by the next flush.
  void write(const Percept& percept, Aim& aim, float* row) {
    const std::span<const Detection> detections = detect(percept, aim);
    if (is_paper()) {
      std::ranges::copy(features::paper<float>(sensor_, columns_of(percept)), row);
    } else {
      const auto nearest = nearest_of(detections);
      const features::Situation<float> now = situation(nearest, aim.subgoal);
      std::ranges::copy(features::compact(sensor_, columns_of(percept), now), row);
      aim.mirror = now.mirror;
      if (is_general()) write_general(percept, aim, detections, nearest, now, row + feature_count);
    }
    features::copy_own_sensors(sensor_, percept, row + shape.size());
    if (is_general()) return;
    const auto [front, side] = aim.mirror;
    for (const auto& [centre, radius, lidar, response, circle] : detections) {
      lidar_.add(front * centre.ahead, side * centre.left, response,
                 row + feature_count + lidar * lidar_bins);
    }
  }

  const RegionSensor& sensor_;
  ObservationForm form_;
  int controls_;
  bool mirrored_;
  LidarResponse goal_response_;
  std::vector<Aim> aims_;
  Aim previewed_;
  std::vector<Detection> detections_;
  std::vector<Circle> scanned_;
  Lidar lidar_;
};

}  // namespace

std::unique_ptr<SubgoalObserver> subgoal_observer(const WorldSpec& world,
                                                  const RegionSensor& sensor, ObservationForm form,
                                                  int envs) {
  if (form == ObservationForm::encoded) return encoded_observer(world, envs);
  return std::make_unique<ReducedRegions>(world, sensor, form, envs);
}

}  // namespace genz
