#pragma once

#include <string>
#include <vector>

#include "genz/env/world.hpp"
#include "genz/methods/common_recipe.hpp"
#include "genz/observe/observer.hpp"

namespace genz {

/// What a network's raw outputs mean.
enum class OutputForm : std::uint8_t {
  plain,  ///< a plain Gaussian, a linear value and a sigmoid risk
  paper,  ///< a bounded Gaussian, a softplus value and a linear risk
};

inline const std::vector<std::string> sensor_names{"compact", "paper", "encoded", "general"};
inline const std::vector<std::string> output_form_names{"plain", "paper"};
inline const std::vector<std::string> activation_names{"none", "relu", "tanh", "softplus"};

/// Everything that decides how GenZ-LTL trains. presets/default.toml explains each setting.
struct Recipe : CommonRecipe {
  // The network.
  ObservationForm sensors = ObservationForm::compact;
  OutputForm outputs = OutputForm::plain;
  std::vector<int> convolutions;
  Activation activation = Activation::relu;
  std::vector<int> actor;
  std::vector<int> critics;

  // The subgoals.
  int most_avoided = 0;
  bool avoid_any_subset = false;
  float place_share = 0;
  float hint_share = 0;
  float stay_share = 0;
  float idle_share = 0;
  float leave_share = 0;
  float confined_share = 0;
  bool avoid_all = false;
  bool generated_worlds = false;
  bool guided = false;
  bool quick_physics = false;

  // The objective.
  float value_clip = 0;
  float risk_weight = 0;
  bool combine_advantages = false;
  float risk_limit = 0;
  float multiplier_weight = 0;
  float multiplier_least = 0;
  float multiplier_most = 0;
  bool summed_cost = false;
  bool explore_first = false;

  float channel_edge = 1;  ///< no setting: a probe measures it, for SubgoalObserver::channel_edge

  /// The `default` preset, then `preset` (a built-in name or a file), then each KEY=VALUE of
  /// `overrides`, for this world.
  static Recipe load(const std::string& preset, const World& world,
                     const std::vector<std::string>& overrides = {});

  /// The recipe that `text` gives in full, as to_toml() writes it, and then the overrides.
  static Recipe parse(const std::string& text, const World& world,
                      const std::vector<std::string>& overrides);

  /// The general form among zones is rewarded for each metre of progress, since its goals may be
  /// too far off for a discounted reward to be felt.
  static bool rewards_progress(const WorldSpec& world, ObservationForm sensors) {
    return sensors == ObservationForm::general &&
           std::holds_alternative<RegionSensor>(world.sensor);
  }

  /// Every setting, as a preset file.
  [[nodiscard]] std::string to_toml() const;
};

}  // namespace genz
