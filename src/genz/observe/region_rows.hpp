#pragma once

#include "genz/observe/region_features.hpp"

// What the two observers of discs share in reading percepts and writing actions.
namespace genz::region_features {

inline auto columns_of(const Percept& percept) {
  return [&](int column) { return percept.body(column); };
}

inline void copy_own_sensors(const RegionSensor& sensor, const Percept& percept,
                             float* end_of_row) {
  for (int index = -sensor.own_sensors; index < 0; ++index)
    end_of_row[index] = percept.body(sensor.first_pending_column() + index);
}

inline void decode_row(const Mirror<float>& mirror, float thrust, int controls, ColumnView answer,
                       ColumnView action) {
  for (int control = 0; control < controls; ++control) {
    const float value = action_gain(mirror, thrust, control) * *answer[control];
    *action[control] = std::min(std::max(value, -1.0F), 1.0F);
  }
}

}  // namespace genz::region_features
