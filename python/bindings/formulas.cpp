#include <nanobind/stl/tuple.h>

#include "bindings.hpp"
#include "genz/core/error.hpp"
#include "genz/env/world.hpp"
#include "genz/logic/formats.hpp"
#include "genz/logic/formula_reward.hpp"
#include "genz/logic/sampler.hpp"
#include "genz/report/explanation.hpp"

namespace genz::python {
namespace {

using Names = std::vector<std::string>;

Alphabet make_alphabet(const Names& propositions, const std::vector<Names>& labels) {
  if (labels.empty()) throw InputError("labels must list at least one label");
  Alphabet alphabet(propositions);
  for (const Names& label : labels) alphabet.add(label);
  return alphabet;
}

/// A compiled formula. It never changes, so copies of a monitor share it.
struct Formula {
  Formula(const std::string& text, Alphabet labels)
      : alphabet(std::move(labels)), mission(text, alphabet) {}

  /// Built on first use.
  const BuchiAutomaton& automaton() const {
    if (!built) built.emplace(mission, alphabet);
    return *built;
  }

  Alphabet alphabet;
  Mission mission;
  mutable std::optional<BuchiAutomaton> built;
};

using SharedFormula = std::shared_ptr<const Formula>;

/// The trace that a formula has been shown so far.
struct Trace {
  explicit Trace(SharedFormula shown) : formula(std::move(shown)) {}

  void step(const Names& names) {
    const Label label = formula->alphabet.find(names);
    if (monitor) {
      monitor->step(label);
    } else {
      monitor.emplace(formula->mission, label);
    }
    run.step(*monitor, [&]() -> const BuchiAutomaton& { return formula->automaton(); });
  }

  void archive(Archive& archive) {
    bool started = monitor.has_value();
    archive(started, run);
    if (started) archive(monitor ? *monitor : monitor.emplace(formula->mission, 0));
  }

  SharedFormula formula;
  std::optional<MonitorState> monitor;
  BuchiRun run;
};

/// A FormulaReward for each of several copies, stepped by whole arrays.
struct FormulaRewards {
  FormulaRewards(SharedFormula judged, int copies)
      : formula(std::move(judged)), rewarders(copies, {formula->mission, 0}), outcomes(copies) {}

  /// Gives rewards and terminations. Copies that are neither starting nor stepping are left alone.
  auto step(const Array<Label>& labels, const Array<bool>& starting, const Array<bool>& stepping,
            const Array<bool>& escaped, const Array<bool>& ended, const Array<bool>& truncated) {
    for (const std::size_t size : {labels.size(), starting.size(), stepping.size(), escaped.size(),
                                   ended.size(), truncated.size()}) {
      if (size != outcomes.size()) throw InputError("each array needs {} entries", outcomes.size());
    }
    std::vector<double> rewards(outcomes.size());
    std::vector<std::uint8_t> terminated(outcomes.size());
    for (int env = 0; env < std::ssize(outcomes); ++env) {
      if (!starting.data()[env] && !stepping.data()[env]) continue;
      const Label label = labels.data()[env];
      if (label >= formula->alphabet.size()) throw InputError("there is no label {}", label);
      const Ending ending = escaped.data()[env]     ? Ending::escaped
                            : ended.data()[env]     ? Ending::terminated
                            : truncated.data()[env] ? Ending::truncated
                                                    : Ending::none;
      FormulaReward& own = rewarders[env];
      if (starting.data()[env]) own = {formula->mission, label};
      const FormulaReward::Step step =
          starting.data()[env] ? FormulaReward::Step{judge(own.monitor)} : own.step(label, ending);
      outcomes[env] = static_cast<std::uint8_t>(step.outcome);
      rewards[env] = step.reward;
      terminated[env] = step.terminated ? 1 : 0;
    }
    return std::tuple(array_of(rewards), array_of(terminated));
  }

  void archive(Archive& archive) {
    for (FormulaReward& own : rewarders) archive(own);
    archive(outcomes);
  }

