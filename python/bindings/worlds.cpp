#include "bindings.hpp"
#include "genz/worlds/external/ball_lidar.hpp"
#include "genz/worlds/external/external.hpp"
#include "genz/worlds/packing.hpp"
#include "genz/worlds/registry.hpp"

namespace genz::python {
namespace {

using Reset = std::function<void(std::uint32_t, Frame*)>;
using Step = std::function<void(nb::ndarray<nb::numpy, float>, std::vector<std::uint8_t>, Frame*)>;

std::shared_ptr<const World> custom_world(const std::string& blueprint, int copies,
                                          const Reset& reset, const Step& step) {
  const auto step_all = [=](std::span<const float> actions, std::span<const std::uint8_t> active,
                            Frame& frame) {
    const nb::gil_scoped_acquire lock;
    step(array_of(actions), {active.begin(), active.end()}, &frame);
  };
  return std::make_shared<ExternalWorld>(
      blueprint,
      Simulation{copies, [=](std::uint32_t seed, Frame& frame) { reset(seed, &frame); }, step_all});
}

/// `radii` has one number for all the balls, or one for each.
std::pair<NewArray<bool>, NewArray<float>> sense_balls(const Array<double>& offsets,
                                                       const Array<double>& radii, double falloff) {
  std::vector<std::size_t> shape(offsets.shape_ptr(), offsets.shape_ptr() + offsets.ndim());
  const std::size_t dimensions = shape.empty() ? 0 : shape.back();
  const std::size_t bins = shape.emplace_back(lidar_size(static_cast<int>(dimensions)));
  shape.erase(shape.end() - 2);
  const auto channels = new_array<float>(shape);
  shape.pop_back();
  const auto flags = new_array<bool>(shape);
  for (std::size_t ball = 0; ball < flags.size(); ++ball) {
    const auto offset = elements_of(offsets).subspan(ball * dimensions, dimensions);
    const double radius = radii.data()[ball % radii.size()];
    const double distance =
        std::sqrt(std::inner_product(offset.begin(), offset.end(), offset.begin(), 0.0));
    if (!std::isfinite(distance) || !(radius > 0))
      throw InputError("offsets must be finite, and a radius more than 0");
    flags.data()[ball] = distance <= radius;
    const double strength = std::exp((radius - distance) / (falloff > 0 ? falloff : 5 * radius));
    draw_lidar(offset, static_cast<float>(std::min(strength, 1e6)),
               {channels.data() + ball * bins, bins});
  }
  return {flags, channels};
}

using Files = std::map<std::string, nb::bytes>;

/// A GymWorld's copy has no simulation, which is enough for an agent.
nb::tuple pickled(const World& world) {
  const WorldFiles packed = pack_world(world);
  Files files;
  for (const auto& [path, bytes] : packed.contents) files.emplace(path, to_bytes(bytes));
  return nb::make_tuple(nb::type<World>(),
                        nb::make_tuple(world.name, world.blueprint, packed.main, files));
}

std::shared_ptr<World> unpickled(const std::string& name, const std::string& blueprint,
                                 const std::string& main, const Files& files) {
  WorldFiles packed{main};
  for (const auto& [path, bytes] : files) packed.contents[path] = view_of(bytes);
  const auto world = rebuild_world(name, blueprint, packed);
  return std::const_pointer_cast<World>(world ? world : load_world(name));
}

}  // namespace

void bind_worlds(nb::module_& module) {
  nb::class_<World>(module, "World")
      .def(nb::new_(&unpickled), "name"_a, "blueprint"_a, "main"_a, "files"_a)
      .def("__reduce__", pickled)
      .def("__deepcopy__", [](nb::handle self, nb::handle /*memo*/) { return nb::borrow(self); })
      .def_prop_ro("choices", [](const World& self) { return self.actions.choices; })
      .def_prop_ro("action_size", [](const World& self) { return self.actions.size; })
      .def_prop_ro("bounds",
                   [](const World& self) { return std::pair(self.actions.low, self.actions.high); })
      .def_prop_ro("horizon", [](const World& self) { return self.horizon; })
      .def_prop_ro("propositions", [](const World& self) { return self.alphabet.propositions(); })
      .def_prop_ro("labels", [](const World& self) { return self.alphabet.labels(); });
  nb::class_<Frame>(module, "Frame")
      .def(
          "set",
          [](Frame& self, const Array<bool>& truths, const Array<float>& readings,
             const Array<float>& channels) {
            self.set(elements_of(truths), elements_of(readings), elements_of(channels));
          },
          "truths"_a, "readings"_a, "channels"_a)
      .def(
          "set_endings",
          [](Frame& self, const Array<bool>& terminated, const Array<bool>& truncated) {
            self.set_endings(elements_of(terminated), elements_of(truncated));
          },
          "terminated"_a, "truncated"_a);

  module.def("sense_balls", sense_balls, "offsets"_a, "radii"_a, "falloff"_a);
  module.def("generate_world", generate_world, "family"_a, "seed"_a);
  module.def("world_families", [] {
    std::vector<std::pair<std::string, bool>> families;
    for (const Family& one : world_families()) families.emplace_back(one.name, one.is_held_out);
    return families;
  });
  module.def("load_world", load_world, "name"_a);
  module.def("custom_world", custom_world, "blueprint"_a, "copies"_a, "reset"_a, "step"_a);
}

}  // namespace genz::python
