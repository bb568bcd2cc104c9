#include "genz/methods/genz/building_tasks.hpp"

#include <deque>
#include <utility>

#include "genz/agent/shield.hpp"
#include "genz/percept/scan_tracker.hpp"
#include "genz/plan/floor_navigator.hpp"
#include "genz/worlds/registry.hpp"

namespace genz {
namespace {

constexpr int robots_in_building = 8;

// Beside the reward for one step at top speed, which is 1.
constexpr float shielding_penalty = 0.1F;
constexpr float bump_penalty = 30;
constexpr float change_penalty =
    0.1F;  ///< for the square of a change to the path follower's command

/// An automaton that tells every label from every other, and to which none is fatal.
Automaton distinguishing(int labels) {
  Automaton automaton(labels, 8);
  for (int label = 0; label < labels; ++label) {
    automaton.add({0, static_cast<std::uint64_t>(label)});
    automaton.end_cell();
  }
  return automaton;
}

/// Robots in one building.
class Storey {
 public:
  Storey(const World& world, const Recipe& recipe, int envs, Random random)
      : observer(make_subgoal_observer(world, recipe.sensors, envs)),
        recipe_(recipe),
        sensor_(std::get<ScanSensor>(world.sensor)),
        random_(random),
        simulator_(world.make_env(envs, false)),
        sensed_(simulator_->percepts()),
        tracker_(sensor_, envs),
        floor_(sensor_, distinguishing(world.alphabet.size()), *world.alphabet.background()),
        proposals_(2, envs),
        actions_(2, envs),
        active_(envs) {
    for (const int env : sensed_.every_env) {
      errands_.push_back({FloorNavigator(sensor_), make_shield(world)});
      start_episode(env);
    }
  }

  void observe(float* rows) { observer->observe(tracker_.estimates(), sensed_.every_env, rows); }

  void step(ColumnView answers, Rollout& rollout, std::size_t first_row, float*& last_rows,
            TrainingStatistics& statistics) {
    observer->decode(sensed_.every_env, answers, proposals_);
    std::ranges::fill(active_, 1);
    for (int count = 0; count < recipe_.hold; ++count) step_world();
    for (const int env : sensed_.every_env) {
      Errand& own = errands_[env];
      const std::size_t row = first_row + env;
      const bool has_crashed = sensed_.endings[env] != Ending::none;
      const bool has_arrived = sensed_.labels[env] == own.goal;
      using Event = LifeTable::Event;
      const Event event = has_crashed                                    ? Event::violation
                          : has_arrived                                  ? Event::success
                          : own.steps >= recipe_.patience || own.is_lost ? Event::timeout
                                                                         : Event::none;
      statistics.record(own.decisions++, event, own.steps);
      statistics.world_steps += recipe_.hold;
      const float change = answers[0][env] * answers[0][env] + answers[1][env] * answers[1][env];
      rollout.reward[row] = (1 - recipe_.discount) *
                            (std::exchange(own.earned, 0) / static_cast<float>(recipe_.hold) -
                             change_penalty * change);
      rollout.cost[row] = has_crashed ? 1 : 0;
      rollout.discount[row] = recipe_.discount;
      rollout.ending[row] = has_crashed            ? Ending::terminated
                            : event == Event::none ? Ending::none
                                                   : Ending::truncated;
      observer->set_detour(env, own.navigator.detour({tracker_.estimates(), env}));
      if (rollout.ending[row] == Ending::truncated)
        observer->observe(tracker_.estimates(), {&env, 1},
                          std::exchange(last_rows, last_rows + observer->shape.size()));
      if (event != Event::none && !(has_arrived && !has_crashed && draw_goal(env)))
        start_episode(env);
    }
  }

  std::unique_ptr<SubgoalObserver> observer;

 private:
  struct Errand {
    FloorNavigator navigator;
    std::unique_ptr<Shield> shield;
    std::shared_ptr<const FloorPlaces::Way> way;
    Label goal = 0;
    int steps = 0;
    int decisions = 0;
    int bumps = 0;
    float metres = 0;  ///< still to go
    float earned = 0;  ///< since the last decision
    bool is_lost = false;
  };

