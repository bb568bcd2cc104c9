#include <algorithm>

#include "genz/env/layout_json.hpp"
#include "genz/percept/point_robot.hpp"
#include "genz/worlds/planar/planar.hpp"
#include "genz/worlds/planar/robot_simulation.hpp"

namespace genz {
namespace {

class PlanarEnv final : public VectorEnv, Layouts {
 public:
  PlanarEnv(const Planar& world, int count, bool with_accelerations)
      : world_(world),
        sensor_(world.regions()),
        episodes_(count),
        truth_(world.make_percepts(count)),
        noisy_(sensor_.noise > 0 ? world.make_percepts(count) : nullptr),
        controls_(point_robot::control_count, count) {
    if (world.robot) simulation_.emplace(*world.robot, count, truth_->body, with_accelerations);
  }

  [[nodiscard]] const Percepts& percepts() const override { return noisy_ ? *noisy_ : *truth_; }
  Layouts* layouts() override { return this; }

  void use_threads(int threads) override {
    if (simulation_) simulation_->use_threads(threads);
  }

  void use_quick_physics() override {
    if (simulation_) simulation_->use_quick_integrator();
  }

  [[nodiscard]] float tilt(int env) const override {
    return simulation_ ? simulation_->tilt(env) : 0;
  }

  void step(ColumnView actions, std::span<const std::uint8_t> active) override {
    const int count = truth_->size();
    for (int control = 0; control < 2 && sensor_.is_point_like; ++control)
      std::copy_n(actions[control], count, controls_[control]);
    for (int env = 0; env < count && (sensor_.has_moving_discs || sensor_.delay > 0); ++env) {
      if (active[env] == 0) continue;
      delay_controls(env);
      move_discs(env);
    }
    if (simulation_) {
      simulation_->step(sensor_.is_point_like ? ColumnView(controls_) : actions, active);
    } else {
      std::ranges::copy(active, controls_[point_robot::moving]);
      point_robot::step(truth_->body.data, controls_.data, controls_.stride, count);
    }
    sensor_.locate(*truth_, 0, count);
    for (int env = 0; env < count && simulation_; ++env) {
      if (simulation_->has_fallen(env) && truth_->endings[env] == Ending::none)
        truth_->endings[env] = Ending::terminated;
    }
    for (int env = 0; env < count && noisy_; ++env) {
      if (active[env] != 0) add_noise(env);
    }
  }

  void reset(int env, Random random) override {
    Episode& own = episodes_[env];
    own.random = random;
    while (!world_.try_layout(own.random, own.layout)) {
    }
    restart(env);
  }

  void restart(int env) override {
    const auto [x, y, heading] = episodes_[env].layout.start;
    start_from(env, {x, y, heading});
  }

  [[nodiscard]] std::string layout(int env) const override {
    FloatJson zones;
    for (const Drawing::Disc& disc : drawing(env).discs) {
      zones.push_back({{"name", disc.name}, {"x", disc.x}, {"y", disc.y}, {"radius", disc.radius}});
      if (disc.rate != 0)
        zones.back()["motion"] = {
            {"travel", disc.travel}, {"phase", disc.phase}, {"rate", disc.rate}};
    }
    const BodyState start = state(env);
    return json_text(FloatJson{{"zones", zones},
                               {"start", {start[body::x], start[body::y], start[body::heading]}},
                               {"size", {2 * sensor_.half_width, 2 * sensor_.half_height}}});
  }

  void set_layout(int env, const std::string& text) override {
    BodyState start{};
    read_layout(text, world_, "zones", [&](const FloatJson& layout) {
      const std::vector<float> given = layout.at("start");
      if (given.size() != 3 && given.size() != start.size())
        throw InputError("a layout's start is [x, y, θ], and perhaps their three speeds");
      std::ranges::copy(given, start.begin());
      std::vector<Drawing::Disc> discs;
      for (const FloatJson& zone : layout.at("zones")) {
        discs.push_back({zone.at("name"), zone.at("x"), zone.at("y"), zone.at("radius")});
        if (zone.contains("motion")) discs.back().phase = zone.at("motion").at("phase");
      }
      episodes_[env].layout =
          world_.layout_of(discs, {start[body::x], start[body::y], start[body::heading]});
    });
    start_from(env, start);
  }

  [[nodiscard]] Drawing drawing(int env) const override {
    Drawing drawing{2 * sensor_.half_width, 2 * sensor_.half_height};
    for (int index = 0; const Cluster& cluster : world_.clusters) {
      for (int circle = sensor_.groups[index].first_circle; const auto& names : cluster.names) {
        const auto [x, y, radius] = sensor_.circle({*truth_, env}, circle++);
        for (const std::string& name : names)
          drawing.discs.push_back(
              {name, x, y, radius, cluster.travel, phase(env, index), cluster.turn_rate()});
      }
      ++index;
    }
    return drawing;
  }

