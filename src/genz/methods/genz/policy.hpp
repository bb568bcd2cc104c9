#pragma once

#include "genz/learn/distribution.hpp"
#include "genz/learn/losses.hpp"
#include "genz/methods/genz/recipe.hpp"
#include "genz/methods/policy.hpp"

namespace genz {

ActionDistribution distribution_for(const ActionSpace& actions, OutputForm form);

/// GenZ-LTL's network. Its outputs are the action distribution's parameters and then three critics.
class GenzPolicy final : public Policy {
 public:
  enum Critic : std::uint8_t {
    value,       ///< V_r, the discounted chance of reaching the subgoal
    risk,        ///< V_h, the discounted chance of a violation
    multiplier,  ///< λ
    critic_count
  };

  /// An untrained policy for a world, with all its weights zero.
  GenzPolicy(const World& world, const Recipe& settings, Precision precision = Precision::fp32);

  explicit GenzPolicy(const TensorFile& file);

  [[nodiscard]] int column(Critic critic) const { return distribution.parameters() + critic; }
  [[nodiscard]] Link link(Critic critic) const;

  /// Turns the critics' outputs into estimates in place, each within its range.
  void read_critics(ColumnView outputs, std::size_t count) const;

  [[nodiscard]] std::string default_planner(const World& world) const override {
    return genz::default_planner(shows_waypoints(world, sensors) || model_for(world));
  }
  [[nodiscard]] graph::Recording trace(const World& world) const override;
  [[nodiscard]] int action_repeat() const override { return hold; }

  /// A value that was learned from progress tells only of time lost on the way. Subgoals are ranked
  /// by that less this much for each metre to go. It is 0 for any other policy.
  [[nodiscard]] float price_of_metre(const WorldSpec& world) const;

  [[nodiscard]] GoalRules goal_rules(const WorldSpec& world) const override;

  /// The policy must outlive it.
  [[nodiscard]] std::unique_ptr<SubgoalPolicy> runner(const Assignment& assignment) const;

  Network network;
  ActionDistribution distribution;
  ObservationForm sensors;
  OutputForm form;
  int hold;        ///< world steps for which an action is kept, unless the label changes
  float discount;  ///< for that many steps
  float multiplier_least;
  float multiplier_most;
  bool summed_cost;        ///< V_h is a discounted sum, with no upper bound
  float channel_edge = 1;  ///< for its observer
  bool reaches_sets;       ///< it was trained on goals of several labels

  /// The names in each label on which the world ended every episode in training. The policy is
  /// always shown these as hazards, unless they are its goal.
  std::vector<std::vector<std::string>> final_labels;

 private:
  /// Flags for labels or propositions tie it to these labels, each a list of propositions by index.
  std::optional<std::vector<std::vector<int>>> labels_;

  void write(TensorFile& file) const override;
  [[nodiscard]] std::string mismatch(const World& world) const override;
  [[nodiscard]] std::unique_ptr<Agent> agent(const Assignment& assignment,
                                             const Planning& planning) const override;
};

}  // namespace genz
