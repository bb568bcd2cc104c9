#include "genz/world/grid_batch.hpp"

#include <algorithm>

#include "genz/core/error.hpp"
#include "genz/world/encoded.hpp"

namespace genz {

std::unique_ptr<VectorEnv> Grid::batch(int envs, ObservationForm sensors) const {
  if (sensors == ObservationForm::encoded) return std::make_unique<Encoded<GridBatch>>(*this, envs);
  return std::make_unique<GridBatch>(*this, envs, sensors);
}

GridBatch::GridBatch(const Grid& grid, int envs, ObservationForm sensors)
    : VectorEnv(envs),
      grid_(grid),
      sensors_(sensors),
      shape_(grid.readings(sensors)),
      envs_(envs),
      padded_(grid.padded_cells()) {
  for (const std::vector<int>& members : grid.alphabet.members()) {
    channels_.push_back(
        members.empty() ? Shown() : Shown{members[0], 1, {members.begin() + 1, members.end()}});
  }
  // A lone environment may be a controller's, which must not allocate as it goes.
  if (envs > 1) return;
  envs_[0].layout.cells = grid.drawn;
  envs_[0].regions.reserve(grid.place_count);
  envs_[0].goals.reserve(grid.place_count + 1);
}

void GridBatch::reset(int env, Random random) {
  while (!grid_.try_layout(random, envs_[env].layout, scratch_)) {
  }
  restart(env);
  list_regions(env);
}

void GridBatch::reset_to(int env, const Scene& scene, const State& state) {
  envs_[env].layout = grid_.layout_of(std::get<GridScene>(scene), state);
  restart(env);
  list_regions(env);
}

void GridBatch::restart(int env) {
  arrive(env, envs_[env].layout.start);
}

void GridBatch::step(ColumnView actions, std::span<const std::uint8_t> active) {
  for (int env = 0; env < std::ssize(envs_); ++env) {
    if (active[env] == 0) continue;
    const int action = static_cast<int>(actions[0][env]);
    arrive(env, grid_.move(envs_[env].layout.cells, places[env], action));
  }
}

void GridBatch::telemetry(int env, float* row) {
  row = std::copy_n(state(env).begin(), 2, row);
  for (const auto [label, terrain] : envs_[env].layout.cells) {
    const int barrier = terrain == Terrain::wall ? -1 : -2 - static_cast<int>(terrain);
    *row++ = static_cast<float>(terrain == Terrain::floor ? label : barrier);
  }
}

void GridBatch::mimic(int env, const float* row, Label label) {
  const auto whole = [&](int index, int low, int end) {
    const float value = row[index];
    const bool within = value >= static_cast<float>(low) && value < static_cast<float>(end);
    if (within && value == std::floor(value)) return static_cast<int>(value);
    throw InputError("reading {} must be a whole number from {} to {}, not {}", index, low, end - 1,
                     value);
  };
  const int place = grid_.cell_at(whole(0, 0, grid_.rows), whole(1, 0, grid_.columns));
  const int lowest = grid_.has_one_way ? -5 : grid_.has_terrain ? -1 : 0;
  for (int index = 2; Cell& cell : envs_[env].layout.cells) {
    const int code = whole(index++, lowest, grid_.alphabet.size());
    cell = code >= 0 ? Cell{static_cast<Label>(code)}
                     : Cell{grid_.alphabet.background().value_or(0),
                            code == -1 ? Terrain::wall : Terrain(-2 - code)};
  }
  envs_[env].layout.cells[place].label = label;
  arrive(env, place);
  list_regions(env);
}

Scene GridBatch::scene(int env) const {
  std::array<char, label_limit> symbols{};
  symbols.fill('?');
  for (const auto [symbol, label] : grid_.legend) symbols[label] = symbol;
  GridScene scene{std::vector<std::string>(grid_.rows), grid_.legend};
  for (int index = 0; const Cell cell : envs_[env].layout.cells) {
    const bool bare = cell.terrain != Terrain::floor || cell.label == grid_.alphabet.background();
    scene.rows[index++ / grid_.columns] +=
        bare ? terrain_symbols[static_cast<int>(cell.terrain)] : symbols[cell.label];
  }
  return scene;
}

State GridBatch::state(int env) const {
  const auto [row, column] = std::div(places[env], grid_.columns);
  return {static_cast<float>(row), static_cast<float>(column)};
}

void GridBatch::list_regions(int env) {
  EnvState& own = envs_[env];
  own.regions.clear();
  for (int cell = 0; cell < grid_.place_count && !grid_.window_covers_all(); ++cell) {
    const auto [label, terrain] = own.layout.cells[cell];
    if (terrain == Terrain::floor && label != grid_.alphabet.background())
      own.regions.push_back(cell);
  }
}

void GridBatch::arrive(int env, int cell) {
  places[env] = cell;
  labels[env] = envs_[env].layout.cells[cell].label;
}

}  // namespace genz
