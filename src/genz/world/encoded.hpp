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
  Encoded(const Description& world, int lanes)
      : Plain(world, lanes, Sensors::compact),
        label_count_(world.alphabet.size()),
        channels_size_(world.channel_layout().size()),
        focuses_(lanes) {}

  void attend(int lane, const Focus& focus) override { focuses_[lane] = focus; }

  void observe(std::span<const int> lanes, float* rows) override {
    for (const int& lane : lanes) {
      for (const LabelSet* set : {&focuses_[lane].reach, &focuses_[lane].avoid}) {
        for (int label = 0; label < label_count_; ++label) *rows++ = (*set)[label] ? 1 : 0;
      }
      this->observe_channels({&lane, 1}, rows);
      rows += channels_size_;
    }
  }

 private:
  int label_count_;
  int channels_size_;
  std::vector<Focus> focuses_;
};

}  // namespace genz
