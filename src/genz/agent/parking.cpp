#include "genz/agent/parking.hpp"

#include <ranges>

namespace genz {
namespace {

using graph::Value;

/// In metres a second. From this speed the point robot coasts for under 3 cm.
constexpr float parking_speed = 0.05F;

/// On a grid, a safe action comes first, then one that stays, and then the policy's own.
template <class Number>
Number merit(const Number& is_safe, const Number& stays, const Number& is_policys) {
  return is_safe * (4 + 2 * stays) + is_policys;
}

void park_on(const CellSensor& sensor, const Percept& percept, const Subgoal& subgoal,
             float& action) {
  const auto merit_of = [&](int option) {
    const int next = sensor.move(percept.cells(), percept.place(), option);
    const bool is_safe = next == subgoal.waypoint || !subgoal.avoid[percept.cells()[next].label];
    return merit<int>(is_safe, next == percept.place(), static_cast<float>(option) == action);
  };
  action = static_cast<float>(
      std::ranges::max(std::views::iota(0, CellSensor::action_count), {}, merit_of));
}

Value park_on(const CellSensor& sensor, Label blank, const graph::Inputs& inputs,
              const Value& action) {
  graph::Model& model = inputs.model;
  graph::Indices neighbours;  // cell + 1, so that 0 is past an edge
  for (const int next : sensor.neighbours | std::views::join) neighbours.push_back(next + 1);
  std::vector<float> along;
  std::vector<float> against;
  for (int option = 0; option < CellSensor::action_count; ++option) {
    along.push_back(static_cast<float>(CellSensor::code_of(Terrain(option))));
    against.push_back(static_cast<float>(CellSensor::code_of(Terrain(option ^ 1))));
  }
  const auto wall = static_cast<float>(CellSensor::code_of(Terrain::wall));
  const Value codes = graph::join(
      {wall, slice(inputs.measurement, CellSensor::first_cell_index, sensor.place_count())});
  const Value cell = inputs.measurement[CellSensor::row_index] * sensor.columns +
                     inputs.measurement[CellSensor::column_index];
  const Value next = reshape(
      model.indices(neighbours, {sensor.place_count(), CellSensor::action_count})[to_indices(cell)],
      {-1});
  const Value here = codes[to_indices(cell + 1)];
  const Value there = codes[next];
  const Value stays = max(max(equal(there, wall), equal(there, model.constant(against))),
                          max((here < wall) * (1 - equal(here, model.constant(along))),
                              equal(to_floats(next), cell + 1)));
  const Value code = choose(stays, here, there);
  const Value is_safe = 1 - inputs.avoid[to_indices(choose(code < 0, blank, code))];
  const Value is_policys = equal(model.constant({0, 1, 2, 3}), action);
  return to_floats(graph::operate("ArgMax", {merit(is_safe, stays, is_policys)}));
}

/// Among discs that move, standing still is no way to keep safe or to stay inside one. A robot
/// with legs needs its motors to stand.
bool can_park(const RegionSensor& sensor) {
  return !sensor.has_moving_discs && !sensor.has_legs;
}

void stop_motors(const WorldSpec& world, ColumnView action) {
  for (int control = 0; const float neutral : world.actions.neutral) *action[control++] = neutral;
}

}  // namespace

void park(const WorldSpec& world, const Percept& percept, const Subgoal& subgoal,
          ColumnView actions) {
  if (subgoal.reach.any()) return;
  if (const auto* cells = std::get_if<CellSensor>(&world.sensor)) {
    if (subgoal.waypoint == nowhere || subgoal.waypoint == percept.place())
      park_on(*cells, percept, subgoal, actions[0][percept.env]);
  } else if (const auto* regions = std::get_if<RegionSensor>(&world.sensor)) {
    if (subgoal.waypoint == nowhere && can_park(*regions) && percept.speed() < parking_speed)
      stop_motors(world, actions.from_row(percept.env));
  }
}

Value park(const WorldSpec& world, const graph::Inputs& inputs, const Value& action) {
  if (const auto* cells = std::get_if<CellSensor>(&world.sensor)) {
    return choose(any(inputs.reach), action,
                  park_on(*cells, world.alphabet.background().value_or(0), inputs, action));
  }
  const auto* regions = std::get_if<RegionSensor>(&world.sensor);
  if (regions == nullptr || !can_park(*regions)) return action;
  const Value speed = hypot(inputs.measurement[body::x_speed], inputs.measurement[body::y_speed]);
  return choose((1 - any(inputs.reach)) * (speed < parking_speed),
                inputs.model.constant(world.actions.neutral), action);
}

void brake(const WorldSpec& world, const Percept& percept, const LabelSet& hazards,
           ColumnView actions) {
  stop_motors(world, actions.from_row(percept.env));
  if (const auto* regions = std::get_if<RegionSensor>(&world.sensor);
      regions != nullptr && regions->is_point_like) {
    const float forward = percept.body(body::cosine) * percept.body(body::x_speed) +
                          percept.body(body::sine) * percept.body(body::y_speed);
    actions[0][percept.env] = -std::copysign(1.0F, forward) * (std::abs(forward) > 0.2F ? 1.0F : 0);
  }
  park(world, percept, {.avoid = hazards}, actions);
}

}  // namespace genz
