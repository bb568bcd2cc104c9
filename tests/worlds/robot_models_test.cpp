#include <unistd.h>

#include "genz/app/library.hpp"
#include "genz/core/json.hpp"
#include "genz/core/source.hpp"
#include "genz/methods/policy.hpp"
#include "genz/worlds/planar/planar.hpp"
#include "rig.hpp"

// Users' MuJoCo models, most of them made by editing the built-in ones.
namespace genz {
namespace {

using Edits = std::vector<std::pair<std::string, std::string>>;

std::string edited(std::string text, const Edits& edits) {
  for (const auto& [before, after] : edits) text.replace(text.find(before), before.size(), after);
  return text;
}

/// A built-in world, with edits to its robot's model and to its own file.
std::shared_ptr<const World> variant(const std::string& world, const std::string& robot,
                                     const Edits& of_model, Edits of_world = {}) {
  const std::string path = std::format("{}genz-{}.xml", testing::TempDir(), getpid());
  write_file(path, edited(read_source("robot", robot).text, of_model));
  of_world.emplace_back(std::format("model = \"{}\"", robot), std::format("model = '{}'", path));
  return world_from(edited(read_source("world", world).text, of_world));
}

std::shared_ptr<const World> car(const Edits& of_model, const Edits& of_world = {}) {
  return variant("zones-car", "car", of_model, of_world);
}

Edits::value_type appended(const std::string& element) {
  return {"</mujoco>", element + "</mujoco>"};
}

Edits::value_type reading(const std::string& sensors) {
  return {R"("left_speed", "right_speed")", sensors};
}

/// One robot, which starts in a given state.
struct Driven : Rig {
  Driven(std::shared_ptr<const World> given, const BodyState& state) : Rig(std::move(given)) {
    place(state);
  }

