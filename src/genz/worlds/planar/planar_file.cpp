#include "genz/worlds/planar/planar_file.hpp"

#include <algorithm>
#include <format>
#include <numbers>
#include <set>

#include "genz/core/text.hpp"
#include "genz/percept/point_robot.hpp"
#include "genz/worlds/names.hpp"
#include "genz/worlds/planar/planar.hpp"
#include "genz/worlds/planar/robot_fingerprint.hpp"
#include "genz/worlds/planar/robot_simulation.hpp"

namespace genz {
namespace {

constexpr int disc_limit = 256;
constexpr int place_limit = 512;
constexpr double side_limit = 200;

/// In metres. The usual arena and regions grow with a legged robot whose extent is more than this.
constexpr double usual_extent = 0.5;

/// Builds a Planar world from its file, a part at a time.
class PlanarReader {
 public:
  explicit PlanarReader(const Setting& file) : file_(file) {}

  std::shared_ptr<World> read(const std::filesystem::path& folder) {
    file_.allow_only({"kind", "version", "horizon", "size", "margin", "start", "regions", "noise",
                      "delay", "robot"});
    world_->actions = {.size = 2, .neutral = {0, 0}};
    sensor_.top_speed = point_robot::top_speed;
    if (const auto robot = file_.find("robot")) {
      const double extent = world_->robot.emplace(*robot, folder).extent;
      scale_ = static_cast<float>(std::max(1.0, extent / usual_extent));
    }
    read_arena();
    sensor_.noise = file_.number_or("noise", 0, 0, 1);
    sensor_.delay = file_.integer_or("delay", 0, 0, 100);
    for (const Setting& region : file_.items_of("regions")) read_region(region);
    list_places();
    check_placement();
    describe();
    world_->traits["dynamics"] = "point";
    if (const auto robot = file_.find("robot")) describe_robot(*robot);
    return world_;
  }

 private:
  void read_arena() {
    sensor_.half_width = sensor_.half_height = 3.3F * scale_;
    if (const auto size = file_.find("size")) {
      const std::vector<Setting> sides = size->items();
      if (sides.empty() || sides.size() > 2) size->fail("'size' is a side, or [width, height]");
      sensor_.half_width = static_cast<float>(sides.front().number(1, side_limit) / 2);
      sensor_.half_height = static_cast<float>(sides.back().number(1, side_limit) / 2);
    }
    const float shorter = std::min(sensor_.half_width, sensor_.half_height);
    const float longer = std::max(sensor_.half_width, sensor_.half_height);
    world_->margin = file_.number_or("margin", std::min(0.8F * scale_, shorter / 4), 0, shorter);
    world_->horizon = 1000 * std::max(1, static_cast<int>(std::lround(longer / 3.3)));
    if (const auto start = file_.find("start")) {
      const std::vector<Setting> pose = start->items();
      if (pose.size() != 2 && pose.size() != 3) start->fail("'start' is [x, y] or [x, y, heading]");
      const Circle point = read_point(pose);
      const double heading = pose.size() == 3 ? pose[2].number(-7, 7) : 0;
      world_->start = {point.x, point.y, static_cast<float>(heading)};
    }
  }

  void describe_robot(const Setting& table) {
    const RobotModel& robot = *world_->robot;
    world_->content = robot.content();
    world_->actions = {.size = robot.controls(), .neutral = robot.neutral_action()};
    sensor_.top_speed = robot.top_speed;
    sensor_.is_point_like = robot.point_like;
    sensor_.own_sensors = robot.own_sensors();
    sensor_.has_legs = robot.has_legs;
    world_->robot_kind = robot.has_legs ? Robot::legged : Robot::plain;
    require_floor(robot, table.at("model"));
    const std::string dynamics = dynamics_fingerprint(robot);
    sensor_.has_known_dynamics = robot.point_like && dynamics == point_dynamics();
    if (!sensor_.has_known_dynamics) world_->traits["dynamics"] = dynamics;
    if (robot.point_like) return;
    world_->traits["robot"] = partial_fingerprint(robot);
    if (sensor_.delay > 0)
      file_.at("delay").fail("give this robot's actuators their delay in its model");
  }

