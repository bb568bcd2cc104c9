#include "genz/worlds/grid/grid_file.hpp"

#include <algorithm>
#include <format>
#include <ranges>
#include <sstream>

#include "genz/core/error.hpp"
#include "genz/core/files.hpp"
#include "genz/core/text.hpp"
#include "genz/worlds/grid/grid.hpp"
#include "genz/worlds/names.hpp"

namespace genz {
namespace {

constexpr int side_limit = 2048;
constexpr char start_symbol = '@';

/// Builds a Grid from its file, a part at a time.
class GridReader {
 public:
  GridReader(const Setting& file, std::filesystem::path folder)
      : file_(file), folder_(std::move(folder)) {}

  std::shared_ptr<World> read() {
    file_.allow_only({"kind", "version", "horizon", "size", "map", "legend", "regions", "walls",
                      "start", "wrap", "view", "clear_paths"});
    grid_->actions = {.choices = CellSensor::action_count};
    sensor_.wrap = file_.boolean_or("wrap", false);
    grid_->clear_paths = file_.boolean_or("clear_paths", false);
    read_symbols();
    grid_->random_walls = file_.integer_or("walls", 0, 0, sensor_.place_count());
    grid_->horizon = std::max(75, 10 * (sensor_.rows + sensor_.columns));

    read_legend();
    read_cells();
    link_cells();
    read_start();
    for (const Setting& region : file_.items_of("regions")) read_region(region);
    read_view();
    check_placement();
    describe();
    return grid_;
  }

 private:
  /// Sets the size, and `symbols_` to a character a cell.
  void read_symbols() {
    if (file_.find("map") && file_.find("size")) {
      file_.at("size").fail("a map sets the size already; give one of 'map' and 'size'");
    }
    if (!file_.find("map")) {
      const std::vector<Setting> sides = file_.at("size").items();
      if (sides.empty() || sides.size() > 2) file_.at("size").fail("'size' is [rows, columns]");
      sensor_.rows = static_cast<int>(sides.front().integer(1, side_limit));
      sensor_.columns = static_cast<int>(sides.back().integer(1, side_limit));
      symbols_.assign(static_cast<std::size_t>(sensor_.rows) * sensor_.columns, '.');
      return;
    }
    const Setting map = file_.at("map");
    if (!map.is_array() && lower_case(map.text()).ends_with(".map")) return read_moving_ai(map);
    for (const Setting& item : map.items()) {
      const std::string text = item.text();
      for (const std::string_view line : split_lines(text)) {
        if (!trim(line).empty()) read_row(item, trim(line));
      }
    }
    if (symbols_.empty()) map.fail("the map is empty");
  }

  /// A file of the Moving AI benchmarks: `type`, `height` and `width`, the word `map`, and the
  /// rows.
  void read_moving_ai(const Setting& name) {
    const std::string path = grid_->files.emplace_back(folder_ / name.text());
    std::istringstream text;
    try {
      text.str(read_file(path, 8 << 20));
    } catch (const InputError& error) {
      name.fail(error.what());
    }
    std::string word;
    while (text >> word && word != "map") {
      if (word == "height") text >> sensor_.rows;
      if (word == "width") text >> sensor_.columns;
    }
    if (word != "map" || std::min(sensor_.rows, sensor_.columns) < 1)
      name.fail(
          std::format("{} lacks the lines 'height', 'width' and 'map' of a Moving AI map", path));
    if (std::max(sensor_.rows, sensor_.columns) > side_limit)
      name.fail(std::format("{} is {} × {}, and a grid's side can be at most {} cells", path,
                            sensor_.rows, sensor_.columns, side_limit));
    for (int row = 1; row <= sensor_.rows; ++row) {
      if (!(text >> word) || std::ssize(word) != sensor_.columns ||
          word.find_first_not_of(".GS@OTW") != std::string::npos)
        name.fail(std::format("row {} of {} must have {} of the symbols . G S @ O T W", row, path,
                              sensor_.columns));
      for (const char symbol : word)
        symbols_ += contains(std::string_view(".GS"), symbol) ? '.' : '#';
    }
    grid_->content = fingerprint(symbols_);
  }

  void read_row(const Setting& map, std::string_view row) {
    const auto odd = std::ranges::find_if(row, [](char byte) { return byte <= ' ' || byte > '~'; });
    if (odd != row.end()) {
      map.fail_within(row, odd - row.begin(),
                      "a map has one ASCII symbol a cell and no spaces; draw the floor with '.'");
    }
    if (sensor_.rows++ == 0) sensor_.columns = static_cast<int>(row.size());
    if (std::ssize(row) != sensor_.columns) {
      map.fail_within(row, row.size() - 1,
                      std::format("row {} of the map has {} cells, but the first has {}",
                                  sensor_.rows, row.size(), sensor_.columns));
    }
    if (std::max(sensor_.rows, sensor_.columns) > side_limit) {
      map.fail(std::format("a grid's side can be at most {} cells", side_limit));
    }
    symbols_ += row;
  }

