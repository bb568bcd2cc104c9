// FloorPlan::cast, which is most of a building's simulation.
#include "genz/percept/floor_plan.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "genz/percept/ray_cast.cpp"
#include <hwy/foreach_target.h>

#include "genz/core/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace genz::HWY_NAMESPACE {

// A ray leaves its cell, and then leaps as far as that cell is from any wall. Each round moves all
// the rays that are still going, and packs them to the front. Lengths are in pitches.
void cast_rays(const Lattice& lattice, const std::uint8_t* leaps, Point start,
               std::span<const Point> directions, std::span<float> ranges) {
  const Floats tag;
  const hn::RebindToSigned<Floats> integers;
  const std::size_t lanes = hn::Lanes(tag);
  const std::size_t room = directions.size() + lanes;
  thread_local std::vector<float> storage;
  storage.resize(7 * room);
  float* xs = storage.data();
  float* ys = xs + room;
  float* lengths = ys + room;
  float* limits = lengths + room;
  float* beams = limits + room;
  float* ended_beams = beams + room;
  float* ended_lengths = ended_beams + room;
  for (std::size_t beam = 0; beam < directions.size(); ++beam) {
    xs[beam] = directions[beam].x;
    ys[beam] = directions[beam].y;
    lengths[beam] = 0;
    limits[beam] = ranges[beam] / lattice.pitch;
    beams[beam] = static_cast<float>(beam);
  }

  const auto to_exit = [&](hn::Vec<decltype(integers)> cell, float from, Vector part) HWY_ATTR {
    const Vector edge = hn::ConvertTo(tag, cell) + hn::IfThenZeroElse(part < all(0), all(1));
    return hn::Abs(edge - all(from)) / hn::Max(hn::Abs(part), all(1e-9F));
  };
  constexpr float nudge = 2e-3F;
  const auto columns = hn::Set(integers, lattice.columns);
  const auto last = hn::Set(integers, lattice.size() - 4);  // four cells are read at once
  std::size_t ended = 0;
  for (std::size_t going = directions.size(); going > 0; going = directions.size() - ended) {
    for (std::size_t first = 0, kept = 0; first < going; first += lanes) {
      const Vector x = hn::LoadU(tag, xs + first);
      const Vector y = hn::LoadU(tag, ys + first);
      const Vector length = hn::LoadU(tag, lengths + first);
      const Vector limit = hn::LoadU(tag, limits + first);
      const Vector beam = hn::LoadU(tag, beams + first);
      const auto column = hn::ConvertTo(integers, all(start.x) + length * x);
      const auto row = hn::ConvertTo(integers, all(start.y) + length * y);
      const auto cell = hn::Clamp(row * columns + column, hn::Zero(integers), last);
      const Vector leap = hn::ConvertTo(
          tag, hn::GatherOffset(integers, reinterpret_cast<const std::int32_t*>(leaps), cell) &
                   hn::Set(integers, 0xFF));
      const auto is_ray = hn::FirstN(tag, going - first);
      const auto goes_on = hn::And(is_ray, hn::And(leap > all(0), length < limit));
      const auto ends = hn::AndNot(goes_on, is_ray);
      hn::CompressStore(hn::Min(length, limit), ends, tag, ended_lengths + ended);
      ended += hn::CompressStore(beam, ends, tag, ended_beams + ended);

      const Vector exit = hn::Min(to_exit(column, start.x, x), to_exit(row, start.y, y));
      hn::CompressStore(hn::Max(exit, length) + leap + all(nudge - 1), goes_on, tag,
                        lengths + kept);
      hn::CompressStore(x, goes_on, tag, xs + kept);
      hn::CompressStore(y, goes_on, tag, ys + kept);
      hn::CompressStore(limit, goes_on, tag, limits + kept);
      kept += hn::CompressStore(beam, goes_on, tag, beams + kept);
    }
  }
  for (std::size_t index = 0; index < ended; ++index)
    ranges[static_cast<std::size_t>(ended_beams[index])] = ended_lengths[index] * lattice.pitch;
}

}  // namespace genz::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace genz {

HWY_EXPORT(cast_rays);
void FloorPlan::cast(Point from, std::span<const Point> directions, std::span<float> ranges) const {
  const Point start = solid.lattice.coordinates(from);
  HWY_DYNAMIC_DISPATCH(cast_rays)(solid.lattice, leaps_.data(), start, directions, ranges);
}

}  // namespace genz
#endif
