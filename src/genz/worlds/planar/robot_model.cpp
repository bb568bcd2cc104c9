#include "genz/worlds/planar/robot_model.hpp"

#include <dlfcn.h>
#include <mujoco/mujoco.h>

#include <array>
#include <cstring>
#include <format>

#include "genz/core/text.hpp"

namespace genz {
namespace {

constexpr double usual_step_seconds = 0.02;
constexpr int control_limit = 64;

/// In metres a second, without legs.
constexpr double usual_speed = 1.5;

/// Animals of any size break into a run at about this share of √(gravity · leg length).
constexpr double froude_speed = 0.8;

/// The sensors that need only the poses and velocities of bodies.
constexpr std::array kinematic_sensors{mjSENS_JOINTPOS,     mjSENS_JOINTVEL,    mjSENS_BALLQUAT,
                                       mjSENS_BALLANGVEL,   mjSENS_VELOCIMETER, mjSENS_GYRO,
                                       mjSENS_MAGNETOMETER, mjSENS_RANGEFINDER, mjSENS_FRAMEPOS,
                                       mjSENS_FRAMEQUAT,    mjSENS_FRAMEXAXIS,  mjSENS_FRAMEYAXIS,
                                       mjSENS_FRAMEZAXIS,   mjSENS_FRAMELINVEL, mjSENS_FRAMEANGVEL,
                                       mjSENS_SUBTREECOM,   mjSENS_CLOCK};

/// Loads MuJoCo's own plugins, but only once a model needs one: MuJoCo ends the process if its
/// Python package registers them a second time.
void load_plugins() {
  if (mjp_getPlugin("mujoco.pid", nullptr) != nullptr) return;
  if (dlopen("libgenz_mujoco_plugins.so", RTLD_NOW) == nullptr)
    throw std::runtime_error(std::string("cannot load MuJoCo's plugins: ") + dlerror());
}

std::shared_ptr<const mjModel> compile(const Setting& setting,
                                       const std::filesystem::path& folder) {
  const std::string name = setting.text();
  std::array<char, 1024> error{};
  // Only a model that is read from its file can find the meshes and includes beside it.
  const auto parse = [&] {
    return contains(bundled_names("robots"), name)
               ? mj_parseXMLString(read_source("robot", name).text.c_str(), nullptr, error.data(),
                                   error.size())
               : mj_parseXML((folder / name).c_str(), nullptr, error.data(), error.size());
  };
  std::unique_ptr<mjSpec, decltype(&mj_deleteSpec)> spec(parse(), mj_deleteSpec);
  if (!spec && std::strstr(error.data(), "plugin") != nullptr) {
    load_plugins();
    spec.reset(parse());
  }
  mjModel* const model = spec ? mj_compile(spec.get(), nullptr) : nullptr;
  if (model == nullptr) {
    setting.fail(std::format("MuJoCo cannot load the model '{}': {}", name,
                             trim(spec ? mjs_getError(spec.get()) : error.data())));
  }
  return {model, mj_deleteModel};
}

/// RK4 evaluates the dynamics four times a substep, and `implicitfast` once.
std::shared_ptr<const mjModel> with_quick_integrator(const std::shared_ptr<const mjModel>& model) {
  if (model->opt.integrator != mjINT_RK4) return model;
  mjModel* const copy = mj_copyModel(nullptr, model.get());
  copy->opt.integrator = mjINT_IMPLICITFAST;
  return {copy, mj_deleteModel};
}

int find_named(const mjModel& model, mjtObj type, mjtSize count, const Setting& setting) {
  const int found = mj_name2id(&model, type, setting.text().c_str());
  if (found >= 0) return found;
  std::vector<std::string> known;
  for (int index = 0; index < count; ++index) {
    if (const char* name = mj_id2name(&model, type, index)) known.emplace_back(name);
  }
  setting.fail(std::format("the model has no {} '{}'; {}", mju_type2Str(type), setting.text(),
                           suggestion(setting.text(), known)));
}

/// The one body that has a free joint.
int only_free_body(const mjModel& model, const Setting& table) {
  const std::span types(model.jnt_type, model.njnt);
  if (std::ranges::count(types, mjJNT_FREE) != 1)
    table.fail("name the robot's 'body', since the model has no free joint, or several");
  return model.jnt_bodyid[std::ranges::find(types, mjJNT_FREE) - types.begin()];
}

std::vector<int> placing_joints(const mjModel& model, int body, const Setting& setting) {
  const int first = model.body_jntadr[body];
  const int count = model.body_parentid[body] == 0 ? model.body_jntnum[body] : 0;
  if (count == 1 && model.jnt_type[first] == mjJNT_FREE) return {first};

  std::vector<int> joints;
  for (int axis = 0; axis < 3 && model.body_quat[4 * body] == 1; ++axis) {
    for (int joint = first; joint < first + count; ++joint) {
      const bool centred = model.jnt_pos[3 * joint] == 0 && model.jnt_pos[3 * joint + 1] == 0;
      const bool fits = axis < 2 ? model.jnt_type[joint] == mjJNT_SLIDE
                                 : model.jnt_type[joint] == mjJNT_HINGE && centred;
      if (fits && model.jnt_axis[3 * joint + axis] == 1) joints.push_back(joint);
    }
  }
  if (joints.size() == 3 && joints[2] > std::max(joints[0], joints[1])) return joints;
  setting.fail(
      "the body must be a child of the world, with a free joint, or else unrotated, with slides "
      "along x and y and then a hinge about its own z");
}

void check_controls(const mjModel& model, const Setting& setting) {
  if (model.nu >= 1 && model.nu <= control_limit) return;
  const bool is_urdf = lower_case(setting.text()).ends_with(".urdf");
  setting.fail(
      is_urdf
          ? "MuJoCo reads no motors from a URDF file, and fixes its base to the world. Name "
            "an MJCF file that brings it in with <attach>, below a body with a <freejoint/>, "
            "and that adds the actuators and a floor"
          : std::format("the model must have 1 to {} controls, not {}", control_limit, model.nu));
}

int starting_keyframe(const mjModel& model, const Setting& table) {
  if (const auto name = table.find("keyframe"))
    return find_named(model, mjOBJ_KEY, model.nkey, *name);
  return model.nkey > 0 ? std::max(mj_name2id(&model, mjOBJ_KEY, "home"), 0) : -1;
}

/// A free body's orientation at the start, turned about the vertical to a heading of 0.
std::array<double, 4> orientation_at_zero_heading(const RobotModel& robot, const Setting& setting) {
  const mjModel& model = *robot.model;
  const mjtNum* pose =
      robot.keyframe < 0 ? model.qpos0 : model.key_qpos + robot.keyframe * model.nq;
  std::array<mjtNum, 4> orientation{};
  mju_copy4(orientation.data(), pose + model.jnt_qposadr[robot.joints[0]] + 3);
  mju_normalize4(orientation.data());
  std::array<mjtNum, 9> axes{};
  mju_quat2Mat(axes.data(), orientation.data());
  if (std::hypot(axes[0], axes[3]) < 0.01)
    setting.fail("the body's x axis is its heading, so it must not start out vertical");
  const mjtNum heading = std::atan2(axes[3], axes[0]);
  const std::array<mjtNum, 4> back{std::cos(heading / 2), 0, 0, -std::sin(heading / 2)};
  mju_mulQuat(orientation.data(), back.data(), orientation.data());
  return orientation;
}

/// The joints below the robot's body.
std::vector<int> limb_joints(const RobotModel& robot) {
  std::vector<int> joints;
  for (int joint = 0; joint < robot.model->njnt; ++joint) {
    const int body = robot.model->jnt_bodyid[joint];
    if (body != robot.body && robot.model->body_rootid[body] == robot.body) joints.push_back(joint);
  }
  return joints;
}

void sense_joints(RobotModel& robot) {
  const mjModel& model = *robot.model;
  for (const int joint : limb_joints(robot)) {
    const bool is_ball = model.jnt_type[joint] == mjJNT_BALL;
    for (int index = 0; index < (is_ball ? 4 : 1); ++index)
      robot.joint_positions.push_back(model.jnt_qposadr[joint] + index);
    for (int index = 0; index < (is_ball ? 3 : 1); ++index)
      robot.joint_speeds.push_back(model.jnt_dofadr[joint] + index);
  }
}

void measure_size(RobotModel& robot) {
  const mjModel& model = *robot.model;
  const std::unique_ptr<mjData, decltype(&mj_deleteData)> data(mj_makeData(&model), mj_deleteData);
  mj_resetDataKeyframe(&model, data.get(), robot.keyframe);
  mj_kinematics(&model, data.get());
  const mjtNum* origin = data->xpos + 3 * robot.body;
  robot.height = origin[2];
  for (int geom = 0; geom < model.ngeom; ++geom) {
    if (model.body_rootid[model.geom_bodyid[geom]] != robot.body) continue;
    const mjtNum* centre = data->geom_xpos + 3 * geom;
    robot.extent = std::max(robot.extent, std::hypot(centre[0] - origin[0], centre[1] - origin[1]) +
                                              model.geom_rbound[geom]);
  }
}

}  // namespace

RobotModel::RobotModel(const Setting& table, const std::filesystem::path& folder) {
  table.allow_only({"model", "body", "sensors", "keyframe", "substeps", "top_speed", "point_like"});
  name = table.at("model").text();
  model = compile(table.at("model"), folder);
  quick_model = with_quick_integrator(model);
  check_controls(*model, table.at("model"));
  const Setting named = table.find("body").value_or(table);
  body = table.find("body") ? find_named(*model, mjOBJ_BODY, model->nbody, named)
                            : only_free_body(*model, table);
  joints = placing_joints(*model, body, named);
  keyframe = starting_keyframe(*model, table);
  if (is_free()) orientation = orientation_at_zero_heading(*this, named);
  point_like = table.boolean_or("point_like", false);
  const std::vector<int> limbs = limb_joints(*this);
  has_legs = is_free() && !point_like && !limbs.empty() &&
             std::ranges::all_of(limbs, [&](int joint) { return model->jnt_limited[joint]; });
  if (has_legs) measure_size(*this);
  if (has_legs && !table.find("sensors")) sense_joints(*this);
  for (const Setting& item : table.items_of("sensors")) {
    const int sensor = find_named(*model, mjOBJ_SENSOR, model->nsensor, item);
    senses_dynamics = senses_dynamics || !contains(kinematic_sensors, model->sensor_type[sensor]);
    for (int index = 0; index < model->sensor_dim[sensor]; ++index)
      sensor_indices.push_back(model->sensor_adr[sensor] + index);
  }

  const double timestep = model->opt.timestep;
  const double usual = std::clamp(std::round(usual_step_seconds / timestep), 1.0, 1000.0);
  substeps = table.integer_or("substeps", static_cast<int>(usual), 1, 1000);
  const double speed =
      has_legs && height > 0 ? froude_speed * std::sqrt(9.81 * height) : usual_speed;
  top_speed = table.number_or("top_speed", static_cast<float>(speed), 0.01, 100) *
              static_cast<float>(substeps * timestep);
  if (point_like && (model->nu != 2 || !sensor_indices.empty()))
    table.at("point_like").fail("a point-like robot has two controls, and no 'sensors'");
}

std::vector<float> RobotModel::neutral_action() const {
  std::vector<float> action;
  for (int control = 0; control < model->nu; ++control) {
    const mjtNum low = model->actuator_ctrlrange[2 * control];
    const mjtNum high = model->actuator_ctrlrange[2 * control + 1];
    const mjtNum rest =
        has_legs && keyframe >= 0 ? model->key_ctrl[keyframe * model->nu + control] : 0;
    const mjtNum zero = low < high ? (2 * rest - low - high) / (high - low) : 0;
    action.push_back(static_cast<float>(std::clamp(zero, -1.0, 1.0)));
  }
  return action;
}

int RobotModel::own_sensors() const {
  const std::size_t posture = joint_speeds.empty() ? 0 : posture_size;
  return static_cast<int>(sensor_indices.size() + joint_positions.size() + joint_speeds.size() +
                          posture);
}

int RobotModel::controls() const {
  return static_cast<int>(model->nu);
}

std::string RobotModel::content() const {
  std::string bytes(mj_sizeModel(model.get()), '\0');
  mj_saveModel(model.get(), nullptr, bytes.data(), static_cast<int>(bytes.size()));
  return fingerprint(bytes);
}

}  // namespace genz