  /// The fingerprint of the one model that genz's own physics reproduces.
  static std::string point_dynamics() {
    const Source table{"point", "model = 'point'\nbody = 'point'\npoint_like = true"};
    return dynamics_fingerprint(RobotModel(Setting::parse(table), {}));
  }

  /// Tries the middle and the corners of the area in which episodes start.
  void require_floor(const RobotModel& robot, const Setting& model) const {
    const float right = sensor_.half_width - world_->margin;
    const float top = sensor_.half_height - world_->margin;
    for (const auto& [x, y] :
         {std::pair(0.0F, 0.0F), {right, top}, {-right, top}, {right, -top}, {-right, -top}}) {
      if (!falls_at(robot, x, y)) continue;
      model.fail(std::format(
          "the robot falls at ({:g}, {:g}), where the model has no floor that it collides with; "
          "add "
          "<geom type=\"plane\" size=\"0 0 1\"/> to the <worldbody>, or name the scene file that "
          "has the floor",
          x, y));
    }
  }

  [[nodiscard]] Circle read_point(const std::vector<Setting>& coordinates) const {
    const auto within = [](const Setting& value, float half) {
      return static_cast<float>(value.number(0.01 - half, half - 0.01));
    };
    return {within(coordinates[0], sensor_.half_width),
            within(coordinates[1], sensor_.half_height)};
  }

  /// The discs of one copy of a region, around the origin.
  [[nodiscard]] Cluster read_shape(const Setting& region) const {
    const float radius = region.number_or("radius", 0.4F * scale_, 0.05, side_limit);
    const auto overlap = region.find("overlap");
    if (!overlap) {
      if (const auto offset = region.find("offset")) offset->fail("'offset' goes with 'overlap'");
      return {{{0, 0, radius}}, {read_names(region.at("name"))}};
    }
    if (region.find("name")) overlap->fail("give one of 'name' and 'overlap'");
    const std::vector<std::string> names = read_names(*overlap);
    if (names.size() < 2 || names.size() > 6) overlap->fail("'overlap' lists 2 to 6 names");

    // On a ring, with neighbouring centres `offset` apart.
    const float offset = region.number_or("offset", radius, 0.01, 1.9 * radius);
    const float angle = 2 * std::numbers::pi_v<float> / static_cast<float>(names.size());
    const float ring = offset / 2 / std::sin(angle / 2);
    Cluster cluster;
    for (const std::string& name : names) {
      const float turned = angle * static_cast<float>(cluster.discs.size());
      cluster.discs.push_back({ring * std::cos(turned), ring * std::sin(turned), radius});
      cluster.names.push_back({name});
    }
    return cluster;
  }

  void read_region(const Setting& region) {
    region.allow_only(
        {"name", "overlap", "offset", "count", "radius", "keep_out", "at", "speed", "travel"});
    Cluster shape = read_shape(region);
    for (const auto& names : shape.names) declare(*world_, names, region);
    shape.speed = region.number_or("speed", 0, 0, 0.03);
    if (shape.speed == 0 && region.find("travel"))
      region.at("travel").fail("'travel' needs a 'speed'");
    shape.travel = shape.speed > 0 ? region.number_or("travel", 0.3F, 0.01, side_limit) : 0;
    const float extent = shape.discs[0].x + shape.discs[0].radius + shape.travel;
    shape.keep_out =
        region.number_or("keep_out", extent + 0.15F * scale_, extent + 0.001, side_limit);

    const std::vector<Circle> points = read_points(region);
    const int count =
        region.integer_or("count", std::max<int>(1, std::ssize(points)), 1, disc_limit);
    if (!points.empty() && count != std::ssize(points)) {
      region.at("count").fail(
          std::format("'count' is {}, but 'at' lists {}", count, points.size()));
    }
    discs_ += count * static_cast<int>(shape.discs.size());
    if (discs_ > disc_limit)
      region.fail(std::format("a world can have at most {} discs", disc_limit));
    for (int copy = 0; copy < count; ++copy) {
      points.empty() ? world_->clusters.push_back(shape) : fix(shape, points[copy], region);
    }
  }

