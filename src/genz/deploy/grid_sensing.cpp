#include <numeric>

#include "genz/deploy/sensing.hpp"

namespace genz::graph {
namespace {

/// Telemetry gives a cell as its label, or as one of this many negative codes.
constexpr int barrier_codes = 5;

/// A row of the policy's channels for each code of a cell, from the lowest.
Value cell_readings(const Inputs& inputs, const Grid& grid, int channels) {
  const int labels = grid.alphabet.size();
  Indices label_of(barrier_codes, grid.alphabet.background().value_or(0));
  std::vector<float> terrain;
  for (int code = -barrier_codes; code < labels; ++code) {
    const Terrain kind = code >= 0    ? Terrain::floor
                         : code == -1 ? Terrain::wall
                                      : Terrain(-2 - code);
    std::ranges::copy(terrain_readings[static_cast<int>(kind)], std::back_inserter(terrain));
    if (code >= 0) label_of.push_back(code);
  }
  const Value ground = inputs.model.constant(terrain, {barrier_codes + labels, 3});
  const Value label = inputs.model.indices(label_of, {barrier_codes + labels, 1});
  const Value wall = product(ground, inputs.model.constant({1, 0, 0}, {3, 1}));
  const Value avoid = inputs.avoid[label] * (1 - wall);
  const Value reach = inputs.reach[label] * (1 - avoid) * (1 - wall);
  if (channels == 1) return reach + 0.5F * (avoid + wall);

  Indices kept(channels);
  std::iota(kept.begin(), kept.end(), 0);
  const Value all = operate("Concat", {reach, avoid, ground}, {{"axis", 1}});
  return operate("Gather", {all, inputs.model.indices(kept)}, {{"axis", 1}});
}

/// Marks the goals that are in sight but past the window on its rim. Unlike the engine, which keeps
/// the nearest sixteen, it marks them all.
Value with_far_goals(const Inputs& inputs, const Grid& grid, const Value& pixels, int channels) {
  const auto offsets = [&](int axis, int side) {
    std::vector<float> coordinates;
    for (int cell = 0; cell < grid.place_count; ++cell)
      coordinates.push_back(
          static_cast<float>(axis == 0 ? cell / grid.columns : cell % grid.columns));
    const Value direct = inputs.model.constant(coordinates) - inputs.readings[axis];
    const int half = side / 2;
    return grid.wrap ? direct - side * operate("Floor", {(direct + half) / side}) : direct;
  };
  const Value down = offsets(0, grid.rows);
  const Value across = offsets(1, grid.columns);
  const Value distance = max(abs(down), abs(across));
  const int rim = grid.window / 2;
  const Value shrink = rim / max(distance, rim);
  const auto on_rim = [&](const Value& offset) {
    return rim + operate("Sign", {offset}) * operate("Floor", {abs(shrink * offset) + 0.5F});
  };
  const Value codes = slice(inputs.readings, 2, grid.place_count);
  const Value named =
      0 < abs(codes - (grid.alphabet.background() ? *grid.alphabet.background() : -1));
  const Value shown = inputs.reach[to_indices(max(codes, 0))] * named * (-1 < codes) *
                      (rim < distance) * (distance < grid.sight + 1);
  const Value pixel = to_indices((on_rim(down) * grid.window + on_rim(across)) * channels);
  return operate("ScatterElements", {pixels, pixel, shown * far_goal_shade * shrink},
                 {{"reduction", "max"}});
}

}  // namespace

Sensing sense(const Inputs& inputs, const Grid& grid, ObservationForm sensors) {
  Model& model = inputs.model;
  const Shape shape = grid.readings(sensors);
  const int padded_width = grid.columns + grid.window - 1;
  Indices padded;
  for (const int cell : grid.padded_cells()) padded.push_back(cell + 1);  // 0 is past an edge
  std::vector<float> window;
  for (int row = 0; row < grid.window; ++row) {
    for (int column = 0; column < grid.window; ++column)
      window.push_back(static_cast<float>(row * padded_width + column));
  }
  const Value corner = inputs.readings[0] * padded_width + inputs.readings[1];
  const Value cells = model.indices(padded)[to_indices(corner + model.constant(window))];
  const Value codes = join({-1, slice(inputs.readings, 2, grid.place_count)})[cells];
  Value pixels =
      reshape(cell_readings(inputs, grid, shape.channels)[to_indices(codes + barrier_codes)], {-1});
  if (!grid.window_covers_all()) pixels = with_far_goals(inputs, grid, pixels, shape.channels);
  if (sensors == ObservationForm::paper)
    pixels = operate("ScatterElements", {pixels, model.indices({shape.size() / 2}), 0.2F});
  return {pixels, inputs.memory, std::identity()};
}

}  // namespace genz::graph
