#include "genz/env/layout_json.hpp"
#include "genz/worlds/building/walker.hpp"

namespace genz {
namespace {

/// In metres a second. A robot that closes on a person more slowly is not to blame for a touch.
constexpr float creeping_speed = 0.01F;

// In metres: a box's side, and the room that it leaves the robot on every side.
constexpr float smallest_box = 0.25F;
constexpr float largest_box = 0.7F;
constexpr float room_round_box = 0.2F;

class BuildingEnv final : public VectorEnv, Layouts {
 public:
  BuildingEnv(const Building& world, int count)
      : world_(world),
        sensor_(world.scans()),
        drive_(sensor_.drive),
        paths_(sensor_.people > 0 ? &world.footpaths() : nullptr),
        episodes_(count),
        percepts_(world.make_percepts(count)),
        directions_(sensor_.beams) {
    const Scan scan = sensor_.empty_scan();
    for (int beam = 0; beam < sensor_.beams; ++beam)
      beams_.push_back(
          Point::at_angle(scan.angle_min + scan.angle_increment * static_cast<float>(beam)));
  }

  [[nodiscard]] const Percepts& percepts() const override { return *percepts_; }
  Layouts* layouts() override { return this; }
  [[nodiscard]] int bumps(int env) const override { return episodes_[env].bumps; }

  void step(ColumnView actions, std::span<const std::uint8_t> active) override {
    for (const int env : percepts_->every_env) {
      if (active[env] == 0) continue;
      Episode& own = episodes_[env];
      const auto [speed, turn_rate] =
          sensor_.delayed({actions[0][env], actions[1][env]}, *percepts_, env);
      const bool has_crashed = drive(own, speed, turn_rate);
      for (Walker& walker : own.walkers)
        own.bumps +=
            walker.step(*paths_, own.things, disc_of(own.robot), drive_.period, own.random) ? 1 : 0;
      sense(env, has_crashed || own.robot.speed != 0 || own.robot.turn_rate != 0);
      percepts_->endings[env] = has_crashed ? Ending::escaped : Ending::none;
    }
  }

  void reset(int env, Random random) override {
    Episode& own = episodes_[env];
    own.things.clear();
    for (const auto& [area, chance] : world_.unmapped) {
      if (random.chance(chance)) own.things.emplace_back(area);
    }
    for (int attempt = 0;
         attempt == 0 || (attempt < 100 && touches(own.things, disc_of(own.start, 0.05F)));
         ++attempt)
      own.start = {world_.start.value_or(random_spot(random)),
                   world_.start_heading.value_or(random.angle())};
    for (int box = 0; box < world_.boxes; ++box) place_box(own, random);
    own.first_random = random;
    restart(env);
  }

  void restart(int env) override {
    Episode& own = episodes_[env];
    own.random = own.first_random;
    own.robot = own.start;
    own.bumps = 0;
    own.walkers.clear();
    for (int count = 0; count < sensor_.people; ++count) {
      if (const auto walker = Walker::place(*paths_, own.things, disc_of(own.robot), own.random))
        own.walkers.push_back(*walker);
    }
    for (int column = DriveState::first_pending_column; column < percepts_->body.columns();
         ++column)
      percepts_->body[column][env] = 0;
    sense(env, true);
    percepts_->endings[env] = Ending::none;
  }

  [[nodiscard]] std::string layout(int env) const override {
    const Episode& own = episodes_[env];
    FloatJson things = FloatJson::array();
    for (const auto& [bound, polygon] : own.things) {
      FloatJson& thing = things.emplace_back();
      if (polygon.empty()) thing = {{"at", {bound.x, bound.y}}, {"radius", bound.radius}};
      for (const auto [x, y] : polygon) thing["polygon"].push_back({x, y});
    }
    return json_text(
        FloatJson{{"unmapped", things},
                  {"start", {own.robot.position.x, own.robot.position.y, own.robot.heading}}});
  }

