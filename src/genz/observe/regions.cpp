// Observations of a robot among discs, which region_features.hpp describes.
#include <bit>

#include "genz/observe/by_sensor.hpp"
#include "genz/observe/region_features.hpp"

namespace genz {
namespace {

namespace features = region_features;
using features::feature_count;
using Vector = features::Vector<float>;
using Bearing = features::Bearing<float>;
using Mirror = features::Mirror<float>;

auto columns_of(const Percept& percept) {
  return [&](int column) { return percept.body(column); };
}

Vector in_body_frame(const Percept& percept, const Circle& circle) {
  return Vector::from_compass(columns_of(percept), circle.x - percept.body(body::x),
                              circle.y - percept.body(body::y));
}

void copy_own_sensors(const RegionSensor& sensor, const Percept& percept, float* end_of_row) {
  for (int index = -sensor.own_sensors; index < 0; ++index)
    end_of_row[index] = percept.body(sensor.first_pending_column() + index);
}

void decode_row(const Mirror& mirror, float thrust, int controls, ColumnView answer,
                ColumnView action) {
  for (int control = 0; control < controls; ++control) {
    const float value = features::action_gain(mirror, thrust, control) * *answer[control];
    *action[control] = std::min(std::max(value, -1.0F), 1.0F);
  }
}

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
        mirrored_(form == ObservationForm::compact && sensor.is_point_like),
        goal_response_(features::goal_response(sensor)),
        aims_(envs) {
    shape = {.channels = feature_count + (is_paper() ? 2 : 3) * lidar_bins + sensor.own_sensors};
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
      decode_row(aims_[envs[row]].mirror, mirrored_ ? features::compact_thrust : 1, controls_,
                 answers.from_row(row), actions.from_row(envs[row]));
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
  };

  /// A subgoal, with its lidar targets.
  struct Aim {
    Subgoal subgoal;
    std::vector<Target> targets;
    std::optional<Circle> station;  ///< where the robot was when it was left with nothing to do
    Mirror mirror;                  ///< of the last observation

    void archive(Archive& archive) { archive(subgoal, targets, station, mirror); }
  };

  [[nodiscard]] bool is_paper() const { return form_ == ObservationForm::paper; }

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
    std::uint32_t whole = (1U << group.discs) - 1;
    for (int place = group.first_place; place < group.end_place; ++place) {
      if (!is_avoided(place, aim.subgoal)) whole &= ~sensor_.places[place].cover;
    }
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
    std::uint32_t discs = here.cover;
    for (int place = group.first_place; place < group.end_place; ++place) {
      if (is_avoided(place, subgoal)) discs &= ~sensor_.places[place].cover;
    }
    return discs == 0 ? here.first_circle : group.first_circle + std::countr_zero(discs);
  }

  std::span<const Detection> detect(const Percept& percept, const Aim& aim) {
    // Copied once, since the compiler cannot tell that detections do not overwrite them.
    const float x = percept.body(body::x);
    const float y = percept.body(body::y);
    const auto heading = [cosine = percept.body(body::cosine), sine = percept.body(body::sine)](
                             int column) { return column == body::cosine ? cosine : sine; };
    Detection* next = detections_.data();
    const auto add = [&](const Circle& circle, LidarIndex lidar, LidarResponse response) {
      *next++ = {Vector::from_compass(heading, circle.x - x, circle.y - y), circle.radius, lidar,
                 response};
    };
    for (const auto& [circle, lidar, response] : aim.targets)
      add(sensor_.circle(percept, circle), lidar, response);
    if (is_paper()) return {detections_.data(), next};

    const Subgoal& subgoal = aim.subgoal;
    if (percept.place() != nowhere &&
        (subgoal.reach[sensor_.ground] || subgoal.avoid[sensor_.ground])) {
      const auto [circle, lidar, response] = target(surroundings(percept, subgoal), context_lidar);
      add(sensor_.circle(percept, circle), lidar, response);
    } else if (!subgoal.has_goal()) {
      add(*aim.station, context_lidar, features::station_response);
    }
    add({std::copysign(sensor_.half_width, x), y}, avoid_lidar, features::hazard_response);
    add({x, std::copysign(sensor_.half_height, y)}, avoid_lidar, features::hazard_response);
    return {detections_.data(), next};
  }

