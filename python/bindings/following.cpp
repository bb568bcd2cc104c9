#include "bindings.hpp"
#include "genz/app/follow.hpp"

namespace genz::python {

void bind_following(nb::module_& module) {
  nb::class_<FollowRequest>(module, "Request")
      .def(nb::init())
      .def("propositions",
           [](const FollowRequest& self) { return resolve_world(self)->alphabet.propositions(); })
      .def_rw("world", &FollowRequest::world)
      .def_rw("given_world", &FollowRequest::given_world)
      .def_rw("policy", &FollowRequest::policy)
      .def_rw("trained", &FollowRequest::trained)
      .def_rw("allow_misfit", &FollowRequest::allow_misfit)
      .def_rw("method", &FollowRequest::method)
      .def_rw("switching", &FollowRequest::switching)
      .def_rw("planner", &FollowRequest::planner)
      .def_rw("written_order", &FollowRequest::written_order)
      .def_rw("episodes", &FollowRequest::episodes)
      .def_rw("horizon", &FollowRequest::horizon)
      .def_rw("seed", &FollowRequest::seed)
      .def_rw("threads", &FollowRequest::threads)
      .def_rw("trace", &FollowRequest::trace)
      .def_rw("picture", &FollowRequest::picture);

  nb::class_<Report>(module, "Report")
      .def("json", &Report::json)
      .def("text", &Report::text, "coloured"_a = false, WithoutLock())
      .def("can_draw", &Report::can_draw)
      .def("picture", &Report::picture, WithoutLock());

  for (const auto& [name, follow] :
       {std::pair{"follow_formula", &follow_formula}, {"follow_suite", &follow_suite}}) {
    module.def(
        name,
        [follow](const std::string& subject, const FollowRequest& request) {
          return follow(subject, attended(request));
        },
        "subject"_a, "request"_a, WithoutLock());
  }
}

}  // namespace genz::python
