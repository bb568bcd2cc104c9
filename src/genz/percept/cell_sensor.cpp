#include "genz/percept/cell_sensor.hpp"

#include "genz/core/error.hpp"

namespace genz {

std::unique_ptr<Percepts> CellSensor::make_percepts(int count) const {
  auto percepts = std::make_unique<Percepts>(count);
  percepts->cells.assign(count, std::vector<Cell>(place_count()));
  percepts->named_cells.resize(count);
  // A single environment may be a controller's, which must not allocate in a step.
  if (count == 1) percepts->named_cells[0].reserve(place_count());
  return percepts;
}

void CellSensor::measure(const Percept& percept, float* row) const {
  const auto [down, across] = std::div(percept.place(), columns);
  *row++ = static_cast<float>(down);
  *row++ = static_cast<float>(across);
  for (const auto [label, terrain] : percept.cells())
    *row++ = static_cast<float>(terrain == Terrain::floor ? label : code_of(terrain));
}

void CellSensor::set_measurement(const float* row, Label label, const Alphabet& alphabet,
                                 Percepts& percepts) const {
  const auto whole = [&](int index, int low, int end) {
    const float value = row[index];
    const bool within = value >= static_cast<float>(low) && value < static_cast<float>(end);
    if (within && value == std::floor(value)) return static_cast<int>(value);
    throw InputError("reading {} must be a whole number from {} to {}, not {}", index, low, end - 1,
                     value);
  };
  const int place = cell_at(whole(row_index, 0, rows), whole(column_index, 0, columns));
  const int lowest = has_one_way ? lowest_code : has_terrain ? code_of(Terrain::wall) : 0;
  const Label blank = alphabet.background().value_or(0);
  for (int index = first_cell_index; index < measurement_size(); ++index)
    whole(index, lowest, alphabet.size());

  percepts.layout_changed = false;
  for (int index = 0; Cell& cell : percepts.cells[0]) {
    const auto code = static_cast<int>(row[first_cell_index + index]);
    const Label shown = code >= 0 ? static_cast<Label>(code) : blank;
    const Cell now{index++ == place ? label : shown, terrain_of(code)};
    percepts.layout_changed |= now.label != cell.label || now.terrain != cell.terrain;
    cell = now;
  }
  percepts.places[0] = place;
  list_named_cells(alphabet, percepts, 0);
}

void CellSensor::list_named_cells(const Alphabet& alphabet, Percepts& percepts, int env) const {
  if (window_covers_all()) return;
  percepts.named_cells[env].clear();
  for (int cell = 0; const auto [label, terrain] : percepts.cells[env]) {
    if (terrain == Terrain::floor && label != alphabet.background())
      percepts.named_cells[env].push_back(cell);
    ++cell;
  }
}

float CellSensor::distance_to(const Percept& percept, const LabelSet& labels) const {
  float least = INFINITY;
  for (int cell = 0; cell < place_count(); ++cell) {
    const auto [label, terrain] = percept.cells()[cell];
    if (!labels[label] || terrain == Terrain::wall) continue;
    const auto [down, across] = offset(percept.place(), cell);
    if (std::max(std::abs(down), std::abs(across)) <= sight)
      least = std::min(least, static_cast<float>(std::abs(down) + std::abs(across)));
  }
  return least;
}

int CellSensor::random_place(const Percept& percept, bool near, Random& random) const {
  if (is_open() && !near) return random.below(place_count());
  int cell = percept.place();
  for (int steps = near ? 1 : 1 + random.below(3 * waypoint_range()); steps > 0; --steps)
    cell = move(percept.cells(), cell, random.below(action_count));
  return cell;
}

int CellSensor::cell_at(int row, int column) const {
  if (wrap) return (row % rows + rows) % rows * columns + (column % columns + columns) % columns;
  const bool inside = row >= 0 && row < rows && column >= 0 && column < columns;
  return inside ? row * columns + column : nowhere;
}

std::pair<int, int> CellSensor::offset(int from, int to) const {
  const auto shortest = [&](int difference, int side) {
    return wrap ? (difference + side + side / 2) % side - side / 2 : difference;
  };
  return {shortest(to / columns - from / columns, rows),
          shortest(to % columns - from % columns, columns)};
}

}  // namespace genz