  [[nodiscard]] features::Situation<float> situation(std::span<const Detection> detections,
                                                     const Subgoal& subgoal) const {
    // The nearest detection on each lidar. With no goal, the context stands in for it.
    constexpr std::int64_t none = INT64_MAX;
    std::array<std::int64_t, 3> least{none, none, none};
    for (std::uint32_t index = 0; const Detection& one : detections) {
      const float clearance = features::hypot(one.centre.ahead, one.centre.left) - one.radius;
      least[one.lidar] = std::min(least[one.lidar], sort_key(clearance, index++));
    }
    const auto nearest = [&](LidarIndex lidar) {
      return least[lidar] == none ? nullptr : &detections[static_cast<std::uint32_t>(least[lidar])];
    };
    const Detection* goal = nearest(reach_lidar);
    const Detection* hazard = nearest(avoid_lidar);
    const Detection* context = nearest(context_lidar);
    if (goal == nullptr) std::swap(goal, context);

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

  /// The row must be zeros, and its lidars are drawn by the next flush.
  void write(const Percept& percept, Aim& aim, float* row) {
    const std::span<const Detection> detections = detect(percept, aim);
    if (is_paper()) {
      std::ranges::copy(features::paper<float>(sensor_, columns_of(percept)), row);
    } else {
      const features::Situation<float> now = situation(detections, aim.subgoal);
      std::ranges::copy(features::compact(sensor_, columns_of(percept), now), row);
      aim.mirror = now.mirror;
    }
    const auto [front, side] = aim.mirror;
    for (const auto& [centre, radius, lidar, response] : detections) {
      lidar_.add(front * centre.ahead, side * centre.left, response,
                 row + feature_count + lidar * lidar_bins);
    }
    copy_own_sensors(sensor_, percept, row + shape.size());
  }

  const RegionSensor& sensor_;
  ObservationForm form_;
  int controls_;
  bool mirrored_;
  LidarResponse goal_response_;
  std::vector<Aim> aims_;
  Aim previewed_;
  std::vector<Detection> detections_;
  Lidar lidar_;
};

/// The paper's features, with a lidar for each proposition.
class AllRegions final : public FullObserver {
 public:
  AllRegions(const WorldSpec& world, const RegionSensor& sensor, Form form)
      : sensor_(sensor), controls_(world.actions.size) {
    layout = {static_cast<int>(world.alphabet.propositions().size()), lidar_bins,
              feature_count + sensor.own_sensors};
    shape = {.channels = layout.size()};
    unscaled = layout.own;
    if (form == Form::gymnasium) return;
    first_feature_ = layout.size() - layout.own;
    first_lidar_ = 0;
    response_.offset = features::goal_offset;
  }

  void observe(const Percepts& percepts, std::span<const int> envs, float* rows) override {
    std::fill_n(rows, envs.size() * shape.size(), 0.0F);
    for (const int env : envs) {
      const Percept percept{percepts, env};
      std::ranges::copy(features::paper<float>(sensor_, columns_of(percept)),
                        rows + first_feature_);
      for (const auto [circle, proposition] : sensor_.zones) {
        const auto [ahead, left] = in_body_frame(percept, sensor_.circle(percept, circle));
        lidar_.add(ahead, left, response_, rows + first_lidar_ + proposition * lidar_bins);
      }
      copy_own_sensors(sensor_, percept, rows += shape.size());
    }
    lidar_.flush();
  }

  void decode(std::span<const int> envs, ColumnView answers, ColumnView actions) const override {
    for (std::size_t row = 0; row < envs.size(); ++row) {
      decode_row({}, sensor_.is_point_like ? features::compact_thrust : 1, controls_,
                 answers.from_row(row), actions.from_row(envs[row]));
    }
  }

 private:
  const RegionSensor& sensor_;
  int controls_;
  int first_feature_ = 0;
  int first_lidar_ = feature_count;
  LidarResponse response_ = features::paper_response;
  Lidar lidar_;
};

}  // namespace

std::unique_ptr<SubgoalObserver> subgoal_observer(const WorldSpec& world,
                                                  const RegionSensor& sensor, ObservationForm form,
                                                  int envs) {
  if (form == ObservationForm::encoded) return encoded_observer(world, envs);
  return std::make_unique<ReducedRegions>(world, sensor, form, envs);
}

std::unique_ptr<FullObserver> full_observer(const WorldSpec& world, const RegionSensor& sensor,
                                            FullObserver::Form form) {
  return std::make_unique<AllRegions>(world, sensor, form);
}

}  // namespace genz
