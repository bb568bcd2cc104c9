// The shield of a differential-drive robot in a building.
#include "genz/agent/shield.hpp"

namespace genz {
namespace {

// In metres: the gaps that it keeps to walls, to remembered obstacles, to people, and to a hazard
// ahead. Each grows with the world's noise.
constexpr float wall_gap = 0.006F;
constexpr float obstacle_gap = 0.015F;
constexpr float person_gap = 0.03F;
constexpr float hazard_gap = 0.01F;

/// Its backup is to brake. A command passes if, one step later, braking would stop the robot clear
/// of walls, obstacles and hazards, and before any person that it sees could get in front of it.
class ScanShield final : public Shield {
 public:
  explicit ScanShield(const ScanSensor& sensor) : sensor_(sensor), drive_(sensor.drive) {}

  void set_rule(const Percept& /*percept*/, const SafetyRule& rule, bool /*starts*/) override {
    rule_ = rule;
  }

  bool filter(const Percept& percept, ColumnView action) override {
    const Surroundings& seen = percept.all.surroundings[percept.env];
    const DriveState now = DriveState::of(percept);
    const float speed = std::abs(now.speed) + drive_.acceleration * drive_.period;
    const float stopping = speed * (drive_.period + speed / (2 * drive_.acceleration));
    slack_ = sensor_.noise * (stopping + 0.5F);
    const float reach = drive_.radius + stopping + 0.1F;
    near_.clear();
    std::ranges::copy_if(seen.obstacles, std::back_inserter(near_), [&](Point point) {
      return (point - now.position).dot(point - now.position) < reach * reach;
    });

    if (is_safe(now, *action[0], *action[1], seen.people)) return false;
    // Slower along the same curve, then slower with the same turn, and last the backup.
    const float wanted = drive_.step(now, *action[0], 0).speed;
    const float braked = drive_.step(now, 0, 0).speed;
    const float eased = (wanted + braked) / 2;
    const float curvature = *action[0] != 0 ? *action[1] / *action[0] : 0;
    std::array command{0.0F, 0.0F};
    for (const std::array option :
         {std::array{eased, eased * curvature}, {eased, *action[1]}, {0, *action[1]}}) {
      if (!is_safe(now, option[0], option[1], seen.people)) continue;
      command = option;
      break;
    }
    const bool is_changed = command != std::array{*action[0], *action[1]};
    *action[0] = command[0];
    *action[1] = std::clamp(command[1], -drive_.top_turn_rate, drive_.top_turn_rate);
    return is_changed;
  }

  void archive(Archive& /*archive*/, const SafetyRule& rule) override { rule_ = rule; }

 private:
  /// How much further from everything solid the robot is than it has to be.
  [[nodiscard]] float spare(Point at) const {
    float square = INFINITY;
    for (const Point point : near_) square = std::min(square, (point - at).dot(point - at));
    return std::min(sensor_.plan->clearance(at) - wall_gap, std::sqrt(square) - obstacle_gap) -
           drive_.radius - slack_;
  }

  [[nodiscard]] bool is_safe(DriveState state, float speed, float turn_rate,
                             std::span<const Person> people) const {
    // A robot that is too near to something already may still move away from it.
    const float least_spare = std::min(0.0F, spare(state.position));
    const float direction = std::copysign(1.0F, drive_.step(state, speed, 0).speed);
    int rule_state = rule_.state;
    for (int steps = 1;; ++steps, speed = turn_rate = 0) {
      state = drive_.step(state, speed, turn_rate);
      if (state.speed == 0) return true;
      const Point ahead = direction * Point::at_angle(state.heading);
      const float seconds = static_cast<float>(steps + sensor_.delay) * drive_.period;
      const auto could_be_hit = [&](const Person& person) {
        const float stride = std::max(Person::top_speed, person.velocity.length()) * seconds;
        const Point offset = person.position - state.position;
        return offset.length() - stride < drive_.radius + Person::radius + person_gap + slack_ &&
               offset.dot(ahead) + stride > 0;
      };
      if (spare(state.position) < least_spare || std::ranges::any_of(people, could_be_hit))
        return false;
      if (rule_state == Monitor::satisfied) continue;
      const Label further =
          sensor_.regions->label_at(state.position + (hazard_gap + slack_) * ahead);
      const int next = rule_.next(rule_state, sensor_.regions->label_at(state.position));
      if (next == Monitor::violated ||
          (next != Monitor::satisfied && rule_.next(next, further) == Monitor::violated))
        return false;
      rule_state = next;
    }
  }

  const ScanSensor& sensor_;
  const Drive& drive_;
  SafetyRule rule_;
  float slack_ = 0;
  std::vector<Point> near_;  ///< the obstacles that it could reach
};

}  // namespace

std::unique_ptr<Shield> make_scan_shield(const ScanSensor& sensor) {
  return std::make_unique<ScanShield>(sensor);
}

}  // namespace genz
