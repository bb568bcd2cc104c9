#pragma once

#include <functional>

#include "genz/deploy/graph.hpp"
#include "genz/world/custom.hpp"
#include "genz/world/grid.hpp"
#include "genz/world/zones.hpp"

// What VectorEnv::observe and VectorEnv::interpret do in each kind of world, as ONNX. A runtime
// cannot call those, so the tests hold each of these to its original.
namespace genz::graph {

/// An exported model's inputs.
struct Inputs {
  Model& model;
  Value readings;  ///< the agent's telemetry
  Value reach;     ///< a flag for each label
  Value avoid;
  Value memory;  ///< what the last decision left
};

inline constexpr int memory_size = 3;

struct Sensing {
  Value observation;
  Value memory;
  std::function<Value(const Value&)> interpret;  ///< from the policy's answer to the action
};

Sensing sense(const Inputs& inputs, const Grid& grid, ObservationForm sensors);
Sensing sense(const Inputs& inputs, const Zones& zones, ObservationForm sensors);
Sensing sense(const Inputs& inputs, const CustomWorld& world);

}  // namespace genz::graph
