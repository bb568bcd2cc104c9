#pragma once

#include "genz/world/world.hpp"

namespace genz {

inline Shape encoded_readings(const World& world) {
  return {.channels = 2 * world.alphabet.size() + world.channel_layout().size()};
}

/// Gives any batch the `encoded` sensors: a flag for each label to reach, one for each to avoid,
/// and then its channels.
template <class Plain>
class Encoded final : public Plain {
 public:
  template <class Description>
  Encoded(const Description& world, int envs)
      : Plain(world, envs, ObservationForm::compact),
        label_count_(world.alphabet.size()),
        channels_size_(world.channel_layout().size()),
        subgoals_(envs) {}

  void set_subgoal(int env, const Subgoal& subgoal) override { subgoals_[env] = subgoal; }

  void observe(std::span<const int> envs, float* rows) override {
    for (const int& env : envs) {
      for (const LabelSet* set : {&subgoals_[env].reach, &subgoals_[env].avoid}) {
        for (int label = 0; label < label_count_; ++label) *rows++ = (*set)[label] ? 1 : 0;
      }
      this->observe_channels({&env, 1}, rows);
      rows += channels_size_;
    }
  }

 private:
  int label_count_;
  int channels_size_;
  std::vector<Subgoal> subgoals_;
};

}  // namespace genz
