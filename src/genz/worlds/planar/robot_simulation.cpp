#include "genz/worlds/planar/robot_simulation.hpp"

#include <mujoco/mujoco.h>

#include <algorithm>
#include <format>

#include "genz/percept/percepts.hpp"

namespace genz {
namespace {

constexpr int whole_state = mjSTATE_INTEGRATION;

// A robot has fallen past this cosine of its tilt, or below this share of its starting height.
constexpr double least_uprightness = 0.3;
constexpr double least_height = 0.3;

[[noreturn]] void fail(const RobotModel& robot, const char* cause) {
  throw std::runtime_error(std::format(
      "the simulation of the robot '{}' diverged or failed; MuJoCo says: {}", robot.name, cause));
}

/// After a warning MuJoCo goes on, with the robot reset or with contacts left out.
void require_health(const RobotModel& robot, const mjData& data) {
  for (int kind = 0; kind < mjNWARNING; ++kind) {
    if (data.warning[kind].number > 0)
      fail(robot, mju_warningText(kind, data.warning[kind].lastinfo));
  }
}

/// While one lives, MuJoCo's errors on this thread are exceptions, and its warnings are left to
/// require_health(). Left alone, MuJoCo would print them, write a log file, and end the process.
class Watch {
 public:
  explicit Watch(const RobotModel& robot) {
    static const mjfLogHandler usual = mju_setLogHandler([](const mjLogMessage* message) {
      if (watched == nullptr) return usual(message);
      if (message->level == mjLOG_ERROR) fail(*watched, message->subject);
    });
    watched = &robot;
  }
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;
  ~Watch() { watched = nullptr; }

