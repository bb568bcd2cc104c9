#include "genz/nn/tape.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <ranges>
#include <utility>

#include "genz/nn/matmul.hpp"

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

Tape::Table Tape::fresh(int rows, int columns) {
  Storage& storage = used_ < std::ssize(tables_) ? tables_[used_] : tables_.emplace_back();
  storage.rows = rows;
  storage.columns = columns;
  if (size(used_) >= storage.capacity) {
    storage.capacity = std::bit_ceil(size(used_) + 16);
    storage.memory = hwy::AllocateAligned<float>(2 * storage.capacity);
    if (!storage.memory) throw std::bad_alloc();
  }
  return used_++;
}

/// It is cleared on first use, and so is still in the cache for that use.
float* Tape::slope(Table table) {
  Storage& storage = tables_[table];
  float* slopes = value(table) + storage.capacity;
  if (!std::exchange(storage.has_slope, true)) std::fill_n(slopes, size(table), 0.0F);
  return slopes;
}

/// Adds one table's slopes to another's.
void Tape::pass_back(Table from, Table to) {
  if (std::exchange(tables_[to].has_slope, true))
    return add_scaled(slope(from), 1, size(to), slope(to));
  std::copy_n(slope(from), size(to), slope(to));
}

Tape::Table Tape::blank(int rows, int columns) {
  const Table result = fresh(rows, columns);
  std::ranges::fill(values(result), 0.0F);
  return result;
}

Tape::Table Tape::copy_of(Table table) {
  const Table result = fresh(rows(table), columns(table));
  std::ranges::copy(values(table), value(result));
  steps_back_.emplace_back([=, this] { pass_back(result, table); });
  return result;
}

Tape::Table Tape::weights(const std::string& name) {
  for (const auto& [block, table] : blocks_) {
    if (block->name == name) return table;
  }
  const Block& block = network_.block(name);
  const Table result = fresh(block.rows, block.columns);
  std::copy_n(&network_.parameters()[block.start], block.size(), value(result));
  blocks_.emplace_back(&block, result);
  return result;
}

void Tape::accumulate_product(Table total, Table left, Table right) {
  const long height = rows(left), depth = columns(left), width = columns(right);
  genz::multiply({.rows = height, .depth = depth, .columns = width, .accumulate = true},
                 value(left), value(right), value(total));
  steps_back_.emplace_back([=, this] {
    genz::multiply({.rows = height,
                    .depth = width,
                    .columns = depth,
                    .right_transposed = true,
                    .accumulate = true},
                   slope(total), value(right), slope(left));
    genz::multiply({.rows = depth,
                    .depth = height,
                    .columns = width,
                    .left_transposed = true,
                    .accumulate = true},
                   value(left), slope(total), slope(right));
  });
}

Tape::Table Tape::add_product(Table start, Table left, Table right) {
  const Table result = copy_of(start);
  accumulate_product(result, left, right);
  return result;
}

Tape::Table Tape::affine(Table input, const std::string& name) {
  const Table result = pick(weights(name + ".bias"), std::vector(rows(input), 0));
  accumulate_product(result, input, weights(name + ".weight"));
  return result;
}

Tape::Table Tape::combine(Table left, Table right, float sign) {
  const Table result = copy_of(left);
  add_scaled(value(right), sign, size(left), value(result));
  steps_back_.emplace_back(
      [=, this] { add_scaled(slope(result), sign, size(left), slope(right)); });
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
  const Table result = fresh(rows(input), columns(input));
  apply_curve(curve, value(input), size(input), value(result));
  steps_back_.emplace_back([=, this] {
    add_curve_slopes(curve, value(result), slope(result), size(input), slope(input));
  });
  return result;
}

Tape::Table Tape::route(Table input, Links links, int rows, int abreast) {
  const Table result = blank(rows / abreast, columns(input) * abreast);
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

// With shares α and messages m, a row is y = Σ α·m, and ∂/∂score = α·(m − y)·∂/∂y.
Tape::Table Tape::attention(Table messages, Table queries, Table scorer,
                            std::shared_ptr<const Links> links) {
  const std::vector<int>& from = links->from;
  const std::vector<int>& to = links->to;
  const std::size_t count = to.size();
  const int width = columns(messages);
  const Table shares = fresh(static_cast<int>(count), 1);
  const Table result = blank(rows(queries), width);
  float* share = value(shares);
  const AttentionEdges edges{
      value(messages), value(queries), value(scorer), from, to, static_cast<std::size_t>(width)};
  score_edges(edges, share);

  std::vector<float> largest(rows(queries), -INFINITY);
  std::vector<float> totals(rows(queries));
  for (std::size_t link = 0; link < count; ++link)
    largest[to[link]] = std::max(largest[to[link]], share[link]);
  for (std::size_t link = 0; link < count; ++link) share[link] -= largest[to[link]];
  apply_curve(Curve::exponential, share, count, share);
  for (std::size_t link = 0; link < count; ++link) totals[to[link]] += share[link];
  for (std::size_t link = 0; link < count; ++link) share[link] /= totals[to[link]];
  add_rows(value(messages), from, to, share, width, value(result));

  steps_back_.emplace_back([=, this, &from, &to, kept = std::move(links)] {
    add_rows(slope(result), to, from, share, width, slope(messages));
    float* pulls = slope(shares);
    dot_rows(value(messages), slope(result), from, to, width, pulls);
    std::vector<float> means(rows(queries));
    for (std::size_t link = 0; link < count; ++link) means[to[link]] += share[link] * pulls[link];
    for (std::size_t link = 0; link < count; ++link)
      pulls[link] = share[link] * (pulls[link] - means[to[link]]);
    add_score_slopes(edges, pulls, slope(messages), slope(queries), slope(scorer));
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
    steps_back_.emplace_back(
        [=, this] { add_scaled(slope(result) + offset, 1, size(part), slope(part)); });
    offset += size(part);
  }
  return result;
}

void Tape::backward(Table output, std::span<const float> gradient,
                    std::span<float> parameter_gradient) {
  for (Storage& storage : tables_) storage.has_slope = false;
  std::ranges::copy(gradient, slope(output));
  for (const auto& step_back : steps_back_ | std::views::reverse) step_back();

  for (const Block& block : network_.architecture().blocks)
    std::fill_n(&parameter_gradient[block.start], block.size(), 0.0F);
  for (const auto& [block, table] : blocks_)
    std::copy_n(slope(table), block->size(), &parameter_gradient[block->start]);
}

}  // namespace genz
