#include "genz/worlds/planar/robot_fingerprint.hpp"

#include <mujoco/mjxmacro.h>
#include <mujoco/mujoco.h>

#include <cmath>
#include <format>
#include <span>

#include "genz/core/text.hpp"

namespace genz {
namespace {

// The fields of mjModel that are left out, by a part of their name. Every other field counts, as
// will any that MuJoCo adds.
// clang-format off
constexpr std::string_view cosmetic[] = {
    "name", "path", "rgba", "matid", "mat_", "tex_", "texcoord", "skin", "light_", "tendon_width",
    "geom_group", "site_group", "jnt_group", "tendon_group", "flex_group"};

// Search structures and constants that MuJoCo computes from the other fields. Rounding or a new
// algorithm can change these wholly.
constexpr std::string_view derived[] = {
    "bvh", "oct_", "aabb", "rbound", "sameframe", "simple", "invweight0", "dof_M0", "dof_length",
    "acc0", "mesh_graph", "mesh_poly", "mesh_extrema", "rownnz", "rowadr", "colind", "D_diag",
    "mapM2", "mapD2", "efm0_"};
// clang-format on

/// Rounds to about five digits. It does so in binary, where a decimal that somebody typed is
/// unlikely to lie on the edge between two results.
double rounded(double value) {
  constexpr int bits = 17;
  if (std::abs(value) < 1e-13) return 0;
  int exponent = 0;
  const double fraction = std::frexp(value, &exponent);
  return std::ldexp(std::round(std::ldexp(fraction, bits)), exponent - bits);
}

/// Collects named arrays of numbers as bytes to hash.
class Digest {
 public:
  /// An array of zeros adds nothing, so that a new MuJoCo feature counts only where it is used.
  template <class Number>
  void add(std::string_view field, const Number* values, mjtSize count) {
    const auto matches = [&](std::string_view part) { return field.find(part) != field.npos; };
    if (std::ranges::any_of(cosmetic, matches) || std::ranges::any_of(derived, matches)) return;
    std::vector<double> numbers(values, values + count);
    if (std::is_floating_point_v<Number>) std::ranges::transform(numbers, numbers.begin(), rounded);
    if (std::ranges::count(numbers, 0.0) == count) return;
    bytes += field;
    bytes.append(reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(double));
  }

  template <class Number>
  void add(std::string_view field, Number value) {
    add(field, &value, 1);
  }

  std::string bytes;
};

void add_options(const mjOption& options, Digest& digest) {
#define X(type, name, size) digest.add(#name, options.name);
#define XVEC(type, name, size) digest.add(#name, options.name, size);
  MJOPTION_FIELDS
#undef XVEC
#undef X
}

void add_arrays(const mjModel& model, Digest& digest) {
  const bool senses_by_camera =
      contains(std::span(model.sensor_objtype, model.nsensor), mjOBJ_CAMERA) ||
      contains(std::span(model.sensor_reftype, model.nsensor), mjOBJ_CAMERA);
  const auto add = [&](std::string_view field, const auto* values, mjtSize count) {
    // A plugin's number depends on what else the process has loaded, so its name stands in.
    if (field != "plugin" && (senses_by_camera || !field.starts_with("cam_")))
      digest.add(field, values, count);
  };
#undef MJ_M
#define MJ_M(size) model.size
#define X(type, name, rows, columns) add(#name, model.name, model.rows*(columns));
  MJMODEL_POINTERS
#undef X
  for (const int slot : std::span(model.plugin, model.nplugin))
    digest.bytes += mjp_getPluginAtSlot(slot)->name;
}

/// Colour matters in one way: a rangefinder sees through whatever is wholly transparent.
void add_transparency(const mjModel& model, Digest& digest) {
  if (!contains(std::span(model.sensor_type, model.nsensor), mjSENS_RANGEFINDER)) return;
  for (int geom = 0; geom < model.ngeom; ++geom) {
    const int material = model.geom_matid[geom];
    const float* colour = material < 0 ? model.geom_rgba + 4 * geom : model.mat_rgba + 4 * material;
    if (colour[3] == 0) digest.add("transparent", geom + 1);
  }
}

}  // namespace

std::string dynamics_fingerprint(const RobotModel& robot) {
  Digest digest;
  add_options(robot.model->opt, digest);
  add_arrays(*robot.model, digest);
  add_transparency(*robot.model, digest);
  digest.add("meaninertia", robot.model->stat.meaninertia);  // it scales the solver's tolerance
  digest.add("body", robot.body);
  digest.add("substeps", robot.substeps);
  digest.add("keyframe", robot.keyframe + 1);
  digest.add("proprioception", !robot.joint_speeds.empty());
  digest.add("point_like", robot.point_like);
  for (const int address : robot.sensor_indices) digest.add("reading", address + 1);
  return fingerprint(digest.bytes);
}

std::string partial_fingerprint(const RobotModel& robot) {
  const mjModel& own = *robot.model;
  std::string text = std::format("{} {:.4g};", robot.body, robot.substeps * own.opt.timestep);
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
  for (const int address : robot.sensor_indices) text += std::format("{};", address);
  return fingerprint(text);
}

}  // namespace genz
