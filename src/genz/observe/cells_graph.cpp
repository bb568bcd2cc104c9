#include <numeric>

#include "genz/observe/cell_window.hpp"

namespace genz {
namespace {

using namespace graph;

constexpr int terrain_codes = -CellSensor::lowest_code;

/// A row of the observation's channels for each code of a cell, from the lowest.
Value features_by_code(const Inputs& inputs, const Alphabet& alphabet, int channels) {
  const int codes = terrain_codes + alphabet.size();
  Indices label_of;
  std::vector<float> terrain;
  for (int code = -terrain_codes; code < alphabet.size(); ++code) {
    std::ranges::copy(terrain_features[static_cast<int>(CellSensor::terrain_of(code))],
                      std::back_inserter(terrain));
    label_of.push_back(code >= 0 ? code : alphabet.background().value_or(0));
  }
  const Value ground = inputs.model.constant(terrain, {codes, 3});
  const Value label = inputs.model.indices(label_of, {codes, 1});
  const Value wall = product(ground, inputs.model.constant({1, 0, 0}, {3, 1}));
  const Value avoid = inputs.avoid[label] * (1 - wall);
  const Value reach = inputs.reach[label] * (1 - avoid) * (1 - wall);
  if (channels == 1) return reach_shade * reach + avoid_shade * (avoid + wall);

  Indices kept(channels);
  std::iota(kept.begin(), kept.end(), 0);
  const Value all = operate("Concat", {reach, avoid, ground}, {{"axis", 1}});
  return operate("Gather", {all, inputs.model.indices(kept)}, {{"axis", 1}});
}

/// Marks the goals that are in sight but past the window on its rim. Unlike the engine, which keeps
/// the nearest sixteen, it marks them all.
Value with_far_goals(const Inputs& inputs, const CellSensor& grid, const Alphabet& alphabet,
                     const Value& pixels, int channels) {
  const auto offsets = [&](int axis, int side) {
    std::vector<float> coordinates;
    for (int cell = 0; cell < grid.place_count(); ++cell)
      coordinates.push_back(static_cast<float>(
          axis == CellSensor::row_index ? cell / grid.columns : cell % grid.columns));
    const Value direct = inputs.model.constant(coordinates) - inputs.measurement[axis];
    const int half = side / 2;
    return grid.wrap ? direct - side * operate("Floor", {(direct + half) / side}) : direct;
  };
  const Value down = offsets(CellSensor::row_index, grid.rows);
  const Value across = offsets(CellSensor::column_index, grid.columns);
  const Value distance = max(abs(down), abs(across));
  const int rim = grid.window / 2;
  const Value shrink = rim / max(distance, rim);
  const auto on_rim = [&](const Value& offset) {
    return rim + operate("Sign", {offset}) * operate("Floor", {abs(shrink * offset) + 0.5F});
  };
  const Value codes = slice(inputs.measurement, CellSensor::first_cell_index, grid.place_count());
  const Value named = 1 - equal(codes, alphabet.background() ? *alphabet.background() : -1);
  const Value shown = inputs.reach[to_indices(max(codes, 0))] * named * (-1 < codes) *
                      (rim < distance) * (distance < grid.sight + 1);
  const Value pixel = to_indices((on_rim(down) * grid.window + on_rim(across)) * channels);
  return operate("ScatterElements", {pixels, pixel, shown * far_goal_shade * shrink},
                 {{"reduction", "max"}});
}

}  // namespace

Value trace_window(const Inputs& inputs, const CellWindow& window, const Alphabet& alphabet,
                   int channels) {
  Model& model = inputs.model;
  const CellSensor& grid = window.sensor;
  Indices padded;
  for (const int cell : window.padded) padded.push_back(cell + 1);  // 0 is past an edge
  std::vector<float> offsets;
  std::vector<float> in_sight;
  for (int row = 0; row < grid.window; ++row) {
    for (int column = 0; column < grid.window; ++column) {
      offsets.push_back(static_cast<float>(row * window.padded_width() + column));
      const int ring = std::min({row, column, grid.window - 1 - row, grid.window - 1 - column});
      in_sight.push_back(ring >= window.unseen_border() ? 1 : 0);
    }
  }
  const Value corner = inputs.measurement[CellSensor::row_index] * window.padded_width() +
                       inputs.measurement[CellSensor::column_index];
  const Value cells = model.indices(padded)[to_indices(corner + model.constant(offsets))];
  const Value codes = graph::join(
      {CellSensor::code_of(Terrain::wall),
       slice(inputs.measurement, CellSensor::first_cell_index, grid.place_count())})[cells];
  Value pixels =
      reshape(features_by_code(inputs, alphabet, channels)[to_indices(codes + terrain_codes)] *
                  model.constant(in_sight, {std::ssize(in_sight), 1}),
              {-1});
  if (!grid.window_covers_all()) pixels = with_far_goals(inputs, grid, alphabet, pixels, channels);
  if (channels > 1) return pixels;
  return operate("ScatterElements",
                 {pixels, model.indices({std::ssize(offsets) / 2}), agent_shade});
}

}  // namespace genz
