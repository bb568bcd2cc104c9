#include "genz/agent/control_loop.hpp"
#include "genz/percept/point_motion.hpp"
#include "genz/percept/region_tracker.hpp"
#include "rig.hpp"
#include "scoring.hpp"

namespace genz {
namespace {

/// Keeps each random action for a while, so that it gets up to speed.
class RecklessPolicy final : public SubgoalPolicy {
 public:
  explicit RecklessPolicy(const Assignment& assignment) : actions_(assignment.world.actions) {
    repeat = actions_.choices > 0 ? 1 : 25;
    yields_controls = false;
  }

  void set_subgoal(const Percept& /*percept*/, const Subgoal& /*subgoal*/,
                   bool /*starts*/) override {}

  void act(const Percepts& /*percepts*/, std::span<const int> envs, ColumnView actions) override {
    for (const int env : envs) {
      if (actions_.choices > 0) {
        actions[0][env] = static_cast<float>(random_.below(actions_.choices));
      } else {
        actions[0][env] = random_.chance(0.8F) ? 1 : random_.uniform(-0.1F, 0.05F);
        actions[1][env] = random_.chance(0.5F) ? 0 : random_.uniform(-1, 1);
      }
    }
  }

  void archive(Archive& /*archive*/) override {}

 private:
  const ActionSpace& actions_;
  Random random_;
};

Result run_recklessly(const World& world, const std::string& formula, bool shield) {
  const auto policy = [](const Assignment& assignment) {
    return std::make_unique<RecklessPolicy>(assignment);
  };
  return run_episodes(world, Mission(formula, world.alphabet),
                      planning_agents({.planner = "lookahead", .shield = shield}, policy),
                      {.episodes = 200, .horizon = 1000, .threads = 1});
}

TEST(Shield, KeepsARecklessPolicySafe) {
  const std::string patrol = "GF goal & GF home & G !lava";
  std::vector<std::pair<std::shared_ptr<const World>, std::string>> cases{
      {load_world("zones"), "GF green & GF magenta & G(blue -> G !yellow)"},
      {load_world("zones-overlap"), "GF yellow & GF magenta & G !(blue & !green)"},
      {load_world("zones-overlap"), "GF yellow & GF magenta & G(blue -> (blue U green))"},
      {load_world("letter"), "GF a & GF b & G(c -> X !d) & G !e"}};
  for (const char* name : {"hard-crowd", "hard-door", "hard-walkers", "hard-noisy"})
    cases.emplace_back(load_world(name), patrol);
  for (const auto& [world, formula] : cases) {
    SCOPED_TRACE(world->name + ": " + formula);
    const Score shielded = run_recklessly(*world, formula, true).score;
    const Score bare = run_recklessly(*world, formula, false).score;
    EXPECT_EQ(shielded.count(Outcome::violated), 0);
    EXPECT_GT(shielded.interventions, 0);
    EXPECT_GT(bare.count(Outcome::violated), 150);
    EXPECT_EQ(bare.interventions, 0);
  }
}

TEST(Shield, SeesAViolationComingOnAGrid) {
  const auto world = world_from(R"(kind = "grid"
    map = ["ab@..x"]
    legend = {a = "a", b = "b", x = "x"})");
  EXPECT_EQ(
      run_recklessly(*world, "GF a & GF b & G(x -> X X a)", true).score.count(Outcome::violated),
      0);
  EXPECT_GT(
      run_recklessly(*world, "GF a & GF b & G(x -> X X a)", false).score.count(Outcome::violated),
      150);
}

TEST(Shield, StopsARobotThatStartsAtSpeed) {
  const auto world = world_from(
      "kind = 'zones'\nregions = [{name = 'goal', at = [2.5, 0]}, {name = 'lava', at = [0, 0]}]");
  const Mission mission("!lava U goal", world->alphabet);
  const Rig rig(world);
  const AgentFactory agents = bundled_policy(*world)->agents(*world);
  ControlLoop control({*world, mission, 1, 1000}, agents);
  for (int distance = 26; distance <= 50; ++distance) {
    rig.place({-0.4F - 0.01F * static_cast<float>(distance), 0, 0, 1.5F, 0, 0});
    control.begin(rig.percept());
    for (int step = 0; step < 500 && !is_final(control.outcome(0)); ++step) {
      control.act(rig.percepts, rig.percepts.every_env);
      rig.step({control.actions()[0][0], control.actions()[1][0]});
      control.follow(rig.percept());
    }
    EXPECT_EQ(control.outcome(0), Outcome::satisfied) << distance << " cm off";
  }
}

TEST(Shield, NeverJumpsAThinRegion) {
  const auto world = world_from(
      "kind = 'zones'\nregions = [{name = 'fence', at = [0, 0], radius = 1}, {name = 'goal', at = "
      "[0, 0], radius = 0.99}]");
  const Trial trial(world, dynamic_cast<const GenzPolicy&>(*bundled_policy(*world)));
  const auto jumps = [&](bool shield) {
    return std::ranges::count_if(trial.episodes(Mission("F goal", world->alphabet),
                                                {.planner = "lookahead", .shield = shield}, {200}),
                                 [&](const Episode& episode) {
                                   return episode.outcome != Outcome::satisfied ||
                                          std::ranges::count(episode.labels,
                                                             world->alphabet.find({"fence"})) == 0;
                                 });
  };
  EXPECT_EQ(jumps(true), 0);
  EXPECT_GT(jumps(false), 50);
}

TEST(PointMotion, PredictsThePhysicsToAFewMillimetres) {
  const Rig rig(world_from("kind = 'zones'\nsize = 50\nregions = [{name = 'a'}]"));
  Random random(3);
  float worst = 0;
  for (int trial = 0; trial < 200; ++trial) {
    const Point velocity = random.uniform(0, 1.5F) * Point::at_angle(random.angle());
    rig.place({0, 0, random.angle(), velocity.x, velocity.y, random.uniform(-3, 3)});
    point_robot::Motion motion(rig.percept());
    const point_robot::Effort effort{random.uniform(-1, 1),
                                     static_cast<float>(random.below(3) - 1)};
    std::vector<float> action(2);
    effort.write_to({action.data(), 1});
    for (int stride = 0; stride < 5; ++stride) motion.advance(effort, 4);
    for (int step = 0; step < 20; ++step) rig.step(action);
    worst = std::max(worst, distance(motion.position, rig.percept().position()));
    const Point rest = point_robot::Motion(rig.percept()).rest;
    for (int step = 0; step < 300; ++step) rig.step({0, 0});
    ASSERT_LT(distance(rest, rig.percept().position()), 0.001) << trial;
  }
  EXPECT_LT(worst, 0.003);
}

TEST(RegionTracker, FindsOrbitsThroughNoiseAndForeseesTheDelay) {
  const Rig rig(
      world_from("kind = 'zones'\nsize = 20\nstart = [0, 0]\nnoise = 0.05\ndelay = 6\nregions = "
                 "[{name = 'a', speed = 0.02, travel = 0.7}, {name = 'b'}]"));
  const auto& sensor = std::get<RegionSensor>(rig.world->sensor);
  RegionTracker tracker(sensor, 1);
  for (int step = 0; step < 200; ++step) {
    rig.step({1, step % 40 < 20 ? 1.0F : 0});
    tracker.update(rig.percepts, rig.percepts.every_env);
  }
  for (int step = 0; step < sensor.delay; ++step) rig.step({0, 0});
  const Percept estimate{tracker.estimates(), 0};
  const BodyState robot = rig.layouts.state(0);
  EXPECT_LT(distance(estimate.position(), {robot[body::x], robot[body::y]}), 0.01);
  for (int circle = 0; const Drawing::Disc& disc : rig.layouts.drawing(0).discs) {
    const auto [arm, error] = RegionSensor::track(estimate, circle);
    EXPECT_LT(distance(sensor.circle(estimate, circle++).centre(), {disc.x, disc.y}), error);
    EXPECT_LT(distance(arm, disc.travel * Point::at_angle(disc.phase)), error);
    EXPECT_LT(error, 0.08);
  }
}

}  // namespace
}  // namespace genz
