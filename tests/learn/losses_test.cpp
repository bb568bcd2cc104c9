#include "genz/learn/losses.hpp"

#include <cmath>

#include "genz/learn/rollout.hpp"
#include "support.hpp"

namespace genz {
namespace {

constexpr std::size_t rows = 37;  // fills no vector evenly

TEST(Gradient, ClippedSurrogate) {
  on_every_target([] {
    Random random(3);
    const auto fresh = normal_values(rows, random, 0.3F);
    const auto old = normal_values(rows, random, 0.1F);
    const auto advantage = normal_values(rows, random);
    const auto penalty = normal_values(rows, random);
    std::vector<float> ratios(rows);
    std::vector<float> slopes(rows);
    const SurrogateSums sums =
        differentiate_surrogate({fresh.data(), old.data(), advantage.data(), penalty.data(), rows},
                                0.2F, 0.5F, ratios.data(), slopes.data());
    double divergence = 0;
    int clipped = 0;
    for (std::size_t row = 0; row < rows; ++row) {
      double logarithm = fresh[row];
      const auto ratio = [&] { return std::exp(logarithm - old[row]); };
      const auto loss = [&] {
        return 0.5 *
               (ratio() * penalty[row] -
                std::min(ratio() * advantage[row], std::clamp(ratio(), 0.8, 1.2) * advantage[row]));
      };
      EXPECT_NEAR(ratios[row], ratio(), 1e-5);
      EXPECT_NEAR(slopes[row], numerical_slope(logarithm, loss), 1e-5);
      divergence += ratio() - 1 - std::log(ratio());
      clipped += std::abs(ratio() - 1) > 0.2 ? 1 : 0;
    }
    EXPECT_NEAR(sums.divergence, divergence, 1e-4);
    EXPECT_EQ(sums.clipped, clipped);
    EXPECT_GT(clipped, 5);
  });
}

TEST(Gradient, Critics) {
  on_every_target([] {
    for (const Link link : {Link::identity, Link::softplus, Link::sigmoid}) {
      Random random(4);
      const auto outputs = normal_values(rows, random, 2);
      const auto old = normal_values(rows, random);
      std::vector<float> targets(rows);
      for (float& target : targets) target = random.uniform();
      std::vector<float> gradient(rows);
      std::vector<float> estimates(rows);
      apply_link(link, outputs.data(), rows, estimates.data());
      differentiate_critic(link, {outputs.data(), old.data(), targets.data(), rows}, 0.2F, 0.7F,
                           gradient.data());
      for (std::size_t row = 0; row < rows; ++row) {
        double output = outputs[row];
        const double target = targets[row];
        const auto estimate = [&] {
          return link == Link::identity   ? output
                 : link == Link::softplus ? plain_softplus(output)
                                          : plain_sigmoid(output);
        };
        const auto loss = [&] {
          if (link == Link::sigmoid)
            return -0.7 * (target * std::log(estimate()) + (1 - target) * std::log(1 - estimate()));
          const double held = std::clamp(estimate(), old[row] - 0.2, old[row] + 0.2);
          return 0.7 * std::max(std::pow(estimate() - target, 2), std::pow(held - target, 2));
        };
        EXPECT_NEAR(estimates[row], estimate(), 1e-5);
        EXPECT_NEAR(gradient[row], numerical_slope(output, loss), 1e-5);
      }
    }
  });
}

TEST(Returns, BootstrapATimeLimitButNotATerminalState) {
  Rollout rollout(4, 1, 1, 1, 1, Precision::fp32);
  rollout.discount = {0.5, 0.5, 0.5, 0.5};
  rollout.ending = {Ending::none, Ending::terminated, Ending::truncated, Ending::none};
  rollout.reward = {0, 1, 0, 0};
  const std::vector<float> next_values{3, 100, 8, 2};
  std::vector<float> returns(4);
  rollout.lambda_returns(rollout.reward.data(), next_values.data(), 0.75F, returns.data());
  EXPECT_THAT(returns, testing::ElementsAre(0.5 * (0.25 * 3 + 0.75 * 1), 1, 4, 1));
}

}  // namespace
}  // namespace genz
