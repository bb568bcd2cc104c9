#include "bindings.hpp"
#include "genz/follow/follow.hpp"

namespace genz::python {
namespace {

/// Notes go to sys.stderr, which is the one that a notebook shows.
FollowRequest attended(FollowRequest request) {
  request.poll = interrupt_check();
  request.on_note = [](const std::string& note) {
    const nb::gil_scoped_acquire lock;
    nb::module_::import_("sys").attr("stderr").attr("write")("genz: " + note + "\n");
  };
  return request;
}

}  // namespace

void bind_following(nb::module_& module) {
  nb::class_<FollowRequest>(module, "Request")
      .def(nb::init())
      .def_rw("world", &FollowRequest::world)
      .def_rw("policy", &FollowRequest::policy)
      .def_rw("trained", &FollowRequest::trained)
      .def_rw("allow_misfit", &FollowRequest::allow_misfit)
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
