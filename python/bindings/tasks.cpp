#include "bindings.hpp"
#include "genz/app/gym/formula_task.hpp"
#include "genz/app/gym/subgoal_task.hpp"

namespace genz::python {
namespace {

/// Each formula with its horizon.
using Formulas = std::vector<std::pair<std::string, int>>;

Formulas suite_formulas(const std::string& suite, const World& world) {
  Formulas formulas;
  for (const Group& group : read_suite(find_suite(suite, world), method_names())) {
    for (const Task& task : group.tasks) formulas.emplace_back(task.formula, task.horizon);
  }
  return formulas;
}

nb::tuple step(SimulatedTask& self, const Array<float>& actions, const Array<bool>& mask) {
  self.step(elements_of(actions), bytes_of(mask));
  const auto flags = [&](Ending kind) {
    return array_of(self.endings |
                    std::views::transform([=](Ending ending) { return ending == kind; }));
  };
  return nb::make_tuple(array_of(self.rewards), flags(Ending::terminated),
                        flags(Ending::truncated));
}

}  // namespace

void bind_tasks(nb::module_& module) {
  nb::class_<SimulatedTask>(module, "SimulatedTask")
      .def(
          "begin", [](SimulatedTask& self, const Array<bool>& mask) { self.begin(bytes_of(mask)); },
          "mask"_a)
      .def(
          "restart",
          [](SimulatedTask& self, const Array<bool>& mask) { self.restart(bytes_of(mask)); },
          "mask"_a)
      .def_rw("layout_steps", &SimulatedTask::layout_steps)
      .def("step", step, "actions"_a, "mask"_a)
      .def("costs", [](const SimulatedTask& self) { return array_of(self.costs); })
      .def("outcomes",
           [](const SimulatedTask& self) {
             return array_of(self.outcomes | std::views::transform([](Outcome one) {
                               return static_cast<long>(one);
                             }));
           })
      .def(
          "subgoals",
          [](const SimulatedTask& self, const Array<bool>& mask) {
            const std::span<const int> envs = self.simulator->listed(bytes_of(mask));
            return subgoal_flags<std::int8_t>(*self.simulator->world, envs.size(),
                                              [&](int row) { return self.subgoal(envs[row]); });
          },
          "mask"_a)
      .def("save", [](SimulatedTask& self) { return to_bytes(Archive::save(self)); })
      .def(
          "restore",
          [](SimulatedTask& self, const nb::bytes& saved) {
            Archive::restore(self, view_of(saved));
          },
          "saved"_a);

  nb::class_<SubgoalTask, SimulatedTask>(module, "SubgoalTask")
      .def(nb::init<std::shared_ptr<Simulator>, int, int, bool>(), "simulator"_a, "repeat"_a,
           "patience"_a, "has_waypoints"_a)
      .def_ro("discount", &SubgoalTask::discount)
      .def_prop_ro("patience", [](const SubgoalTask& self) { return self.recipe.patience; })
      .def(
          "observe",
          [](const SubgoalTask& self, const Array<bool>& mask) {
            return observations(*self.observer, self.simulator->percepts,
                                self.simulator->listed(bytes_of(mask)));
          },
          "mask"_a);

  nb::class_<FormulaTask, SimulatedTask>(module, "FormulaTask")
      .def(
          "__init__",
          [](FormulaTask* self, std::shared_ptr<Simulator> simulator, const Formulas& formulas) {
            std::vector<Task> tasks;
            for (const auto& [formula, horizon] : formulas)
              tasks.push_back({.formula = formula, .horizon = horizon});
            new (self) FormulaTask(std::move(simulator), tasks);
          },
          "simulator"_a, "formulas"_a)
      .def_prop_ro("rejecting_state", &FormulaTask::rejecting_state)
      .def("choices", [](const FormulaTask& self) { return array_of(self.choices); })
      .def("states", [](const FormulaTask& self) { return array_of(self.states); });
  module.def("suite_formulas", suite_formulas, "suite"_a, "world"_a);
}

}  // namespace genz::python
