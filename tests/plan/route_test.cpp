#include "genz/plan/route.hpp"

#include "rig.hpp"
#include "scoring.hpp"

namespace genz {
namespace {

const std::string tour = "F goal & F home & G !lava";

Trial trial_in(const std::string& text) {
  const auto world = world_from("kind = 'zones'\n" + text);
  return {world, dynamic_cast<const GenzPolicy&>(*bundled_policy(*world))};
}

/// A wall up the middle of the usual arena, with a door that starts this far from the bottom.
std::string wall_with_door(float width) {
  std::string discs = "[0, -3.2], [0, 3.25]";
  for (int disc = 0; disc < 12; ++disc) {
    if (const float y = -2.4F + width + 0.6F * static_cast<float>(disc); y < 3.29F)
      discs += std::format(", [0, {}]", y);
  }
  return std::format("{{name = 'lava', at = [{}]}}", discs);
}

TEST(Obstacles, AreClearExactlyWhereNoLabelAlongTheWayIsAmongThem) {
  const Rig rig(load_world("zones-overlap"));
  const auto& sensor = std::get<RegionSensor>(rig.world->sensor);
  const auto label_at = [&](Point point) {
    int place = nowhere;
    for (const RegionSensor::Group& group : sensor.groups)
      place = std::max(place, sensor.place_at(rig.percept(), group, point));
    return sensor.label_of(place);
  };
  on_every_target([&] {
    Random random(1);
    Obstacles obstacles(sensor);
    std::array<int, 2> counts{};
    for (int trial = 0; trial < 3000; ++trial) {
      LabelSet labels(random.bits());
      const Point from{random.uniform(-2.4F, 2.4F), random.uniform(-2.4F, 2.4F)};
      const LineSegment segment{from,
                                from + random.uniform(0, 0.8F) * Point::at_angle(random.angle())};
      obstacles.find(rig.percept(), labels.reset(label_at(from)));
      bool crosses = false;
      for (int step = 0; step <= 800; ++step)
        crosses = crosses || labels[label_at(segment.at(static_cast<float>(step) / 800))];
      const float clearance = obstacles.nearest(segment).clearance;
      ++counts[crosses ? 1 : 0];
      if (crosses) {
        ASSERT_LT(clearance, 1e-4) << trial;
      } else if (clearance > 0.01F) {
        const Point aside = 0.99F * std::min(clearance, 0.1F) * Point::at_angle(random.angle());
        ASSERT_FALSE(labels[label_at(segment.at(random.uniform()) + aside)]) << trial;
      } else {
        ASSERT_GT(clearance, -1e-3) << trial;
      }
    }
    EXPECT_THAT(counts, testing::Each(testing::Gt(300)));
  });
}

TEST(Route, GoesThroughTheDoorWithClearanceAndKnowsWhenItIsShut) {
  for (const float door : {-0.2F, 0.1F, 0.25F, 1.0F}) {
    const Rig rig(world_from("kind = 'zones'\nregions = [" + wall_with_door(door) + "]"));
    Obstacles obstacles(std::get<RegionSensor>(rig.world->sensor));
    obstacles.find(rig.percept(), rig.world->alphabet.having("lava"));
    Route route;
    ASSERT_EQ(route.find(obstacles, {{-2, 2}, {2, 2}}, 0.03F), door > 0) << door;
    if (door < 0) continue;
    const float by_the_jamb = 2 * std::hypot(2.0F, 4.8F - door);
    EXPECT_THAT(route.length_from(0),
                testing::AllOf(testing::Gt(by_the_jamb), testing::Lt(1.1 * by_the_jamb)));
    for (std::size_t end = 1; end < route.points.size(); ++end) {
      EXPECT_GT(obstacles.nearest({route.points[end - 1], route.points[end]}).clearance,
                door / 5.5F)
          << door;
    }
  }
}

TEST(Lookahead, PricesALegByItsRoute) {
  // As the crow flies, the first goal is half as far as the second.
  const Trial trial =
      trial_in("start = [-1, 2.5]\nregions = [{name = 'goal', at = [[1, 2.5], [-2.5, -1.5]]}, " +
               wall_with_door(0.6F) + "]");
  const Episode episode =
      trial.episodes(Mission("!lava U goal", trial.world->alphabet), lookahead, {1})[0];
  EXPECT_EQ(episode.outcome, Outcome::satisfied);
  EXPECT_LT(episode.states.back()[body::x], -2);
  EXPECT_LT(episode.steps, 200);
}

TEST(Lookahead, SaysWhenThereIsNoWayAndWaits) {
  const Trial trial = trial_in(
      "start = [-2, 2]\nregions = [{name = 'goal', at = [2, 2]}, "
      "{name = 'rug', count = 5, radius = 0.1}, " +
      wall_with_door(-0.2F) + "]");
  for (const Episode& episode :
       trial.episodes(Mission("!lava U goal", trial.world->alphabet), lookahead, {5})) {
    EXPECT_EQ(episode.status, Status::no_way);
    EXPECT_NEAR(episode.states.back()[body::x], -2, 0.05);
  }
}

TEST(Lookahead, WinsTheHardSuite) {
  for (const char* world : {"hard-crowd", "hard-door", "hard-cup", "hard-walkers", "hard-noisy"}) {
    const Trial trial(world);
    for (const Group& group : load_suite("hard", *trial.world)) {
      const Means means = trial.run(group, lookahead, 100);
      EXPECT_EQ(means.violation, 0) << world << ", " << group.name;
      EXPECT_TRUE(group.name == "patrols" ? means.visits >= 2 : means.success >= 0.99)
          << world << ", " << group.name;
    }
  }
}

TEST(Lookahead, ParksInSmallThinAndMovingPlaces) {
  for (const auto& [regions, formula] : std::vector<std::array<std::string, 2>>{
           {"{name = 'goal', radius = 0.05}", "FG goal"},
           {"{name = 'goal', radius = 0.3, speed = 0.015, travel = 0.8}", "FG goal"},
           {"{overlap = ['goal', 'home'], offset = 0.7}", "GF goal & GF home"},
           {"{name = 'goal', at = [-0.49, 0], radius = 0.5}, {name = 'home', at = [0.49, 0], "
            "radius = 0.5}",
            "FG(goal & home)"},
           {"{name = 'home', at = [0, 0], radius = 1}, {name = 'goal', at = [0, 0], radius = 0.9}",
            "FG(home & !goal)"}}) {
    EXPECT_EQ(trial_in("regions = [" + regions + "]").run(formula, lookahead, {100}).success, 1)
        << regions;
  }
}

TEST(Lookahead, WaitsForAWalkerThatBlocksTheWay) {
  const Trial trial = trial_in(
      "size = [8, 2.4]\nhorizon = 2000\nregions = [{name = 'goal', at = [3, 0]}, {name = 'home', "
      "at = [-3, 0]}, "
      "{name = 'lava', at = [0, 0], radius = 0.4, travel = 0.8, speed = 0.02}]");
  const Means means = trial.run(tour, lookahead, {100});
  EXPECT_GE(means.success, 0.99);
  EXPECT_EQ(means.violation, 0);
}

TEST(Lookahead, ExploresALargeGridAsWellBetweenSearches) {
  const auto world = world_from(
      "kind = 'grid'\nsize = 64\nview = 5\nwalls = 600\nhorizon = 4000\n"
      "regions = [{name = 'goal'}, {name = 'home'}, {name = 'lava', count = 200}]");
  const Trial trial(world, dynamic_cast<const GenzPolicy&>(*bundled_policy(*world)));
  EXPECT_EQ(trial.run(tour, lookahead, {30}).success, trial.run(tour, optimal, {30}).success);
}

}  // namespace
}  // namespace genz
