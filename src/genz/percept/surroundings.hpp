#pragma once

#include <vector>

#include "genz/percept/geometry.hpp"

namespace genz {

/// A lidar's scan, by the conventions of ROS's LaserScan. A range of +∞ met nothing, −∞ met
/// something too near to measure, and NaN or any other outside the two limits tells nothing.
struct Scan {
  void archive(auto& archive) {
    archive(angle_min, angle_increment, range_min, range_max, mount, ranges);
  }

  float angle_min = 0;  ///< anticlockwise from the robot's heading
  float angle_increment = 0;
  float range_min = 0;
  float range_max = 0;
  Point mount;  ///< where the lidar is, ahead of the robot's centre and to its left
  std::vector<float> ranges;
};

struct Person {
  static constexpr float radius = 0.25F;

  /// In metres a second. The shield takes nobody to be quicker, unless they are seen to be.
  static constexpr float top_speed = 1.3F;

  Point position;
  Point velocity;
};

/// What a robot in a building senses beside itself.
struct Surroundings {
  void archive(auto& archive) { archive(scan, people, obstacles, new_obstacles); }

  Scan scan;
  std::vector<Person> people;

  // From a ScanTracker: points of things that the map does not show.
  std::vector<Point> obstacles;
  int new_obstacles = 0;  ///< the last so many were first seen at this step
};

}  // namespace genz
