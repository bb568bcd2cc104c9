#include <algorithm>

#include "genz/core/error.hpp"
#include "genz/world/encoded.hpp"
#include "genz/world/grid.hpp"

namespace genz {
namespace {

/// What a cell means for the lane's focus.
enum Role : std::uint8_t { plain, to_reach, to_avoid };

/// Of the goals beyond the window, this many of the nearest are shown.
constexpr std::size_t far_goal_limit = 16;

class GridBatch : public Batch {
 public:
  GridBatch(const Grid& grid, int lanes, Sensors sensors)
      : Batch(lanes),
        grid_(grid),
        sensors_(sensors),
        shape_(grid.readings(sensors)),
        lanes_(lanes),
        padded_(grid.padded_cells()),
        members_(grid.alphabet.members()) {
    // A lone lane may be a controller's, which must not allocate as it goes.
    if (lanes > 1) return;
    lanes_[0].layout.cells = grid.drawn;
    lanes_[0].regions.reserve(grid.place_count);
    lanes_[0].goals.reserve(grid.place_count + 1);
  }

  void reset(int lane, Random random) override {
    while (!grid_.try_layout(random, lanes_[lane].layout, scratch_)) {
    }
    restart(lane);
    list_regions(lane);
  }

  void reset_to(int lane, const Scene& scene, const State& state) override {
    lanes_[lane].layout = grid_.layout_of(std::get<GridScene>(scene), state);
    restart(lane);
    list_regions(lane);
  }

  void restart(int lane) override { arrive(lane, lanes_[lane].layout.start); }

  void step(ColumnView actions, std::span<const std::uint8_t> active) override {
    for (int lane = 0; lane < std::ssize(lanes_); ++lane) {
      if (active[lane] == 0) continue;
      const int action = static_cast<int>(actions[0][lane]);
      arrive(lane, grid_.move(lanes_[lane].layout.cells, places[lane], action));
    }
  }

  void attend(int lane, const Focus& focus) override {
    Lane& own = lanes_[lane];
    own.target = focus.target;
    for (int label = 0; label < grid_.alphabet.size(); ++label) {
      own.roles[label] = focus.avoid[label] ? to_avoid : focus.reach[label] ? to_reach : plain;
    }
    own.goals.clear();
    if (grid_.window_covers_all()) return;
    if (focus.target != nowhere) own.goals.push_back(focus.target);
    if (focus.reach.none() || grid_.sight <= grid_.window / 2) return;
    std::ranges::copy_if(own.regions, std::back_inserter(own.goals),
                         [&](int cell) { return focus.reach[own.layout.cells[cell].label]; });
    if (own.goals.size() <= far_goal_limit) return;
    std::ranges::partial_sort(own.goals, own.goals.begin() + far_goal_limit, {}, [&](int cell) {
      const auto [down, across] = offset(places[lane], cell);
      return std::pair(std::abs(down) + std::abs(across), cell);
    });
    own.goals.resize(far_goal_limit);
  }

  void observe(std::span<const int> lanes, float* rows) override {
    for (const int lane : lanes) {
      switch (shape_.channels) {
        case 1:
          draw_window<1>(lane, rows);
          break;
        case 2:
          draw_window<2>(lane, rows);
          break;
        case 3:
          draw_window<3>(lane, rows);
          break;
        default:
          draw_window<5>(lane, rows);
      }
      draw_far_goals(lane, rows);
      if (sensors_ == Sensors::paper) rows[shape_.size() / 2] = 0.2F;
      rows += shape_.size();
    }
  }

  void observe_everything(float* rows) override {
    const int size = grid_.full_readings().size();
    std::fill_n(rows, lanes_.size() * size, 0.0F);
    for (int lane = 0; lane < std::ssize(lanes_); ++lane)
      draw_channels(lane, rows + lane * size, grid_.full_readings().channels, 1);
  }

  void observe_channels(std::span<const int> lanes, float* rows) override {
    const ChannelLayout layout = grid_.channel_layout();
    for (const int lane : lanes) {
      std::fill_n(rows, layout.size(), 0.0F);
      draw_channels(lane, rows, 1, layout.cells);
      rows += layout.size();
    }
  }

  void interpret(std::span<const int> lanes, ColumnView answers,
                 ColumnView actions) const override {
    for (std::size_t row = 0; row < lanes.size(); ++row) actions[0][lanes[row]] = answers[0][row];
  }

