#include <iostream>

#include "bindings.hpp"
#include "genz/app/study/run_study.hpp"

namespace genz::python {

void bind_studies(nb::module_& module) {
  nb::class_<UserCode>(module, "UserCode")
      .def(nb::init<decltype(UserCode::policies), decltype(UserCode::import_world),
                    decltype(UserCode::import_policy), decltype(UserCode::in_processes)>(),
           "policies"_a, "import_world"_a, "import_policy"_a, "in_processes"_a);
  module.def(
      "study",
      [](const std::string& name, const std::filesystem::path& out, int threads,
         const UserCode& code, bool uses_ranks, bool is_command) {
        const auto options = with_python_hooks(
            StudyOptions{.out = out, .threads = threads, .uses_ranks = uses_ranks});
        const std::optional<StudyOutcome> outcome = run_study(Study::load(name, code), options);
        if (outcome && is_command) outcome->announce(std::cout, options);
        return outcome ? std::pair(outcome->tables, outcome->failures)
                       : std::pair<std::string, std::vector<std::string>>();
      },
      "name"_a, "out"_a, "threads"_a, "code"_a, "uses_ranks"_a, "is_command"_a, WithoutLock());
}

}  // namespace genz::python
