#include "genz/observe/by_sensor.hpp"

namespace genz {
namespace {

class EncodedObserver final : public MemorylessObserver {
 public:
  EncodedObserver(const WorldSpec& world, int envs, bool shows_stays)
      : MemorylessObserver(envs),
        full_(make_full_observer(world, FullObserver::Form::channels)),
        labels_(world.alphabet.size()),
        shows_stays_(shows_stays) {
    shape = {.channels = (shows_stays ? 1 : 0) + 2 * labels_ + full_->shape.size()};
    unscaled = full_->unscaled;
  }

  void preview(const Percept& percept, const Subgoal& subgoal, float* row) override {
    if (shows_stays_) *row++ = subgoal.then_stays ? 1 : 0;
    for (const LabelSet* set : {&subgoal.reach, &subgoal.avoid}) {
      for (int label = 0; label < labels_; ++label) *row++ = (*set)[label] ? 1 : 0;
    }
    full_->observe(percept.all, {&percept.env, 1}, row);
  }

  void decode(std::span<const int> envs, ColumnView answers, ColumnView actions) const override {
    full_->decode(envs, answers, actions);
  }

  [[nodiscard]] TracedObservation trace(const graph::Inputs& inputs) const override {
    TracedObservation traced = full_->trace(inputs);
    traced.observation = graph::join({inputs.reach, inputs.avoid, traced.observation});
    if (shows_stays_) traced.observation = graph::join({inputs.then_stays, traced.observation});
    return traced;
  }

 private:
  std::unique_ptr<FullObserver> full_;
  int labels_;
  bool shows_stays_;
};

}  // namespace

std::unique_ptr<SubgoalObserver> encoded_observer(const WorldSpec& world, int envs,
                                                  bool shows_stays) {
  return std::make_unique<EncodedObserver>(world, envs, shows_stays);
}

std::unique_ptr<SubgoalObserver> make_subgoal_observer(const WorldSpec& world, ObservationForm form,
                                                       int envs, float channel_edge) {
  auto observer =
      std::visit([&](const auto& sensor) { return subgoal_observer(world, sensor, form, envs); },
                 world.sensor);
  observer->channel_edge = channel_edge;
  return observer;
}

std::unique_ptr<FullObserver> make_full_observer(const WorldSpec& world, FullObserver::Form form) {
  return std::visit([&](const auto& sensor) { return full_observer(world, sensor, form); },
                    world.sensor);
}

}  // namespace genz