  [[nodiscard]] std::vector<Circle> read_points(const Setting& region) const {
    std::vector<Setting> items = region.items_of("at");
    if (!items.empty() && !items[0].is_array()) items = {region.at("at")};
    std::vector<Circle> points;
    for (const Setting& item : items) {
      if (item.items().size() != 2) item.fail("'at' is [x, y], or a list of such points");
      points.push_back(read_point(item.items()));
    }
    return points;
  }

  /// Adds a region at a fixed point, as one cluster with every fixed one that it overlaps.
  void fix(Cluster cluster, Circle point, const Setting& region) {
    cluster.fixed = true;
    for (Circle& disc : cluster.discs) disc = {disc.x + point.x, disc.y + point.y, disc.radius};
    const Cluster added = cluster;
    std::erase_if(world_->clusters, [&](const Cluster& other) {
      if (!other.fixed || clearance(added, other) > 0) return false;
      if (added.speed > 0 || other.speed > 0) {
        region.fail(std::format("a moving region may not touch another, and this one meets '{}'",
                                other.names[0][0]));
      }
      cluster.discs.insert(cluster.discs.end(), other.discs.begin(), other.discs.end());
      cluster.names.insert(cluster.names.end(), other.names.begin(), other.names.end());
      return true;
    });
    merge_twins(cluster);
    if (cluster.discs.size() > overlap_limit) {
      region.fail(std::format("at most {} discs can overlap in one group", overlap_limit));
    }
    world_->clusters.push_back(cluster);
  }

  /// Discs that coincide are one disc with several names.
  static void merge_twins(Cluster& cluster) {
    for (auto later = std::ssize(cluster.discs) - 1; later > 0; --later) {
      const auto twin =
          std::ranges::find(cluster.discs, cluster.discs[later]) - cluster.discs.begin();
      if (twin == later) continue;
      std::ranges::copy(cluster.names[later], std::back_inserter(cluster.names[twin]));
      cluster.discs.erase(cluster.discs.begin() + later);
      cluster.names.erase(cluster.names.begin() + later);
    }
  }

  static float clearance(const Cluster& first, const Cluster& second) {
    float least = INFINITY;
    for (const Circle& one : first.discs) {
      for (const Circle& other : second.discs) least = std::min(least, gap(one, other));
    }
    return least - first.travel - second.travel;
  }

  /// Tells the sensor of every cluster. The alphabet is rebuilt from their faces, since a disc
  /// inside another is never met alone.
  void list_places() {
    const std::vector<std::string> order = world_->alphabet.propositions();
    world_->alphabet = Alphabet(order);
    sensor_.ground = world_->alphabet.add({});
    for (const Cluster& cluster : world_->clusters) {
      RegionSensor::Group group{.first_circle = static_cast<int>(sensor_.circles.size()),
                                .discs = static_cast<int>(cluster.discs.size()),
                                .first_place = sensor_.place_count(),
                                .travel = cluster.travel,
                                .turn_rate = cluster.turn_rate()};
      list_discs(cluster);
      for (const Face& face : find_faces(cluster.discs)) list_place(cluster, face, group);
      group.end_circle = static_cast<int>(sensor_.circles.size());
      group.end_place = sensor_.place_count();
      sensor_.groups.push_back(group);
      sensor_.has_moving_discs = sensor_.has_moving_discs || cluster.speed > 0;
      if (sensor_.place_count() > place_limit)
        file_.fail(std::format("discs and their overlaps can make at most {} places", place_limit));
    }
  }

  void list_discs(const Cluster& cluster) {
    for (std::size_t disc = 0; disc < cluster.discs.size(); ++disc) {
      const int circle = static_cast<int>(sensor_.circles.size());
      const float radius = cluster.discs[disc].radius;
      sensor_.circles.push_back({radius});
      sensor_.contact_discs.push_back({circle, radius, static_cast<float>(sensor_.groups.size()),
                                       static_cast<float>(1U << disc)});
      for (const std::string& name : cluster.names[disc])
        sensor_.zones.push_back({circle, world_->alphabet.index_of(name)});
    }
  }

