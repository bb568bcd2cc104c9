// Observations of a grid.
#include "genz/observe/by_sensor.hpp"
#include "genz/observe/cell_window.hpp"

namespace genz {
namespace {

/// Of the goals beyond the window, this many of the nearest are shown.
constexpr std::size_t far_goal_limit = 16;

CellSensor widened(CellSensor sensor) {
  sensor.window = CellSensor::window_limit;
  sensor.has_terrain = sensor.has_one_way = true;
  return sensor;
}

void copy_choices(std::span<const int> envs, ColumnView answers, ColumnView actions) {
  for (std::size_t row = 0; row < envs.size(); ++row) actions[0][envs[row]] = answers[0][row];
}

/// The window, with a channel to reach, one to avoid, and then the terrain's. The paper's form has
/// one channel of shades. The general form has the same window and channels in every grid.
class ReducedCells final : public SubgoalObserver {
 public:
  ReducedCells(const WorldSpec& world, const CellSensor& sensor, ObservationForm form, int envs)
      : alphabet_(world.alphabet),
        sensor_(form == ObservationForm::general ? widened(sensor) : sensor),
        window_(sensor_),
        aims_(envs) {
    shape = {sensor_.window, sensor_.window,
             form == ObservationForm::paper ? 1 : 2 + window_.terrain_channels()};
    // A single environment may be a controller's, which must not allocate in a step.
    if (envs != 1) return;
    for (Aim* aim : {aims_.data(), &previewed_}) aim->far_goals.reserve(sensor.place_count() + 1);
  }

  void set_subgoal(const Percept& percept, const Subgoal& subgoal, bool /*starts*/) override {
    aim_at(percept, subgoal, aims_[percept.env]);
  }

  void observe(const Percepts& percepts, std::span<const int> envs, float* rows) override {
    for (const int env : envs) {
      draw({percepts, env}, aims_[env], rows);
      rows += shape.size();
    }
  }

  void preview(const Percept& percept, const Subgoal& subgoal, float* row) override {
    aim_at(percept, subgoal, previewed_);
    draw(percept, previewed_, row);
  }

  void decode(std::span<const int> envs, ColumnView answers, ColumnView actions) const override {
    copy_choices(envs, answers, actions);
  }

  [[nodiscard]] TracedObservation trace(const graph::Inputs& inputs) const override {
    return {trace_window(inputs, window_, alphabet_, shape.channels), inputs.memory,
            std::identity()};
  }

  void archive(Archive& archive) override { archive(aims_); }

 private:
  enum Role : std::uint8_t { plain, to_reach, to_avoid };

  /// A subgoal, in the form that is quickest to draw.
  struct Aim {
    std::array<Role, label_limit> roles{};
    int waypoint = nowhere;
    std::vector<int> far_goals;  ///< cells to reach that may lie outside the window

    void archive(Archive& archive) { archive(roles, waypoint, far_goals); }
  };

  void aim_at(const Percept& percept, const Subgoal& subgoal, Aim& aim) const {
    aim.waypoint = subgoal.waypoint;
    for (int label = 0; label < alphabet_.size(); ++label)
      aim.roles[label] = subgoal.avoid[label] ? to_avoid : subgoal.reach[label] ? to_reach : plain;
    std::vector<int>& goals = aim.far_goals;
    goals.clear();
    if (sensor_.window_covers_all()) return;
    if (subgoal.waypoint != nowhere) goals.push_back(subgoal.waypoint);
    if (subgoal.reach.none() || sensor_.sight <= sensor_.window / 2) return;
    std::ranges::copy_if(percept.all.named_cells[percept.env], std::back_inserter(goals),
                         [&](int cell) { return subgoal.reach[percept.cells()[cell].label]; });
    if (goals.size() <= far_goal_limit) return;
    std::ranges::partial_sort(goals, goals.begin() + far_goal_limit, {}, [&](int cell) {
      const auto [down, across] = sensor_.offset(percept.place(), cell);
      return std::pair(std::abs(down) + std::abs(across), cell);
    });
    goals.resize(far_goal_limit);
  }

  void draw(const Percept& percept, const Aim& aim, float* pixels) const {
    switch (shape.channels) {
      case 1:
        draw_window<1>(percept, aim, pixels);
        pixels[shape.size() / 2] = agent_shade;
        break;
      case 2:
        draw_window<2>(percept, aim, pixels);
        break;
      case 3:
        draw_window<3>(percept, aim, pixels);
        break;
      default:
        draw_window<5>(percept, aim, pixels);
    }
    draw_far_goals(percept, aim, pixels);
  }

