#include "genz/percept/region_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "genz/percept/region_kernels.cpp"
#include <hwy/foreach_target.h>

#include "genz/core/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace genz::HWY_NAMESPACE {

void find_directions(const float* headings, std::size_t count, float* cosines, float* sines) {
  for_each_piece(count, [=](auto piece) HWY_ATTR {
    Vector sine;
    Vector cosine;
    hn::SinCos(Floats(), piece.load(headings), sine, cosine);
    piece.store(cosine, cosines);
    piece.store(sine, sines);
  });
}

void find_contacts(std::span<const ContactDisc> discs, ColumnView centres, ColumnView points,
                   std::size_t count, ColumnView contacts) {
  for_each_piece(count, [=](auto piece) HWY_ATTR {
    const Vector x = piece.load(points[0]);
    const Vector y = piece.load(points[1]);
    Vector group = all(0);
    Vector cover = all(0);
    for (const ContactDisc& disc : discs) {
      const Vector across = piece.load(centres[2 * disc.circle]) - x;
      const Vector up = piece.load(centres[2 * disc.circle + 1]) - y;
      const auto inside = across * across + up * up <= all(disc.radius * disc.radius);
      group = hn::IfThenElse(inside, all(disc.group), group);
      cover = hn::MaskedAddOr(cover, inside, cover, all(disc.bit));
    }
    piece.store(group, contacts[0]);
    piece.store(cover, contacts[1]);
  });
}

}  // namespace genz::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace genz {

HWY_EXPORT(find_directions);
void find_directions(const float* headings, std::size_t count, float* cosines, float* sines) {
  HWY_DYNAMIC_DISPATCH(find_directions)(headings, count, cosines, sines);
}

HWY_EXPORT(find_contacts);
void find_contacts(std::span<const ContactDisc> discs, ColumnView centres, ColumnView points,
                   std::size_t count, ColumnView contacts) {
  HWY_DYNAMIC_DISPATCH(find_contacts)(discs, centres, points, count, contacts);
}

}  // namespace genz
#endif
