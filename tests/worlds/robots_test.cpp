#include "genz/worlds/planar/planar.hpp"
#include "rig.hpp"

namespace genz {
namespace {

std::shared_ptr<const World> world_with(const std::string& robot) {
  return world_from("kind = 'zones'\nregions = [{name = 'a'}]\n[robot]\n" + robot);
}

std::shared_ptr<const World> world_with_model(const std::string& body, const std::string& motor) {
  const std::string path = testing::TempDir() + "genz robot.xml";
  write_file(path,
             std::format("<mujoco><worldbody><body name='b'><geom size='0.1'/>{}</body></worldbody>"
                         "<actuator>{}</actuator></mujoco>",
                         body, motor));
  return world_with(std::format("model = '{}'\nbody = 'b'", path));
}

const std::string planar =
    "<joint name='x' type='slide' axis='1 0 0'/><joint type='slide' axis='0 1 0'/><joint axis='0 0 "
    "1'/>";

TEST(Robots, MujocosPointRobotTakesTheSameStepsAsOurs) {
  const Rig ours(load_world("zones"));
  const Rig theirs(load_world("zones-mujoco"));
  theirs.layouts.set_layout(0, ours.layouts.layout(0));
  Random random(3);
  for (int trial = 0; trial < 200; ++trial) {
    BodyState state{};
    for (float& value : state) value = random.uniform(-1.5, 1.5);
    const std::vector action{random.uniform(-0.1F, 0.1F), random.uniform(-1, 1)};
    for (const Rig* rig : {&ours, &theirs}) {
      rig->place(state);
      rig->step(action);
    }
    EXPECT_THAT(theirs.layouts.state(0),
                testing::Pointwise(testing::FloatNear(2e-3), ours.layouts.state(0)));
    EXPECT_THAT(theirs.observe_everything(),
                testing::Pointwise(testing::FloatNear(5e-2), ours.observe_everything()));
  }
}

TEST(Robots, TheCarDrivesAndTurnsAlikeOnAnyNumberOfThreads) {
  const auto world = load_world("zones-car");
  const auto drive = [&](int threads) {
    const Rig rig(world, 2);
    rig.vector_env->use_threads(threads);
    const Columns wheels(2, 2);
    for (int env = 0; env < 2; ++env) {
      rig.place({0, 0, 1}, env);
      wheels[0][env] = env == 0 ? 0.5F : -0.2F;
      wheels[1][env] = env == 0 ? 0.5F : 0.2F;
    }
    for (int step = 0; step < 75; ++step)
      rig.vector_env->step(wheels, std::array<std::uint8_t, 2>{1, 1});
    return std::array{rig.layouts.state(0), rig.layouts.state(1)};
  };
  const auto [straight, spinning] = drive(1);
  EXPECT_NEAR(straight[3], 0.75 * std::cos(1), 0.02);  // 12.5 rad/s on wheels of radius 0.06
  EXPECT_NEAR(straight[4], 0.75 * std::sin(1), 0.02);
  EXPECT_NEAR(spinning[5], 0.3 / 0.14, 0.1);
  EXPECT_EQ(drive(2), (std::array{straight, spinning}));
}

TEST(Robots, ADivergedSimulationIsReportedEveryTime) {
  const Rig rig(world_with_model(planar, "<motor joint='x' gear='1e14'/>"));
  for (int attempt = 0; attempt < 2; ++attempt) {
    rig.layouts.reset(0, Random(1));
    EXPECT_THAT([&] { rig.step({1}); },
                testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("diverged")));
  }
}

TEST(Robots, AnotherMotorMakesAnotherRobot) {
  const auto weak = world_with_model(planar, "<motor joint='x'/>");
  const auto strong = world_with_model(planar, "<motor joint='x' gear='2'/>");
  EXPECT_NE(weak->traits, strong->traits);
  EXPECT_NE(weak->content, strong->content);
  EXPECT_EQ(weak->traits, world_with_model(planar, "<motor joint='x'/><!-- a note -->")->traits);
}

TEST(Robots, MistakesAreRefusedWithTheirCause) {
  EXPECT_THAT([] { world_with("model = 'missing.xml'\nbody = 'b'"); }, refuses_with("cannot load"));
  EXPECT_THAT([] { world_with("model = 'car'\nbody = 'cart'"); },
              refuses_with("did you mean 'car'"));
  EXPECT_THAT([] { world_with("model = 'car'\nbody = 'left wheel'"); }, refuses_with("free joint"));
  EXPECT_THAT([] { world_with("model = 'car'\nbody = 'car'\nsensors = ['gyro']"); },
              refuses_with("no sensor 'gyro'"));
  EXPECT_THAT([] { world_with_model(planar, ""); }, refuses_with("1 to 64 controls"));
  EXPECT_THAT([] { world_with_model(planar, "<motor joint='y'/>"); }, refuses_with("cannot load"));
}

}  // namespace
}  // namespace genz