  template <int Channels>
  void draw_window(const Percept& percept, const Aim& aim, float* pixels) const {
    static constexpr std::array<float, 3> shade{0, reach_shade, avoid_shade};
    static constexpr std::array<std::array<float, 2>, 3> flags{{{0, 0}, {1, 0}, {0, 1}}};
    const Cell* cells = percept.cells().data();
    const int border = window_.unseen_border();
    const int side = sensor_.window - 2 * border;
    if (border > 0) std::fill_n(pixels, shape.size(), 0.0F);
    for (int y = border; y < border + side; ++y) {
      float* pixel = pixels + (y * sensor_.window + border) * Channels;
      for (const int index : window_.row(percept.place(), y).subspan(border, side)) {
        const bool outside = Channels != 2 && index == nowhere;
        const Cell cell = outside ? Cell{0, Terrain::wall} : cells[index];
        Role role = index == aim.waypoint ? to_reach : aim.roles[cell.label];
        if (Channels != 2 && cell.terrain == Terrain::wall) role = Channels == 1 ? to_avoid : plain;
        if constexpr (Channels == 1) {
          *pixel++ = shade[role];
        } else {
          pixel = std::copy_n(flags[role].begin(), 2, pixel);
          pixel = std::copy_n(terrain_features[static_cast<int>(cell.terrain)].begin(),
                              Channels - 2, pixel);
        }
      }
    }
  }

  /// A goal that is in sight but past the window shows faintly on its rim, as on a compass.
  void draw_far_goals(const Percept& percept, const Aim& aim, float* pixels) const {
    const int rim = sensor_.window / 2;
    for (const int goal : aim.far_goals) {
      const auto [down, across] = sensor_.offset(percept.place(), goal);
      const int distance = std::max(std::abs(down), std::abs(across));
      if (distance <= rim || (distance > sensor_.sight && goal != aim.waypoint)) continue;
      const float shrink = static_cast<float>(rim) / static_cast<float>(distance);
      const long y = rim + std::lround(shrink * static_cast<float>(down));
      const long x = rim + std::lround(shrink * static_cast<float>(across));
      float& pixel = pixels[(y * sensor_.window + x) * shape.channels];
      pixel = std::max(pixel, far_goal_shade * shrink);
    }
  }

  const Alphabet& alphabet_;
  CellSensor sensor_;
  CellWindow window_;
  std::vector<Aim> aims_;
  Aim previewed_;
};

/// The window, with a channel for each proposition and then the terrain's.
class AllCells final : public FullObserver {
 public:
  AllCells(const WorldSpec& world, const CellSensor& sensor, Form form) : window_(sensor) {
    const int names = static_cast<int>(world.alphabet.propositions().size());
    const int area = sensor.window * sensor.window;
    layout = {names, area, window_.terrain_channels() * area};
    if (form == Form::channels) {
      shape = {.channels = layout.size()};
      channel_stride_ = area;
    } else {
      shape = {sensor.window, sensor.window, names + window_.terrain_channels()};
      cell_stride_ = shape.channels;
    }
    for (const std::vector<int>& members : world.alphabet.members()) {
      channels_.push_back(
          members.empty() ? Shown() : Shown{members[0], 1, {members.begin() + 1, members.end()}});
    }
  }

  void observe(const Percepts& percepts, std::span<const int> envs, float* rows) override {
    for (const int env : envs) {
      std::fill_n(rows, shape.size(), 0.0F);
      draw({percepts, env}, rows);
      rows += shape.size();
    }
  }

  void decode(std::span<const int> envs, ColumnView answers, ColumnView actions) const override {
    copy_choices(envs, answers, actions);
  }

 private:
  /// The channels of a label's propositions.
  struct Shown {
    int first = 0;
    float value = 0;  ///< in the first
    std::vector<int> others;
  };

  void draw(const Percept& percept, float* pixel) const {
    const int terrain_channels = window_.terrain_channels();
    const Cell* cells = percept.cells().data();
    for (int y = 0; y < window_.sensor.window; ++y) {
      for (const int index : window_.row(percept.place(), y)) {
        const Cell cell = index == nowhere ? Cell{0, Terrain::wall} : cells[index];
        // A blank cell writes a harmless 0, which is quicker than telling it from the others.
        const auto& [first, value, others] = channels_[cell.label];
        const bool open = terrain_channels == 0 || cell.terrain != Terrain::wall;
        pixel[first * channel_stride_] = open ? value : 0;
        for (const int other : others) pixel[other * channel_stride_] = open ? 1 : 0;
        for (int channel = 0; channel < terrain_channels; ++channel)
          pixel[(layout.propositions + channel) * channel_stride_] =
              terrain_features[static_cast<int>(cell.terrain)][channel];
        pixel += cell_stride_;
      }
    }
  }

  CellWindow window_;
  int cell_stride_ = 1;
  int channel_stride_ = 1;
  std::vector<Shown> channels_;  ///< by label
};

}  // namespace

std::unique_ptr<SubgoalObserver> subgoal_observer(const WorldSpec& world, const CellSensor& sensor,
                                                  ObservationForm form, int envs) {
  if (form == ObservationForm::encoded) return encoded_observer(world, envs);
  return std::make_unique<ReducedCells>(world, sensor, form, envs);
}

std::unique_ptr<FullObserver> full_observer(const WorldSpec& world, const CellSensor& sensor,
                                            FullObserver::Form form) {
  return std::make_unique<AllCells>(world, sensor, form);
}

}  // namespace genz
