#include "genz/methods/genz/import.hpp"

#include <nlohmann/json.hpp>

#include "genz/core/text.hpp"
#include "genz/nn/workspace.hpp"
#include "scoring.hpp"

namespace genz {
namespace {

using nlohmann::json;

/// Through a policy file, as a user's would go.
GenzPolicy imported(const std::string& world) {
  return GenzPolicy(TensorFile::parse(
      import_weights(reference_folder / (world + "_policy.safetensors")).serialize()));
}

void expect_close(double value, const json& recorded) {
  EXPECT_NEAR(value, recorded, 1e-4 * (1 + std::abs(recorded.get<double>())));
}

TEST(Import, ReproducesTheRecordedOutputs) {
  SKIP_WITHOUT_REFERENCE();
  for (const std::string world : {"letter", "zones"}) {
    const GenzPolicy policy = imported(world);
    Workspace workspace(policy.network, 1, Workspace::Purpose::deciding);
    const Columns outputs(policy.network.outputs(), 1);
    const std::string text = read_file(reference_folder / (world + "_policy_io.jsonl"));
    for (const std::string_view line : split_lines(trim(text))) {
      const json record = json::parse(line);
      const std::vector<float> input = record["input"];
      workspace.forward(reinterpret_cast<const std::byte*>(input.data()), outputs);
      for (const auto& [critic, key] : {std::pair{GenzPolicy::value, "value"},
                                        {GenzPolicy::risk, "risk"},
                                        {GenzPolicy::multiplier, "multiplier"}}) {
        float estimate = 0;
        apply_link(policy.link(critic), outputs[policy.column(critic)], 1, &estimate);
        expect_close(estimate, record[key]);
      }
      for (int index = 0; index < policy.distribution.size; ++index) {
        if (world == "letter") {
          expect_close(outputs[index][0], record["logits"][index]);
          continue;
        }
        expect_close(std::tanh(outputs[index][0]), record["mean"][index]);
        expect_close(plain_softplus(std::tanh(outputs[2 + index][0])) + 0.001,
                     record["std"][index]);
      }
    }
  }
}

/// The authors' code gave these figures over `recorded` episodes of each of four formulas.
void expect_scores(const std::string& world, int group, double recorded, double success,
                   double violation, double steps) {
  constexpr long episodes = 1000;
  const Trial trial(load_world(world), imported(world));
  const Means ours = trial.run(load_suite("paper", *trial.world)[group], greedy, episodes);
  const auto three_errors = [&](double share) {
    return 3 * std::sqrt(share * (1 - share) * (1 / recorded + 1.0 / episodes) / 4);
  };
  EXPECT_GE(ours.success, success - three_errors(success));
  EXPECT_NEAR(ours.violation, violation, three_errors(std::max(violation, 0.001)));
  EXPECT_LE(ours.steps, 1.05 * steps);
  // On the grid the authors' agent loses episodes by circling between subgoals that undo each
  // other. Ours offers none such, so there the same weights do better, and only that is checked.
  if (world == "letter") return;
  EXPECT_LE(ours.success, success + three_errors(success));
  EXPECT_GE(ours.steps, 0.95 * steps);
}

TEST(Import, ScoresAsInTheAuthorsWorlds) {
  SKIP_WITHOUT_REFERENCE();
  expect_scores("letter", 0, 300, 0.983, 0, 7.14);
  expect_scores("letter", 1, 300, 0.929, 0, 10.44);
  expect_scores("zones", 0, 100, 0.985, 0.005, 182.6);
  expect_scores("zones", 1, 100, 0.975, 0.008, 367.8);
}

}  // namespace
}  // namespace genz
