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
  std::optional<std::string> fault;
};

Decision copy_of(const Controller& controller, const Controller::Decision& made) {
  const auto [action, goal, avoid, outcome, visits, status, replanned, fault] = made;
  Decision decision{
      controller.is_discrete() ? nb::cast(static_cast<int>(action[0])) : nb::cast(array_of(action)),
      std::nullopt,
      {},
      std::string(outcome),
      visits,
      status.empty() ? std::nullopt : std::optional<std::string>(status),
      replanned,
      fault.empty() ? std::nullopt : std::optional<std::string>(fault)};
  if (goal >= 0) decision.goal = controller.labels()[goal];
  for (const int other : avoid) decision.avoid.push_back(controller.labels()[other]);
  return decision;
}

Decision decide(Controller& controller, const Array<float>& readings, const Names& label,
                bool terminated) {
  return copy_of(controller,
                 controller.step(elements_of(readings), controller.label(label), terminated));
}

/// `numbers` are the pose, the speeds, the scan's four, the mount and the age.
Decision drive(Controller& controller, const std::array<float, 13>& numbers,
               const Array<float>& ranges, const std::vector<std::array<float, 4>>& people,
               const std::optional<Names>& label) {
  const auto [x, y, heading, speed, turn_rate, angle_min, increment, range_min, range_max, ahead,
              left, turn, age] = numbers;
  return copy_of(controller, controller.drive({{x, y, heading},
                                               {speed, turn_rate},
                                               elements_of(ranges),
                                               angle_min,
                                               increment,
                                               range_min,
                                               range_max,
                                               {ahead, left, turn},
                                               people,
                                               age,
                                               label ? controller.label(*label) : -1}));
}

}  // namespace

void bind_deployment(nb::module_& module) {
  nb::class_<Decision>(module, "Decision", "What an agent makes of one tick.")
      .def(nb::init<nb::object, std::optional<Names>, std::vector<Names>, std::string, int,
                    std::optional<std::string>, bool, std::optional<std::string>>(),
           "action"_a, "goal"_a.none(), "avoid"_a, "outcome"_a, "visits"_a, "status"_a.none(),
           "replanned"_a, "fault"_a = nb::none())
      .def("__reduce__",
           [](const Decision& self) {
             return nb::make_tuple(
                 nb::type<Decision>(),
                 nb::make_tuple(self.action, self.goal, self.avoid, self.outcome, self.visits,
                                self.status, self.replanned, self.fault));
           })
      .def_ro("action", &Decision::action, nb::sig("def action(self) -> typing.Any"),
              "A whole number, or an array of controls.")
      .def_ro("goal", &Decision::goal, "The label that it is making for, if any.")
      .def_ro("avoid", &Decision::avoid, "The labels that it is keeping out of.")
      .def_ro("outcome", &Decision::outcome, "satisfied, violated, holding or pending.")
      .def_ro("visits", &Decision::visits,
              "Rounds of the GF goals, or the length of the stay for FG.")
      .def_ro("status", &Decision::status,
              "While it is pending: underway, stuck, no_way or unsettled. With a fault: stopped.")
      .def_ro("fault", &Decision::fault, "Why `drive` has stopped the robot, if it has.")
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
      .def("drive", drive, "numbers"_a, "ranges"_a, "people"_a, "label"_a.none())
      .def("route", &Controller::route)
      .def(
          "set_region",
          [](Controller& self, const std::string& name,
             const std::vector<std::pair<std::vector<std::array<float, 2>>, float>>& given) {
            std::vector<Controller::Shape> shapes;
            for (const auto& [points, radius] : given) shapes.push_back({points, radius});
            self.set_region(name, shapes);
          },
          "name"_a, "shapes"_a)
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