  void set_layout(int env, const std::string& text) override {
    read_layout(text, world_, "unmapped", [&](const FloatJson& layout) {
      const auto point_in = [](const FloatJson& pair) { return Point{pair.at(0), pair.at(1)}; };
      const DriveState start{point_in(layout.at("start")), layout.at("start").at(2)};
      std::vector<Thing> things;
      for (const FloatJson& thing : layout.at("unmapped")) {
        Area area;
        for (const FloatJson& corner : thing.value("polygon", FloatJson::array()))
          area.polygon.push_back(point_in(corner));
        if (area.polygon.empty())
          area.disc = {thing.at("at").at(0), thing.at("at").at(1), thing.at("radius")};
        things.emplace_back(area);
      }
      episodes_[env].start = start;
      episodes_[env].things = things;
    });
    restart(env);
  }

  [[nodiscard]] Drawing drawing(int env) const override {
    const Lattice& lattice = sensor_.plan->solid.lattice;
    Drawing drawing{.width = lattice.extent().x,
                    .height = lattice.extent().y,
                    .centre = lattice.origin + 0.5F * lattice.extent(),
                    .scenery = world_.scenery(),
                    .robot_radius = drive_.radius};
    for (const Thing& thing : episodes_[env].things)
      drawing.unmapped.push_back(thing.area().outlines()[0]);
    return drawing;
  }

  [[nodiscard]] BodyState state(int env) const override {
    const auto [position, heading, speed, turn_rate] = episodes_[env].robot;
    return {position.x, position.y, heading, speed * std::cos(heading), speed * std::sin(heading),
            turn_rate};
  }

  [[nodiscard]] std::vector<Point> people(int env) const override {
    std::vector<Point> positions;
    for (const Walker& walker : episodes_[env].walkers) positions.push_back(walker.position);
    return positions;
  }

  void archive(Archive& archive) override { archive(episodes_, *percepts_); }

 private:
  struct Episode {
    void archive(Archive& archive) {
      archive(first_random, random, start, robot, things, walkers, bumps, still_ranges);
    }

    Random first_random;  ///< as it was at the start, once the layout was drawn
    Random random;
    DriveState start;
    DriveState robot;
    std::vector<Thing> things;
    std::vector<Walker> walkers;
    int bumps = 0;
    std::vector<float> still_ranges;  ///< to all but people
  };

  [[nodiscard]] Circle disc_of(const DriveState& robot, float more = 0) const {
    return {robot.position.x, robot.position.y, drive_.radius + more};
  }

  Point random_spot(Random& random) const {
    return sensor_.costmap->lattice.point(world_.spots[random.below(world_.spots.size())]);
  }

  /// It is left out if there is nowhere that it would close no way and cover no region's edge.
  void place_box(Episode& own, Random& random) const {
    for (int attempt = 0; attempt < 50; ++attempt) {
      const Point centre = random_spot(random);
      const Point corner = random.uniform(smallest_box, largest_box) /
                           std::numbers::sqrt2_v<float> * Point::at_angle(random.angle());
      const Circle clear{centre.x, centre.y, corner.length() + 2 * drive_.radius + room_round_box};
      bool fits = sensor_.plan->clearance(centre) > clear.radius && !touches(own.things, clear) &&
                  gap(clear, disc_of(own.start)) > 0;
      const Lattice& lattice = sensor_.costmap->lattice;
      const std::vector<Label>& labels = sensor_.regions->labels;
      if (fits)
        lattice.for_each_near(centre, clear.radius - drive_.radius,
                              [&](int index, Point /*point*/) {
                                fits = fits && labels[index] == labels[lattice.nearest(centre)];
                              });
      if (!fits) continue;
      own.things.emplace_back(Area{.polygon = {centre + corner, centre + corner.left(),
                                               centre - corner, centre - corner.left()}});
      return;
    }
  }

