// Drives a robot with the bundled zones policy, and gives it a new mission half way.
#include <algorithm>
#include <array>
#include <cmath>
#include <genz/controller.hpp>
#include <iostream>

namespace {

struct Zone {
  const char* name;
  float x, y;
};

// In the order of the world's file.
constexpr std::array<Zone, 8> zones{{{"blue", 1.8F, 1.5F},
                                     {"blue", -1.9F, -1.7F},
                                     {"green", -1.6F, 1.6F},
                                     {"green", 1.7F, -1.8F},
                                     {"magenta", 0.1F, 1.9F},
                                     {"magenta", -1.9F, 0},
                                     {"yellow", 0.9F, 0.7F},
                                     {"yellow", -0.6F, -0.9F}}};

/// Stands in for your own robot's drivers and perception.
struct Robot {
  void drive(float thrust, float turn) {
    constexpr float seconds = 0.02F;
    const float push = 58 * std::clamp(thrust, -0.05F, 0.05F);
    turn_speed = 3 * turn;
    x_speed += seconds * (push * std::cos(heading) - 1.9F * x_speed);
    y_speed += seconds * (push * std::sin(heading) - 1.9F * y_speed);
    x += seconds * x_speed;
    y += seconds * y_speed;
    heading += seconds * turn_speed;
  }

  float x = 0, y = 0, heading = 0, x_speed = 0, y_speed = 0, turn_speed = 0;
};

/// Says whether the mission was satisfied.
bool fly(genz::Controller& controller, Robot& robot) {
  // Looking a label up by its names allocates, so that is done before the loop.
  const int open_ground = controller.label({});
  std::array<int, zones.size()> labels{};
  std::ranges::transform(zones, labels.begin(),
                         [&](const Zone& zone) { return controller.label({zone.name}); });

  for (int tick = 0; tick < 1000; ++tick) {
    std::array<float, 8 + 2 * zones.size()> readings{
        robot.x, robot.y, robot.heading, robot.x_speed, robot.y_speed, robot.turn_speed};
    int label = open_ground;
    for (std::size_t index = 0; index < zones.size(); ++index) {
      readings[8 + 2 * index] = zones[index].x;
      readings[9 + 2 * index] = zones[index].y;
      if (std::hypot(zones[index].x - robot.x, zones[index].y - robot.y) <= 0.4F)
        label = labels[index];
    }
    const genz::Controller::Decision decision = controller.step(readings, label);
    if (decision.outcome == "satisfied" || decision.outcome == "violated") {
      std::cout << decision.outcome << " after " << tick << " ticks\n";
      return decision.outcome == "satisfied";
    }
    robot.drive(decision.action[0], decision.action[1]);
  }
  return false;
}

}  // namespace

int main() {
  Robot robot;
  genz::Controller controller("!yellow U (blue & F green)");
  if (!fly(controller, robot)) return 1;
  controller.follow("!blue U magenta");
  return fly(controller, robot) ? 0 : 1;
}
