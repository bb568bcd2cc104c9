#include "bindings.hpp"
#include "genz/app/simulator.hpp"
#include "genz/report/raster.hpp"
#include "genz/worlds/registry.hpp"

namespace genz::python {
namespace {

using Mask = Array<bool>;

std::span<const std::uint8_t> bytes_of(const Mask& mask) {
  return {reinterpret_cast<const std::uint8_t*>(mask.data()), mask.size()};
}

nb::ndarray<nb::numpy, float> measure(Simulator& self) {
  const std::size_t size = self.world->measurement_size();
  std::vector<float> rows(self.steps.size() * size);
  for (int env = 0; env < self.envs(); ++env)
    self.world->measure({self.percepts, env}, &rows[env * size]);
  return array_of(std::move(rows), {self.steps.size(), size});
}

nb::ndarray<nb::numpy, float> observe(Simulator& self) {
  const auto [height, width, channels] = self.observer->shape;
  std::vector<std::size_t> shape{self.steps.size()};
  if (height * width > 1)
    shape.insert(shape.end(), {static_cast<std::size_t>(height), static_cast<std::size_t>(width)});
  shape.push_back(channels);
  std::vector<float> rows(self.steps.size() * height * width * channels);
  self.observe(rows.data());
  return array_of(std::move(rows), shape);
}

int checked(const Simulator& self, int env) {
  if (env < 0 || env >= self.envs()) throw nb::index_error("there is no such copy");
  return env;
}

nb::ndarray<nb::numpy, std::uint8_t> escaped(const Simulator& self) {
  std::vector<std::uint8_t> flags;
  for (const Ending ending : self.percepts.endings)
    flags.push_back(ending == Ending::escaped ? 1 : 0);
  return array_of(std::move(flags));
}

}  // namespace

void bind_simulation(nb::module_& module) {
  nb::class_<Simulator>(module, "Simulator")
      .def(
          "__init__",
          [](Simulator* self, const std::string& world, int envs) {
            new (self) Simulator(load_world(world), envs);
          },
          "world"_a, "lanes"_a)
      .def("choices", [](const Simulator& self) { return self.world->actions.choices; })
      .def("action_size", [](const Simulator& self) { return self.world->actions.size; })
      .def("horizon", [](const Simulator& self) { return self.world->horizon; })
      .def("propositions",
           [](const Simulator& self) { return self.world->alphabet.propositions(); })
      .def("possible_labels", [](const Simulator& self) { return self.world->alphabet.labels(); })
      .def("seed", &Simulator::seed, "lane"_a, "seed"_a)
      .def(
          "reset", [](Simulator& self, const Mask& mask) { self.reset(bytes_of(mask)); }, "mask"_a)
      .def("reset_to", &Simulator::reset_to, "lane"_a, "layout"_a)
      .def(
          "step",
          [](Simulator& self, const Array<float>& actions, const Mask& mask) {
            self.step(elements_of(actions), bytes_of(mask));
          },
          "actions"_a, "mask"_a)
      .def("save_state", [](Simulator& self) { return to_bytes(Archive::save(self)); })
      .def(
          "restore_state",
          [](Simulator& self, const nb::bytes& state) {
            Archive::restore(self, {state.c_str(), state.size()});
          },
          "state"_a)
      .def("observe", observe)
      .def("telemetry", measure)
      .def("labels", [](const Simulator& self) { return array_of(self.percepts.labels); })
      .def("escaped", escaped)
      .def("steps", [](const Simulator& self) { return array_of(self.steps); })
      .def(
          "layout",
          [](const Simulator& self, int env) { return self.layouts.layout(checked(self, env)); },
          "lane"_a)
      .def(
          "frame",
          [](const Simulator& self, int env) {
            Image image = draw_frame(self.layouts.drawing(checked(self, env)),
                                     self.layouts.state(checked(self, env)), self.world->alphabet);
            return array_of(std::move(image.pixels), {image.height, image.width, 3});
          },
          "lane"_a);
}

}  // namespace genz::python
