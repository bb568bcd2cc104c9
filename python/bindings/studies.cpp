#include "bindings.hpp"
#include "genz/logic/sampler.hpp"
#include "genz/study/conduct.hpp"

namespace genz::python {

void bind_studies(nb::module_& module) {
  module.def(
      "study",
      [](const std::string& name, const std::filesystem::path& out, int threads) {
        const StudyOutcome outcome =
            conduct(Study::load(name), attended(StudyOptions{out, threads})).value();
        return std::pair(outcome.tables, outcome.failures);
      },
      "name"_a, "out"_a, "threads"_a, WithoutLock());
  module.def(
      "sample_formulas",
      [](const std::string& world, int depth, int avoid, int count, std::uint64_t seed) {
        return sample_formulas(load_world(world)->alphabet, depth, avoid, count, seed);
      },
      "world"_a, "depth"_a, "avoid"_a, "count"_a, "seed"_a);
}

}  // namespace genz::python
