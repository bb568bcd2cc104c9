#include "genz/worlds/building/walker.hpp"

namespace genz {
namespace {

constexpr float share_giving_way = 0.7F;
constexpr float least_speed = 0.5F;
constexpr float walking_acceleration = 2.5F;
constexpr float personal_space = 0.15F;

// In seconds.
constexpr float review_period = 0.2F;
constexpr float patience = 3;

/// The directions that are tried, in radians from the one that they want. People keep to the right.
constexpr std::array swerves{0.0F, -0.5F, 0.5F, -1.0F, 1.0F, -1.6F, 1.6F};

}  // namespace

std::optional<Walker> Walker::place(const Building::Footpaths& paths, std::span<const Thing> things,
                                    const Circle& robot, Random& random) {
  for (int attempt = 0; attempt < 100 && !paths.spots.empty(); ++attempt) {
    Walker walker{{paths.costmap.lattice.point(paths.spots[random.below(paths.spots.size())])},
                  random.uniform(least_speed, top_speed - 0.1F),
                  random.chance(share_giving_way)};
    if (gap(walker.disc(), robot) > 1 && !touches(things, walker.disc())) return walker;
  }
  return std::nullopt;
}

bool Walker::step(const Building::Footpaths& paths, std::span<const Thing> things,
                  const Circle& robot, float seconds, Random& random) {
  const Costmap& costmap = paths.costmap;
  until_bored -= seconds;
  until_review -= seconds;
  if (until_bored <= 0) {
    destination = random.below(paths.fields.size());
    least_cost = Costmap::unreachable;
    until_bored = patience;
  }
  if (until_review <= 0) {
    const std::vector<Costmap::Cost>& field = paths.fields[destination];
    int point = costmap.lattice.nearest(position);
    if (field[point] < least_cost) until_bored = patience;
    least_cost = std::min(least_cost, field[point]);
    for (int count = 0; count < 10 && costmap.is_open(point); ++count)
      point = costmap.downhill(field, point);
    aim = costmap.lattice.point(point);
    until_review = review_period;
  }

  const auto disc_at = [](Point at, float more) { return Circle{at.x, at.y, radius + more}; };
  const auto is_clear = [&](Point at) {
    return costmap.is_open(costmap.lattice.nearest(at)) && !touches(things, disc_at(at, 0));
  };
  const float space = gives_way ? personal_space : is_touching ? 0 : -INFINITY;
  Point wanted;
  for (const float swerve :
       std::span(swerves).first(distance(position, aim) > 0.1F ? swerves.size() : 0)) {
    const Point direction =
        (aim - position).unit().turned(swerve == 0 ? Point{1, 0} : Point::at_angle(swerve));
    const Point ahead = position + 0.3F * direction;
    if (!is_clear(ahead) || gap(disc_at(ahead, 0), robot) < std::min(space, gap(disc(), robot)))
      continue;
    wanted = speed * direction;
    break;
  }
  const Point change = wanted - velocity;
  velocity = velocity + std::min(change.length(), walking_acceleration * seconds) * change.unit();

  const Point next = position + seconds * velocity;
  const bool bumps = gap(disc_at(next, 0), robot) < std::min(0.0F, gap(disc(), robot));
  if (bumps || !is_clear(next)) {
    velocity = {};
  } else {
    position = next;
  }
  const bool was_touching = is_touching;
  is_touching = bumps || (is_touching && gap(disc(), robot) < 0.5F);
  return bumps && !was_touching;
}

}  // namespace genz
