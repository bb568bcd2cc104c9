#pragma once

#include "genz/core/json.hpp"
#include "genz/observe/observer.hpp"
#include "support.hpp"

namespace genz {

/// Copies of a world, to be stepped and observed by hand.
struct Rig {
  explicit Rig(std::shared_ptr<const World> simulated, int envs = 1,
               ObservationForm form = ObservationForm::compact)
      : world(std::move(simulated)),
        vector_env(world->make_env(envs, true)),
        layouts(*vector_env->layouts()),
        percepts(vector_env->percepts()),
        observer(make_subgoal_observer(*world, form, envs)) {
    vector_env->reset_all(Random(0));
  }

  /// Puts a robot in this state, in the layout that it has.
  void place(const BodyState& state, int env = 0) const {
    nlohmann::json layout = nlohmann::json::parse(layouts.layout(env));
    layout["start"] = state;
    layouts.set_layout(env, layout.dump());
  }

  /// For a single copy.
  void step(std::vector<float> action) const {
    vector_env->step({action.data(), 1}, std::array<std::uint8_t, 1>{1});
  }

  [[nodiscard]] Percept percept(int env = 0) const { return {percepts, env}; }

  /// What GenZ-LTL's policy would be shown.
  [[nodiscard]] std::vector<float> observe(const Subgoal& subgoal, int env = 0) const {
    std::vector<float> row(observer->shape.size());
    observer->set_subgoal(percept(env), subgoal, false);
    observer->observe(percepts, std::array{env}, row.data());
    return row;
  }

  /// What Gymnasium would show.
  [[nodiscard]] std::vector<float> observe_everything() const {
    const auto full = make_full_observer(*world, FullObserver::Form::gymnasium);
    std::vector<float> row(full->shape.size());
    full->observe(percepts, std::array{0}, row.data());
    return row;
  }

  std::shared_ptr<const World> world;
  std::unique_ptr<VectorEnv> vector_env;
  Layouts& layouts;
  const Percepts& percepts;
  std::unique_ptr<SubgoalObserver> observer;
};

}  // namespace genz
