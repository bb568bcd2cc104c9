#include "bindings.hpp"

namespace genz::python {
namespace {

/// The Python callback. It takes a batch and the width of an output row, and validates its result.
using Answer = std::function<Array<float>(const PolicyBatch*, std::size_t)>;

ExternalPolicy::Call call_of(const Answer& answer) {
  return [=](const PolicyBatch& batch, std::span<float> room) {
    const nb::gil_scoped_acquire lock;
    const Array<float> given = answer(&batch, room.size() / batch.envs.size());
    std::copy_n(given.data(), std::min(given.size(), room.size()), room.begin());
  };
}

}  // namespace

void bind_external_policy(nb::module_& module) {
  nb::class_<PolicyBatch>(module, "PolicyBatch")
      .def("__len__", [](const PolicyBatch& self) { return self.envs.size(); })
      .def(
          "observation",
          [](const PolicyBatch& self) { return observations(self.full, self.percepts, self.envs); })
      .def("reduced",
           [](const PolicyBatch& self) {
             auto rows = new_observations(self.envs.size(), self.reduced.shape);
             self.reduce(rows.data());
             return rows;
           })
      .def("readings",
           [](const PolicyBatch& self) {
             return measurements(self.world, self.percepts, self.envs);
           })
      .def("subgoals",
           [](const PolicyBatch& self) {
             return subgoal_flags<bool>(self.world, self.envs.size(), [&](int row) {
               return in_labels(self.world, {self.percepts, self.envs[row]}, *self.subgoals[row]);
             });
           })
      .def("labels", [](const PolicyBatch& self) { return self.world.alphabet.labels(); })
      .def("envs", [](const PolicyBatch& self) { return array_of(self.envs); })
      .def("starts", [](const PolicyBatch& self) { return array_of(self.starts); });

  nb::class_<ExternalPolicy>(module, "ExternalPolicy")
      .def(
          "__init__",
          [](ExternalPolicy* self, const std::string& name, int repeat, const Answer& act,
             const std::optional<Answer>& value) {
            new (self)
                ExternalPolicy{name, repeat, call_of(act), value ? call_of(*value) : nullptr};
          },
          "name"_a, "repeat"_a, "act"_a, "value"_a.none());
}

}  // namespace genz::python
