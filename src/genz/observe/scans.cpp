// Observations of a robot in a building.
#include <utility>

#include "genz/agent/pursuit.hpp"
#include "genz/observe/by_sensor.hpp"

namespace genz {
namespace {

constexpr int sectors = 16;
constexpr int people_shown = 3;
constexpr int person_features = 5;
constexpr int own_features = 15;

/// In metres: a thing is shown as 1 at the robot's edge, and fades by a factor of e over this.
constexpr float scan_falloff = 0.6F;
constexpr float person_falloff = 1.5F;

/// What a policy needs to follow a route, in units that suit any robot: its speeds and limits, the
/// route, what the path follower would do, the nearest hit in each sector, and the nearest people.
///
/// Our own policy's answer is a change to the path follower's command, so it starts out able to
/// drive.
class RouteObserver final : public SubgoalObserver {
 public:
  RouteObserver(const ScanSensor& sensor, int envs)
      : drive_(sensor.drive), detours_(envs), pursuits_(envs) {
    shape = {.channels = own_features + sectors + people_shown * person_features};
  }

  void set_subgoal(const Percept& percept, const Subgoal& /*subgoal*/, bool /*starts*/) override {
    detours_[percept.env].reset();
  }
  void set_detour(int env, const std::optional<Detour>& detour) override { detours_[env] = detour; }

  void observe(const Percepts& percepts, std::span<const int> envs, float* rows) override {
    for (const int env : envs) {
      pursuits_[env] = write({percepts, env}, detours_[env], rows);
      rows += shape.size();
    }
  }

  void preview(const Percept& percept, const Subgoal& /*subgoal*/, float* row) override {
    write(percept, std::nullopt, row);
  }

  void decode(std::span<const int> envs, ColumnView answers, ColumnView actions) const override {
    const std::array tops{drive_.top_speed, drive_.top_turn_rate};
    for (std::size_t row = 0; row < envs.size(); ++row) {
      const int env = envs[row];
      for (const int control : {0, 1}) {
        const float change = detours_[env] ? answers[control][row] * tops[control] / 2 : 0;
        actions[control][env] = std::clamp(pursuits_[env][control] + change,
                                           control == 0 ? 0 : -tops[1], tops[control]);
      }
    }
  }

  [[nodiscard]] TracedObservation trace(const graph::Inputs& /*inputs*/) const override {
    throw InputError(
        "a policy for buildings follows a planner's routes, and cannot be exported; deploy with "
        "genz.Agent or genz::Controller");
  }

  void archive(Archive& archive) override { archive(detours_); }

 private:
  /// Gives the path follower's command.
  std::array<float, 2> write(const Percept& percept, const std::optional<Detour>& detour,
                             float* row) {
    const DriveState robot = DriveState::of(percept);
    const std::array pursuit = pursue(drive_, robot, detour);
    const Detour way = detour.value_or(Detour{robot.position, robot.position, 0});
    const Point corner = robot.offset_of(way.corner).unit();
    const Point onward = robot.offset_of(way.onward);
    const float top = drive_.top_speed;
    const std::array<float, own_features> own{robot.speed / top,
                                              robot.turn_rate / drive_.top_turn_rate,
                                              pursuit[0] / top,
                                              pursuit[1] / drive_.top_turn_rate,
                                              way.speed / top,
                                              corner.x,
                                              corner.y,
                                              onward.x,
                                              onward.y,
                                              std::exp(-way.length),
                                              std::log(top),
                                              top / drive_.acceleration,
                                              drive_.top_turn_rate / 2,
                                              4 * drive_.radius,
                                              10 * drive_.period};
    row = std::ranges::copy(own, row).out;

    const Surroundings& seen = percept.all.surroundings[percept.env];
    std::array<float, sectors> nearest{};
    nearest.fill(INFINITY);
    constexpr float per_radian = sectors / (2 * std::numbers::pi_v<float>);
    for (float beam = 0; const float range : seen.scan.ranges) {
      const float angle = seen.scan.angle_min + seen.scan.angle_increment * beam++;
      float& least = nearest[std::lrint(angle * per_radian + 4 * sectors) % sectors];
      if (range >= seen.scan.range_min) least = std::min(least, range);
    }
    for (const float range : nearest) *row++ = std::exp((drive_.radius - range) / scan_falloff);

    people_ = seen.people;
    std::ranges::sort(people_, {}, [&](const Person& person) {
      return distance(person.position, robot.position);
    });
    people_.resize(people_shown, {robot.position + Point{1e3F, 0}});
    for (const auto [position, velocity] : people_) {
      const Point offset = robot.offset_of(position);
      const float nearness =
          std::exp((drive_.radius + Person::radius - offset.length()) / person_falloff);
      const Point motion = nearness * velocity.turned(Point::at_angle(-robot.heading));
      for (const float value :
           {nearness, nearness * offset.x, nearness * offset.y, motion.x, motion.y})
        *row++ = 2 * value;
    }
    return pursuit;
  }

  const Drive& drive_;
  std::vector<std::optional<Detour>> detours_;
  std::vector<std::array<float, 2>> pursuits_;  ///< at each environment's last observation
  std::vector<Person> people_;
};

/// The measurement itself.
class AllScans final : public FullObserver {
 public:
  explicit AllScans(const ScanSensor& sensor) : sensor_(sensor) {
    shape = {.channels = sensor.measurement_size()};
  }

  void observe(const Percepts& percepts, std::span<const int> envs, float* rows) override {
    for (const int env : envs)
      sensor_.measure({percepts, env}, std::exchange(rows, rows + shape.size()));
  }

  void decode(std::span<const int> envs, ColumnView answers, ColumnView actions) const override {
    for (std::size_t row = 0; row < envs.size(); ++row) {
      for (const int control : {0, 1}) actions[control][envs[row]] = answers[control][row];
    }
  }

 private:
  const ScanSensor& sensor_;
};

}  // namespace

std::unique_ptr<SubgoalObserver> subgoal_observer(const WorldSpec& world, const ScanSensor& sensor,
                                                  ObservationForm form, int envs) {
  if (form == ObservationForm::paper || form == ObservationForm::encoded)
    throw InputError("{} is a building, which has no paper or encoded sensors", world.name);
  return std::make_unique<RouteObserver>(sensor, envs);
}

std::unique_ptr<FullObserver> full_observer(const WorldSpec& /*world*/, const ScanSensor& sensor,
                                            FullObserver::Form /*form*/) {
  return std::make_unique<AllScans>(sensor);
}

}  // namespace genz
