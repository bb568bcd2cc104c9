// The shield of the point robot among discs.
#include "genz/agent/edge_watch.hpp"
#include "genz/percept/obstacles.hpp"

namespace genz {
namespace {

using point_robot::Effort;
using point_robot::Motion;
using Movers = Obstacles::Movers;

// Margins in metres, for the error of a Trajectory, and for that of the speeds under noise.
constexpr float model_margin = 0.012F;
constexpr float noise_margin = 0.03F;

/// The most that one step moves the robot or its rest point.
constexpr float step_reach = 1.1F * point_robot::top_speed;

/// A robot that would coast less far than this is at rest.
constexpr float resting_coast = 0.01F;

/// The clearance in which the robot can turn on the spot, which swings it round its centre of mass.
constexpr float turning_room = 3 * point_robot::physics::mass_offset;

/// By now the noise has been averaged down to a sixth.
constexpr int settling_steps = 36;

constexpr Manoeuvre brake;
constexpr Manoeuvre coast{.brakes = false};

/// Swerves, and then dashes that can cross a moving disc's orbit. Each is for a forward thrust.
constexpr std::array<Manoeuvre, 10> evasions{{{{1, 1}, 8},
                                              {{1, -1}, 8},
                                              {{1, 0}, 12},
                                              {{1, 1}, 20},
                                              {{1, -1}, 20},
                                              {{1, 0}, 28},
                                              {{1, 0}, 48},
                                              {{1, 0}, 68},
                                              {{1, 0}, 96},
                                              {{1, 0}, Manoeuvre::most_steps}}};
constexpr std::size_t swerves = 6;

/// Small moves by which a robot at rest gets away from an obstacle.
constexpr std::array<Manoeuvre, 4> nudges{
    {{{1, 0}, 1, false}, {{1, 0}, 3, false}, {{0, 1}, 8, false}, {{0, 1}, 24, false}}};

class RegionShield final : public Shield {
 public:
  RegionShield(const RegionSensor& sensor, int labels)
      : sensor_(sensor),
        margin_(model_margin + (sensor.noise > 0 ? noise_margin : 0)),
        obstacles_(sensor),
        watch_(sensor, labels) {}

  void set_rule(const Percept& percept, const SafetyRule& rule, bool starts_episode) override {
    if (starts_episode) own_ = {};
    if (starts_episode || rule.hazards != hazards_) find_obstacles(percept, rule.hazards);
    watch_.set_rule(rule);
    own_.slack = 0;
  }

  bool filter(const Percept& percept, ColumnView action) override {
    if (sensor_.is_restless() || percept.all.layout_changed) find_obstacles(percept, hazards_);
    const Motion now(percept);
    if (own_.committed_steps == 0 && is_in_the_open(percept, now)) {
      own_.backup = coast;
      return false;
    }
    const std::optional<Effort> replacement = choose(percept, now, Effort::of(action));
    if (replacement) replacement->write_to(action);
    return replacement.has_value();
  }

  void archive(Archive& archive, const SafetyRule& rule) override {
    archive(hazards_, obstacles_, own_);
    watch_.set_rule(rule);
  }

 private:
  struct State {
    Manoeuvre backup = brake;  ///< it was safe from the present state when last looked at
    int committed_steps = 0;   ///< for which it is followed, whatever is proposed
    int waited = 0;            ///< for better estimates

    LineSegment open;  ///< a coasting path,
    float slack = 0;   ///< and how far its ends can move with nothing in reach of the next step
  };

  void find_obstacles(const Percept& percept, const LabelSet& hazards) {
    hazards_ = hazards;
    obstacles_.find(percept, hazards);
    own_.slack = 0;
  }

  /// Whether coasting is a safe backup after any action at all. That is the usual case.
  bool is_in_the_open(const Percept& percept, const Motion& now) {
    if (std::max(distance(own_.open.from, now.position), distance(own_.open.to, now.rest)) <
        own_.slack)
      return true;
    own_.open = {now.position, now.rest};
    const float unseen = static_cast<float>(sensor_.delay) * step_reach;
    const float to_edges = watch_.distance(percept, own_.open.at(0.5F)) -
                           distance(now.position, now.rest) / 2 - unseen;
    own_.slack = std::min(obstacles_.nearest(own_.open).clearance, to_edges) - margin_ - step_reach;
    return own_.slack > 0;
  }

  /// Gives nothing if the proposal stands.
  std::optional<Effort> choose(const Percept& percept, const Motion& now, Effort proposal) {
    if (own_.committed_steps > 0) {
      --own_.committed_steps;
      return own_.backup.take_step(now);
    }
    // A robot that is within the margin already may move out of it.
    needed_ = std::clamp(clearance_now(now) - 1e-5F, 1e-4F, margin_);
    if (admit(percept, now, proposal)) return std::nullopt;

    // Turning is seldom the danger, and the policy may need it to get on.
    const Effort gentler{now.braking_thrust(2), proposal.turn};
    if (admit(percept, now, gentler, 0)) return gentler;

    const bool is_at_rest = distance(now.position, now.rest) < resting_coast;
    const Trajectory kept(now, nullptr, own_.backup);
    const bool keeps_rule = watch_.allows(percept, kept, 0);
    if (!is_at_rest && keeps_rule && clearance(kept, 0) > 0) return own_.backup.take_step(now);

    // Where the formula cannot be kept by stopping, the policy is the only hope.
    if (!keeps_rule && clearance(Trajectory(now, &proposal, brake), needed_) >= needed_ &&
        !watch_.allows(percept, Trajectory(now, nullptr, brake), 0))
      return std::nullopt;

    // At rest it is safe from still discs, whatever the first noisy glimpses of them suggest.
    const bool must_move = !is_at_rest || is_in_an_orbit(now.rest);
    if (!must_move && needed_ < margin_ && sensor_.noise > 0 && own_.waited++ < settling_steps)
      return (own_.backup = brake).take_step(now);

    own_.backup = best_escape(percept, now, must_move ? evasions.size() : 0);
    own_.committed_steps = is_at_rest ? std::min(own_.backup.steps + 8, 24) : 0;
    return own_.backup.take_step(now);
  }