  void read_legend() {
    // Symbols that only mark where a region may go are floor.
    for (const Setting& region : file_.items_of("regions")) {
      region.allow_only({"name", "count", "on", "at"});
      if (const auto marks = region.find("on")) floor_symbols_ += marks->text();
    }
    if (!file_.find("legend")) return;
    for (const Setting& entry : file_.at("legend").entries()) {
      const std::string& symbol = entry.key();
      if (symbol.size() != 1 || contains(std::string_view(".#@<>^"), symbol[0])) {
        entry.fail("a legend's key is one ASCII symbol, and none of . # @ < > ^");
      }
      if (!contains(symbols_, symbol[0])) entry.fail(std::format("'{}' is not on the map", symbol));
      grid_->legend[symbol[0]] = declare(*grid_, read_names(entry), entry);
    }
  }

  void read_cells() {
    for (const char symbol : symbols_) {
      if (grid_->legend.contains(symbol)) {
        grid_->drawn.push_back({grid_->legend[symbol]});
        continue;
      }
      const std::size_t terrain =
          terrain_symbols.find(contains(floor_symbols_, symbol) ? '.' : symbol);
      if (terrain == std::string::npos) {
        const std::size_t column = grid_->drawn.size() % sensor_.columns;
        file_.at("map").fail_within(symbols_.substr(grid_->drawn.size() - column, sensor_.columns),
                                    column, std::format("'{}' is not in the legend", symbol));
      }
      // Nobody stands in a wall, so walls alone do not make the blank label possible.
      const Label blank = terrain == static_cast<int>(Terrain::wall) ? 0 : background();
      grid_->drawn.push_back({blank, Terrain(terrain)});
    }
  }

  Label background() {
    return grid_->alphabet.background() ? *grid_->alphabet.background()
                                        : declare(*grid_, {}, file_);
  }

  void link_cells() {
    const auto terrains = [&](auto test) {
      return std::ranges::any_of(grid_->drawn, test, &Cell::terrain);
    };
    sensor_.has_one_way = terrains([](Terrain terrain) { return terrain < Terrain::floor; });
    sensor_.has_terrain = !sensor_.wrap || grid_->random_walls > 0 ||
                          terrains([](Terrain terrain) { return terrain != Terrain::floor; });
    for (int cell = 0; cell < sensor_.place_count(); ++cell) {
      const auto [row, column] = std::div(cell, sensor_.columns);
      sensor_.neighbours.push_back(
          {sensor_.cell_at(row - 1, column), sensor_.cell_at(row + 1, column),
           sensor_.cell_at(row, column - 1), sensor_.cell_at(row, column + 1)});
    }
  }

  [[nodiscard]] std::vector<int> cells_marked(std::string_view marks) const {
    std::vector<int> cells;
    for (int cell = 0; cell < sensor_.place_count(); ++cell) {
      if (contains(marks, symbols_[cell])) cells.push_back(cell);
    }
    return cells;
  }

  /// Pathfinding benchmarks draw walls as `@`. Starts are few, scattered, or else in one block.
  [[nodiscard]] bool starts_look_like_walls() const {
    const std::vector<int>& starts = grid_->starts;
    if (starts.size() < 6 || !cells_marked("#").empty()) return false;
    const int width = sensor_.columns;
    const auto column = [&](int cell) { return cell % width; };
    const auto [left, right] = std::ranges::minmax(starts | std::views::transform(column));
    const int block = (right - left + 1) * (starts.back() / width - starts.front() / width + 1);
    const auto touching = std::ranges::count_if(starts, [&](int cell) {
      return std::ranges::binary_search(starts, cell + width) ||
             (column(cell + 1) > 0 && std::ranges::binary_search(starts, cell + 1));
    });
    return std::ssize(starts) < block &&
           (starts.size() >= 32 || 2 * touching >= std::ssize(starts));
  }

  void read_start() {
    grid_->starts = cells_marked({&start_symbol, 1});
    const auto start = file_.find("start");
    if (!start && starts_look_like_walls()) {
      file_.at("map").fail(std::format(
          "'@' marks a start, but this map has {} of them and no '#', as if they were walls; "
          "replace them with '#', or write start = \"@\" if they are starts",
          grid_->starts.size()));
    }
    if (start && start->canonical() != "\"@\"") {
      const int cell = cell_at(*start);
      if (!grid_->starts.empty()) start->fail("the map marks the start already, with '@'");
      if (grid_->drawn[cell].terrain == Terrain::wall) start->fail("the start is in a wall");
      grid_->starts = {cell};
    }
    if (grid_->starts.empty()) grid_->starts = cells_marked(".");
    if (grid_->starts.empty()) file_.fail("the map has no floor to start on; give 'start'");
    if (grid_->random_walls > 0 && !grid_->alphabet.background()) {
      file_.at("walls").fail("the map has no floor to put walls on");
    }
  }

