#pragma once

#include <deque>
#include <functional>

#include "genz/nn/network.hpp"
#include "genz/nn/tape_kernels.hpp"

namespace genz {

/// Records arithmetic on fp32 tables, and differentiates it. It serves the task encoders, whose
/// shapes change with every task; a Pass serves the layers that every sample goes through.
class Tape {
 public:
  using Table = int;

  /// Row from[i] of one table goes to row to[i] of another, for each i.
  struct Links {
    std::vector<int> from;
    std::vector<int> to;

    void add(int source, int target) {
      from.push_back(source);
      to.push_back(target);
    }
  };

  /// The network holds the parameters, and must outlive it.
  explicit Tape(const Network& network) : network_(network) {}

  /// Forgets every table, and keeps their memory.
  void clear();

  /// The network's block of this name.
  Table weights(const std::string& name);

  /// Zeros, which the caller may fill through values().
  Table blank(int rows, int columns);

  Table product(Table left, Table right);

  /// input · NAME.weight + NAME.bias. affine_blocks() declares those.
  Table affine(Table input, const std::string& name);

  // Element by element.
  Table add(Table left, Table right) { return combine(left, right, 1); }
  Table subtract(Table left, Table right) { return combine(left, right, -1); }
  Table multiply(Table left, Table right);
  Table apply(Curve curve, Table input);

  /// A table of `rows` rows, each the sum of those that are linked to it.
  Table route(Table input, Links links, int rows);

  /// The given rows, in that order.
  Table pick(Table input, std::vector<int> rows);

  /// Like route(), but the links into each row are weighed by the softmax of their `scores`.
  Table attend(Table input, Table scores, Links links, int rows);

  Table beside(Table left, Table right);
  Table stack(const std::vector<Table>& parts);

  [[nodiscard]] int rows(Table table) const { return tables_[table].rows; }
  [[nodiscard]] int columns(Table table) const { return tables_[table].columns; }
  [[nodiscard]] std::span<float> values(Table table) { return tables_[table].values; }

  /// Overwrites the gradient of every block, given that of `output`.
  void backward(Table output, std::span<const float> gradient, std::span<float> parameter_gradient);

 private:
  struct Storage {
    int rows = 0;
    int columns = 0;
    AlignedVector<float> values;
    AlignedVector<float> gradient;
  };

  Table combine(Table left, Table right, float sign);
  [[nodiscard]] float* value(Table table) { return tables_[table].values.data(); }
  [[nodiscard]] float* slope(Table table) { return tables_[table].gradient.data(); }
  [[nodiscard]] std::size_t size(Table table) const { return tables_[table].values.size(); }

  const Network& network_;
  std::deque<Storage> tables_;
  int used_ = 0;
  std::vector<std::pair<const Block*, Table>> blocks_;
  std::vector<std::function<void()>> steps_back_;
};

/// Weights that keep the signal's scale, times `gain`, and a zero bias.
std::vector<Block> affine_blocks(const std::string& name, int inputs, int outputs, float gain = 1);

}  // namespace genz
