#include "genz/observe/by_sensor.hpp"

namespace genz {
namespace {

class EncodedObserver final : public MemorylessObserver {
 public:
  EncodedObserver(const WorldSpec& world, int envs, bool shows_sequel)
      : MemorylessObserver(envs),
        full_(make_full_observer(world, FullObserver::Form::channels)),
        labels_(world.alphabet.size()),
        shows_sequel_(shows_sequel) {
    shape = {.channels = (shows_sequel ? 1 + labels_ : 0) + 2 * labels_ + full_->shape.size()};
    unscaled = full_->unscaled;
  }

  void preview(const Percept& percept, const Subgoal& subgoal, float* row) override {
    const auto show = [&](const LabelSet& set) {
      for (int label = 0; label < labels_; ++label) *row++ = set[label] ? 1 : 0;
    };
    if (shows_sequel_) {
      *row++ = subgoal.then_stays ? 1 : 0;
      show(subgoal.later);
    }
    show(subgoal.reach);
    show(subgoal.avoid);
    full_->observe(percept.all, {&percept.env, 1}, row);
  }

  void decode(std::span<const int> envs, ColumnView answers, ColumnView actions) const override {
    full_->decode(envs, answers, actions);
  }

  [[nodiscard]] TracedObservation trace(const graph::Inputs& inputs) const override {
    TracedObservation traced = full_->trace(inputs);
    traced.observation = graph::join({inputs.reach, inputs.avoid, traced.observation});
    if (shows_sequel_)
      traced.observation = graph::join({inputs.then_stays, inputs.reach * 0, traced.observation});
    return traced;
  }

 private:
  std::unique_ptr<FullObserver> full_;
  int labels_;
  bool shows_sequel_;
};

}  // namespace

std::unique_ptr<SubgoalObserver> encoded_observer(const WorldSpec& world, int envs,
                                                  bool shows_sequel) {
  return std::make_unique<EncodedObserver>(world, envs, shows_sequel);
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
