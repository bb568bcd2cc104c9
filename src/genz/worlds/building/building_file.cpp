#include "genz/worlds/building/building_file.hpp"

#include "genz/core/error.hpp"
#include "genz/worlds/building/building.hpp"
#include "genz/worlds/building/ros_map.hpp"
#include "genz/worlds/names.hpp"

namespace genz {
namespace {

constexpr double coordinate_limit = 2e4;
constexpr std::size_t region_limit = 1000;

// Of a floor that the file draws, in metres.
constexpr float drawn_pitch = 0.05F;
constexpr float wall_thickness = 0.1F;

/// By default an episode has time for this many times the floor's width and height, at top speed.
constexpr float crossings = 8;

/// Builds a Building from its file, a part at a time.
class BuildingReader {
 public:
  BuildingReader(const Setting& file, std::filesystem::path folder)
      : file_(file), folder_(std::move(folder)) {}

  std::shared_ptr<World> read() {
    file_.allow_only({"kind", "version", "horizon", "map", "size", "walls", "start", "regions",
                      "people", "boxes", "unmapped", "noise", "delay", "robot"});
    if (const auto robot = file_.find("robot")) read_robot(*robot);
    const Drive& drive = sensor_.drive;
    world_->actions = {.size = 2,
                       .low = {-drive.top_speed, -drive.top_turn_rate},
                       .high = {drive.top_speed, drive.top_turn_rate},
                       .neutral = {0, 0}};
    sensor_.noise = file_.number_or("noise", 0, 0, 0.1);
    sensor_.delay = file_.integer_or("delay", 0, 0, 100);
    sensor_.people = file_.integer_or("people", 0, 0, 200);
    world_->boxes = file_.integer_or("boxes", 0, 0, 1000);

    sensor_.plan = std::make_shared<FloorPlan>(read_floor());
    sensor_.costmap = std::make_shared<Costmap>(*sensor_.plan, drive.radius);
    const Point extent = sensor_.costmap->lattice.extent();
    world_->horizon =
        1000 * static_cast<int>(std::min(1e4F, std::ceil(crossings * (extent.x + extent.y) /
                                                         (drive.top_speed * drive.period) / 1000)));
    read_regions();
    for (const Setting& thing : file_.items_of("unmapped")) read_unmapped(thing);
    if (const auto start = file_.find("start")) {
      const std::vector<Setting> pose = start->items();
      if (pose.size() != 2 && pose.size() != 3) start->fail("'start' is [x, y] or [x, y, heading]");
      world_->start = point_of(pose);
      if (pose.size() == 3)
        world_->start_heading = std::remainder(pose[2].number(-7, 7), 2 * std::numbers::pi);
    }
    blaming(file_.find("start").value_or(file_), [&] { world_->survey(); });
    return world_;
  }

 private:
  static void blaming(const Setting& cause, const auto& work) try {
    work();
  } catch (const InputError& error) {
    cause.fail(error.what());
  }

  void read_robot(const Setting& robot) {
    robot.allow_only({"drive", "radius", "top_speed", "top_turn_rate", "acceleration",
                      "turn_acceleration", "rate", "lidar"});
    if (robot.find("drive")) std::ignore = robot.at("drive").choice({"differential"});
    Drive& drive = sensor_.drive;
    drive.radius = robot.number_or("radius", drive.radius, 0.05, 2);
    drive.top_speed = robot.number_or("top_speed", drive.top_speed, 0.05, 5);
    // A quicker robot is by default also nimbler.
    drive.top_turn_rate =
        robot.number_or("top_turn_rate", std::max(1.5F, 1.5F * drive.top_speed), 0.1, 10);
    drive.acceleration =
        robot.number_or("acceleration", std::max(1.0F, 1.5F * drive.top_speed), 0.05, 100);
    drive.turn_acceleration =
        robot.number_or("turn_acceleration", 2 * drive.top_turn_rate, 0.1, 100);
    drive.period = 1 / robot.number_or("rate", 20, 2, 200);
    if (const auto lidar = robot.find("lidar")) {
      lidar->allow_only({"range", "field_of_view", "beams"});
      sensor_.range = lidar->number_or("range", sensor_.range, drive.radius + 0.5, 100);
      sensor_.field_of_view *= lidar->number_or("field_of_view", 360, 30, 360) / 360;
      sensor_.beams = lidar->integer_or("beams", sensor_.beams, 8, 4096);
    }
  }

  static Point point_of(const std::vector<Setting>& coordinates) {
    return {static_cast<float>(coordinates[0].number(-coordinate_limit, coordinate_limit)),
            static_cast<float>(coordinates[1].number(-coordinate_limit, coordinate_limit))};
  }

  /// A list of points, or one alone.
  static std::vector<Point> points_of(const Setting& list, std::size_t least) {
    std::vector<Setting> items = list.items();
    if (!items.empty() && !items[0].is_array()) items = {list};
    std::vector<Point> points;
    for (const Setting& item : items) {
      if (item.items().size() != 2) item.fail("a point is [x, y]");
      points.push_back(point_of(item.items()));
    }
    if (points.size() < least)
      list.fail(std::format("this needs at least {} points, each [x, y]", least));
    return points;
  }

