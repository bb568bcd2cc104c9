#include "bindings.hpp"
#include "genz/worlds/external/external.hpp"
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
    step(array_of(std::vector(actions.begin(), actions.end())), {active.begin(), active.end()},
         &frame);
  };
  return std::make_shared<ExternalWorld>(
      blueprint,
      Simulation{copies, [=](std::uint32_t seed, Frame& frame) { reset(seed, &frame); }, step_all});
}

}  // namespace

void bind_worlds(nb::module_& module) {
  const nb::class_<World> world(module, "World");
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

  module.def("load_world", load_world, "name"_a);
  module.def("custom_world", custom_world, "blueprint"_a, "copies"_a, "reset"_a, "step"_a);
}

}  // namespace genz::python