  [[nodiscard]] BodyState state(int env) const override {
    BodyState state{};
    for (int column = 0; float& value : state) value = truth_->body[column++][env];
    return state;
  }

  void archive(Archive& archive) override {
    archive(episodes_, *truth_);
    if (noisy_) archive(*noisy_);
    if (simulation_) archive(*simulation_);
  }

 private:
  struct Episode {
    Random random;
    PlanarLayout layout;
    long steps = 0;  ///< counted only where discs move

    void archive(Archive& archive) {
      archive(random, layout.start, layout.clusters, layout.phases, steps);
    }
  };

  void start_from(int env, const BodyState& state) {
    episodes_[env].steps = 0;
    for (int column = 0; column < truth_->body.columns(); ++column)
      truth_->body[column][env] = column < std::ssize(state) ? state[column] : 0;
    if (simulation_) simulation_->place(env, state);
    for (int cluster = 0; cluster < std::ssize(world_.clusters); ++cluster)
      place_cluster(env, cluster);
    sensor_.locate(*truth_, env, 1);
    if (noisy_) add_noise(env);
  }

  /// Puts the controls at the back of the queue, and takes those at its front in their place.
  void delay_controls(int env) {
    const ColumnView pending = truth_->body.from_column(sensor_.first_pending_column());
    for (int column = 2 * sensor_.delay - 1; column >= 0; --column)
      std::swap(pending[column][env], controls_[column % 2][env]);
  }

  void move_discs(int env) {
    ++episodes_[env].steps;
    for (int cluster = 0; cluster < std::ssize(world_.clusters); ++cluster) {
      if (world_.clusters[cluster].speed > 0) place_cluster(env, cluster);
    }
  }

  [[nodiscard]] float phase(int env, int cluster) const {
    return episodes_[env].layout.phases[cluster] +
           world_.clusters[cluster].turn_rate() * static_cast<float>(episodes_[env].steps);
  }

  void place_cluster(int env, int index) {
    const Cluster& cluster = world_.clusters[index];
    Pose pose = episodes_[env].layout.clusters[index];
    if (cluster.speed > 0) {
      pose.x += cluster.travel * std::cos(phase(env, index));
      pose.y += cluster.travel * std::sin(phase(env, index));
    }
    const bool turned = !cluster.fixed && cluster.discs.size() > 1;
    const float cosine = turned ? std::cos(pose.heading) : 1;
    const float sine = turned ? std::sin(pose.heading) : 0;
    const RegionSensor::Group& group = sensor_.groups[index];
    for (int column = 2 * group.first_circle; const Circle& disc : cluster.discs) {
      truth_->centres[column++][env] = pose.x + cosine * disc.x - sine * disc.y;
      truth_->centres[column++][env] = pose.y + sine * disc.x + cosine * disc.y;
    }
    sensor_.place_overlaps(group, *truth_, env);
  }

  /// The robot's speeds and the discs' positions are noisy. Its pose and its label are exact.
  void add_noise(int env) {
    const auto noise = [&] { return sensor_.noise * episodes_[env].random.normal(); };
    noisy_->labels[env] = truth_->labels[env];
    noisy_->endings[env] = truth_->endings[env];
    noisy_->places[env] = truth_->places[env];
    for (int column = 0; column < truth_->body.columns(); ++column) {
      const bool is_speed = column == body::x_speed || column == body::y_speed;
      noisy_->body[column][env] = truth_->body[column][env] + (is_speed ? noise() : 0);
    }
    for (const RegionSensor::Group& group : sensor_.groups) {
      for (int axis = 0; axis < 2 * group.discs; ++axis) {
        const int column = 2 * group.first_circle + axis;
        noisy_->centres[column][env] = truth_->centres[column][env] + noise();
      }
      sensor_.place_overlaps(group, *noisy_, env);
    }
  }

  const Planar& world_;
  const RegionSensor& sensor_;
  std::vector<Episode> episodes_;
  std::unique_ptr<Percepts> truth_;  ///< the simulation's own state
  std::unique_ptr<Percepts> noisy_;  ///< null where the agent senses the truth
  Columns controls_;
  std::optional<RobotSimulation> simulation_;
};

}  // namespace

std::unique_ptr<VectorEnv> Planar::make_env(int count, bool with_accelerations) const {
  return std::make_unique<PlanarEnv>(*this, count, with_accelerations);
}

}  // namespace genz
