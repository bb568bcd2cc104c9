#include <algorithm>

#include "genz/world/encoded.hpp"
#include "genz/world/grid_batch.hpp"

namespace genz {
namespace {

/// Of the goals beyond the window, this many of the nearest are shown.
constexpr std::size_t far_goal_limit = 16;

}  // namespace

Shape Grid::readings(ObservationForm sensors) const {
  if (sensors == ObservationForm::encoded) return encoded_readings(*this);
  if (sensors == ObservationForm::paper) return {window, window, 1};
  return {window, window, has_one_way ? 5 : has_terrain ? 3 : 2};
}

Shape Grid::full_readings() const {
  const int terrain_channels = readings(ObservationForm::compact).channels - 2;
  return {window, window, static_cast<int>(alphabet.propositions().size()) + terrain_channels};
}

ChannelLayout Grid::channel_layout() const {
  const int propositions = static_cast<int>(alphabet.propositions().size());
  return {propositions, window * window,
          (full_readings().channels - propositions) * window * window};
}

void GridBatch::set_subgoal(int env, const Subgoal& subgoal) {
  EnvState& own = envs_[env];
  own.target = subgoal.target;
  for (int label = 0; label < grid_.alphabet.size(); ++label) {
    own.roles[label] = subgoal.avoid[label] ? to_avoid : subgoal.reach[label] ? to_reach : plain;
  }
  own.goals.clear();
  if (grid_.window_covers_all()) return;
  if (subgoal.target != nowhere) own.goals.push_back(subgoal.target);
  if (subgoal.reach.none() || grid_.sight <= grid_.window / 2) return;
  std::ranges::copy_if(own.regions, std::back_inserter(own.goals),
                       [&](int cell) { return subgoal.reach[own.layout.cells[cell].label]; });
  if (own.goals.size() <= far_goal_limit) return;
  std::ranges::partial_sort(own.goals, own.goals.begin() + far_goal_limit, {}, [&](int cell) {
    const auto [down, across] = offset(places[env], cell);
    return std::pair(std::abs(down) + std::abs(across), cell);
  });
  own.goals.resize(far_goal_limit);
}

void GridBatch::observe(std::span<const int> envs, float* rows) {
  for (const int env : envs) {
    switch (shape_.channels) {
      case 1:
        draw_window<1>(env, rows);
        break;
      case 2:
        draw_window<2>(env, rows);
        break;
      case 3:
        draw_window<3>(env, rows);
        break;
      default:
        draw_window<5>(env, rows);
    }
    draw_far_goals(env, rows);
    if (sensors_ == ObservationForm::paper) rows[shape_.size() / 2] = 0.2F;
    rows += shape_.size();
  }
}

void GridBatch::observe_everything(float* rows) {
  const int size = grid_.full_readings().size();
  std::fill_n(rows, envs_.size() * size, 0.0F);
  for (int env = 0; env < std::ssize(envs_); ++env)
    draw_channels(env, rows + env * size, grid_.full_readings().channels, 1);
}

void GridBatch::observe_channels(std::span<const int> envs, float* rows) {
  const ChannelLayout layout = grid_.channel_layout();
  for (const int env : envs) {
    std::fill_n(rows, layout.size(), 0.0F);
    draw_channels(env, rows, 1, layout.cells);
    rows += layout.size();
  }
}

void GridBatch::interpret(std::span<const int> envs, ColumnView answers, ColumnView actions) const {
  for (std::size_t row = 0; row < envs.size(); ++row) actions[0][envs[row]] = answers[0][row];
}

std::span<const int> GridBatch::window_row(int env, int y) const {
  const auto [row, column] = std::div(places[env], grid_.columns);
  return std::span(padded_).subspan((row + y) * (grid_.columns + grid_.window - 1) + column,
                                    grid_.window);
}

/// One channel is the paper's: reach 1, avoid 0.5. Otherwise they are reach, avoid, wall, and
/// the vertical and horizontal directions of one-way cells.
template <int Channels>
void GridBatch::draw_window(int env, float* pixel) const {
  static constexpr std::array<float, 3> shade{0, 1, 0.5F};
  static constexpr std::array<std::array<float, 2>, 3> flags{{{0, 0}, {1, 0}, {0, 1}}};
  const EnvState& own = envs_[env];
  for (int y = 0; y < grid_.window; ++y) {
    for (const int index : window_row(env, y)) {
      const bool outside = Channels != 2 && index == nowhere;
      const Cell cell = outside ? Cell{0, Terrain::wall} : own.layout.cells[index];
      Role role = index == own.target ? to_reach : own.roles[cell.label];
      if (Channels != 2 && cell.terrain == Terrain::wall) role = Channels == 1 ? to_avoid : plain;
      if constexpr (Channels == 1) {
        *pixel++ = shade[role];
      } else {
        pixel = std::copy_n(flags[role].begin(), 2, pixel);
        pixel = std::copy_n(terrain_readings[static_cast<int>(cell.terrain)].begin(), Channels - 2,
                            pixel);
      }
    }
  }
}

/// Marks each proposition's cells and then the terrain, in a row of zeros.
void GridBatch::draw_channels(int env, float* pixel, int cell_stride, int channel_stride) const {
  const int names = static_cast<int>(grid_.alphabet.propositions().size());
  const int terrain_channels = grid_.has_terrain ? grid_.full_readings().channels - names : 0;
  for (int y = 0; y < grid_.window; ++y) {
    for (const int index : window_row(env, y)) {
      const Cell cell = index == nowhere ? Cell{0, Terrain::wall} : envs_[env].layout.cells[index];
      // A blank cell writes a harmless 0, which is quicker than telling it from the others.
      const auto& [first, reading, others] = channels_[cell.label];
      const bool open = terrain_channels == 0 || cell.terrain != Terrain::wall;
      pixel[first * channel_stride] = open ? reading : 0;
      for (const int other : others) pixel[other * channel_stride] = open ? 1 : 0;
      for (int channel = 0; channel < terrain_channels; ++channel)
        pixel[(names + channel) * channel_stride] =
            terrain_readings[static_cast<int>(cell.terrain)][channel];
      pixel += cell_stride;
    }
  }
}

/// Rows down and columns across from one cell to another, the short way round.
std::pair<int, int> GridBatch::offset(int from, int to) const {
  const auto shortest = [&](int difference, int side) {
    return grid_.wrap ? (difference + side + side / 2) % side - side / 2 : difference;
  };
  return {shortest(to / grid_.columns - from / grid_.columns, grid_.rows),
          shortest(to % grid_.columns - from % grid_.columns, grid_.columns)};
}

/// A goal that is in sight but past the window shows faintly on its rim, as on a compass.
void GridBatch::draw_far_goals(int env, float* pixels) const {
  const int rim = grid_.window / 2;
  for (const int goal : envs_[env].goals) {
    const auto [down, across] = offset(places[env], goal);
    const int distance = std::max(std::abs(down), std::abs(across));
    if (distance <= rim || (distance > grid_.sight && goal != envs_[env].target)) continue;
    const float shrink = static_cast<float>(rim) / static_cast<float>(distance);
    const long y = rim + std::lround(shrink * static_cast<float>(down));
    const long x = rim + std::lround(shrink * static_cast<float>(across));
    float& pixel = pixels[(y * grid_.window + x) * shape_.channels];
    pixel = std::max(pixel, far_goal_shade * shrink);
  }
}

}  // namespace genz
