#include "genz/nn/kernels.hpp"

#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "genz/nn/kernels.cpp"
#include <hwy/foreach_target.h>

#include "genz/core/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace genz::HWY_NAMESPACE {

void convert(std::span<const float> values, Precision precision, std::byte* result) {
  as_elements(precision, result, [&](auto* elements) HWY_ATTR {
    for_each_piece(values.size(),
                   [=](auto piece) HWY_ATTR { piece.store(piece.load(values.data()), elements); });
  });
}

void accumulate(const std::byte* values, std::size_t count, Precision precision, std::byte* total) {
  as_elements(precision, total, [&]<class Element>(Element* sums) HWY_ATTR {
    const auto* terms = reinterpret_cast<const Element*>(values);
    for_each_piece(count, [=](auto piece) HWY_ATTR {
      piece.store(piece.load(sums) + piece.load(terms), sums);
    });
  });
}

void activate_smoothly(Activation activation, std::size_t rows, Matrix& sums) {
  as_elements(sums.precision(), sums.row(), [&]<class Element>(Element* elements) HWY_ATTR {
    for_each_piece(rows * sums.columns(), [=](auto piece) HWY_ATTR {
      const Vector sum = piece.load(elements);
      piece.store(activation == Activation::tanh ? tanh<Element>(sum) : softplus<Element>(sum),
                  elements);
    });
  });
}

// Each slope is written in terms of the output y, so the sums need not be kept:
// relu' = [y > 0], tanh' = 1 − y², softplus' = 1 − exp(−y).
template <Activation Kind, class Element>
HWY_INLINE Vector times_slope(Vector gradient, Vector y) {
  if constexpr (Kind == Activation::relu) return hn::IfThenElseZero(y > all(0), gradient);
  if constexpr (Kind == Activation::tanh) return gradient * (all(1) - y * y);
  return gradient * (all(1) - exponential<Element>(hn::Neg(y)));
}

template <Activation Kind>
void differentiate(const Matrix& output, std::size_t rows, Matrix& gradient, float* bias_gradient) {
  const std::size_t columns = gradient.columns();
  as_elements(gradient.precision(), gradient.row(), [&]<class Element>(Element* sums) HWY_ATTR {
    const auto* outputs = reinterpret_cast<const Element*>(output.row());
    for_each_piece(columns, [=](auto piece) HWY_ATTR {
      Vector total = all(0);
      for (std::size_t start = 0; start < rows * columns; start += columns) {
        Vector value = piece.load(sums + start);
        if constexpr (Kind != Activation::none) {
          value = times_slope<Kind, Element>(value, piece.load(outputs + start));
          piece.store(value, sums + start);
        }
        total += value;
      }
      piece.store(total, bias_gradient);
    });
  });
}

void differentiate_activation(Activation activation, const Matrix& output, std::size_t rows,
                              Matrix& gradient, float* bias_gradient) {
  using enum Activation;
  static constexpr std::array kernels{differentiate<none>, differentiate<relu>, differentiate<tanh>,
                                      differentiate<softplus>};
  kernels[static_cast<int>(activation)](output, rows, gradient, bias_gradient);
}

float sum_parts(std::span<const float* const> parts, std::size_t start, std::size_t count,
                float* total) {
  Vector squares = all(0);
  for_each_piece(count, [&](auto piece) HWY_ATTR {
    Vector sum = all(0);
    for (const float* part : parts) sum += piece.load(part + start);
    piece.store(sum, total + start);
    squares += sum * sum;
  });
  return sum_of(squares);
}

void apply_adam(const AdamStep& step, std::span<const float> gradient, float* first_moment,
                float* second_moment, float* parameters) {
  // A dead unit's moments decay forever, and arithmetic on denormal numbers is slow.
  const Vector tiny = all(1e-30F);
  for_each_piece(gradient.size(), [=](auto piece) HWY_ATTR {
    const Vector slope = piece.load(gradient.data()) * all(step.gradient_scale);
    Vector first = piece.load(first_moment);
    Vector second = piece.load(second_moment);
    first += all(1 - step.first_decay) * (slope - first);
    second += all(1 - step.second_decay) * (slope * slope - second);
    const Vector size = hn::Sqrt(second * all(step.second_correction)) + all(step.epsilon);
    piece.store(hn::IfThenZeroElse(hn::Abs(first) < tiny, first), first_moment);
    piece.store(hn::Max(second, tiny), second_moment);
    piece.store(piece.load(parameters) - all(step.rate) * first / size, parameters);
  });
}

}  // namespace genz::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace genz {

HWY_EXPORT(convert);
void convert(std::span<const float> values, Precision precision, std::byte* result) {
  HWY_DYNAMIC_DISPATCH(convert)(values, precision, result);
}

HWY_EXPORT(accumulate);
void accumulate(const std::byte* values, std::size_t count, Precision precision, std::byte* total) {
  HWY_DYNAMIC_DISPATCH(accumulate)(values, count, precision, total);
}

HWY_EXPORT(activate_smoothly);
void activate_smoothly(Activation activation, std::size_t rows, Matrix& sums) {
  HWY_DYNAMIC_DISPATCH(activate_smoothly)(activation, rows, sums);
}

HWY_EXPORT(differentiate_activation);
void differentiate_activation(Activation activation, const Matrix& output, std::size_t rows,
                              Matrix& gradient, float* bias_gradient) {
  HWY_DYNAMIC_DISPATCH(differentiate_activation)(activation, output, rows, gradient, bias_gradient);
}

HWY_EXPORT(sum_parts);
float sum_parts(std::span<const float* const> parts, std::size_t start, std::size_t count,
                float* total) {
  return HWY_DYNAMIC_DISPATCH(sum_parts)(parts, start, count, total);
}

HWY_EXPORT(apply_adam);
void apply_adam(const AdamStep& step, std::span<const float> gradient, float* first_moment,
                float* second_moment, float* parameters) {
  HWY_DYNAMIC_DISPATCH(apply_adam)(step, gradient, first_moment, second_moment, parameters);
}

}  // namespace genz
#endif
