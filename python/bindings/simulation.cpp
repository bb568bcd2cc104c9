#include "bindings.hpp"
#include "genz/report/raster.hpp"
#include "genz/report/trace.hpp"
#include "genz/world/simulator.hpp"

namespace genz::python {
namespace {

using Mask = Array<bool>;

std::span<const std::uint8_t> bytes_of(const Mask& mask) {
  return {reinterpret_cast<const std::uint8_t*>(mask.data()), mask.size()};
}

nb::ndarray<nb::numpy, float> telemetry(Simulator& self) {
  const std::size_t size = self.world->measurement_size();
  std::vector<float> rows(self.steps.size() * size);
  for (int env = 0; env < self.envs(); ++env) self.batch->telemetry(env, &rows[env * size]);
  return array_of(std::move(rows), {self.steps.size(), size});
}

nb::ndarray<nb::numpy, float> observe(Simulator& self) {
  const auto [height, width, channels] = self.world->full_readings();
  std::vector<std::size_t> shape{self.steps.size()};
  if (height * width > 1)
    shape.insert(shape.end(), {static_cast<std::size_t>(height), static_cast<std::size_t>(width)});
  shape.push_back(channels);
  std::vector<float> rows(self.steps.size() * height * width * channels);
  self.batch->observe_everything(rows.data());
  return array_of(std::move(rows), shape);
}

/// Calls `show` with an environment's scene and state, and the world's alphabet.
auto shown(const Simulator& self, int env, const auto& show) {
  if (env < 0 || env >= self.envs()) throw nb::index_error("there is no such copy");
  return show(self.batch->scene(env), self.batch->state(env), self.world->alphabet);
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
      .def(
          "reset_to",
          [](Simulator& self, int env, const std::string& layout) {
            const auto [scene, state] = parse_layout(layout);
            self.reset_to(env, scene, state);
          },
          "lane"_a, "layout"_a)
      .def(
          "step",
          [](Simulator& self, const Array<float>& actions, const Mask& mask) {
            self.step(elements_of(actions), bytes_of(mask));
          },
          "actions"_a, "mask"_a)
      .def("observe", observe)
      .def("telemetry", telemetry)
      .def("labels", [](const Simulator& self) { return array_of(self.batch->labels); })
      .def("escaped", [](const Simulator& self) { return array_of(self.batch->escaped); })
      .def("steps", [](const Simulator& self) { return array_of(self.steps); })
      .def(
          "layout", [](const Simulator& self, int env) { return shown(self, env, layout_json); },
          "lane"_a)
      .def(
          "frame",
          [](const Simulator& self, int env) {
            Image image = shown(self, env, draw_frame);
            return array_of(std::move(image.pixels), {image.height, image.width, 3});
          },
          "lane"_a);
}

}  // namespace genz::python