  SharedFormula formula;
  std::vector<FormulaReward> rewarders;
  std::vector<std::uint8_t> outcomes;
};

void bind_alphabet(nb::module_& module) {
  nb::class_<Alphabet>(module, "Alphabet")
      .def(nb::new_(&make_alphabet), "propositions"_a, "labels"_a)
      .def_static(
          "of", [](const World& world) { return world.alphabet; }, "world"_a)
      .def_prop_ro("propositions", &Alphabet::propositions)
      .def_prop_ro("labels", &Alphabet::labels)
      .def("find", &Alphabet::find, "names"_a)
      .def("__reduce__", [](const Alphabet& self) {
        return nb::make_tuple(nb::type<Alphabet>(),
                              nb::make_tuple(self.propositions(), self.labels()));
      });
  module.def("sample_formulas", sample_formulas, "alphabet"_a, "depth"_a, "avoid"_a, "count"_a,
             "seed"_a);
}

/// Labels are passed to and from Python as indices.
void bind_formula(nb::module_& module) {
  nb::class_<Formula>(module, "Formula")
      .def(nb::init<std::string, Alphabet>(), "text"_a, "alphabet"_a)
      .def_ro("alphabet", &Formula::alphabet)
      .def("reading", [](const Formula& self) { return self.mission.reading(); })
      .def("text",
           [](const Formula& self) { return explanation_text(self.mission, self.alphabet); })
      .def("picture",
           [](const Formula& self) { return automaton_picture(self.mission, self.alphabet); })
      .def("is_recurring", [](const Formula& self) { return self.mission.is_recurring(); })
      .def("states", [](const Formula& self) { return self.automaton().states(); })
      .def("is_deterministic",
           [](const Formula& self) { return self.automaton().is_deterministic(); })
      .def(
          "edges",
          [](const Formula& self, int state) {
            std::vector<std::tuple<int, bool, std::vector<Label>>> edges;
            for (const auto& [target, accepting, labels] : self.automaton().transitions(state))
              edges.emplace_back(target, accepting, listed(labels));
            return edges;
          },
          "state"_a)
      .def(
          "subgoals",
          [](const Formula& self, int state) {
            const auto [reach, avoid] = self.automaton().subgoals(state);
            return std::pair(listed(reach), listed(avoid));
          },
          "state"_a)
      .def("hoa",
           [](const Formula& self) {
             return to_hoa(self.automaton(), self.alphabet, self.mission.reading());
           })
      .def("dot",
           [](const Formula& self) {
             return to_dot(self.automaton(), self.alphabet, self.mission.reading());
           })
      .def("__deepcopy__", [](nb::handle self, nb::handle /*memo*/) { return nb::borrow(self); })
      .def("__reduce__", [](const Formula& self) {
        return nb::make_tuple(nb::type<Formula>(),
                              nb::make_tuple(self.mission.formula(), Alphabet(self.alphabet)));
      });
}

void bind_trace(nb::module_& module) {
  nb::class_<Trace> trace(module, "Trace");
  trace.def(nb::init<SharedFormula>(), "formula"_a)
      .def("step", &Trace::step, "names"_a)
      .def("outcome",
           [](const Trace& self) {
             return name_of(self.monitor ? judge(*self.monitor) : Outcome::pending);
           })
      .def("visits",
           [](const Trace& self) -> std::optional<long> {
             if (!self.formula->mission.has_visits()) return std::nullopt;
             return self.monitor ? self.monitor->visits() : 0;
           })
      .def("state", [](const Trace& self) { return self.run.state(self.formula->automaton()); })
      .def("violating", [](const Trace& self) {
        return listed(self.formula->mission.monitor().violating(self.run.monitor_state()));
      });
  bind_pickling(trace, [](const Trace& self) { return nb::make_tuple(self.formula); });
}

}  // namespace

void bind_formulas(nb::module_& module) {
  Names outcome_names;
  for (const Outcome outcome : every_outcome) outcome_names.emplace_back(name_of(outcome));
  module.def("outcome_names", [=] { return outcome_names; });

  bind_alphabet(module);
  bind_formula(module);
  bind_trace(module);

  nb::class_<FormulaRewards> rewards(module, "FormulaRewards");
  rewards.def(nb::init<SharedFormula, int>(), "formula"_a, "copies"_a)
      .def("step", &FormulaRewards::step, "labels"_a, "starting"_a, "stepping"_a, "escaped"_a,
           "terminated"_a, "truncated"_a)
      .def("outcomes", [](const FormulaRewards& self) { return array_of(self.outcomes); });
  bind_pickling(rewards, [](const FormulaRewards& self) {
    return nb::make_tuple(self.formula, self.outcomes.size());
  });
}

}  // namespace genz::python