 private:
  static inline thread_local const RobotModel* watched = nullptr;
};

/// Resets to the starting keyframe, and then moves the body over the floor to `state`.
void reset(const RobotModel& robot, const BodyState& state, mjData& data) {
  const mjModel& model = *robot.model;
  mj_resetDataKeyframe(&model, &data, robot.keyframe);
  const auto [x, y, heading, x_speed, y_speed, turn_speed] = state;
  if (robot.is_free()) {
    mjtNum* position = data.qpos + model.jnt_qposadr[robot.joints[0]];
    mjtNum* velocity = data.qvel + model.jnt_dofadr[robot.joints[0]];
    const std::array<mjtNum, 4> turned{std::cos(heading / 2), 0, 0, std::sin(heading / 2)};
    position[0] = x;
    position[1] = y;
    mju_mulQuat(position + 3, turned.data(), robot.orientation.data());
    velocity[0] = x_speed;
    velocity[1] = y_speed;
    // A free joint's angular velocity is in the body's frame.
    const std::array<mjtNum, 3> spin{0, 0, turn_speed};
    std::array<mjtNum, 4> to_body{};
    mju_negQuat(to_body.data(), position + 3);
    mju_rotVecQuat(velocity + 3, spin.data(), to_body.data());
    return;
  }
  for (int axis = 0; axis < 3; ++axis) {
    const int joint = robot.joints[axis];
    const int address = model.jnt_qposadr[joint];
    const mjtNum drawn = axis < 2 ? model.body_pos[3 * robot.body + axis] : 0;
    data.qpos[address] = model.qpos0[address] + state[axis] - drawn;
    data.qvel[model.jnt_dofadr[joint]] = state[3 + axis];
  }
}

/// Whether any part of the robot touches something that is fixed to the world.
bool is_grounded(const RobotModel& robot, const mjData& data) {
  const mjModel& model = *robot.model;
  const auto supports = [&](int ground, int part) {
    return ground >= 0 && part >= 0 && model.body_weldid[model.geom_bodyid[ground]] == 0 &&
           model.body_rootid[model.geom_bodyid[part]] == robot.body;
  };
  return std::ranges::any_of(std::span(data.contact, data.ncon), [&](const mjContact& contact) {
    return supports(contact.geom[0], contact.geom[1]) || supports(contact.geom[1], contact.geom[0]);
  });
}

}  // namespace

// Simulated, because a floor can be any geom and may not collide with the robot, and because a
// robot that floats or hangs needs none. The first second is for coming to rest.
bool falls_at(const RobotModel& robot, float x, float y) {
  constexpr double most_sinking = 0.05;  // metres
  const mjModel& model = *robot.model;
  if (!robot.is_free() && model.body_jntnum[robot.body] == 3) return false;
  const Watch watch(robot);
  const std::unique_ptr<mjData, decltype(&mj_deleteData)> data(mj_makeData(&model), mj_deleteData);
  reset(robot, {x, y}, *data);
  std::array<mjtNum, 2> lowest{INFINITY, INFINITY};
  for (mjtNum& height : lowest) {
    for (int step = 0; step * model.opt.timestep < 1 && step < 100'000; ++step) {
      mj_step(&model, data.get());
      require_health(robot, *data);
      if (is_grounded(robot, *data)) return false;
      height = std::min(height, data->xpos[3 * robot.body + 2]);
    }
  }
  return lowest[1] < lowest[0] - most_sinking;
}

RobotSimulation::RobotSimulation(const RobotModel& robot, int envs, ColumnView table,
                                 bool with_accelerations)
    : robot_(robot),
      table_(table),
      with_accelerations_(with_accelerations),
      states_(envs, std::vector<double>(mj_stateSize(robot.model.get(), whole_state))),
      postures_(envs) {
  use_threads(1);
}

void RobotSimulation::use_threads(int threads) {
  pool_.emplace(threads, static_cast<int>(states_.size()));
  const Watch watch(robot_);
  while (std::ssize(workspaces_) < pool_->size())
    workspaces_.emplace_back(mj_makeData(robot_.model.get()), mj_deleteData);
}

void RobotSimulation::place(int env, const BodyState& state) {
  const Watch watch(robot_);
  mjData& data = *workspaces_[0];
  reset(robot_, state, data);
  mj_forward(robot_.model.get(), &data);
  record(env, data);
}

void RobotSimulation::step(ColumnView controls, std::span<const std::uint8_t> active) {
  const int threads = pool_->size();
  const int envs = static_cast<int>(states_.size());
  pool_->run(threads, [&](int thread) {
    const Watch watch(robot_);
    for (int env = envs * thread / threads; env < envs * (thread + 1) / threads; ++env) {
      if (active[env] != 0) step_env(env, controls, *workspaces_[thread]);
    }
  });
}

void RobotSimulation::step_env(int env, ColumnView controls, mjData& data) try {
  const mjModel& model = *robot_.model;
  mj_setState(&model, &data, states_[env].data(), whole_state);
  for (int control = 0; control < model.nu; ++control) {
    const mjtNum* range = model.actuator_ctrlrange + 2 * control;
    const mjtNum value = controls[control][env];
    data.ctrl[control] =
        range[0] < range[1] ? std::lerp(range[0], range[1], (value + 1) / 2) : value;
  }
  for (int substep = 0; substep < robot_.substeps; ++substep) mj_step(stepped_, &data);
  mj_checkPos(&model, &data);
  mj_checkVel(&model, &data);
  record(env, data);
} catch (...) {
  mj_resetData(robot_.model.get(), &data);  // so that the next robot does not inherit the fault
  throw;
}

/// mj_step's derived values lag by one substep, so the pose and the sensors are recomputed.
void RobotSimulation::record(int env, mjData& data) {
  const mjModel& model = *robot_.model;
  const int body = robot_.body;
  require_health(robot_, data);
  const auto set = [&](int index, mjtNum value) { table_[index][env] = static_cast<float>(value); };
  mj_getState(&model, &data, states_[env].data(), whole_state);

  if (with_accelerations_ || robot_.senses_dynamics) {
    mj_forward(&model, &data);
    require_health(robot_, data);
  } else {
    // Far cheaper, with no collisions and no solver.
    mj_kinematics(&model, &data);
    mj_comPos(&model, &data);
    mj_comVel(&model, &data);
    if (!robot_.sensor_indices.empty()) {
      mj_camlight(&model, &data);
      mj_sensorPos(&model, &data);
      mj_sensorVel(&model, &data);
    }
  }
  for (int index = genz::body::column_count; const int address : robot_.sensor_indices)
    set(index++, data.sensordata[address]);
  if (robot_.is_free()) record_posture(env, data);

  std::array<mjtNum, 6> motion{};  // angular, and then linear
  if (with_accelerations_) {
    mj_rnePostConstraint(&model, &data);
    mj_objectAcceleration(&model, &data, mjOBJ_XBODY, body, motion.data(), 1);
    set(genz::body::forward_acceleration, motion[3]);
    set(genz::body::side_acceleration, motion[4]);
  }
  mj_objectVelocity(&model, &data, mjOBJ_XBODY, body, motion.data(), 0);
  const mjtNum heading = std::atan2(data.xmat[9 * body + 3], data.xmat[9 * body]);
  set(genz::body::x, data.xpos[3 * body]);
  set(genz::body::y, data.xpos[3 * body + 1]);
  set(genz::body::heading, heading);
  set(genz::body::x_speed, motion[3]);
  set(genz::body::y_speed, motion[4]);
  set(genz::body::turn_speed, motion[2]);
}

void RobotSimulation::record_posture(int env, const mjData& data) {
  const mjtNum* vertical = data.xmat + 9 * robot_.body + 6;
  const mjtNum height = data.xpos[3 * robot_.body + 2];
  std::array<mjtNum, 9> start{};
  mju_quat2Mat(start.data(), robot_.orientation.data());
  const mjtNum uprightness = mju_dot3(vertical, &start[6]);
  const bool has_sunk = robot_.height > 0 && height < least_height * robot_.height;
  postures_[env] = {static_cast<float>(1 - uprightness),
                    uprightness < least_uprightness || has_sunk};
  if (robot_.joint_speeds.empty()) return;

  int column = body::column_count;
  const auto add = [&](mjtNum value) { table_[column++][env] = static_cast<float>(value); };
  for (const int address : robot_.joint_positions) add(data.qpos[address]);
  for (const int address : robot_.joint_speeds) add(data.qvel[address]);
  // A free joint's linear velocity is in the world's frame, and its angular one in the body's.
  const mjtNum* velocity = data.qvel + robot_.model->jnt_dofadr[robot_.joints[0]];
  for (const mjtNum value : {vertical[0], vertical[1], vertical[2], velocity[3], velocity[4],
                             velocity[5], height, velocity[2]})
    add(value);
}

}  // namespace genz