  [[nodiscard]] std::vector<float> sensors() const {
    const std::vector<float> all = observe_everything();
    return {all.end() - std::get<RegionSensor>(world->sensor).own_sensors, all.end()};
  }
};

const std::string keyframes = R"(<keyframe>
  <key name="other" qpos="0 0 0.06 1 0 0 0 0.25 0.25"/>
  <key name="home" qpos="1 2 0.07 1 0 0 1 0.5 0.5"/></keyframe>)";
const std::string floor_geom = R"(<geom name="floor" type="plane" size="0 0 1" conaffinity="1"/>)";

std::shared_ptr<const World> quadruped(const Edits& of_model, const Edits& of_world = {}) {
  return variant("zones-quadruped", "quadruped", of_model, of_world);
}

TEST(RobotModels, LegsSenseTheirPostureUnlessSensorsAreListed) {
  const Driven robot(quadruped({}), {1, 1, 2, 0, 0, 0.5F});
  const std::vector<float> sensed = robot.sensors();
  ASSERT_EQ(sensed.size(), 12 + 12 + 8);
  // The vertical, the body's rates, its height and its vertical speed.
  EXPECT_THAT(std::span(sensed).last(8),
              testing::Pointwise(testing::FloatNear(1e-5F),
                                 {0.0F, 0.0F, 1.0F, 0.0F, 0.0F, 0.5F, 0.302F, 0.0F}));
  EXPECT_TRUE(Driven(quadruped({}, {{"[robot]", "[robot]\nsensors = []"}}), {}).sensors().empty());
  EXPECT_EQ(car({})->robot_kind, Robot::plain);
}

TEST(RobotModels, AFallEndsTheEpisode) {
  const auto ending_after = [](const Edits& edits, const std::vector<float>& action) {
    const Driven robot(quadruped(edits), {});
    for (int step = 0; step < 150 && robot.percept().ending() == Ending::none; ++step)
      robot.step(action);
    return robot.percept().ending();
  };
  const std::vector<float> stance(12, 0);
  EXPECT_EQ(ending_after({}, stance), Ending::none);
  EXPECT_EQ(ending_after({{"kp=\"40\"", "kp=\"0.1\""}}, stance), Ending::terminated);
  EXPECT_EQ(ending_after({{"<option", "<option gravity=\"0 8 -9\""}}, stance), Ending::terminated);
}

TEST(RobotModels, TheUsualSizesAndSpeedGrowWithTheLegs) {
  const Edits unsized{{"size = 6.6", ""}, {"margin = 0.8", ""}};
  const auto small = quadruped({}, unsized);
  const auto large = quadruped(
      {{"size=\"0.22 0.09 0.045\"", "size=\"1 0.09 0.045\""}, {"0 0 0.302", "0 0 1.208"}}, unsized);
  const auto sensor = [](const auto& world) { return std::get<RegionSensor>(world->sensor); };
  EXPECT_NEAR(sensor(large).half_width / sensor(small).half_width, 2, 0.05);
  EXPECT_NEAR(sensor(large).top_speed / sensor(small).top_speed, 2, 1e-3);
}

TEST(RobotModels, OnlyTrainingReplacesTheIntegrator) {
  const auto posture = [](const Edits& edits, bool is_quick) {
    const Driven robot(quadruped(edits), {});
    if (is_quick) robot.vector_env->use_quick_physics();
    robot.step(std::vector<float>(12, 0.5F));
    return robot.sensors();
  };
  const Edits exact{{"implicitfast", "RK4"}};
  EXPECT_NE(posture(exact, false), posture({}, false));
  EXPECT_EQ(posture(exact, true), posture({}, false));
}

TEST(RobotModels, SensorsAreReadAtTheEndOfTheStep) {
  const auto sensors = appended(R"(<sensor>
    <framepos name="place" objtype="xbody" objname="car"/>
    <framelinvel name="speed" objtype="xbody" objname="car"/>
    <jointpos name="angle" joint="left"/><actuatorpos name="length" actuator="left"/></sensor>)");
  // The actuator's sensor takes the other path, through mj_forward.
  for (const std::string last : {"angle", "length"}) {
    const Driven robot(car({sensors}, {reading("'place', 'speed', 'angle', '" + last + "'")}),
                       {0, 0, 1});
    for (int step = 0; step < 10; ++step) {
      robot.step({1, 0.5});
      const BodyState state = robot.layouts.state(0);
      const std::vector<float> read = robot.sensors();
      EXPECT_THAT((std::array{read[0], read[1], read[3], read[4], read[7]}),
                  testing::Pointwise(testing::FloatNear(1e-6),
                                     {state[0], state[1], state[3], state[4], read[6]}));
    }
    EXPECT_GT(robot.sensors()[6], 0.1);
  }
}

TEST(RobotModels, StartInTheStateAskedForHoweverTheyAreDrawn) {
  const BodyState state{0.5, -1, 2, 0.3, -0.2, 1.5};
  for (const std::string angles : {"0 0 90", "0 0 180", "180 0 30", "20 -35 70"}) {
    const Driven robot(car({{R"(name="car" pos)", "name='car' euler='" + angles + "' pos"}}),
                       state);
    EXPECT_THAT(robot.layouts.state(0), testing::Pointwise(testing::FloatNear(1e-5), state));
  }
  const Driven turned(car({appended(keyframes)}), state);
  EXPECT_THAT(turned.layouts.state(0), testing::Pointwise(testing::FloatNear(1e-5), state));
  const Driven sliding(
      variant("zones-mujoco", "point", {appended("<keyframe><key qpos='1 2 3'/></keyframe>")}),
      state);
  EXPECT_THAT(sliding.layouts.state(0), testing::Pointwise(testing::FloatNear(1e-5), state));
  EXPECT_THAT([] { car({{R"(name="car" pos)", "name='car' euler='0 90 0' pos"}}); },
              refuses_with("vertical"));
}

TEST(RobotModels, StartFromTheirKeyframe) {
  const auto angle = [](const std::string& keys, const std::string& choice) {
    const Edits model{appended(keys),
                      appended("<sensor><jointpos name='a' joint='left'/></sensor>")};
    return Driven(car(model, {reading("'a'"), {"[robot]", "[robot]\n" + choice}}), {}).sensors()[0];
  };
  EXPECT_EQ(angle("", ""), 0);
  EXPECT_EQ(angle(keyframes, ""), 0.5);
  EXPECT_EQ(angle(edited(keyframes, {{"home", "second"}}), ""), 0.25);
  EXPECT_EQ(angle(keyframes, "keyframe = 'other'"), 0.25);
  EXPECT_THAT([&] { angle(keyframes, "keyframe = 'hone'"); }, refuses_with("did you mean 'home'"));
}

TEST(RobotModels, NeedAFloorOnlyIfTheyWouldFall) {
  for (const std::string floor : {"", "<geom type='plane' size='0 0 1' contype='0'/>",
                                  "<geom type='box' size='1 1 1' pos='0 0 -1' conaffinity='1'/>"})
    EXPECT_THAT([&] { car({{floor_geom, floor}}); }, refuses_with("no floor")) << floor;
  const Edits lift{{"<geom name=\"ball\"", "<joint type='slide' axis='0 0 1'/><geom"}};
  EXPECT_THAT([&] { variant("zones-mujoco", "point", lift); }, refuses_with("no floor"));

  EXPECT_NO_THROW(
      car({{floor_geom, "<geom type='box' size='4 4 1' pos='0 0 -3' conaffinity='1'/>"}}));
  EXPECT_NO_THROW(car({{floor_geom, ""}, {"<option", "<option gravity='0 0 0'"}}));
}

TEST(RobotModels, CanUseMujocosOwnPlugins) {
  const auto with_plugin = [](const std::string& plugin, const std::string& gain) {
    return car({{"<default>", "<extension><plugin plugin='" + plugin + "'/></extension><default>"},
                {R"(<velocity name="left" joint="left"/>)",
                 std::format("<plugin plugin='{}' joint='left' ctrlrange='-1 1'>"
                             "<config key='kp' value='{}'/></plugin>",
                             plugin, gain)}});
  };
  const Driven robot(with_plugin("mujoco.pid", "0.1"), {});
  for (int step = 0; step < 5; ++step) robot.step({1, 0});
  EXPECT_GT(robot.sensors()[0], 1);
  EXPECT_NE(robot.world->traits, with_plugin("mujoco.pid", "0.2")->traits);
  EXPECT_THAT([&] { with_plugin("acme.motor", "1"); }, refuses_with("acme.motor"));
}

TEST(RobotModels, AUrdfFileIsToldOfTheManualsWrapperWhichLoads) {
  const std::filesystem::path folder = testing::TempDir();
  write_file(folder / "rover.urdf", R"(<robot name="rover">
    <link name="chassis"><collision><geometry><box size="0.3 0.2 0.1"/></geometry></collision></link>
    <link name="wheel"><collision><geometry><sphere radius="0.05"/></geometry></collision></link>
    <joint name="axle" type="continuous"><parent link="chassis"/><child link="wheel"/></joint>
  </robot>)");
  const std::string manual = read_file(project_root / "docs/own-world.md");
  const std::size_t start = manual.find("<mujoco>");
  write_file(folder / "rover.xml", manual.substr(start, manual.find("```", start) - start));
  const auto load = [&](const std::string& file, const std::string& body) {
    return world_from(std::format(
        "kind = 'zones'\nregions = [{{name = 'a'}}]\n[robot]\nmodel = '{}'\nbody = '{}'",
        (folder / file).string(), body));
  };
  EXPECT_THAT([&] { load("rover.urdf", "chassis"); }, refuses_with("no motors from a URDF"));
  EXPECT_EQ(load("rover.xml", "base")->actions.size, 1);
}

TEST(RobotModels, AChangedCarDoesNotGetTheBundledPolicy) {
  const std::string left = R"(<velocity name="left" joint="left"/>)";
  const Edits changes[] = {
      {{R"(axis="0 1 0")", R"(axis="0 -1 0")"}},
      {{left, ""}, {"</actuator>", left + "</actuator>"}},
      {{"<velocity name", "<velocity delay='0.3' nsample='32' name"}},
      {{R"(timestep="0.01")", R"(timestep="0.005")"}},
      {{"implicitfast", "Euler"}},
      {{"<option", "<option gravity='0 0 -3.7'"}},
      {{"0.0005", "0.005"}},
      {{"0 0 -0.02", "0.05 0 -0.02"}},
      {{"<geom/>", "<geom euler='0 0 30'/>"}},
      {{R"(condim="1")", R"(condim="3")"}},
      {{R"(<joint name="left")", R"(<joint name="left" range="-90 90")"}},
      {{R"(<jointvel name="left_speed")", R"(<jointpos name="left_speed")"}},
      {appended("<tendon><fixed stiffness='1'><joint joint='left' coef='1'/></fixed></tendon>")},
      {appended("<equality><joint joint1='left' joint2='right'/></equality>")},
      {appended(keyframes)}};
  for (const Edits& change : changes)
    EXPECT_EQ(bundled_policy(*car(change), "genz"), nullptr) << change.back().second;
  EXPECT_EQ(bundled_policy(*car({}, {{"[robot]", "[robot]\nsubsteps = 3"}}), "genz"), nullptr);
  EXPECT_EQ(bundled_policy(*car({}, {reading("'right_speed', 'left_speed'")}), "genz"), nullptr);
}

TEST(RobotModels, AMeshIsPartOfTheRobot) {
  const auto with_mesh = [](const std::string& corners) {
    return car({appended("<asset><mesh name='m' vertex='0 0 0 1 0 0 0 1 0 0 0 1 " + corners +
                         "'/></asset>")});
  };
  EXPECT_NE(with_mesh("1 1 1")->traits, with_mesh("1 1 2")->traits);
}

TEST(RobotModels, LooksAndLastDigitsDoNotMakeAnotherRobot) {
  const Edits changes[] = {
      {{R"(name="chassis")", R"(name="hull" rgba="1 0 0 1" group="2")"}},
      {{"<freejoint/>", "<freejoint/><light pos='0 0 1'/><camera pos='0 0 1'/>"}},
      {appended("<asset><texture name='t' type='2d' builtin='checker' width='8' height='8'/>"
                "<material name='m' texture='t'/></asset>"),
       {R"(name="floor")", R"(material="m")"}},
      {{"128K", "1M"}},
      {{R"(mass="0.8")", R"(mass="0.80000000000001")"}, {"0 0.14 0", "1e-17 0.13999999999999 0"}}};
  for (const Edits& change : changes)
    EXPECT_NE(bundled_policy(*car(change), "genz"), nullptr) << change.back().second;
}

TEST(RobotModels, OnlyThePointRobotItselfGetsItsPolicies) {
  const auto point = [](const Edits& edits) { return variant("zones-mujoco", "point", edits); };
  EXPECT_NE(bundled_policy(*point({{"nose\"", "beak\""}}), "genz"), nullptr);
  for (const std::string method : {"genz", "deepltl"})
    EXPECT_EQ(bundled_policy(*point({{"gear=\"0.3 0", "gear=\"-0.3 0"}}), method), nullptr);
}

TEST(RobotModels, PoliciesOfTheLastReleaseFitTheWorldsThatTheyWereTrainedIn) {
  // genz 0.2.1 stored these traits, less "dynamics".
  const auto as_released = [](const std::string& bundled, const std::string& trained_in) {
    TensorFile file = TensorFile::parse(bundled_policy(*load_world(bundled), "genz")->serialize());
    auto observes = nlohmann::json::parse(file.field("observes"));
    observes["traits"].erase("dynamics");
    observes["world"] = trained_in;
    file.metadata["observes"] = observes.dump();
    return Policy::parse(file.serialize(), "old");
  };
  const auto driver = as_released("zones-car", "zones-car");
  EXPECT_EQ(driver->traits.at("robot"), "3087486e5fa4e672");
  EXPECT_EQ(driver->misfit(*load_world("zones-car")), "");
  EXPECT_THAT(driver->misfit(*car({{R"(mass="0.8")", R"(mass="2")"}})),
              testing::HasSubstr("another robot"));
  // A checkpoint resumes only in a world with the content that it recorded.
  EXPECT_EQ(load_world("zones-car")->content, "636efbf29f316d48");

  const auto heavy = variant("zones-mujoco", "point", {{"density=\"1\"", "density=\"2\""}});
  EXPECT_EQ(as_released("zones", "world.toml")->misfit(*heavy), "");
  EXPECT_THAT(as_released("zones", "zones")->misfit(*heavy), testing::HasSubstr("another robot"));
}

TEST(RobotModels, TraitsAreComparedBothWays) {
  const auto policy = bundled_policy(*load_world("zones"), "genz");
  Planar windy = dynamic_cast<const Planar&>(*load_world("zones"));
  windy.traits["wind"] = "3";
  EXPECT_EQ(policy->misfit(windy), "it was trained with wind none where the world has 3");
  windy.traits.erase("wind");
  windy.traits.erase("noise");
  EXPECT_EQ(policy->misfit(windy), "it was trained with noise 0 where the world has none");
}

}  // namespace
}  // namespace genz
