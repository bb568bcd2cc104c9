#pragma once

#include "genz/agent/subgoal.hpp"
#include "genz/core/graph.hpp"
#include "genz/percept/world_spec.hpp"

// Coming to rest. A policy learns to stay safe when it has nowhere to go, but not to keep still:
// it may pace, or spin on the spot.
namespace genz {

/// Where the subgoal is to stay put, replaces the policy's action with one that keeps still, if
/// there is one. On a grid that is a step into a wall; a robot that is slow enough stops its
/// motors. `actions` has a row for every environment.
void park(const WorldSpec& world, const Percept& percept, const Subgoal& subgoal,
          ColumnView actions);

/// The same for an exported model, given the policy's action.
graph::Value park(const WorldSpec& world, const graph::Inputs& inputs, const graph::Value& action);

/// Comes to rest with no policy's help, for an agent that has never been trained to idle.
void brake(const WorldSpec& world, const Percept& percept, const LabelSet& hazards,
           ColumnView actions);

}  // namespace genz
