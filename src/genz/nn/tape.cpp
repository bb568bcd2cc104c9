#include "genz/nn/tape.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>

#include "genz/nn/product.hpp"

namespace genz {

std::vector<Block> affine_blocks(const std::string& name, int inputs, int outputs, float gain) {
  return {{name + ".weight", inputs, outputs, gain / std::sqrt(static_cast<float>(inputs))},
          {name + ".bias", 1, outputs}};
}

void Tape::clear() {
  used_ = 0;
  blocks_.clear();
  steps_back_.clear();
}

Tape::Table Tape::blank(int rows, int columns) {
  Storage& storage = used_ < std::ssize(tables_) ? tables_[used_] : tables_.emplace_back();
  storage.rows = rows;
  storage.columns = columns;
  storage.values.assign(static_cast<std::size_t>(rows) * columns, 0);
  return used_++;
}

Tape::Table Tape::weights(const std::string& name) {
  for (const auto& [block, table] : blocks_) {
    if (block->name == name) return table;
  }
  const Block& block = network_.block(name);
  const Table result = blank(block.rows, block.columns);
  std::copy_n(&network_.parameters()[block.start], block.size(), value(result));
  blocks_.emplace_back(&block, result);
  return result;
}

Tape::Table Tape::product(Table left, Table right) {
  const long height = rows(left), depth = columns(left), width = columns(right);
  const Table result = blank(rows(left), columns(right));
  genz::multiply({height, depth, width}, value(left), value(right), value(result));
  steps_back_.emplace_back([=, this] {
    genz::multiply({.rows = height, .depth = width, .columns = depth, .right_transposed = true, .accumulate = true},
                   slope(result), value(right), slope(left));
    genz::multiply({.rows = depth, .depth = height, .columns = width, .left_transposed = true, .accumulate = true},
                   value(left), slope(result), slope(right));
  });
  return result;
}

Tape::Table Tape::affine(Table input, const std::string& name) {
  const Table bias = pick(weights(name + ".bias"), std::vector(rows(input), 0));
  return add(product(input, weights(name + ".weight")), bias);
}

Tape::Table Tape::combine(Table left, Table right, float sign) {
  const Table result = blank(rows(left), columns(left));
  add_scaled(value(left), 1, size(left), value(result));
  add_scaled(value(right), sign, size(left), value(result));
  steps_back_.emplace_back([=, this] {
    add_scaled(slope(result), 1, size(left), slope(left));
    add_scaled(slope(result), sign, size(left), slope(right));
  });
  return result;
}

Tape::Table Tape::multiply(Table left, Table right) {
  const Table result = blank(rows(left), columns(left));
  add_products(value(left), value(right), size(left), value(result));
  steps_back_.emplace_back([=, this] {
    add_products(slope(result), value(right), size(left), slope(left));
    add_products(slope(result), value(left), size(left), slope(right));
  });
  return result;
}

Tape::Table Tape::apply(Curve curve, Table input) {
  const Table result = blank(rows(input), columns(input));
  apply_curve(curve, value(input), size(input), value(result));
  steps_back_.emplace_back([=, this] {
    add_curve_slopes(curve, value(result), slope(result), size(input), slope(input));
  });
  return result;
}

Tape::Table Tape::route(Table input, Links links, int rows) {
  const Table result = blank(rows, columns(input));
  add_rows(value(input), links.from, links.to, nullptr, columns(input), value(result));
  steps_back_.emplace_back([=, this, links = std::move(links)] {
    add_rows(slope(result), links.to, links.from, nullptr, columns(input), slope(input));
  });
  return result;
}

Tape::Table Tape::pick(Table input, std::vector<int> rows) {
  const int count = static_cast<int>(rows.size());
  std::vector<int> in_order(count);
  std::iota(in_order.begin(), in_order.end(), 0);
  return route(input, {std::move(rows), std::move(in_order)}, count);
}

// With shares α and messages m, the output is y = Σ α·m, and ∂/∂score = α·(m − y)·∂/∂y.
Tape::Table Tape::attend(Table input, Table scores, Links links, int rows) {
  const std::size_t count = links.to.size();
  const Table shares = blank(static_cast<int>(count), 1);
  const Table result = blank(rows, columns(input));
  float* share = value(shares);
  const float* score = value(scores);
  std::vector<float> largest(rows, -INFINITY);
  std::vector<float> totals(rows);
  for (std::size_t link = 0; link < count; ++link)
    largest[links.to[link]] = std::max(largest[links.to[link]], score[link]);
  for (std::size_t link = 0; link < count; ++link) share[link] = score[link] - largest[links.to[link]];
  apply_curve(Curve::exponential, share, count, share);
  for (std::size_t link = 0; link < count; ++link) totals[links.to[link]] += share[link];
  for (std::size_t link = 0; link < count; ++link) share[link] /= totals[links.to[link]];
  add_rows(value(input), links.from, links.to, share, columns(input), value(result));

  steps_back_.emplace_back([=, this, links = std::move(links)] {
    add_rows(slope(result), links.to, links.from, share, columns(input), slope(input));
    float* pulls = slope(shares);
    dot_rows(value(input), slope(result), links.from, links.to, columns(input), pulls);
    std::vector<float> means(rows);
    for (std::size_t link = 0; link < count; ++link) means[links.to[link]] += share[link] * pulls[link];
    for (std::size_t link = 0; link < count; ++link)
      slope(scores)[link] += share[link] * (pulls[link] - means[links.to[link]]);
  });
  return result;
}

Tape::Table Tape::beside(Table left, Table right) {
  const Table result = blank(rows(left), columns(left) + columns(right));
  for (const auto& [part, offset] : {std::pair{left, 0}, {right, columns(left)}}) {
    const int width = columns(part);
    const int whole = columns(result);
    for (int row = 0; row < rows(part); ++row)
      std::copy_n(value(part) + row * width, width, value(result) + row * whole + offset);
    steps_back_.emplace_back([=, this] {
      for (int row = 0; row < rows(part); ++row)
        add_scaled(slope(result) + row * whole + offset, 1, width, slope(part) + row * width);
    });
  }
  return result;
}

Tape::Table Tape::stack(const std::vector<Table>& parts) {
  int height = 0;
  for (const Table part : parts) height += rows(part);
  const Table result = blank(height, columns(parts[0]));
  for (std::size_t offset = 0; const Table part : parts) {
    std::ranges::copy(values(part), value(result) + offset);
    steps_back_.emplace_back([=, this] { add_scaled(slope(result) + offset, 1, size(part), slope(part)); });
    offset += size(part);
  }
  return result;
}

void Tape::backward(Table output, std::span<const float> gradient, std::span<float> parameter_gradient) {
  for (Table table = 0; table < used_; ++table) tables_[table].gradient.assign(size(table), 0);
  std::ranges::copy(gradient, slope(output));
  for (const auto& step_back : steps_back_ | std::views::reverse) step_back();

  for (const Block& block : network_.architecture().blocks)
    std::fill_n(&parameter_gradient[block.start], block.size(), 0.0F);
  for (const auto& [block, table] : blocks_)
    std::copy_n(slope(table), block->size(), &parameter_gradient[block->start]);
}

}  // namespace genz
