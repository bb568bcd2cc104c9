#pragma once

#include <functional>

#include "genz/world/world.hpp"

namespace genz {

class CustomWorld;

/// What a user's simulation says of its copies. It checks all that it is given.
class Frame {
 public:
  explicit Frame(const CustomWorld& world, int copies);

  /// Each copy has a flag and a channel for every proposition.
  void set(std::span<const bool> truths, std::span<const float> readings,
           std::span<const float> channels);

  /// A copy's readings, and then its channels.
  [[nodiscard]] float* row(int copy) { return &rows_[static_cast<std::size_t>(copy) * row_size_]; }

  std::vector<Label> labels;
  std::vector<Ending> endings;

 private:
  [[nodiscard]] Label label_of(std::span<const bool> truths) const;

  const CustomWorld& world_;
  int row_size_;
  std::vector<float> rows_;
};

/// The user's own simulator. Each call leaves the frame up to date.
struct Simulation {
  int copies = 0;
  std::function<void(std::uint32_t seed, Frame&)> reset;

  /// `actions` has a row a copy. What becomes of a copy that is not active does not matter.
  std::function<void(std::span<const float> actions, std::span<const std::uint8_t> active, Frame&)>
      step;
};

/// A world of which we know only the readings, and a channel for each proposition.
///
/// The policy sees the readings, the greatest of the channels to reach and of those to avoid, and
/// whether the blank label is to be reached or avoided. An `encoded` world is the paper's fallback:
/// it has the `encoded` sensors.
class CustomWorld final : public World {
 public:
  /// The blueprint is JSON: name, propositions, labels, readings, channel, encoded, horizon, and
  /// either choices or the controls' low and high. With no simulation, the world can only mimic.
  explicit CustomWorld(const std::string& description, Simulation user_simulation = {});

  [[nodiscard]] std::unique_ptr<VectorEnv> batch(int envs, ObservationForm sensors) const override;
  [[nodiscard]] Shape readings(ObservationForm sensors) const override;
  [[nodiscard]] Shape full_readings() const override { return {.channels = measurement_size()}; }
  [[nodiscard]] ChannelLayout channel_layout() const override;
  [[nodiscard]] int measurement_size() const override;

  Simulation simulation;
  int own_readings = 0;
  int channel = 0;  ///< numbers in each
  bool encoded = false;
  std::vector<float> low;
  std::vector<float> high;
  std::vector<std::vector<int>> members;  ///< the propositions of each label
};

}  // namespace genz
