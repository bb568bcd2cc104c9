#pragma once

#include <algorithm>
#include <memory>

#include "genz/percept/percepts.hpp"

namespace genz {

/// Senses a world that has no map: the agent's own readings, and for each proposition a channel
/// that says where it is true.
struct ChannelSensor {
  static constexpr const char* kind = "custom";

  [[nodiscard]] static int place_count() { return 0; }
  [[nodiscard]] int measurement_size() const { return readings + propositions * channel; }

  [[nodiscard]] std::unique_ptr<Percepts> make_percepts(int count) const {
    auto percepts = std::make_unique<Percepts>(count);
    percepts->readings.resize(static_cast<std::size_t>(count) * measurement_size());
    return percepts;
  }

  [[nodiscard]] const float* row_of(const Percept& percept) const {
    return &percept.all.readings[static_cast<std::size_t>(percept.env) * measurement_size()];
  }

  void measure(const Percept& percept, float* row) const {
    std::copy_n(row_of(percept), measurement_size(), row);
  }

  void set_measurement(const float* row, Label /*label*/, const Alphabet& /*alphabet*/,
                       Percepts& percepts) const {
    std::copy_n(row, measurement_size(), percepts.readings.begin());
  }

  int readings = 0;
  int propositions = 0;
  int channel = 0;       ///< numbers in each
  bool encoded = false;  ///< the channels cannot be merged, so flags must tell a policy its subgoal
};

}  // namespace genz
