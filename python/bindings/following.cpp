#include "bindings.hpp"
#include "genz/app/follow.hpp"
#include "genz/app/outputs.hpp"
#include "genz/core/files.hpp"
#include "genz/worlds/external/external.hpp"

namespace genz::python {
namespace {

/// A row for each episode, whose columns results.py names. A missing value is −1.
NewArray<int> summaries_of(const Report& report) {
  constexpr std::size_t columns = 8;
  std::vector<int> table;
  for (int task = 0; task < std::ssize(report.tasks); ++task) {
    const Mission& mission = *report.tasks[task].mission;
    for (int number = 0; const EpisodeSummary& one : report.results[task].summaries) {
      table.insert(table.end(),
                   {task, number++, static_cast<int>(one.outcome),
                    one.status ? static_cast<int>(*one.status) : -1, one.has_failed(mission),
                    one.escaped, one.steps_to_success(), mission.has_visits() ? one.visits : -1});
    }
  }
  return array_of(table, {table.size() / columns, columns});
}

}  // namespace

void bind_following(nb::module_& module) {
  nb::class_<FollowRequest>(module, "Request")
      .def(nb::init())
      .def_rw("world", &FollowRequest::world)
      .def_rw("given_world", &FollowRequest::given_world)
      .def_rw("policy", &FollowRequest::policy)
      .def_rw("trained", &FollowRequest::trained)
      .def_rw("external", &FollowRequest::external)
      .def_rw("keeps_summaries", &FollowRequest::keeps_summaries)
      .def_rw("allow_misfit", &FollowRequest::allow_misfit)
      .def_rw("method", &FollowRequest::method)
      .def_rw("switching", &FollowRequest::switching)
      .def_rw("shield", &FollowRequest::shield)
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
      .def("picture", &Report::picture, WithoutLock())
      .def("picture_of", &Report::picture_of, "episodes"_a, WithoutLock())
      .def("trace_line", &Report::trace_line, "task"_a, "episode"_a, WithoutLock())
      .def("summaries", summaries_of);
  module.def(
      "write_picture",
      [](const std::filesystem::path& path, const std::string& svg) {
        require_svg_name(path);
        write_file(path, svg);
      },
      "path"_a, "svg"_a);
  module.def(
      "write_file",
      [](const std::filesystem::path& path, const nb::bytes& bytes) {
        write_file(path, view_of(bytes));
      },
      "path"_a, "bytes"_a);
  module.def(
      "first_reset_seed", [](std::uint64_t seed) { return reset_seed(episode_stream(seed, 0)); },
      "seed"_a);
  std::vector<std::string_view> status_names;
  for (const Status status : every_status) status_names.push_back(name_of(status));
  module.def("status_names", [=] { return status_names; });
  module.attr("summary_limit") = summary_limit;

  for (const auto& [name, follow] :
       {std::pair{"follow_formula", &follow_formula}, {"follow_suite", &follow_suite}}) {
    module.def(
        name,
        [follow](const std::string& subject, const FollowRequest& request) {
          return follow(subject, with_python_hooks(request));
        },
        "subject"_a, "request"_a, WithoutLock());
  }
}

}  // namespace genz::python
