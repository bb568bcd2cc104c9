#include "genz/nn/tape.hpp"

#include <numeric>

#include "support.hpp"

namespace genz {
namespace {

using Plain = std::vector<std::vector<double>>;

// Neither is a multiple of any vector's length.
constexpr int rows = 5;
constexpr int width = 19;

Plain each(Plain table, const auto& change) {
  for (std::size_t row = 0; row < table.size(); ++row) {
    for (std::size_t column = 0; column < table[row].size(); ++column)
      table[row][column] = change(row, column);
  }
  return table;
}

/// Holds an operation on the blocks a, b and c to its twin in double precision: first its
/// values, and then its gradient to the twin's numerical one.
void check(const std::function<Tape::Table(Tape&)>& record,
           const std::function<Plain(std::map<std::string, Plain>&)>& twin) {
  on_every_target([&] {
    Network network({{.channels = 1},
                     {},
                     {{{1}}},
                     {{"a", rows, width, 1},
                      {"b", rows, width, 1},
                      {"c.bias", 1, width, 1},
                      {"c.weight", width, width, 0.3F}}});
    Random random(1);
    network.initialize(random);
    std::map<std::string, Plain> blocks;
    for (const Block& block : network.architecture().blocks) {
      blocks[block.name] =
          each(Plain(block.rows, std::vector<double>(block.columns)), [&](int row, int column) {
            return network.parameters()[block.start + row * block.columns + column];
          });
    }
    Tape tape(network);
    for (int use = 0; use < 2; ++use) {  // the second finds the first one's numbers in its memory
      tape.clear();
      const Tape::Table output = record(tape);
      const std::vector<float> weights = normal_values(tape.values(output).size(), random);
      std::vector<float> gradient(network.parameters().size(), NAN);
      tape.backward(output, weights, gradient);

      std::vector<double> expected;
      const auto loss = [&] {
        expected.clear();
        for (const std::vector<double>& row : twin(blocks))
          expected.insert(expected.end(), row.begin(), row.end());
        return std::inner_product(expected.begin(), expected.end(), weights.begin(), 0.0);
      };
      loss();
      ASSERT_THAT(expected, testing::Pointwise(testing::DoubleNear(1e-4), tape.values(output)));
      for (const Block& block : network.architecture().blocks) {
        for (int index = 0; index < static_cast<int>(block.size()); ++index) {
          ASSERT_NEAR(gradient[block.start + index],
                      numerical_slope(
                          blocks[block.name][index / block.columns][index % block.columns], loss),
                      2e-4)
              << block.name;
        }
      }
    }
  });
}

double dot_with_column(const std::vector<double>& row, const Plain& table, int column) {
  double total = 0;
  for (int index = 0; index < width; ++index) total += row[index] * table[index][column];
  return total;
}

TEST(TapeGradient, Products) {
  check([](Tape& tape) { return tape.affine(tape.weights("a"), "c"); },
        [](auto& all) {
          return each(all["a"], [&](int row, int column) {
            return all["c.bias"][0][column] +
                   dot_with_column(all["a"][row], all["c.weight"], column);
          });
        });
  check(
      [](Tape& tape) {
        return tape.add_product(tape.weights("b"), tape.weights("a"), tape.weights("c.weight"));
      },
      [](auto& all) {
        return each(all["a"], [&](int row, int column) {
          return all["b"][row][column] + dot_with_column(all["a"][row], all["c.weight"], column);
        });
      });
}

TEST(TapeGradient, ElementByElement) {
  check(
      [](Tape& tape) {
        const Tape::Table a = tape.weights("a"), b = tape.weights("b");
        const Tape::Table gated = tape.multiply(tape.apply(Curve::sigmoid, a),
                                                tape.apply(Curve::tanh, tape.subtract(a, b)));
        return tape.add(gated, tape.apply(Curve::relu, b));
      },
      [](auto& all) {
        return each(all["a"], [&](int row, int column) {
          const double a = all["a"][row][column], b = all["b"][row][column];
          return std::tanh(a - b) / (1 + std::exp(-a)) + std::max(b, 0.0);
        });
      });
}

TEST(TapeGradient, Rearranging) {
  check(
      [](Tape& tape) {
        const Tape::Table a = tape.weights("a");
        const Tape::Table both =
            tape.beside(tape.pick(a, {4, 4}), tape.pick(tape.weights("b"), {0, 2}));
        return tape.stack({both, tape.route(a, {{0, 1, 1}, {1, 1, 0}}, 2, 2)});
      },
      [](auto& all) {
        const Plain &a = all["a"], &b = all["b"];
        const Plain sum =
            each({a[0]}, [&](int, int column) { return a[0][column] + a[1][column]; });
        return Plain{a[4], b[0], a[4], b[2], a[1], sum[0]};
      });
}

TEST(TapeGradient, Attention) {
  const auto links = std::make_shared<const Tape::Links>(
      Tape::Links{{0, 1, 2, 3, 4, 0, 2, 4}, {0, 1, 2, 3, 4, 1, 1, 3}});
  check(
      [&](Tape& tape) {
        return tape.attention(tape.weights("a"), tape.weights("b"), tape.weights("c.bias"), links);
      },
      [&](auto& all) {
        const Plain &messages = all["a"], &queries = all["b"], &scorer = all["c.bias"];
        std::vector<double> shares;
        std::vector<double> totals(rows);
        for (std::size_t link = 0; link < links->to.size(); ++link) {
          double score = 0;
          for (int column = 0; column < width; ++column) {
            const double sum =
                messages[links->from[link]][column] + queries[links->to[link]][column];
            score += scorer[0][column] * (sum > 0 ? sum : 0.2 * sum);
          }
          totals[links->to[link]] += shares.emplace_back(std::exp(score));
        }
        return each(messages, [&](int row, int column) {
          double sum = 0;
          for (std::size_t link = 0; link < shares.size(); ++link)
            sum += links->to[link] == row
                       ? shares[link] / totals[row] * messages[links->from[link]][column]
                       : 0;
          return sum;
        });
      });
}

}  // namespace
}  // namespace genz
