#pragma once

#include "genz/world/grid.hpp"

namespace genz {

/// The environments of a Grid. Its motion and telemetry are in grid_batch.cpp, what a policy senses
/// in grid_readings.cpp, and what a planner knows in grid_chart.cpp.
class GridBatch : public VectorEnv {
 public:
  GridBatch(const Grid& grid, int envs, ObservationForm sensors);

  void reset(int env, Random random) override;
  void reset_to(int env, const Scene& scene, const State& state) override;
  void restart(int env) override;
  void step(ColumnView actions, std::span<const std::uint8_t> active) override;
  void set_subgoal(int env, const Subgoal& subgoal) override;
  void observe(std::span<const int> envs, float* rows) override;
  void observe_everything(float* rows) override;
  void observe_channels(std::span<const int> envs, float* rows) override;
  void interpret(std::span<const int> envs, ColumnView answers, ColumnView actions) const override;
  bool survey(int env, Chart& chart) override;
  int pick_place(int env, bool near, Random& random) const override;
  void telemetry(int env, float* row) override;
  void mimic(int env, const float* row, Label label) override;
  [[nodiscard]] Scene scene(int env) const override;
  [[nodiscard]] State state(int env) const override;

 private:
  /// What a cell means for the environment's focus.
  enum Role : std::uint8_t { plain, to_reach, to_avoid };

  struct EnvState {
    GridLayout layout;
    std::array<Role, label_limit> roles{};
    int target = nowhere;
    std::vector<int> regions;  ///< the cells that have a name, if some may lie outside the window
    std::vector<int> goals;    ///< cells to reach that may lie outside the window
  };

  /// The channels of a label's propositions.
  struct Shown {
    int first = 0;
    float reading = 0;  ///< in the first
    std::vector<int> others;
  };

  /// On an open grid the policy finds its own way to any cell. Elsewhere it is led in short legs.
  [[nodiscard]] bool is_open() const { return grid_.window_covers_all() && !grid_.has_terrain; }
  [[nodiscard]] int lead() const {
    return is_open() ? grid_.window : std::min(3, grid_.window / 2);
  }

  void list_regions(int env);
  void arrive(int env, int cell);
  [[nodiscard]] std::span<const int> window_row(int env, int y) const;
  template <int Channels>
  void draw_window(int env, float* pixel) const;
  void draw_channels(int env, float* pixel, int cell_stride, int channel_stride) const;
  [[nodiscard]] std::pair<int, int> offset(int from, int to) const;
  void draw_far_goals(int env, float* pixels) const;
  void discover(int env, int cell, Chart& chart) const;

  const Grid& grid_;
  ObservationForm sensors_;
  Shape shape_;
  std::vector<EnvState> envs_;
  std::vector<int> padded_;
  std::vector<Shown> channels_;  ///< by label
  std::vector<int> scratch_;
};

}  // namespace genz
