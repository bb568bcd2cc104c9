#include "genz/app/export.hpp"
#include "genz/logic/sampler.hpp"
#include "genz/report/explanation.hpp"
#include "genz/worlds/registry.hpp"
#include "limit.hpp"
#include "measure.hpp"

namespace genz::bench {
namespace {

Feature explaining(const std::string& formula) {
  return {.call =
              [=] {
                const auto world = load_world("letter");
                explanation_text(Mission(formula, world->alphabet), world->alphabet);
              },
          .command = {"explain", formula, "--world=letter"},
          .python = std::format("repr(genz.explain('{}', world='letter'))", formula),
          .other_limit = [=] { return spot_limit(formula); }};
}

Feature exporting(const std::string& formula) {
  const std::string folder = scratch("exported");
  return {.call = [=] { export_files(formula, {.world = "letter"}, folder, false); },
          .command = {"export", formula, "--world=letter", "--out", folder},
          .python = std::format("genz.export('{}', world='letter', out='{}')", formula, folder),
          .other_limit =
              [=] {
                return spot_limit(formula) + copying_limit(folder + "/policy.onnx") +
                       printing_limit(folder + "/mission.json");
              },
          .output = folder};
}

}  // namespace

void register_formulas() {
  const Alphabet letters = load_world("letter")->alphabet;
  const std::pair<std::string, std::string> formulas[] = {
      {"depth 3", sample_formulas(letters, 3, 2, 1, 77)[0]},
      {"depth 12", sample_formulas(letters, 12, 2, 1, 77)[0]},
      {"patrol", "GF a & GF(b & F c) & GF d & G(e -> F f) & G !g"},
      {"ten goals", "Fa & Fb & Fc & Fd & Fe & Ff & Fg & Fh & Fi & Fj"}};
  for (const auto& [name, formula] : formulas) {
    add_feature("explain " + name, explaining(formula));
    add_feature("export " + name, exporting(formula));
  }
}

}  // namespace genz::bench
