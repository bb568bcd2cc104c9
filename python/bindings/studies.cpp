#include "bindings.hpp"
#include "genz/app/study/run_study.hpp"

namespace genz::python {

void bind_studies(nb::module_& module) {
  module.def(
      "study",
      [](const std::string& name, const std::filesystem::path& out, int threads,
         const ExternalPolicies& policies) {
        const StudyOutcome outcome =
            run_study(Study::load(name, policies), with_python_hooks(StudyOptions{out, threads}))
                .value();
        return std::pair(outcome.tables, outcome.failures);
      },
      "name"_a, "out"_a, "threads"_a, "policies"_a, WithoutLock());
}

}  // namespace genz::python
