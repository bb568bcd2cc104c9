#include "bindings.hpp"
#include "genz/app/export.hpp"
#include "genz/app/follow.hpp"
#include "genz/deploy/controller.hpp"
#include "genz/deploy/setup.hpp"

namespace genz::python {
namespace {

using Names = std::vector<std::string>;

/// A copy that outlasts the controller's next step.
struct Decision {
  nb::object action;
  std::optional<Names> goal;
  std::vector<Names> avoid;
  std::string outcome;
  int visits;
  std::optional<std::string> status;
  bool replanned;
};

Decision decide(Controller& controller, const Array<float>& readings, const Names& label,
                bool terminated) {
  const auto [action, goal, avoid, outcome, visits, status, replanned] =
      controller.step(elements_of(readings), controller.label(label), terminated);
  Decision decision{
      controller.is_discrete() ? nb::cast(static_cast<int>(action[0])) : nb::cast(array_of(action)),
      std::nullopt,
      {},
      std::string(outcome),
      visits,
      status.empty() ? std::nullopt : std::optional<std::string>(status),
      replanned};
  if (goal >= 0) decision.goal = controller.labels()[goal];
  for (const int other : avoid) decision.avoid.push_back(controller.labels()[other]);
  return decision;
}

}  // namespace

void bind_deployment(nb::module_& module) {
  nb::class_<Decision>(module, "Decision", "What an agent makes of one tick.")
      .def(nb::init<nb::object, std::optional<Names>, std::vector<Names>, std::string, int,
                    std::optional<std::string>, bool>(),
           "action"_a, "goal"_a.none(), "avoid"_a, "outcome"_a, "visits"_a, "status"_a.none(),
           "replanned"_a)
      .def("__reduce__",
           [](const Decision& self) {
             return nb::make_tuple(nb::type<Decision>(),
                                   nb::make_tuple(self.action, self.goal, self.avoid, self.outcome,
                                                  self.visits, self.status, self.replanned));
           })
      .def_ro("action", &Decision::action, nb::sig("def action(self) -> typing.Any"),
              "A whole number, or an array of controls.")
      .def_ro("goal", &Decision::goal, "The label that it is making for, if any.")
      .def_ro("avoid", &Decision::avoid, "The labels that it is keeping out of.")
      .def_ro("outcome", &Decision::outcome, "satisfied, violated, holding or pending.")
      .def_ro("visits", &Decision::visits,
              "Rounds of the GF goals, or the length of the stay for FG.")
      .def_ro("status", &Decision::status,
              "While it is pending: underway, stuck, no_way or unsettled.")
      .def_ro("replanned", &Decision::replanned, "Whether this tick chose a new subgoal.")
      .def("__repr__", [](const Decision& self) {
        return nb::str(
                   "Decision(action={}, goal={}, avoid={}, outcome={!r}, visits={}, status={!r})")
            .format(self.action, self.goal, self.avoid, self.outcome, self.visits, self.status);
      });

  nb::class_<Controller>(module, "Controller")
      .def(
          "__init__",
          // The world and policy are kept in the request, so a copy need not find them again.
          [](Controller* self, const std::string& formula, FollowRequest& request) {
            const Unlocked unlocked;
            request.given_world = resolve_world(request);
            const ResolvedAgent agent =
                resolve_agent(with_python_hooks(request), *request.given_world);
            request.trained = agent.policy;
            new (self) Controller(formula, {request.given_world, agent.agents});
          },
          "formula"_a, "request"_a)
      .def("follow", &Controller::follow, "formula"_a)
      .def("save_state", [](const Controller& self) { return to_bytes(self.save_state()); })
      .def(
          "restore_state",
          [](Controller& self, const nb::bytes& state) {
            self.restore_state({state.c_str(), state.size()});
          },
          "state"_a)
      .def("reset", &Controller::reset)
      .def("step", decide, "readings"_a, "label"_a, "terminated"_a);

  module.def(
      "export",
      [](const std::optional<std::string>& formula, const FollowRequest& request,
         const std::filesystem::path& folder, bool overwrite) {
        return export_files(formula, with_python_hooks(request), folder, overwrite);
      },
      "formula"_a.none(), "request"_a, "folder"_a, "overwrite"_a, WithoutLock());
}

}  // namespace genz::python
