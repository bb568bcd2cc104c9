#include "genz/core/json.hpp"
#include "genz/env/layout_json.hpp"
#include "genz/worlds/grid/grid.hpp"

namespace genz {
namespace {

class GridEnv final : public VectorEnv, Layouts {
 public:
  GridEnv(const Grid& grid, int count)
      : grid_(grid), cells_(grid.cells()), percepts_(grid.make_percepts(count)), starts_(count) {}

  [[nodiscard]] const Percepts& percepts() const override { return *percepts_; }
  Layouts* layouts() override { return this; }

  void step(ColumnView actions, std::span<const std::uint8_t> active) override {
    for (const int env : percepts_->every_env) {
      if (active[env] == 0) continue;
      const int action = static_cast<int>(actions[0][env]);
      arrive(env, cells_.move(percepts_->cells[env], percepts_->places[env], action));
    }
  }

  void reset(int env, Random random) override {
    while (!grid_.try_layout(random, drawn_, scratch_)) {
    }
    start(env, drawn_);
  }

  void restart(int env) override { arrive(env, starts_[env]); }

  [[nodiscard]] std::string layout(int env) const override {
    const auto [row, column] = std::div(percepts_->places[env], cells_.columns);
    FloatJson layout{{"grid", drawing(env).tiles}, {"start", {row, column}}};
    for (const auto [symbol, label] : grid_.legend)
      layout["legend"][std::string{symbol}] = grid_.alphabet.names(label);
    return json_text(layout);
  }

  void set_layout(int env, const std::string& text) override {
    read_layout(text, grid_, "grid", [&](const FloatJson& layout) {
      const std::vector<float> first = layout.at("start");
      if (first.size() != 2) throw InputError("a layout's start is [row, column]");
      drawn_ = grid_.layout_of(layout.at("grid"), first[0], first[1]);
    });
    start(env, drawn_);
  }

  [[nodiscard]] Drawing drawing(int env) const override {
    std::array<char, label_limit> symbols{};
    symbols.fill('?');
    for (const auto [symbol, label] : grid_.legend) symbols[label] = symbol;
    Drawing drawing{.width = static_cast<float>(cells_.columns),
                    .height = static_cast<float>(cells_.rows),
                    .tiles = std::vector<std::string>(cells_.rows),
                    .legend = grid_.legend};
    for (int index = 0; const auto [label, terrain] : percepts_->cells[env]) {
      const bool bare = terrain != Terrain::floor || label == grid_.alphabet.background();
      drawing.tiles[index++ / cells_.columns] +=
          bare ? terrain_symbols[static_cast<int>(terrain)] : symbols[label];
    }
    return drawing;
  }

  [[nodiscard]] BodyState state(int env) const override {
    const auto [row, column] = std::div(percepts_->places[env], cells_.columns);
    return {0.5F * static_cast<float>(2 * column + 1 - cells_.columns),
            0.5F * static_cast<float>(cells_.rows - 2 * row - 1)};
  }

  void archive(Archive& archive) override { archive(*percepts_, starts_); }

 private:
  /// The layout is left with spare storage.
  void start(int env, GridLayout& layout) {
    percepts_->cells[env].swap(layout.cells);
    cells_.list_named_cells(grid_.alphabet, *percepts_, env);
    arrive(env, starts_[env] = layout.start);
  }

  void arrive(int env, int cell) {
    percepts_->places[env] = cell;
    percepts_->labels[env] = percepts_->cells[env][cell].label;
  }

  const Grid& grid_;
  const CellSensor& cells_;
  std::unique_ptr<Percepts> percepts_;
  std::vector<int> starts_;
  GridLayout drawn_;
  std::vector<int> scratch_;
};

}  // namespace

std::unique_ptr<VectorEnv> Grid::make_env(int count, bool /*with_accelerations*/) const {
  return std::make_unique<GridEnv>(*this, count);
}

}  // namespace genz