  void start_episode(int env) {
    for (int attempt = 0; attempt == 0 || !draw_goal(env); ++attempt) {
      if (attempt == 1000)
        throw InputError(
            "the robot can reach no region of this building, so it cannot train there");
      simulator_->layouts()->reset(env, Random(random_.bits()));
      tracker_.reset(env);
      tracker_.update(sensed_, {&env, 1});
      errands_[env].shield->set_rule({sensed_, env}, {}, true);
      errands_[env].bumps = 0;
    }
  }

  /// Says whether the one that it drew has a route.
  bool draw_goal(int env) {
    Errand& own = errands_[env];
    const int place = random_.below(floor_.places.size());
    own.goal = floor_.places[place].label;
    if (floor_.places[place].is_ground || own.goal == sensed_.labels[env]) return false;
    own.way = floor_.way_to(place, {});
    own.steps = own.decisions = 0;
    own.is_lost = !own.navigator.set_way({tracker_.estimates(), env}, own.way);
    own.metres = metres_to_go(env);
    observer->set_detour(env, own.navigator.detour({tracker_.estimates(), env}));
    return !own.is_lost;
  }

  /// By the map's field, in which a narrow way counts for more.
  [[nodiscard]] float metres_to_go(int env) const {
    const auto& [costmap, field] = *errands_[env].way;
    const Costmap::Cost cost = field[costmap.lattice.nearest(Percept{sensed_, env}.position())];
    return cost == Costmap::unreachable ? errands_[env].metres : costmap.metres(cost);
  }

  void step_world() {
    stepped_.clear();
    for (const int env : sensed_.every_env) {
      if (active_[env] == 0) continue;
      stepped_.push_back(env);
      for (const int control : {0, 1}) actions_[control][env] = proposals_[control][env];
      if (errands_[env].shield->filter({tracker_.estimates(), env}, actions_.from_row(env)))
        errands_[env].earned -= shielding_penalty;
    }
    simulator_->step(actions_, active_);
    tracker_.update(sensed_, stepped_);
    for (const int env : stepped_) {
      Errand& own = errands_[env];
      ++own.steps;
      own.is_lost = !own.navigator.follow({tracker_.estimates(), env});
      const float before = std::exchange(own.metres, metres_to_go(env));
      const int bumps = std::exchange(own.bumps, simulator_->bumps(env));
      own.earned += (before - own.metres) / (sensor_.drive.top_speed * sensor_.drive.period) -
                    bump_penalty * static_cast<float>(own.bumps - bumps);
      active_[env] =
          sensed_.endings[env] == Ending::none && sensed_.labels[env] != own.goal && !own.is_lost
              ? 1
              : 0;
    }
  }

  const Recipe& recipe_;
  const ScanSensor& sensor_;
  Random random_;
  std::unique_ptr<VectorEnv> simulator_;
  const Percepts& sensed_;
  ScanTracker tracker_;
  FloorPlaces floor_;
  std::vector<Errand> errands_;
  Columns proposals_;
  Columns actions_;
  std::vector<std::uint8_t> active_;
  std::vector<int> stepped_;
};

class BuildingTasks final : public Tasks {
 public:
  BuildingTasks(const World& world, const Recipe& recipe, int envs, Random random) : envs_(envs) {
    const std::vector<Family> families = training_families(world.kind());
    for (int first = 0; first < envs; first += robots_in_building) {
      if (recipe.generated_worlds)
        generated_.push_back(draw_world(families[random.below(families.size())], random));
      storeys_.emplace_back(generated_.empty() ? world : *generated_.back(), recipe,
                            std::min(robots_in_building, envs - first), random.fork(first));
    }
  }

  void observe(float* rows) override {
    for (std::size_t index = 0; index < storeys_.size(); ++index)
      storeys_[index].observe(rows +
                              index * robots_in_building * storeys_[0].observer->shape.size());
  }

  void step(ColumnView actions, Rollout& rollout, int step, float* last_rows,
            TrainingStatistics& statistics) override {
    for (std::size_t index = 0; index < storeys_.size(); ++index) {
      const std::size_t first = index * robots_in_building;
      storeys_[index].step(actions.from_row(first), rollout,
                           static_cast<std::size_t>(step) * envs_ + first, last_rows, statistics);
    }
  }

 private:
  int envs_;
  std::vector<std::shared_ptr<const World>> generated_;
  std::deque<Storey> storeys_;
};

}  // namespace

std::unique_ptr<Tasks> building_tasks(const World& world, const Recipe& recipe, int envs,
                                      Random random) {
  return std::make_unique<BuildingTasks>(world, recipe, envs, random);
}

}  // namespace genz
