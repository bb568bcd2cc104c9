#pragma once

#include <cstdint>
#include <span>

// The vector code of a Tape. A function whose name starts with `add` adds to its results.
namespace genz {

enum class Curve : std::uint8_t { relu, tanh, sigmoid, exponential };

void add_scaled(const float* values, float factor, std::size_t count, float* total);
void add_products(const float* left, const float* right, std::size_t count, float* total);

/// Adds row from[i] of `table`, times weights[i] unless those are null, to row to[i] of `total`.
void add_rows(const float* table, std::span<const int> from, std::span<const int> to,
              const float* weights, std::size_t width, float* total);

/// dots[i] = row from[i] of `left` · row to[i] of `right`.
void dot_rows(const float* left, const float* right, std::span<const int> from,
              std::span<const int> to, std::size_t width, float* dots);

/// Attention edge i has the score scorer · LeakyReLU(messages[from[i]] + queries[to[i]]).
struct AttentionEdges {
  const float* messages;
  const float* queries;
  const float* scorer;
  std::span<const int> from;
  std::span<const int> to;
  std::size_t width;
};

void score_edges(const AttentionEdges& edges, float* scores);
void add_score_slopes(const AttentionEdges& edges, const float* gradient, float* of_messages,
                      float* of_queries, float* of_scorer);

void apply_curve(Curve curve, const float* inputs, std::size_t count, float* outputs);
void add_curve_slopes(Curve curve, const float* outputs, const float* gradient, std::size_t count,
                      float* total);

}  // namespace genz
