#include "genz/world/robot_model.hpp"

#include <mujoco/mujoco.h>

#include <array>
#include <format>
#include <span>

#include "genz/core/text.hpp"

namespace genz {
namespace {

constexpr double usual_step_seconds = 0.02;
constexpr int control_limit = 64;

std::shared_ptr<const mjModel> compile(const Setting& setting,
                                       const std::filesystem::path& folder) {
  const std::string name = setting.text();
  std::array<char, 1024> error{};
  // Only a model that is read from its file can find the meshes and includes beside it.
  mjSpec* const parsed =
      contains(bundled_names("robots"), name)
          ? mj_parseXMLString(read_source("robot", name).text.c_str(), nullptr, error.data(),
                              error.size())
          : mj_parseXML((folder / name).c_str(), nullptr, error.data(), error.size());
  const std::unique_ptr<mjSpec, decltype(&mj_deleteSpec)> spec(parsed, mj_deleteSpec);
  mjModel* const model = spec ? mj_compile(spec.get(), nullptr) : nullptr;
  if (model == nullptr) {
    setting.fail(std::format("MuJoCo cannot load the model '{}': {}", name,
                             trim(spec ? mjs_getError(spec.get()) : error.data())));
  }
  return {model, mj_deleteModel};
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

}  // namespace

RobotModel::RobotModel(const Setting& table, const std::filesystem::path& folder) {
  table.allow_only({"model", "body", "sensors", "substeps", "top_speed", "point_like"});
  name = table.at("model").text();
  model = compile(table.at("model"), folder);
  body = find_named(*model, mjOBJ_BODY, model->nbody, table.at("body"));
  joints = placing_joints(*model, body, table.at("body"));
  for (const Setting& item : table.items_of("sensors")) {
    const int sensor = find_named(*model, mjOBJ_SENSOR, model->nsensor, item);
    for (int index = 0; index < model->sensor_dim[sensor]; ++index)
      readings.push_back(model->sensor_adr[sensor] + index);
  }

  const double timestep = model->opt.timestep;
  const double usual = std::clamp(std::round(usual_step_seconds / timestep), 1.0, 1000.0);
  substeps = table.integer_or("substeps", static_cast<int>(usual), 1, 1000);
  top_speed =
      table.number_or("top_speed", 1.5F, 0.01, 100) * static_cast<float>(substeps * timestep);
  point_like = table.boolean_or("point_like", false);
  if (model->nu < 1 || model->nu > control_limit) {
    table.at("model").fail(
        std::format("the model must have 1 to {} controls, not {}", control_limit, model->nu));
  }
  if (point_like && (model->nu != 2 || !readings.empty()))
    table.at("point_like").fail("a point-like robot has two controls, and no 'sensors'");
}

int RobotModel::controls() const {
  return static_cast<int>(model->nu);
}

// Rounded, so that a policy outlasts the last digits of another MuJoCo version's compiler.
std::string RobotModel::build() const {
  const mjModel& own = *model;
  std::string text = std::format("{} {:.4g};", body, substeps * own.opt.timestep);
  const auto list = [&](const mjtNum* values, mjtSize count) {
    for (const mjtNum value : std::span(values, count))
      text += std::format("{:.4g} ", std::abs(value) < 1e-9 ? 0 : value);
  };
  list(own.body_mass, own.nbody);
  list(own.body_pos, 3 * own.nbody);
  list(own.geom_size, 3 * own.ngeom);
  list(own.geom_friction, 3 * own.ngeom);
  list(own.dof_damping, own.nv);
  list(own.actuator_ctrlrange, 2 * own.nu);
  list(own.actuator_forcerange, 2 * own.nactuator);
  for (int actuator = 0; actuator < own.nactuator; ++actuator) {
    list(own.actuator_gear + 6 * own.actuator_outadr[actuator], 6);
    list(own.actuator_gainprm + mjNGAIN * actuator, 3);
    list(own.actuator_biasprm + mjNBIAS * actuator, 3);
  }
  for (const int reading : readings) text += std::format("{};", reading);
  return fingerprint(text);
}

std::string RobotModel::content() const {
  std::string bytes(mj_sizeModel(model.get()), '\0');
  mj_saveModel(model.get(), nullptr, bytes.data(), static_cast<int>(bytes.size()));
  return fingerprint(bytes);
}

}  // namespace genz