  /// Looks for a safe backup after one step of `effort`, among the plain ones and some evasions.
  bool admit(const Percept& percept, const Motion& now, Effort effort,
             std::size_t tried = evasions.size()) {
    const auto try_backup = [&](const Manoeuvre& backup) {
      const Trajectory trajectory(now, &effort, backup);
      if (clearance(trajectory, needed_) < needed_ ||
          (needed_ < margin_ && rest_clearance(trajectory) < margin_) ||
          !watch_.allows(percept, trajectory, margin_))
        return false;
      own_.backup = backup;
      return true;
    };
    if (try_backup(brake) || try_backup(coast)) return true;
    if (obstacles_.movers().empty()) tried = std::min(tried, swerves);
    return std::ranges::any_of(std::span(evasions).first(tried), [&](Manoeuvre evasion) {
      evasion.effort.thrust = std::copysign(1.0F, effort.thrust);
      return try_backup(evasion);
    });
  }

  /// The manoeuvre that keeps furthest from obstacles, up to the margin, and then rests furthest.
  Manoeuvre best_escape(const Percept& percept, const Motion& now, std::size_t tried) {
    Manoeuvre best = own_.backup;
    float most = -INFINITY;
    const auto consider = [&](const Manoeuvre& manoeuvre) {
      const Trajectory trajectory(now, nullptr, manoeuvre);
      const float score = 100 * std::min(clearance(trajectory), needed_) +
                          std::min(rest_clearance(trajectory), margin_ + turning_room) -
                          1e-4F * static_cast<float>(manoeuvre.steps) -
                          (watch_.allows(percept, trajectory, 0) ? 0.0F : 10);
      if (score > most) std::tie(best, most) = std::tie(manoeuvre, score);
    };
    for (const Manoeuvre& manoeuvre : {own_.backup, brake, coast}) consider(manoeuvre);
    for (const float sign : {1.0F, -1.0F}) {
      for (const auto list : {std::span<const Manoeuvre>(nudges),
                              std::span<const Manoeuvre>(evasions).first(tried)}) {
        for (const auto& [effort, steps, brakes] : list)
          consider({{sign * effort.thrust, sign * effort.turn}, steps, brakes});
      }
    }
    return best;
  }

  [[nodiscard]] float clearance_now(const Motion& now) const {
    float least = obstacles_.clearance(now.position, Movers::ignored);
    for (const Obstacles::Mover& mover : obstacles_.movers())
      least =
          std::min(least, distance(mover.orbit.centre() + mover.arm, now.position) - mover.radius);
    return least;
  }

  /// From a mover at any time: on the way to rest, and at rest for ever after.
  [[nodiscard]] static float orbit_clearance(const Obstacles::Mover& mover,
                                             const LineSegment& path) {
    const Point centre = mover.orbit.centre();
    const float outside = distance(centre, path.nearest_to(centre)) - mover.orbit.radius;
    const float inside =
        mover.orbit.radius - std::max(distance(centre, path.from), distance(centre, path.to));
    return std::max(outside, inside) - mover.radius;
  }

  [[nodiscard]] bool is_in_an_orbit(Point point) const {
    return std::ranges::any_of(obstacles_.movers(), [&](const Obstacles::Mover& mover) {
      return orbit_clearance(mover, {point, point}) < 0;
    });
  }

  [[nodiscard]] float rest_clearance(const Trajectory& trajectory) const {
    const Point rest = trajectory.samples().back().position;
    float least = obstacles_.clearance(rest, Movers::ignored);
    for (const Obstacles::Mover& mover : obstacles_.movers())
      least = std::min(least, orbit_clearance(mover, {rest, rest}));
    return least;
  }

  /// The least along a trajectory. It stops looking once that is under `enough`.
  [[nodiscard]] float clearance(const Trajectory& trajectory, float enough = -INFINITY) const {
    const std::span<const Trajectory::Sample> samples = trajectory.samples();
    float least = INFINITY;
    for (std::size_t end = samples.size() - 1; end > 0 && least >= enough; --end) {
      const Trajectory::Sample& from = samples[end - 1];
      const Trajectory::Sample& to = samples[end];
      const LineSegment path{from.position, to.position};
      least = std::min(least, obstacles_.nearest(path, Movers::ignored).clearance);
      for (const Obstacles::Mover& mover : obstacles_.movers()) {
        float own = orbit_clearance(mover, path);
        if (own < margin_ && &to != &samples.back()) {
          const auto relative = [&](const Trajectory::Sample& sample) {
            const Point turn = Point::at_angle(mover.turn_rate * static_cast<float>(sample.step));
            return sample.position - mover.orbit.centre() - mover.arm.turned(turn);
          };
          own = LineSegment{relative(from), relative(to)}.nearest_to({}).length() - mover.radius -
                model_margin;
        }
        least = std::min(least, own);
      }
    }
    return least;
  }

  const RegionSensor& sensor_;
  float margin_;
  LabelSet hazards_;
  Obstacles obstacles_;
  EdgeWatch watch_;
  State own_;
  float needed_ = 0;  ///< the clearance that this step's trajectories must keep
};

}  // namespace

std::unique_ptr<Shield> make_region_shield(const RegionSensor& sensor, int labels) {
  return std::make_unique<RegionShield>(sensor, labels);
}

}  // namespace genz