  bool survey(int lane, Chart& chart) override {
    if (chart.places.empty()) {
      chart.places.resize(grid_.place_count);
      chart.unseen = grid_.place_count;
      chart.degree = Grid::action_count;
      chart.exits.assign(chart.places.size() * chart.degree, nowhere);
      chart.lead = lead();
    }
    const int unseen = chart.unseen;
    if (unseen == 0) return false;
    const int down = std::min(chart.all_seeing ? grid_.rows : grid_.sight, grid_.rows);
    const int across = std::min(chart.all_seeing ? grid_.columns : grid_.sight, grid_.columns);
    const auto [row, column] = std::div(places[lane], grid_.columns);
    for (int y = row - down; y <= row + down && chart.unseen > 0; ++y) {
      for (int x = column - across; x <= column + across; ++x) {
        const int cell = grid_.cell_at(y, x);
        if (cell != nowhere && !chart.places[cell].seen) discover(lane, cell, chart);
      }
    }
    return chart.unseen < unseen;
  }

  int pick_place(int lane, bool near, Random& random) const override {
    const std::vector<Cell>& cells = lanes_[lane].layout.cells;
    if (is_open() && !near) return random.below(cells.size());
    int cell = places[lane];
    for (int steps = near ? 1 : 1 + random.below(3 * lead()); steps > 0; --steps) {
      cell = grid_.move(cells, cell, random.below(Grid::action_count));
    }
    return cell;
  }

  void telemetry(int lane, float* row) override {
    row = std::copy_n(state(lane).begin(), 2, row);
    for (const auto [label, terrain] : lanes_[lane].layout.cells) {
      const int barrier = terrain == Terrain::wall ? -1 : -2 - static_cast<int>(terrain);
      *row++ = static_cast<float>(terrain == Terrain::floor ? label : barrier);
    }
  }

  void mimic(int lane, const float* row, Label label) override {
    const auto whole = [&](int index, int low, int end) {
      const float value = row[index];
      const bool within = value >= static_cast<float>(low) && value < static_cast<float>(end);
      if (within && value == std::floor(value)) return static_cast<int>(value);
      throw InputError("reading {} must be a whole number from {} to {}, not {}", index, low,
                       end - 1, value);
    };
    const int place = grid_.cell_at(whole(0, 0, grid_.rows), whole(1, 0, grid_.columns));
    const int lowest = grid_.has_one_way ? -5 : grid_.has_terrain ? -1 : 0;
    for (int index = 2; Cell& cell : lanes_[lane].layout.cells) {
      const int code = whole(index++, lowest, grid_.alphabet.size());
      cell = code >= 0 ? Cell{static_cast<Label>(code)}
                       : Cell{grid_.alphabet.background().value_or(0),
                              code == -1 ? Terrain::wall : Terrain(-2 - code)};
    }
    lanes_[lane].layout.cells[place].label = label;
    arrive(lane, place);
    list_regions(lane);
  }

  [[nodiscard]] Scene scene(int lane) const override {
    std::array<char, label_limit> symbols{};
    symbols.fill('?');
    for (const auto [symbol, label] : grid_.legend) symbols[label] = symbol;
    GridScene scene{std::vector<std::string>(grid_.rows), grid_.legend};
    for (int index = 0; const Cell cell : lanes_[lane].layout.cells) {
      const bool bare = cell.terrain != Terrain::floor || cell.label == grid_.alphabet.background();
      scene.rows[index++ / grid_.columns] +=
          bare ? terrain_symbols[static_cast<int>(cell.terrain)] : symbols[cell.label];
    }
    return scene;
  }

  [[nodiscard]] State state(int lane) const override {
    const auto [row, column] = std::div(places[lane], grid_.columns);
    return {static_cast<float>(row), static_cast<float>(column)};
  }

 private:
  struct Lane {
    GridLayout layout;
    std::array<Role, label_limit> roles{};
    int target = nowhere;
    std::vector<int> regions;  ///< the cells that have a name, if some may lie outside the window
    std::vector<int> goals;    ///< cells to reach that may lie outside the window
  };

  /// On an open grid the policy finds its own way to any cell. Elsewhere it is led in short legs.
  [[nodiscard]] bool is_open() const { return grid_.window_covers_all() && !grid_.has_terrain; }
  [[nodiscard]] int lead() const {
    return is_open() ? grid_.window : std::min(3, grid_.window / 2);
  }

  void list_regions(int lane) {
    Lane& own = lanes_[lane];
    own.regions.clear();
    for (int cell = 0; cell < grid_.place_count && !grid_.window_covers_all(); ++cell) {
      const auto [label, terrain] = own.layout.cells[cell];
      if (terrain == Terrain::floor && label != grid_.alphabet.background())
        own.regions.push_back(cell);
    }
  }

  void arrive(int lane, int cell) {
    places[lane] = cell;
    labels[lane] = lanes_[lane].layout.cells[cell].label;
  }

  [[nodiscard]] std::span<const int> window_row(int lane, int y) const {
    const auto [row, column] = std::div(places[lane], grid_.columns);
    return std::span(padded_).subspan((row + y) * (grid_.columns + grid_.window - 1) + column,
                                      grid_.window);
  }

