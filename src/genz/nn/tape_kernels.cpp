#include "genz/nn/tape_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "genz/nn/tape_kernels.cpp"
#include <hwy/foreach_target.h>

#include "genz/core/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace genz::HWY_NAMESPACE {

constexpr float leak = 0.2F;

void add_scaled(const float* values, float factor, std::size_t count, float* total) {
  for_each_piece(count, [=](auto piece) HWY_ATTR {
    piece.store(piece.load(total) + all(factor) * piece.load(values), total);
  });
}

void add_products(const float* left, const float* right, std::size_t count, float* total) {
  for_each_piece(count, [=](auto piece) HWY_ATTR {
    piece.store(piece.load(total) + piece.load(left) * piece.load(right), total);
  });
}

void add_rows(const float* table, std::span<const int> from, std::span<const int> to,
              const float* weights, std::size_t width, float* total) {
  for (std::size_t link = 0; link < from.size(); ++link) {
    add_scaled(table + from[link] * width, weights != nullptr ? weights[link] : 1, width,
               total + to[link] * width);
  }
}

void dot_rows(const float* left, const float* right, std::span<const int> from,
              std::span<const int> to, std::size_t width, float* dots) {
  for (std::size_t link = 0; link < from.size(); ++link) {
    Vector sum = all(0);
    for_each_piece(width, [&](auto piece) HWY_ATTR {
      sum += piece.load(left + from[link] * width) * piece.load(right + to[link] * width);
    });
    dots[link] = sum_of(sum);
  }
}

void score_edges(const AttentionEdges& edges, float* scores) {
  const auto [messages, queries, scorer, from, to, width] = edges;
  for (std::size_t link = 0; link < from.size(); ++link) {
    Vector total = all(0);
    for_each_piece(width, [&](auto piece) HWY_ATTR {
      const Vector sum =
          piece.load(messages + from[link] * width) + piece.load(queries + to[link] * width);
      total += piece.load(scorer) * hn::Max(sum, all(leak) * sum);
    });
    scores[link] = sum_of(total);
  }
}

void add_score_slopes(const AttentionEdges& edges, const float* gradient, float* of_messages,
                      float* of_queries, float* of_scorer) {
  const auto [messages, queries, scorer, from, to, width] = edges;
  for_each_piece(width, [&](auto piece) HWY_ATTR {
    Vector scorer_total = piece.load(of_scorer);
    for (std::size_t link = 0; link < from.size(); ++link) {
      const std::size_t source = from[link] * width;
      const std::size_t target = to[link] * width;
      const Vector sum = piece.load(messages + source) + piece.load(queries + target);
      const Vector slope = all(gradient[link]) * hn::IfThenElse(sum > all(0), all(1), all(leak));
      piece.store(piece.load(of_messages + source) + slope * piece.load(scorer),
                  of_messages + source);
      piece.store(piece.load(of_queries + target) + slope * piece.load(scorer),
                  of_queries + target);
      scorer_total += slope * sum;
    }
    piece.store(scorer_total, of_scorer);
  });
}

HWY_INLINE Vector curved(Curve curve, Vector x) {
  if (curve == Curve::relu) return hn::Max(x, all(0));
  if (curve == Curve::exponential) return exponential(x);
  return curve == Curve::tanh ? tanh(x) : sigmoid(x);
}

/// In terms of the output y.
HWY_INLINE Vector slope_of(Curve curve, Vector y) {
  if (curve == Curve::relu) return hn::IfThenElseZero(y > all(0), all(1));
  if (curve == Curve::exponential) return y;
  return curve == Curve::tanh ? all(1) - y * y : y * (all(1) - y);
}

void apply_curve(Curve curve, const float* inputs, std::size_t count, float* outputs) {
  for_each_piece(
      count, [=](auto piece) HWY_ATTR { piece.store(curved(curve, piece.load(inputs)), outputs); });
}

void add_curve_slopes(Curve curve, const float* outputs, const float* gradient, std::size_t count,
                      float* total) {
  for_each_piece(count, [=](auto piece) HWY_ATTR {
    piece.store(piece.load(total) + piece.load(gradient) * slope_of(curve, piece.load(outputs)),
                total);
  });
}

}  // namespace genz::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace genz {

HWY_EXPORT(add_scaled);
void add_scaled(const float* values, float factor, std::size_t count, float* total) {
  HWY_DYNAMIC_DISPATCH(add_scaled)(values, factor, count, total);
}

HWY_EXPORT(add_products);
void add_products(const float* left, const float* right, std::size_t count, float* total) {
  HWY_DYNAMIC_DISPATCH(add_products)(left, right, count, total);
}

HWY_EXPORT(add_rows);
void add_rows(const float* table, std::span<const int> from, std::span<const int> to,
              const float* weights, std::size_t width, float* total) {
  HWY_DYNAMIC_DISPATCH(add_rows)(table, from, to, weights, width, total);
}

HWY_EXPORT(dot_rows);
void dot_rows(const float* left, const float* right, std::span<const int> from,
              std::span<const int> to, std::size_t width, float* dots) {
  HWY_DYNAMIC_DISPATCH(dot_rows)(left, right, from, to, width, dots);
}

HWY_EXPORT(score_edges);
void score_edges(const AttentionEdges& edges, float* scores) {
  HWY_DYNAMIC_DISPATCH(score_edges)(edges, scores);
}

HWY_EXPORT(add_score_slopes);
void add_score_slopes(const AttentionEdges& edges, const float* gradient, float* of_messages,
                      float* of_queries, float* of_scorer) {
  HWY_DYNAMIC_DISPATCH(add_score_slopes)(edges, gradient, of_messages, of_queries, of_scorer);
}

HWY_EXPORT(apply_curve);
void apply_curve(Curve curve, const float* inputs, std::size_t count, float* outputs) {
  HWY_DYNAMIC_DISPATCH(apply_curve)(curve, inputs, count, outputs);
}

HWY_EXPORT(add_curve_slopes);
void add_curve_slopes(Curve curve, const float* outputs, const float* gradient, std::size_t count,
                      float* total) {
  HWY_DYNAMIC_DISPATCH(add_curve_slopes)(curve, outputs, gradient, count, total);
}

}  // namespace genz
#endif