  [[nodiscard]] int cell_at(const Setting& place) const {
    const std::vector<Setting> numbers = place.items();
    if (numbers.size() != 2) place.fail("a cell is [row, column], counted from 0");
    return static_cast<int>(numbers[0].integer(0, sensor_.rows - 1) * sensor_.columns +
                            numbers[1].integer(0, sensor_.columns - 1));
  }

  /// One cell, or a list of them.
  [[nodiscard]] std::vector<int> cells_at(const Setting& list) const {
    std::vector<Setting> items = list.items();
    if (items.empty() || !items[0].is_array()) items = {list};
    std::vector<int> cells;
    for (const Setting& item : items) {
      if (symbols_[cell_at(item)] != '.' || contains(cells, cell_at(item)))
        item.fail("this cell is not plain floor, or is listed twice");
      cells.push_back(cell_at(item));
    }
    return cells;
  }

  void read_region(const Setting& region) {
    const std::vector<std::string> names = read_names(region.at("name"));
    const Label label = declare(*grid_, names, region.at("name"));
    name_in_legend(label, names[0][0]);

    const auto marks = region.find("on");
    if (marks && region.find("at")) marks->fail("give one of 'on' and 'at'");
    const std::vector<int> spots =
        region.find("at") ? cells_at(region.at("at")) : cells_marked(marks ? marks->text() : ".");
    const int count =
        region.integer_or("count", region.find("at") ? static_cast<int>(spots.size()) : 1, 1,
                          side_limit * side_limit);
    if (count > std::ssize(spots)) {
      region.fail(std::format("{} cells of '{}' cannot be placed: there is room for {}", count,
                              names[0], spots.size()));
    }
    if (grid_->scatters.empty() || grid_->scatters.back().spots != spots) {
      grid_->scatters.push_back({spots});
    }
    std::vector<Cell>& cells = grid_->scatters.back().cells;
    cells.insert(cells.end(), count, {label});
  }

  /// Gives a scattered label a symbol for traces: its initial, if that is free.
  void name_in_legend(Label label, char initial) {
    if (contains(grid_->legend | std::views::values, label)) return;
    const std::string wishes = initial + std::string(
                                             "abcdefghijklmnopqrstuwxyzABCDEFGHIJKLMNOPQRST"
                                             "UVWXYZ0123456789!$%&*+-/:;=_|~()[]{}");
    for (const char symbol : wishes) {
      const bool taken = grid_->legend.contains(symbol) ||
                         contains(std::string_view(".#@<>^?"), symbol) ||
                         (symbol == 'v' && sensor_.has_one_way);
      if (taken || symbol <= ' ') continue;
      grid_->legend[symbol] = label;
      return;
    }
  }

  void read_view() {
    const int side = std::max(sensor_.rows, sensor_.columns);
    const int whole = std::max(3, sensor_.wrap ? side | 1 : 2 * side - 1);
    const int view = file_.integer_or("view", whole, 3, 2 * side_limit);
    if (view % 2 == 0)
      file_.at("view").fail("'view' must be odd, since the agent is at its centre");
    sensor_.sight = std::min(view, whole) / 2;
    sensor_.window = std::min({view, whole, CellSensor::window_limit});
  }

  /// A world whose layouts are this rare would hang at some reset, so it is refused now.
  void check_placement() const {
    Random random;
    GridLayout layout;
    std::vector<int> scratch;
    int found = 0;
    const int attempts = std::clamp(10'000'000 / sensor_.place_count(), 100, 5000);
    for (int attempt = 0; attempt < attempts && found < 3; ++attempt) {
      found += grid_->try_layout(random, layout, scratch) ? 1 : 0;
    }
    if (found == 3) return;
    file_.fail(std::format("the regions and walls cannot be placed on this grid{}; use fewer",
                           grid_->clear_paths ? " with clear paths to every cell" : ""));
  }

  void describe() {
    std::string terrain;
    for (const Cell cell : grid_->drawn) terrain += terrain_symbols[static_cast<int>(cell.terrain)];
    const bool bare = terrain.find_first_not_of('.') == std::string::npos;
    grid_->traits = {{"size", std::format("{}×{}", sensor_.rows, sensor_.columns)},
                     {"wrap", std::format("{}", sensor_.wrap)},
                     {"view", std::to_string(2 * sensor_.sight + 1)},
                     {"drawn walls", bare ? "none" : fingerprint(terrain)},
                     {"random walls", std::to_string(grid_->random_walls)}};
  }

  const Setting& file_;
  std::filesystem::path folder_;
  std::shared_ptr<Grid> grid_ = std::make_shared<Grid>();
  CellSensor& sensor_ = grid_->sensor.emplace<CellSensor>();
  std::string symbols_;
  std::string floor_symbols_{start_symbol};
};

}  // namespace

std::shared_ptr<World> read_grid(const Setting& file, const std::filesystem::path& folder) {
  return GridReader(file, folder).read();
}

}  // namespace genz
