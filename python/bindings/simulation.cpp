#include "bindings.hpp"
#include "genz/app/gym/simulator.hpp"
#include "genz/report/raster.hpp"

namespace genz::python {
namespace {

int checked(const Simulator& self, int env) {
  if (env < 0 || env >= self.envs()) throw nb::index_error("there is no such copy");
  return env;
}

NewArray<bool> escaped(const Simulator& self) {
  return array_of(self.percepts.endings |
                  std::views::transform([](Ending ending) { return ending == Ending::escaped; }));
}

NewArray<std::uint8_t> frame(const Simulator& self, int env) {
  const Drawing drawing = self.layouts.drawing(checked(self, env));
  const Image image = draw_frame(drawing, self.layouts.state(env), self.world->alphabet);
  return array_of(image.pixels, {image.height, image.width, 3});
}

}  // namespace

void bind_simulation(nb::module_& module) {
  nb::class_<Simulator> simulator(module, "Simulator");
  simulator.def(nb::init<std::shared_ptr<const World>, int>(), "world"_a, "envs"_a)
      .def_ro("world", &Simulator::world)
      .def("seed", &Simulator::seed, "env"_a, "seed"_a)
      .def("seed_as_evaluation", &Simulator::seed_as_evaluation, "env"_a, "seed"_a, "episode"_a)
      .def(
          "reset", [](Simulator& self, const Array<bool>& mask) { self.reset(bytes_of(mask)); },
          "mask"_a)
      .def("reset_to", &Simulator::reset_to, "env"_a, "layout"_a)
      .def(
          "step",
          [](Simulator& self, const Array<float>& actions, const Array<bool>& mask) {
            self.step(elements_of(actions), bytes_of(mask));
          },
          "actions"_a, "mask"_a)
      .def(
          "observe",
          [](Simulator& self, const Array<bool>& mask) {
            return observations(*self.observer, self.percepts, self.listed(bytes_of(mask)));
          },
          "mask"_a)
      .def("readings",
           [](const Simulator& self) {
             return measurements(*self.world, self.percepts, self.percepts.every_env);
           })
      .def("labels", [](const Simulator& self) { return array_of(self.percepts.labels); })
      .def("escaped", escaped)
      .def("steps", [](const Simulator& self) { return array_of(self.steps); })
      .def(
          "layout",
          [](const Simulator& self, int env) { return self.layouts.layout(checked(self, env)); },
          "env"_a)
      .def("frame", frame, "env"_a);
  bind_pickling(simulator,
                [](const Simulator& self) { return nb::make_tuple(self.world, self.envs()); });
}

}  // namespace genz::python
