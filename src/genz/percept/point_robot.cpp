#include "genz/percept/point_robot.hpp"

#include <numbers>

#include "genz/percept/percepts.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "genz/percept/point_robot.cpp"
#include <hwy/foreach_target.h>

#include "genz/core/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace genz::HWY_NAMESPACE {

using namespace point_robot::physics;

/// One vector of robots.
template <class Real>
struct Robots {
  using Value = hn::Vec<hn::ScalableTag<Real>>;

  struct Acceleration {
    Value forward, side, turn;
  };

  static HWY_INLINE Value fixed(double value) {
    return hn::Set(hn::ScalableTag<Real>(), static_cast<Real>(value));
  }

  static HWY_INLINE Value clip(Value value, double limit) {
    return hn::Clamp(value, fixed(-limit), fixed(limit));
  }

  // In the body frame the mass matrix is constant, and couples only sliding sideways with turning:
  //
  //     M = | m  0   0  |        r = | thrust + mc·θ̇² − D·forward speed |
  //         | 0  m   mc |            |                − D·side speed    |
  //         | 0  mc  I  |            | torque         − Dθ·θ̇            |
  //
  // This returns (M + time·D)⁻¹·r: a substep's implicit update, or for time 0 the acceleration.
  [[nodiscard]] HWY_INLINE Acceleration accelerate(double time) const {
    const double slide_mass = mass + time * slide_damping;
    const double turn_mass = inertia + time * turn_damping;
    const double determinant = slide_mass * turn_mass - moment * moment;

    const Value torque = fixed(gear) * clip(turn - fixed(gear) * turn_speed, force_limit);
    const Value forward = thrust + fixed(moment) * turn_speed * turn_speed -
                          fixed(slide_damping) * (cosine * x_speed + sine * y_speed);
    const Value side = fixed(slide_damping) * (sine * x_speed - cosine * y_speed);
    const Value twist = torque - fixed(turn_damping) * turn_speed;
    return {forward * fixed(1 / slide_mass),
            fixed(turn_mass / determinant) * side - fixed(moment / determinant) * twist,
            fixed(slide_mass / determinant) * twist - fixed(moment / determinant) * side};
  }

  HWY_INLINE void substep() {
    const Value time = fixed(substep_time);
    const Acceleration change = accelerate(substep_time);
    x_speed += time * (cosine * change.forward - sine * change.side);
    y_speed += time * (sine * change.forward + cosine * change.side);
    turn_speed += time * change.turn;
    x += time * x_speed;
    y += time * y_speed;

    // A substep turns by under 0.01, where these series are exact to 1e-14.
    const Value angle = time * turn_speed;
    const Value square = angle * angle;
    const Value along = fixed(1) + square * (fixed(-0.5) + square * fixed(1.0 / 24));
    const Value across =
        angle * (fixed(1) + square * (fixed(-1.0 / 6) + square * fixed(1.0 / 120)));
    const Value turned = cosine * along - sine * across;
    sine = sine * along + cosine * across;
    cosine = turned;
    heading += angle;
  }

  Value x, y, heading, x_speed, y_speed, turn_speed, thrust, turn, cosine, sine;
};

template <class Real>
void step_robots(Real* table, const Real* controls, std::size_t stride, std::size_t count) {
  using Group = Robots<Real>;
  for_each_piece<Real>(count, [=](auto piece) HWY_ATTR {
    const hn::ScalableTag<Real> tag;
    const auto load = [&](int index) HWY_ATTR { return piece.load(table + index * stride); };
    const auto control = [&](int index) HWY_ATTR { return piece.load(controls + index * stride); };
    const auto moving = control(point_robot::moving) > Group::fixed(0);
    if (hn::AllFalse(tag, moving)) return;
    const auto store = [&](auto value, int index) HWY_ATTR {
      piece.store(hn::IfThenElse(moving, value, load(index)), table + index * stride);
    };

    Group robots{load(body::x),
                 load(body::y),
                 load(body::heading),
                 load(body::x_speed),
                 load(body::y_speed),
                 load(body::turn_speed),
                 Group::fixed(gear) * Group::clip(control(point_robot::thrust), force_limit),
                 Group::clip(control(point_robot::turn), 1)};
    hn::SinCos(tag, robots.heading, robots.sine, robots.cosine);
    for (int substep = 0; substep < substeps; ++substep) robots.substep();

    const auto turns = hn::Round(robots.heading * Group::fixed(0.5 / std::numbers::pi));
    const auto sensed = robots.accelerate(0);
    store(robots.x, body::x);
    store(robots.y, body::y);
    store(robots.heading - turns * Group::fixed(2 * std::numbers::pi), body::heading);
    store(robots.x_speed, body::x_speed);
    store(robots.y_speed, body::y_speed);
    store(robots.turn_speed, body::turn_speed);
    store(sensed.forward, body::forward_acceleration);
    store(sensed.side, body::side_acceleration);
  });
}

void step_floats(float* table, const float* controls, std::size_t stride, std::size_t count) {
  step_robots(table, controls, stride, count);
}

void step_doubles(double* table, const double* controls, std::size_t stride, std::size_t count) {
  step_robots(table, controls, stride, count);
}

}  // namespace genz::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace genz {

HWY_EXPORT(step_floats);
void point_robot::step(float* table, const float* controls, std::size_t stride, std::size_t count) {
  HWY_DYNAMIC_DISPATCH(step_floats)(table, controls, stride, count);
}

HWY_EXPORT(step_doubles);
void point_robot::step(double* table, const double* controls, std::size_t stride,
                       std::size_t count) {
  HWY_DYNAMIC_DISPATCH(step_doubles)(table, controls, stride, count);
}

}  // namespace genz
#endif
