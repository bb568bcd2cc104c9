#include <nanobind/stl/tuple.h>

#include "bindings.hpp"
#include "genz/core/error.hpp"
#include "genz/logic/referee.hpp"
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

/// A referee that rules on whole arrays of copies.
struct Referees {
  Referees(const Formula& formula, int copies)
      : referee(formula.mission, copies), outcomes(copies), label_count(formula.alphabet.size()) {}

  /// Gives rewards and terminations. Copies that are neither starting nor stepping are left alone.
  auto rule(const Array<Label>& labels, const Array<bool>& starting, const Array<bool>& stepping,
            const Array<bool>& escaped, const Array<bool>& ended, const Array<bool>& truncated) {
    for (const std::size_t size : {labels.size(), starting.size(), stepping.size(), escaped.size(),
                                   ended.size(), truncated.size()}) {
      if (size != outcomes.size()) throw InputError("each array needs {} entries", outcomes.size());
    }
    std::vector<double> rewards(outcomes.size());
    std::vector<std::uint8_t> terminated(outcomes.size());
    for (int lane = 0; lane < std::ssize(outcomes); ++lane) {
      if (!starting.data()[lane] && !stepping.data()[lane]) continue;
      const Label label = labels.data()[lane];
      if (label >= label_count) throw InputError("there is no label {}", label);
      const Ending ending = escaped.data()[lane]     ? Ending::escaped
                            : ended.data()[lane]     ? Ending::terminated
                            : truncated.data()[lane] ? Ending::truncated
                                                     : Ending::none;
      const Referee::Ruling ruling =
          starting.data()[lane] ? referee.begin(lane, label) : referee.judge(lane, label, ending);
      outcomes[lane] = static_cast<std::uint8_t>(ruling.outcome);
      rewards[lane] = ruling.reward;
      terminated[lane] = ruling.terminated ? 1 : 0;
    }
    return std::tuple(array_of(std::move(rewards)), array_of(std::move(terminated)));
  }

  Referee referee;
  std::vector<std::uint8_t> outcomes;
  int label_count;
};

}  // namespace

void bind_formulas(nb::module_& module) {
  Names outcome_names;
  for (const Outcome outcome : every_outcome) outcome_names.emplace_back(name_of(outcome));
  module.def("outcome_names", [=] { return outcome_names; });

  nb::class_<Formula>(module, "Formula")
      .def(nb::init<std::string, std::string, std::optional<std::vector<Names>>>(), "text"_a,
           "world"_a, "labels"_a.none())
      .def("reading", [](const Formula& self) { return self.mission.reading(); })
      .def("text",
           [](const Formula& self) { return explanation_text(self.mission, self.alphabet); })
      .def("picture",
           [](const Formula& self) { return automaton_picture(self.mission, self.alphabet); })
      .def("is_recurring", [](const Formula& self) { return self.mission.is_recurring(); })
      .def(
          "label",
          [](const Formula& self, const Names& names) { return self.alphabet.find(names); },
          "names"_a)
      .def("reset", [](Formula& self) { self.tracker.reset(); })
      .def("step", &Formula::step, "names"_a)
      .def("outcome",
           [](const Formula& self) {
             return name_of(self.tracker ? judge(*self.tracker) : Outcome::pending);
           })
      .def("visits", [](const Formula& self) -> std::optional<long> {
        if (!self.mission.has_visits()) return std::nullopt;
        return self.tracker ? self.tracker->visits() : 0;
      });

  nb::class_<Referees>(module, "Referees")
      .def(nb::init<const Formula&, int>(), "formula"_a, "copies"_a, nb::keep_alive<1, 2>())
      .def("rule", &Referees::rule, "labels"_a, "starting"_a, "stepping"_a, "escaped"_a,
           "terminated"_a, "truncated"_a)
      .def("outcomes", [](const Referees& self) { return array_of(self.outcomes); });
}

}  // namespace genz::python
