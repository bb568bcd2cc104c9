#pragma once

#include <deque>
#include <functional>

#include "genz/nn/network.hpp"
#include "genz/nn/tape_kernels.hpp"

namespace genz {

/// Records arithmetic on fp32 tables, and differentiates it. It serves the task encoders, whose
/// shapes change with every task; a Workspace serves the layers that every sample goes through.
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

  /// start + left · right.
  Table add_product(Table start, Table left, Table right);

  /// input · NAME.weight + NAME.bias. affine_blocks() declares those.
  Table affine(Table input, const std::string& name);

  // Element by element.
  Table add(Table left, Table right) { return combine(left, right, 1); }
  Table subtract(Table left, Table right) { return combine(left, right, -1); }
  Table multiply(Table left, Table right);
  Table apply(Curve curve, Table input);

  /// A table of `rows` rows, each the sum of those that are linked to it. Each `abreast` of them
  /// are then set side by side, as one.
  Table route(Table input, Links links, int rows, int abreast = 1);

  /// The given rows, in that order.
  Table pick(Table input, std::vector<int> rows);

  /// GATv2's attention. A link u → v scores scorer · LeakyReLU(messages[u] + queries[v]), and row v
  /// is the sum of its links' messages, weighed by the softmax of their scores.
  Table attention(Table messages, Table queries, Table scorer, std::shared_ptr<const Links> links);

  Table beside(Table left, Table right);
  Table stack(const std::vector<Table>& parts);

  [[nodiscard]] int rows(Table table) const { return tables_[table].rows; }
  [[nodiscard]] int columns(Table table) const { return tables_[table].columns; }
  [[nodiscard]] std::span<float> values(Table table) { return {value(table), size(table)}; }

  /// Overwrites the gradient of every block, given that of `output`.
  void backward(Table output, std::span<const float> gradient, std::span<float> parameter_gradient);

 private:
  struct Storage {
    int rows = 0;
    int columns = 0;
    std::size_t capacity = 0;
    bool has_slope = false;
    hwy::AlignedFreeUniquePtr<float[]> memory;  ///< the values, and then their gradient
  };

  /// A table whose values are left as they happen to be.
  Table fresh(int rows, int columns);
  Table copy_of(Table table);
  void accumulate_product(Table total, Table left, Table right);
  Table combine(Table left, Table right, float sign);
  [[nodiscard]] float* value(Table table) { return tables_[table].memory.get(); }
  [[nodiscard]] float* slope(Table table);
  void pass_back(Table from, Table to);
  [[nodiscard]] std::size_t size(Table table) const {
    return static_cast<std::size_t>(rows(table)) * columns(table);
  }

  const Network& network_;
  std::deque<Storage> tables_;
  int used_ = 0;
  std::vector<std::pair<const Block*, Table>> blocks_;
  std::vector<std::function<void()>> steps_back_;
};

/// Weights that keep the signal's scale, times `gain`, and a zero bias.
std::vector<Block> affine_blocks(const std::string& name, int inputs, int outputs, float gain = 1);

}  // namespace genz
