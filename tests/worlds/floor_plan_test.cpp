#include "genz/percept/floor_plan.hpp"

#include "genz/core/random.hpp"
#include "support.hpp"

namespace genz {
namespace {

TEST(FloorPlan, ABeamEndsWhereSmallStepsFirstMeetAWall) {
  const Lattice lattice{{-3, -2}, 0.05F, 120, 80};
  Bitmap walls{lattice, std::vector<std::uint8_t>(lattice.size())};
  Random random(1);
  for (int index = 0; index < lattice.size(); ++index) {
    const int row = index / lattice.columns;
    const int column = index % lattice.columns;
    walls.cells[index] =
        row < 3 || row > 76 || column < 3 || column > 116 || random.below(100) == 0 ? 1 : 0;
  }
  const FloorPlan plan(walls);
  constexpr float range = 3;
  int agreeing = 0;
  constexpr int scans = 40;
  constexpr int beams = 37;  // which fills no whole number of vectors
  for (int scan = 0; scan < scans; ++scan) {
    const Point from{random.uniform(-2.5F, 2.5F), random.uniform(-1.5F, 1.5F)};
    std::vector<Point> directions{{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    while (directions.size() < beams) directions.push_back(Point::at_angle(random.angle()));
    std::vector<float> ranges(beams, range);
    plan.cast(from, directions, ranges);
    for (int beam = 0; beam < beams; ++beam) {
      int steps = 0;
      const auto length = [&] { return 2e-4F * static_cast<float>(steps); };
      while (length() < range && !walls.at(from + length() * directions[beam])) ++steps;
      agreeing += std::abs(ranges[beam] - length()) < 1e-3F ? 1 : 0;
    }
  }
  // Either may step over the very tip of a corner.
  EXPECT_GE(agreeing, scans * beams - 5);
}

}  // namespace
}  // namespace genz