  void list_place(const Cluster& cluster, const Face& face, const RegionSensor::Group& group) {
    std::vector<std::string> names;
    for (std::size_t disc = 0; disc < cluster.discs.size(); ++disc) {
      if ((face.cover >> disc & 1) != 0)
        std::ranges::copy(cluster.names[disc], std::back_inserter(names));
    }
    const bool is_whole_disc = group.discs == 1;
    sensor_.places.push_back(
        {static_cast<int>(sensor_.groups.size()), face.cover, declare(*world_, names, file_),
         is_whole_disc ? group.first_circle : static_cast<int>(sensor_.circles.size()),
         static_cast<int>(face.circles.size())});
    if (is_whole_disc) return;
    const auto from_first = [&](const Circle& circle) {
      return std::complex(circle.x - cluster.discs[0].x, circle.y - cluster.discs[0].y);
    };
    for (const Circle& circle : face.circles) {
      // A fixed cluster never turns, and its discs may be concentric.
      sensor_.circles.push_back(
          {circle.radius, cluster.fixed ? 0 : from_first(circle) / from_first(cluster.discs.back()),
           cluster.fixed ? from_first(circle) : 0});
    }
  }

  /// A world whose layouts are this rare would hang at some reset, so it is refused now.
  void check_placement() const {
    Random random;
    PlanarLayout layout;
    int found = 0;
    for (int attempt = 0; attempt < 600 && found < 3; ++attempt) {
      found += world_->try_layout(random, layout) ? 1 : 0;
    }
    if (found == 3) return;
    file_.fail(
        "the regions and the robot cannot be placed in this arena; use fewer or smaller regions, "
        "a smaller 'keep_out' or 'margin', or a larger 'size'");
  }

  /// Whether anything can come closer to a wall or to another region than in the built-in worlds.
  [[nodiscard]] bool is_tight() const {
    for (const Cluster& cluster : world_->clusters) {
      for (const Circle& disc : cluster.discs) {
        const float reach = disc.radius + cluster.travel;
        const float spare = cluster.keep_out - std::hypot(disc.x, disc.y) - reach;
        const float wall = cluster.fixed ? std::min(sensor_.half_width - std::abs(disc.x),
                                                    sensor_.half_height - std::abs(disc.y)) -
                                               reach
                                         : world_->margin + spare;
        if (wall < 0.3F || (!cluster.fixed && spare < 0.049F)) return true;
      }
      const auto crowds = [&](const Cluster& other) {
        return &other != &cluster && cluster.fixed && other.fixed &&
               clearance(cluster, other) < 0.099F;
      };
      if (std::ranges::any_of(world_->clusters, crowds)) return true;
    }
    return false;
  }

  void describe() {
    // Radii within those of the built-in worlds need no policy of their own.
    float smallest = 0.35F;
    float largest = 0.4F;
    float fastest = 0;
    std::set<std::string> overlaps;
    for (const Cluster& cluster : world_->clusters) {
      fastest = std::max(fastest, cluster.speed);
      std::string shape;
      for (const Circle& disc : cluster.discs) {
        smallest = std::min(smallest, disc.radius);
        largest = std::max(largest, disc.radius);
        shape += std::format("{:.2f} {:.2f};", disc.radius, gap(disc, cluster.discs[0]));
      }
      if (cluster.discs.size() > 1) overlaps.insert(shape);
    }
    world_->traits = {
        {"size", std::format("{:g}×{:g}", 2 * sensor_.half_width, 2 * sensor_.half_height)},
        {"radius", std::format("{:g} to {:g}", smallest, largest)},
        {"spacing", is_tight() ? "tight" : "roomy"},
        {"overlaps",
         overlaps.empty() ? "none" : fingerprint(join({overlaps.begin(), overlaps.end()}, "|"))},
        {"speed", std::format("{:g}", fastest)},
        {"noise", std::format("{:g}", sensor_.noise)},
        {"delay", std::to_string(sensor_.delay)}};
  }

  const Setting& file_;
  std::shared_ptr<Planar> world_ = std::make_shared<Planar>();
  RegionSensor& sensor_ = world_->sensor.emplace<RegionSensor>();
  float scale_ = 1;  ///< of the default sizes
  int discs_ = 0;
};

}  // namespace

std::shared_ptr<World> read_planar(const Setting& file, const std::filesystem::path& folder) {
  return PlanarReader(file).read(folder);
}

}  // namespace genz
