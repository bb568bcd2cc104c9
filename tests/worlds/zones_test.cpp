#include <nlohmann/json.hpp>
#include <numbers>

#include "genz/core/text.hpp"
#include "genz/percept/point_robot.hpp"
#include "rig.hpp"

namespace genz {
namespace {

using nlohmann::json;

std::vector<json> recorded_steps() {
  const std::string text = read_file(reference_folder / "zone_steps.jsonl");
  std::vector<json> steps;
  for (const std::string_view line : split_lines(trim(text))) steps.push_back(json::parse(line));
  EXPECT_EQ(steps.size(), 101);
  return steps;
}

double state_error(int column, double value, double expected) {
  return std::abs(column == body::heading ? std::remainder(value - expected, 2 * std::numbers::pi)
                                          : value - expected);
}

TEST(PointRobot, InDoublesMatchesMuJoCo) {
  SKIP_WITHOUT_REFERENCE();
  const std::vector<json> steps = recorded_steps();
  on_every_target([&] {
    const std::size_t count = steps.size();
    std::vector<double> table(body::column_count * count);
    std::vector<double> controls(point_robot::control_count * count, 1);
    const auto at = [&](int column, std::size_t row) -> double& {
      return table[column * count + row];
    };
    for (std::size_t row = 0; row < count; ++row) {
      for (int column = 0; column < 6; ++column) at(column, row) = steps[row]["before"][column];
      controls[point_robot::thrust * count + row] = steps[row]["action"][0];
      controls[point_robot::turn * count + row] = steps[row]["action"][1];
    }
    point_robot::step(table.data(), controls.data(), count, count);
    for (std::size_t row = 0; row < count; ++row) {
      for (int column = 0; column < 6; ++column)
        EXPECT_LT(state_error(column, at(column, row), steps[row]["after"][column]), 1e-9);
      EXPECT_NEAR(at(body::forward_acceleration, row), steps[row]["body"][0], 1e-9);
      EXPECT_NEAR(at(body::side_acceleration, row), steps[row]["body"][1], 1e-9);
    }
  });
}

// The turning servo magnifies rounding, so the turn speed and the accelerometer get more room.
TEST(Zones, TheFastPathMatchesTheAuthorsWorld) {
  SKIP_WITHOUT_REFERENCE();
  const auto world = load_world("zones");
  const std::vector<json> steps = recorded_steps();
  on_every_target([&] {
    const Rig rig(world, 1, ObservationForm::paper);
    for (const json& step : steps) {
      json layout{{"start", step["before"]}};
      for (const std::string& colour : world->alphabet.propositions()) {
        for (const json& centre : step["zones"][colour])
          layout["zones"].push_back(
              {{"name", colour}, {"x", centre[0]}, {"y", centre[1]}, {"radius", 0.4}});
      }
      rig.layouts.set_layout(0, layout.dump());
      rig.step(step["action"]);

      for (int column = 0; column < 6; ++column) {
        EXPECT_LT(state_error(column, rig.layouts.state(0)[column], step["after"][column]),
                  column == body::turn_speed ? 1e-3 : 2e-5);
      }
      EXPECT_EQ(json(world->alphabet.names(rig.percept().label())), step["label"]);
      EXPECT_EQ(rig.percept().ending() == Ending::escaped, step["out_of_bounds"]);
      for (const std::string& colour : world->alphabet.propositions()) {
        const std::vector<float> readings =
            rig.observe({world->alphabet.having(colour), world->alphabet.all()});
        for (int index = 0; index < 16; ++index) {
          EXPECT_NEAR(readings[index], step["body"][index],
                      index < 2    ? 2e-2
                      : index == 8 ? 1e-3
                                   : 2e-5);
          EXPECT_NEAR(readings[16 + index], step["lidar"][colour][index], 2e-5);
          double merged = 0;
          for (const json& lidar : step["lidar"])
            merged = std::max(merged, lidar[index].get<double>());
          EXPECT_NEAR(readings[32 + index], merged, 2e-5);
        }
      }
    }
  });
}

TEST(Zones, LayoutsKeepTheirDistances) {
  const Rig rig(load_world("zones"));
  for (int seed = 0; seed < 300; ++seed) {
    rig.layouts.reset(0, Random(seed));
    const BodyState start = rig.layouts.state(0);
    const auto zones = rig.layouts.drawing(0).discs;
    ASSERT_EQ(zones.size(), 8);
    EXPECT_LE(std::max(std::abs(start[0]), std::abs(start[1])), 2.1001);
    for (const auto& zone : zones) {
      EXPECT_LE(std::max(std::abs(zone.x), std::abs(zone.y)), 1.9501);
      EXPECT_GE(std::hypot(zone.x - start[0], zone.y - start[1]), 0.9499);
      for (const auto& other : zones)
        EXPECT_TRUE(&other == &zone || std::hypot(zone.x - other.x, zone.y - other.y) >= 1.0999);
    }
  }
}

/// Drives straight ahead, and gives each new label.
std::vector<std::string> labels_along(const std::shared_ptr<const World>& world, int steps) {
  const Rig rig(world);
  std::vector<std::string> labels{world->alphabet.describe(rig.percept().label())};
  for (; steps > 0; --steps) {
    rig.step({1, 0});
    const std::string label = rig.percept().ending() == Ending::escaped
                                  ? "escaped"
                                  : world->alphabet.describe(rig.percept().label());
    if (label != labels.back()) labels.push_back(label);
  }
  return labels;
}

TEST(Zones, OverlapsMakeTheirOwnLabels) {
  const auto world = world_from(R"(kind = "zones"
    start = [-2, 0, 0]
    regions = [{name = "a", at = [0, 0], radius = 0.5}, {name = "b", at = [0.9, 0], radius = 0.8},
               {name = "c", at = [1.2, 0], radius = 0.2}])");
  EXPECT_THAT(labels_along(world, 300),
              testing::ElementsAre("blank", "a", "a+b", "b", "b+c", "b", "blank", "escaped"));
  EXPECT_EQ(world->alphabet.size(), 5);  // c is never met alone
}

TEST(Zones, ADelayPutsOffEveryAction) {
  const auto reached = [](int delay, int steps) {
    const auto world = world_from(std::format(
        "kind = 'zones'\ndelay = {}\nstart = [0, 0]\nregions = [{{name = 'a', at = [1, 0]}}]",
        delay));
    return labels_along(world, steps).size() > 1;
  };
  int steps = 1;
  while (!reached(0, steps)) ++steps;
  EXPECT_FALSE(reached(7, steps + 6));
  EXPECT_TRUE(reached(7, steps + 7));
}

TEST(Zones, NoiseBlursWhatIsSensedAndNotTheWorld) {
  const auto rests = [](const std::string& noise) {
    const Rig rig(world_from("kind = 'zones'\nregions = [{name = 'a'}]\nnoise = " + noise));
    const Subgoal subgoal{rig.world->alphabet.having("a")};
    const std::pair before(rig.observe(subgoal), rig.layouts.layout(0));
    rig.step({0, 0});
    EXPECT_EQ(rig.layouts.layout(0), before.second);
    return rig.observe(subgoal) == before.first;
  };
  EXPECT_TRUE(rests("0"));
  EXPECT_FALSE(rests("0.05"));
}

}  // namespace
}  // namespace genz
