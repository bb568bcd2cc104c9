// What every Highway kernel source shares. It is compiled once for each vector target, hence the
// toggling include guard that Highway asks for.
#if defined(GENZ_VECTORS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef GENZ_VECTORS_INL
#undef GENZ_VECTORS_INL
#else
#define GENZ_VECTORS_INL
#endif

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace genz::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::ScalableTag<float>;
using Vector = hn::Vec<Floats>;

/// One vector's worth of a loop over arrays. Only the last one may be partly filled.
template <class Real, bool Full>
struct Piece {
  using Tag = hn::ScalableTag<Real>;

  std::size_t start;
  std::size_t count;

  template <class Element>
  HWY_INLINE hn::Vec<Tag> load(const Element* array) const {
    const hn::Rebind<Element, Tag> tag;
    const auto stored = Full ? hn::LoadU(tag, array + start) : hn::LoadN(tag, array + start, count);
    if constexpr (hwy::IsSame<Element, Real>()) {
      return stored;
    } else {
      return hn::PromoteTo(Tag(), stored);
    }
  }

  template <class Element>
  HWY_INLINE void store(hn::Vec<Tag> value, Element* array) const {
    const hn::Rebind<Element, Tag> tag;
    hn::Vec<decltype(tag)> stored;
    if constexpr (hwy::IsSame<Element, Real>()) {
      stored = value;
    } else {
      stored = hn::DemoteTo(tag, value);
    }
    Full ? hn::StoreU(stored, tag, array + start) : hn::StoreN(stored, tag, array + start, count);
  }

  /// `value` with zeros past the end of the arrays, so that it can be added to a sum.
  [[nodiscard]] HWY_INLINE hn::Vec<Tag> within(hn::Vec<Tag> value) const {
    return Full ? value : hn::IfThenElseZero(hn::FirstN(Tag(), count), value);
  }
};

/// Calls `body` with each Piece of arrays of `count` elements.
template <class Real = float, class Body>
HWY_INLINE void for_each_piece(std::size_t count, const Body& body) {
  const std::size_t lanes = hn::Lanes(hn::ScalableTag<Real>());
  std::size_t start = 0;
  for (; start + lanes <= count; start += lanes) body(Piece<Real, true>{start, lanes});
  if (start < count) body(Piece<Real, false>{start, count - start});
}

HWY_INLINE Vector all(float value) {
  return hn::Set(Floats(), value);
}

HWY_INLINE float sum_of(Vector value) {
  return hn::ReduceSum(Floats(), value);
}

/// The elementary functions are good to about 1e-6. Those for results that will be rounded to
/// bf16 stop at 1e-3, and take half as long.
template <class Element>
inline constexpr bool is_coarse = sizeof(Element) < sizeof(float);

template <class Element = float>
HWY_INLINE Vector exponential(Vector x) {
  // exp(x) = 2ⁿ·exp(r) with |r| ≤ ln 2 / 2. The clamp spares us the library's special cases.
  const hn::RebindToSigned<Floats> integers;
  x = hn::Clamp(x, all(-60), all(60));
  const auto n = hn::NearestInt(x * all(1.44269504F));
  const Vector r = x - hn::ConvertTo(Floats(), n) * all(0.693147181F);
  const Vector square = r * r;
  Vector rest = all(0.5F) + r * all(1.0F / 6);
  if constexpr (!is_coarse<Element>)
    rest += square * ((all(1.0F / 24) + r * all(1.0F / 120)) + square * all(1.0F / 720));
  const Vector series = (all(1) + r) + square * rest;
  return hn::BitCast(Floats(), hn::BitCast(integers, series) + hn::ShiftLeft<23>(n));
}

HWY_INLINE Vector sigmoid(Vector x) {
  return all(1) / (all(1) + exponential(hn::Neg(x)));
}

template <class Element = float>
HWY_INLINE Vector softplus(Vector x) {
  // max(x, 0) + log(1 + t), where log(1 + t) = 2·atanh(z) with z = t / (2 + t), at most 1/3.
  const Vector t = exponential<Element>(hn::Neg(hn::Abs(x)));
  const Vector z = t / (all(2) + t);
  const Vector square = z * z;
  Vector series = all(2) + square * all(is_coarse<Element> ? 0.71F : 2.0F / 3);
  if constexpr (!is_coarse<Element>) {
    const Vector fourth = square * square;
    series += fourth * ((all(2.0F / 5) + square * all(2.0F / 7)) +
                        fourth * (all(2.0F / 9) + square * all(2.0F / 11)));
  }
  return hn::Max(x, all(0)) + z * series;
}

template <class Element = float>
HWY_INLINE Vector tanh(Vector x) {
  return all(1) - all(2) / (all(1) + exponential<Element>(x + x));
}

}  // namespace genz::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
