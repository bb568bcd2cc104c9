#include "genz/learn/distribution.hpp"

#include <cmath>
#include <numbers>

#include "support.hpp"

namespace genz {
namespace {

using Kind = ActionDistribution::Kind;

constexpr std::size_t samples = 37;  // fills no vector evenly

/// The twin of a distribution in double precision, for one sample.
struct PlainDistribution {
  ActionDistribution shape;
  std::vector<double> outputs;

  [[nodiscard]] double chance(int choice) const {
    double total = 0;
    for (const double logit : outputs) total += std::exp(logit);
    return std::exp(outputs[choice]) / total;
  }
  [[nodiscard]] double mean(int control) const {
    return shape.kind == Kind::gaussian ? outputs[control] : std::tanh(outputs[control]);
  }
  [[nodiscard]] double deviation(int control) const {
    const double output = outputs[shape.size + control];
    return shape.kind == Kind::gaussian ? std::exp(4 * plain_sigmoid(output + 1) - 3.3)
                                        : plain_softplus(std::tanh(output)) + 0.001;
  }
  [[nodiscard]] double log_probability(ColumnView action) const {
    if (shape.kind == Kind::categorical) return std::log(chance(static_cast<int>(action[0][0])));
    double total = 0;
    for (int control = 0; control < shape.size; ++control) {
      const double score = (action[control][0] - mean(control)) / deviation(control);
      total += std::log(std::exp(-score * score / 2) / deviation(control) /
                        std::sqrt(2 * std::numbers::pi));
    }
    return total;
  }
  [[nodiscard]] double entropy() const {
    double total = 0;
    for (int index = 0; index < shape.size; ++index) {
      total +=
          shape.kind == Kind::categorical
              ? -chance(index) * std::log(chance(index))
              : std::log(deviation(index) * std::sqrt(2 * std::numbers::pi * std::numbers::e)) /
                    shape.size;
    }
    return total;
  }
};

const ActionDistribution distributions[] = {
    {Kind::categorical, 4}, {Kind::gaussian, 2}, {Kind::bounded_gaussian, 2}};

TEST(Gradient, ActionDistributions) {
  on_every_target([] {
    for (const ActionDistribution distribution : distributions) {
      Random random(1);
      std::vector<float> values = normal_values(4 * samples, random);
      const std::vector<float> slopes = normal_values(samples, random);
      const ColumnView outputs{values.data(), samples};
      const Columns actions(2, samples);
      const Columns gradient(4, samples);
      std::vector<float> logarithms(samples);
      distribution.sample(outputs, samples, random, actions);
      distribution.log_probability(outputs, actions, samples, logarithms.data());
      const float entropies =
          distribution.differentiate(outputs, actions, samples, slopes.data(), 0.3F, gradient);

      double expected_entropies = 0;
      for (std::size_t row = 0; row < samples; ++row) {
        PlainDistribution twin{
            distribution, {outputs[0][row], outputs[1][row], outputs[2][row], outputs[3][row]}};
        const auto loss = [&] {
          return slopes[row] * twin.log_probability(actions.from_row(row)) - 0.3 * twin.entropy();
        };
        EXPECT_NEAR(logarithms[row], twin.log_probability(actions.from_row(row)), 1e-4);
        for (int output = 0; output < 4; ++output)
          EXPECT_NEAR(gradient[output][row], numerical_slope(twin.outputs[output], loss), 5e-4);
        expected_entropies += twin.entropy();
      }
      EXPECT_NEAR(entropies, expected_entropies, 1e-3);
    }
  });
}

TEST(Gradient, ControlsThatWereDrawn) {
  on_every_target([] {
    const ActionDistribution distribution{Kind::gaussian, 2};
    Random random(1);
    std::vector<float> values = normal_values(4 * samples, random);
    std::vector<float> slopes = normal_values(2 * samples, random);
    const ColumnView outputs{values.data(), samples};
    const Columns actions(2, samples);
    const Columns gradient(4, samples);
    distribution.sample(outputs, samples, random, actions);
    distribution.differentiate_draws(outputs, actions, samples, {slopes.data(), samples}, 0.3F,
                                     gradient);

    for (std::size_t row = 0; row < samples; ++row) {
      PlainDistribution twin{distribution,
                             {outputs[0][row], outputs[1][row], outputs[2][row], outputs[3][row]}};
      for (int output = 0; output < 4; ++output) {
        const int control = output % 2;
        const double noise = (actions[control][row] - twin.mean(control)) / twin.deviation(control);
        const auto loss = [&] {
          return slopes[control * samples + row] *
                     (twin.mean(control) + twin.deviation(control) * noise) -
                 0.3 * std::log(twin.deviation(control));
        };
        EXPECT_NEAR(gradient[output][row], numerical_slope(twin.outputs[output], loss), 5e-4);
      }
    }
  });
}

TEST(Gradient, AMixedActionIsItsControlsAndItsChoice) {
  const ActionDistribution mixed{Kind::gaussian, 1, false, 3};
  Random random(1);
  std::vector<float> values = normal_values(5 * samples, random);
  const std::vector<float> slopes(samples, 1);
  const ColumnView outputs{values.data(), samples};
  const Columns actions(2, samples);
  const Columns gradient(5, samples);
  std::vector<float> logarithms(samples);
  mixed.sample(outputs, samples, random, actions);
  mixed.log_probability(outputs, actions, samples, logarithms.data());
  mixed.differentiate(outputs, actions, samples, slopes.data(), 0, gradient);

  for (std::size_t row = 0; row < samples; ++row) {
    PlainDistribution control{{Kind::gaussian, 1}, {outputs[0][row], outputs[1][row]}};
    PlainDistribution choice{mixed.choice(), {outputs[2][row], outputs[3][row], outputs[4][row]}};
    const auto loss = [&] {
      const ColumnView action = actions.from_row(row);
      return control.log_probability(action) + choice.log_probability(action.from_column(1));
    };
    EXPECT_NEAR(logarithms[row], loss(), 1e-4);
    for (int output = 0; output < 5; ++output) {
      double& own = output < 2 ? control.outputs[output] : choice.outputs[output - 2];
      EXPECT_NEAR(gradient[output][row], numerical_slope(own, loss), 5e-4);
    }
  }
}

TEST(Gradient, TheJump) {
  on_every_target([] {
    for (ActionDistribution distribution : distributions) {
      const ActionDistribution move = distribution;
      distribution.can_jump = true;
      Random random(1);
      std::vector<float> values = normal_values(5 * samples, random);
      const std::vector<float> slopes = normal_values(samples, random);
      const ColumnView outputs{values.data(), samples};
      const Columns actions(3, samples);
      const Columns gradient(5, samples);
      std::vector<float> logarithms(samples);
      distribution.sample(outputs, samples, random, actions);
      distribution.log_probability(outputs, actions, samples, logarithms.data());
      distribution.differentiate(outputs, actions, samples, slopes.data(), 0.3F, gradient);

      const std::span<const float> jumps(actions[move.action_size()], samples);
      EXPECT_THAT(jumps, testing::AllOf(testing::Contains(0), testing::Contains(1)));
      for (std::size_t row = 0; row < samples; ++row) {
        PlainDistribution twin{
            move, {outputs[0][row], outputs[1][row], outputs[2][row], outputs[3][row]}};
        double logit = outputs[4][row];
        const auto logarithm = [&] {
          return jumps[row] > 0 ? std::log(plain_sigmoid(logit))
                                : std::log(1 - plain_sigmoid(logit)) +
                                      twin.log_probability(actions.from_row(row));
        };
        const auto loss = [&] { return slopes[row] * logarithm() - 0.3 * twin.entropy(); };
        EXPECT_NEAR(logarithms[row], logarithm(), 1e-4);
        for (int output = 0; output < 5; ++output)
          EXPECT_NEAR(gradient[output][row],
                      numerical_slope(output < 4 ? twin.outputs[output] : logit, loss), 5e-4);
      }
    }
  });
}

TEST(ActionDistribution, SamplesAroundItsMode) {
  constexpr std::size_t many = 40'003;
  on_every_target([] {
    for (const ActionDistribution distribution : distributions) {
      const PlainDistribution twin{distribution, {0.5, -1, 1.5, 0}};
      const Columns outputs(4, many);
      const Columns actions(2, many);
      for (int output = 0; output < 4; ++output)
        std::fill_n(outputs[output], many, twin.outputs[output]);
      Random random(2);
      distribution.sample(outputs, many, random, actions);
      const std::span<const float> drawn(actions[0], many);
      const bool discrete = distribution.kind == Kind::categorical;
      if (discrete) {
        for (int choice = 0; choice < 4; ++choice)
          EXPECT_NEAR(1.0 * std::ranges::count(drawn, choice) / many, twin.chance(choice), 0.01);
      } else {
        const auto below = std::ranges::count_if(
            drawn, [&](float action) { return action < twin.mean(0) + twin.deviation(0); });
        EXPECT_NEAR(1.0 * below / many, 0.8413, 0.01);
      }
      distribution.mode(outputs, many, actions);
      EXPECT_NEAR(drawn.back(), discrete ? 2 : twin.mean(0), 1e-6);
    }
  });
}

}  // namespace
}  // namespace genz
