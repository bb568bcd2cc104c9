#include "bindings.hpp"
#include "genz/core/error.hpp"
#include "genz/logic/tracker.hpp"
#include "genz/report/explanation.hpp"
#include "genz/world/world.hpp"

namespace genz::python {
namespace {

using Names = std::vector<std::string>;

Alphabet alphabet_of(const std::string& world, const std::optional<std::vector<Names>>& labels) {
  if (!labels) return load_world(world)->alphabet;
  if (labels->empty()) throw InputError("labels must list at least one label");
  Alphabet alphabet;
  for (const Names& label : *labels) alphabet.add(label);
  return alphabet;
}

/// A compiled formula, and the trace that it has been shown so far.
struct Formula {
  Formula(const std::string& text, const std::string& world,
          const std::optional<std::vector<Names>>& labels)
      : alphabet(alphabet_of(world, labels)), mission(text, alphabet) {}

  void step(const Names& names) {
    const Label label = alphabet.find(names);
    if (tracker) {
      tracker->step(label);
    } else {
      tracker.emplace(mission, label);
    }
  }

  Alphabet alphabet;
  Mission mission;
  std::optional<Tracker> tracker;
};

}  // namespace

void bind_formulas(nb::module_& module) {
  nb::class_<Formula>(module, "Formula")
      .def(nb::init<std::string, std::string, std::optional<std::vector<Names>>>(), "text"_a,
           "world"_a, "labels"_a.none())
      .def("reading", [](const Formula& self) { return self.mission.reading(); })
      .def("text",
           [](const Formula& self) { return explanation_text(self.mission, self.alphabet); })
      .def("picture",
           [](const Formula& self) { return automaton_picture(self.mission, self.alphabet); })
      .def("is_recurring", [](const Formula& self) { return self.mission.is_recurring(); })
      .def("reset", [](Formula& self) { self.tracker.reset(); })
      .def("step", &Formula::step, "names"_a)
      .def("outcome",
           [](const Formula& self) {
             return name_of(self.tracker ? self.tracker->outcome() : Outcome::pending);
           })
      .def("visits", [](const Formula& self) -> std::optional<int> {
        if (!self.mission.has_visits()) return std::nullopt;
        return self.tracker ? self.tracker->visits() : 0;
      });
}

}  // namespace genz::python