  /// One channel is the paper's: reach 1, avoid 0.5. Otherwise they are reach, avoid, wall, and
  /// the vertical and horizontal directions of one-way cells.
  template <int Channels>
  void draw_window(int lane, float* pixel) const {
    static constexpr std::array<float, 3> shade{0, 1, 0.5F};
    static constexpr std::array<std::array<float, 2>, 3> flags{{{0, 0}, {1, 0}, {0, 1}}};
    const Lane& own = lanes_[lane];
    for (int y = 0; y < grid_.window; ++y) {
      for (const int index : window_row(lane, y)) {
        const bool outside = Channels != 2 && index == nowhere;
        const Cell cell = outside ? Cell{0, Terrain::wall} : own.layout.cells[index];
        Role role = index == own.target ? to_reach : own.roles[cell.label];
        if (Channels != 2 && cell.terrain == Terrain::wall) role = Channels == 1 ? to_avoid : plain;
        if constexpr (Channels == 1) {
          *pixel++ = shade[role];
        } else {
          pixel = std::copy_n(flags[role].begin(), 2, pixel);
          pixel = std::copy_n(terrain_readings[static_cast<int>(cell.terrain)].begin(),
                              Channels - 2, pixel);
        }
      }
    }
  }

  /// Marks each proposition's cells and then the terrain, in a row of zeros.
  void draw_channels(int lane, float* pixel, int cell_stride, int channel_stride) const {
    const int names = static_cast<int>(grid_.alphabet.propositions().size());
    const int terrain_channels = grid_.has_terrain ? grid_.full_readings().channels - names : 0;
    for (int y = 0; y < grid_.window; ++y) {
      for (const int index : window_row(lane, y)) {
        const Cell cell =
            index == nowhere ? Cell{0, Terrain::wall} : lanes_[lane].layout.cells[index];
        for (const int member : members_[cell.label])
          pixel[member * channel_stride] = cell.terrain != Terrain::wall ? 1 : 0;
        for (int channel = 0; channel < terrain_channels; ++channel)
          pixel[(names + channel) * channel_stride] =
              terrain_readings[static_cast<int>(cell.terrain)][channel];
        pixel += cell_stride;
      }
    }
  }

  /// Rows down and columns across from one cell to another, the short way round.
  [[nodiscard]] std::pair<int, int> offset(int from, int to) const {
    const auto shortest = [&](int difference, int side) {
      return grid_.wrap ? (difference + side + side / 2) % side - side / 2 : difference;
    };
    return {shortest(to / grid_.columns - from / grid_.columns, grid_.rows),
            shortest(to % grid_.columns - from % grid_.columns, grid_.columns)};
  }

  /// A goal that is in sight but past the window shows faintly on its rim, as on a compass.
  void draw_far_goals(int lane, float* pixels) const {
    const int rim = grid_.window / 2;
    for (const int goal : lanes_[lane].goals) {
      const auto [down, across] = offset(places[lane], goal);
      const int distance = std::max(std::abs(down), std::abs(across));
      if (distance <= rim || (distance > grid_.sight && goal != lanes_[lane].target)) continue;
      const float shrink = static_cast<float>(rim) / static_cast<float>(distance);
      const long y = rim + std::lround(shrink * static_cast<float>(down));
      const long x = rim + std::lround(shrink * static_cast<float>(across));
      float& pixel = pixels[(y * grid_.window + x) * shape_.channels];
      pixel = std::max(pixel, far_goal_shade * shrink);
    }
  }

  /// Until a neighbour has been seen, the chart assumes that it can be entered.
  void discover(int lane, int cell, Chart& chart) const {
    const std::vector<Cell>& cells = lanes_[lane].layout.cells;
    chart.places[cell] = {.seen = true, .label = cells[cell].label};
    --chart.unseen;
    for (int action = 0; action < Grid::action_count; ++action) {
      const int next = grid_.neighbours[cell][action];
      const Terrain terrain = cells[cell].terrain;
      const bool allowed = terrain == Terrain::floor || terrain == Terrain(action);
      const bool known = next == nowhere || chart.places[next].seen;
      chart.exits[cell * chart.degree + action] =
          allowed && !known ? next : grid_.move(cells, cell, action);
      if (next == nowhere || !known) continue;
      chart.exits[next * chart.degree + (action ^ 1)] = grid_.move(cells, next, action ^ 1);
    }
  }

  const Grid& grid_;
  Sensors sensors_;
  Shape shape_;
  std::vector<Lane> lanes_;
  std::vector<int> padded_;
  std::vector<std::vector<int>> members_;
  std::vector<int> scratch_;
};

}  // namespace

std::unique_ptr<Batch> Grid::batch(int lanes, Sensors sensors) const {
  if (sensors == Sensors::encoded) return std::make_unique<Encoded<GridBatch>>(*this, lanes);
  return std::make_unique<GridBatch>(*this, lanes, sensors);
}

}  // namespace genz
