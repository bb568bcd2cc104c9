#include <cmath>

#include "genz/nn/adam.hpp"
#include "genz/nn/kernels.hpp"
#include "genz/nn/tensor_file.hpp"
#include "genz/nn/workspace.hpp"
#include "support.hpp"

namespace genz {
namespace {

using enum Activation;

double activate(Activation activation, double sum) {
  if (activation == relu) return std::max(sum, 0.0);
  if (activation == tanh) return std::tanh(sum);
  return activation == softplus ? plain_softplus(sum) : sum;
}

/// The network's twin in double precision, for one sample.
std::vector<double> plain_forward(const Network& network, const std::vector<double>& parameters,
                                  std::span<const float> input) {
  std::vector<std::vector<double>> results;
  std::vector<double> outputs;
  for (const Layer& layer : network.layers()) {
    const auto below =
        layer.source < 0 ? std::vector<double>(input.begin(), input.end()) : results[layer.source];
    std::vector<double>& result = results.emplace_back();
    for (int index = 0; index < layer.output.size(); ++index) {
      const auto [patch, unit] = std::div(index, layer.width);
      double sum = parameters[layer.bias + unit];
      for (int term = 0; term < layer.depth; ++term) {
        int position = term;
        if (layer.kernel > 0) {
          const auto [pixel, channel] = std::div(term, layer.input.channels);
          const int row = patch / layer.output.width + pixel / layer.kernel;
          const int column = patch % layer.output.width + pixel % layer.kernel;
          position = (row * layer.input.width + column) * layer.input.channels + channel;
        }
        sum += below[position] *
               parameters[layer.weights + static_cast<std::size_t>(term) * layer.width + unit];
      }
      result.push_back(activate(layer.activation, sum));
    }
    if (layer.is_output()) outputs.insert(outputs.end(), result.begin(), result.end());
  }
  return outputs;
}

/// Holds the outputs and every parameter's gradient to the twin, relative to the largest of each.
void check_gradient(const Architecture& architecture, Precision precision, double tolerance) {
  constexpr int samples = 5;
  Random random(3);
  Network network(architecture, precision);
  network.set_parameters(normal_values(network.parameters().size(), random, 0.3F));
  std::vector<double> parameters(network.parameters().begin(), network.parameters().end());
  const std::size_t size = architecture.input.size();
  const std::vector<float> input = normal_values(samples * size, random);
  std::vector<float> slopes =
      normal_values(static_cast<std::size_t>(samples) * network.outputs(), random);

  const auto twin = [&](int sample) {
    return plain_forward(network, parameters, std::span(input).subspan(sample * size, size));
  };
  const auto loss = [&] {
    double total = 0;
    for (int sample = 0; sample < samples; ++sample) {
      for (int output = 0; const double value : twin(sample))
        total += value * slopes[output++ * samples + sample];
    }
    return total;
  };
  std::vector<double> expected;
  double largest = 0;
  for (double& parameter : parameters)
    largest = std::max(largest, std::abs(expected.emplace_back(numerical_slope(parameter, loss))));
  ASSERT_GT(largest, 0.1);

  on_every_target([&] {
    Matrix converted(samples, size, precision);
    convert(input, precision, converted.row());
    const Columns outputs(network.outputs(), samples);
    std::vector<float> gradient(parameters.size());
    Workspace workspace(network, samples, Workspace::Purpose::training);
    for (int repeat = 0; repeat < 2; ++repeat) {  // nothing may carry over from the first
      workspace.forward(converted.row(), outputs);
      workspace.backward({slopes.data(), samples}, gradient);
    }
    for (int sample = 0; sample < samples; ++sample) {
      for (int output = 0; const double value : twin(sample))
        EXPECT_NEAR(outputs[output++][sample], value, tolerance * (1 + std::abs(value)));
    }
    for (std::size_t index = 0; index < gradient.size(); ++index)
      ASSERT_NEAR(gradient[index], expected[index], tolerance * largest) << index;
  });
}

TEST(Gradient, DenseLayersOfEveryActivation) {
  for (const Activation activation : {none, relu, tanh, softplus}) {
    check_gradient({{1, 1, 7}, {{19, activation}, {33, activation}}, {{{3}}}}, Precision::fp32,
                   2e-5);
  }
}

TEST(Gradient, Convolutions) {
  check_gradient({{5, 4, 2}, {{3, relu, 2}, {5, tanh, 3}}, {{{2}}}}, Precision::fp32, 2e-5);
}

TEST(Gradient, HeadsThatShareATrunk) {
  check_gradient({{1, 1, 4}, {{17, tanh}}, {{{6, relu}, {4}}, {{5, softplus}, {1}}, {{1}}}},
                 Precision::fp32, 2e-5);
}

TEST(Gradient, InBf16) {
  if (fastest_precision() != Precision::bf16) GTEST_SKIP() << "this CPU has no bf16";
  check_gradient(
      {{4, 4, 1}, {{3, tanh, 2}, {5, tanh, 2}, {21, softplus}}, {{{6, tanh}, {3}}, {{1}}}},
      Precision::bf16, 2e-2);
}

TEST(Deciding, AgreesWithOneDnnAndIgnoresTheOtherRows) {
  on_every_target([] {
    constexpr int samples = 15;  // a tile of every height, and below, a panel of every width
    Random random(3);
    Network network({{4, 3, 2}, {{5, relu, 2}, {119, tanh}, {64, relu}}, {{{7}}, {{17}}}});
    network.set_parameters(normal_values(network.parameters().size(), random, 0.2F));
    const int inputs = network.architecture().input.size();
    const auto input = normal_values(samples * inputs, random);
    const Columns expected(network.outputs(), samples);
    const Columns together(network.outputs(), samples);
    const Columns alone(network.outputs(), samples);
    Workspace(network, samples, Workspace::Purpose::collecting)
        .forward(reinterpret_cast<const std::byte*>(input.data()), expected);
    Workspace workspace(network, samples, Workspace::Purpose::deciding);
    workspace.decide(input.data(), samples, together);
    for (int row = 0; row < samples; ++row) {
      workspace.decide(&input[row * inputs], 1, alone.from_row(row));
      for (int output = 0; output < network.outputs(); ++output) {
        ASSERT_NEAR(together[output][row], expected[output][row], 1e-5);
        ASSERT_EQ(together[output][row], alone[output][row]);
      }
    }
  });
}

TEST(Adam, FollowsThePlainRuleOnTheShortenedSum) {
  on_every_target([] {
    Random random(5);
    Network network({{1, 1, 70}, {}, {{{41}}}});
    const std::size_t count = network.parameters().size();
    Adam adam({}, count);
    ThreadPool pool(2, 2);
    std::vector<double> expected(count);
    std::vector<double> first(count);
    std::vector<double> second(count);
    for (int step = 1; step <= 3; ++step) {
      const auto one = normal_values(count, random, static_cast<float>(step));
      const auto other = normal_values(count, random);
      adam.step(network, std::array{one.data(), other.data()}, 0.01F, pool);
      double squares = 0;
      for (std::size_t index = 0; index < count; ++index)
        squares += std::pow(one[index] + other[index], 2);
      for (std::size_t index = 0; index < count; ++index) {
        const double slope = (one[index] + other[index]) * 0.5 / std::sqrt(squares);
        first[index] = 0.9 * first[index] + 0.1 * slope;
        second[index] = 0.999 * second[index] + 0.001 * slope * slope;
        expected[index] -= 0.01 * first[index] / (1 - std::pow(0.9, step)) /
                           (std::sqrt(second[index] / (1 - std::pow(0.999, step))) + 1e-8);
        ASSERT_NEAR(network.parameters()[index], expected[index], 1e-6);
      }
    }
  });
}

TEST(TensorFile, KeepsItsContentAndNoticesEveryCut) {
  const TensorFile file{{{"note", "é"}}, {{"weights", {{2, 2}, {1, 2, 3, 4}}}}};
  const std::string bytes = file.serialize();
  EXPECT_EQ(TensorFile::parse(bytes).metadata, file.metadata);
  EXPECT_THAT(TensorFile::parse(bytes).values("weights", {2, 2}), testing::ElementsAre(1, 2, 3, 4));
  for (std::size_t length = 0; length < bytes.size(); ++length)
    EXPECT_THROW(TensorFile::parse(bytes.substr(0, length)), InputError);

  std::string flipped = bytes;
  flipped.back() ^= 1;
  EXPECT_THAT([&] { TensorFile::parse(flipped); }, refuses_with("checksum"));
}

}  // namespace
}  // namespace genz