  /// Moves the robot, and says whether it hit anything. It then stays where it was.
  bool drive(Episode& own, float speed, float turn_rate) const {
    DriveState next = drive_.step(own.robot, speed, turn_rate);
    Point move = next.position - own.robot.position;
    if (sensor_.noise > 0) move = (1 + sensor_.noise * own.random.normal()) * move;
    const float parts = std::max(1.0F, std::ceil(4 * move.length() / drive_.radius));
    bool has_crashed = false;
    for (int part = 1; part <= static_cast<int>(parts) && !has_crashed; ++part) {
      next.position = own.robot.position + static_cast<float>(part) / parts * move;
      const Circle disc = disc_of(next);
      const auto is_run_into = [&](const Walker& walker) {
        return gap(walker.disc(), disc) < 0 &&
               move.dot((walker.position - own.robot.position).unit()) >
                   creeping_speed * drive_.period;
      };
      has_crashed = sensor_.plan->touches(disc) || touches(own.things, disc) ||
                    std::ranges::any_of(own.walkers, is_run_into);
    }
    own.robot = has_crashed ? DriveState{own.robot.position, own.robot.heading} : next;
    return has_crashed;
  }

  /// Shortens the beams that meet a thing, and says whether any did.
  bool meet(const Thing& thing, const DriveState& robot, Scan& scan) const {
    const Point offset = thing.bound.centre() - robot.position;
    if (offset.length() - thing.bound.radius > sensor_.range) return false;
    constexpr float pi = std::numbers::pi_v<float>;
    const float sine = thing.bound.radius / offset.length();
    const float spread = sine < 1 ? sine * pi / 2 : pi;  // at least its arcsine
    const float middle = std::atan2(offset.y, offset.x) - robot.heading - scan.angle_min;
    bool is_met = false;
    for (const float turn : {-2 * pi, 0.0F, 2 * pi}) {
      const int last =
          std::min(sensor_.beams - 1,
                   static_cast<int>(std::floor((middle + turn + spread) / scan.angle_increment)));
      for (int beam =
               std::max(0, static_cast<int>((middle + turn - spread) / scan.angle_increment));
           beam <= last; ++beam) {
        const float range = thing.range(robot.position, directions_[beam]);
        is_met = is_met || range < scan.ranges[beam];
        scan.ranges[beam] = std::min(scan.ranges[beam], range);
      }
    }
    return is_met;
  }

  /// A person is tracked while some beam meets them.
  void sense(int env, bool has_moved) {
    Episode& own = episodes_[env];
    Surroundings& seen = percepts_->surroundings[env];
    const Point ahead = Point::at_angle(own.robot.heading);
    std::ranges::transform(beams_, directions_.begin(),
                           [&](Point beam) { return beam.turned(ahead); });
    if (has_moved) {
      std::ranges::fill(seen.scan.ranges, sensor_.range);
      sensor_.plan->cast(own.robot.position, directions_, seen.scan.ranges);
      for (const Thing& thing : own.things) meet(thing, own.robot, seen.scan);
      own.still_ranges = seen.scan.ranges;
    } else {
      seen.scan.ranges = own.still_ranges;
    }
    seen.people.clear();
    for (const Walker& walker : own.walkers) {
      if (meet(Thing({walker.disc()}), own.robot, seen.scan)) seen.people.push_back(walker);
    }

    const auto noise = [&] { return sensor_.noise > 0 ? sensor_.noise * own.random.normal() : 0; };
    for (float& range : seen.scan.ranges) {
      if (range < 0.9999F * sensor_.range) range = std::max(range + noise(), 0.0F);
      if (range >= 0.9999F * sensor_.range) range = INFINITY;
    }
    DriveState sensed = own.robot;
    sensed.speed += noise();
    sensed.turn_rate += noise();
    sensed.store(*percepts_, env);
    percepts_->labels[env] = sensor_.regions->label_at(own.robot.position);
  }

  const Building& world_;
  const ScanSensor& sensor_;
  const Drive& drive_;
  const Building::Footpaths* paths_;  ///< null if there are no people
  std::vector<Episode> episodes_;
  std::unique_ptr<Percepts> percepts_;
  std::vector<Point> beams_;       ///< in the robot's frame
  std::vector<Point> directions_;  ///< the same in the world's, for the robot that is being sensed
};

}  // namespace

std::unique_ptr<VectorEnv> Building::make_env(int count, bool /*with_accelerations*/) const {
  return std::make_unique<BuildingEnv>(*this, count);
}

}  // namespace genz