  Bitmap read_map(const Setting& name, bool with_unknown) {
    Bitmap cells;
    const std::string path = folder_ / name.text();
    blaming(name, [&] {
      const RosMap map(path);
      cells = map.cells(with_unknown);
      world_->content += map.content;
      world_->files.insert(world_->files.end(), map.files.begin(), map.files.end());
    });
    return cells;
  }

  /// The map, or else a floor of `size` about the origin, or else one that just holds the walls.
  Bitmap read_floor() {
    std::vector<LineSegment> walls;
    Area corners;
    for (const Setting& wall : file_.items_of("walls")) {
      const std::vector<Point> points = points_of(wall, 2);
      for (std::size_t index = 1; index < points.size(); ++index)
        walls.push_back({points[index - 1], points[index]});
      corners.polygon.insert(corners.polygon.end(), points.begin(), points.end());
    }
    const auto size = file_.find("size");
    if (size && file_.find("map"))
      size->fail("a map sets the size already; give one of 'map' and 'size'");
    if (!size && !file_.find("map") && walls.empty())
      file_.fail("a building needs 'map', 'size' or 'walls'");

    const Point pad{wall_thickness, wall_thickness};
    std::array box{corners.bounds()[0] - pad, corners.bounds()[1] + pad};
    if (size) {
      const std::vector<Setting> sides = size->items();
      if (sides.empty() || sides.size() > 2) size->fail("'size' is a side, or [width, height]");
      box[1] = {static_cast<float>(sides.front().number(1, 400) / 2),
                static_cast<float>(sides.back().number(1, 400) / 2)};
      box[0] = -1 * box[1];
    }
    Bitmap floor =
        file_.find("map") ? read_map(file_.at("map"), true) : empty_floor(box[0], box[1]);
    const float pitch = floor.lattice.pitch;
    for (const LineSegment& wall : walls) {
      const auto [low, high] = Area{.polygon = {wall.from, wall.to}}.bounds();
      floor.lattice.for_each_in(low - pad, high + pad, [&](int index, Point corner) {
        const Point middle = corner + pitch * Point{0.5F, 0.5F};
        if (distance(middle, wall.nearest_to(middle)) <= wall_thickness / 2) floor.cells[index] = 1;
      });
    }
    return floor;
  }

  [[nodiscard]] Bitmap empty_floor(Point low, Point high) const {
    const Point cells = 1 / drawn_pitch * (high - low);
    if (cells.x * cells.y > map_cell_limit)
      file_.fail(std::format("a floor can have at most {:.0f} cells of {} m", map_cell_limit,
                             drawn_pitch));
    const Lattice lattice{low, drawn_pitch, static_cast<int>(std::lround(cells.x)) + 1,
                          static_cast<int>(std::lround(cells.y)) + 1};
    return {lattice, std::vector<std::uint8_t>(lattice.size())};
  }

  /// One for each point of `at`.
  std::vector<Area> read_areas(const Setting& table) {
    const auto has = [&](const char* key) { return table.find(key) ? 1 : 0; };
    if (has("at") + has("polygon") + has("mask") != 1)
      table.fail("in a building, this needs one of 'at', 'polygon' and, for a region, 'mask'");
    if (has("radius") > has("at")) table.at("radius").fail("'radius' goes with 'at'");
    if (const auto polygon = table.find("polygon")) return {{.polygon = points_of(*polygon, 3)}};
    if (const auto mask = table.find("mask"))
      return {{.mask = std::make_shared<Bitmap>(read_map(*mask, false))}};
    std::vector<Area> areas;
    for (const auto [x, y] : points_of(table.at("at"), 1))
      areas.push_back({{x, y, table.number_or("radius", 0.4F, 0.01, 1000)}});
    return areas;
  }

  void read_regions() {
    std::vector<FloorRegion> regions;
    for (const Setting& region : file_.items_of("regions")) {
      region.allow_only({"name", "at", "radius", "polygon", "mask"});
      const std::vector<std::string> names = read_names(region.at("name"));
      for (Area& area : read_areas(region)) regions.push_back({names, std::move(area)});
      if (regions.size() > region_limit)
        region.fail(std::format("a building can have at most {} regions", region_limit));
    }
    blaming(file_.find("regions").value_or(file_),
            [&] { sensor_.set_regions(std::move(regions), world_->alphabet); });
  }

  void read_unmapped(const Setting& thing) {
    thing.allow_only({"at", "radius", "polygon", "chance"});
    for (Area& area : read_areas(thing))
      world_->unmapped.push_back({std::move(area), thing.number_or("chance", 1, 0, 1)});
  }

  const Setting& file_;
  std::filesystem::path folder_;
  std::shared_ptr<Building> world_ = std::make_shared<Building>();
  ScanSensor& sensor_ = world_->sensor.emplace<ScanSensor>();
};

}  // namespace

bool is_building(const Setting& file) {
  return file.find("map") || file.find("walls") ||
         (file.find("robot") && file.at("robot").find("drive"));
}

std::shared_ptr<World> read_building(const Setting& file, const std::filesystem::path& folder) {
  return BuildingReader(file, folder).read();
}

}  // namespace genz
