#include "genz/world/zones.hpp"
#include "support.hpp"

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
  const auto ours = load_world("zones");
  const auto theirs = load_world("zones-mujoco");
  const std::array batches{ours->batch(1, ObservationForm::paper),
                           theirs->batch(1, ObservationForm::paper)};
  const Columns action(2, 1);
  const std::uint8_t active = 1;
  Random random(3);
  batches[0]->reset(0, random);
  for (int trial = 0; trial < 200; ++trial) {
    State state{};
    for (float& value : state) value = random.uniform(-1.5, 1.5);
    action[0][0] = random.uniform(-0.1F, 0.1F);
    action[1][0] = random.uniform(-1, 1);
    std::array<std::vector<float>, 2> readings;
    for (int index = 0; index < 2; ++index) {
      batches[index]->reset_to(0, batches[0]->scene(0), state);
      batches[index]->step(action, {&active, 1});
      readings[index].resize(ours->full_readings().size());
      batches[index]->observe_everything(readings[index].data());
    }
    EXPECT_THAT(batches[1]->state(0),
                testing::Pointwise(testing::FloatNear(2e-3), batches[0]->state(0)));
    EXPECT_THAT(readings[1], testing::Pointwise(testing::FloatNear(5e-2), readings[0]));
  }
}

TEST(Robots, TheCarDrivesAndTurnsAlikeOnAnyNumberOfThreads) {
  const auto world = load_world("zones-car");
  const auto drive = [&](int threads) {
    const auto batch = world->batch(2, ObservationForm::compact);
    batch->use_threads(threads);
    const Columns wheels(2, 2);
    for (int env = 0; env < 2; ++env) {
      batch->reset(env, Random(1));
      batch->reset_to(env, batch->scene(env), {0, 0, 1});
      wheels[0][env] = env == 0 ? 0.5F : -0.2F;
      wheels[1][env] = env == 0 ? 0.5F : 0.2F;
    }
    for (int step = 0; step < 75; ++step) batch->step(wheels, std::array<std::uint8_t, 2>{1, 1});
    return std::array{batch->state(0), batch->state(1)};
  };
  const auto [straight, spinning] = drive(1);
  EXPECT_NEAR(straight[3], 0.75 * std::cos(1), 0.02);  // 12.5 rad/s on wheels of radius 0.06
  EXPECT_NEAR(straight[4], 0.75 * std::sin(1), 0.02);
  EXPECT_NEAR(spinning[5], 0.3 / 0.14, 0.1);
  EXPECT_EQ(drive(2), (std::array{straight, spinning}));
}

TEST(Robots, ADivergedSimulationIsReportedEveryTime) {
  const auto world = world_with_model(planar, "<motor joint='x' gear='1e14'/>");
  const auto batch = world->batch(1, ObservationForm::compact);
  const Columns action(1, 1);
  action[0][0] = 1;
  for (int attempt = 0; attempt < 2; ++attempt) {
    batch->reset(0, Random(1));
    EXPECT_THAT([&] { batch->step(action, std::array<std::uint8_t, 1>{1}); },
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
