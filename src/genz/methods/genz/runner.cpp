#include <algorithm>

#include "genz/methods/genz/policy.hpp"
#include "genz/nn/workspace.hpp"

namespace genz {
namespace {

/// A gain in value that is smaller than this is no progress.
constexpr float least_gain = 1e-3F;

/// A choice whose logit is this far below the best is never drawn: rare choices are the mistakes.
constexpr float widest_logit_gap = 4;

/// Draws grow bolder until a stall has lasted this many times as long again.
constexpr float stalls_to_urgency = 3;

/// Added to a control's spread, this about triples its deviation.
constexpr float most_widening = 1.2F;

/// Runs GenZ-LTL's network, and takes its most likely actions. Those can pace to and fro for ever,
/// or balance before an obstacle. So while the value has stalled, it draws them as in training.
class GenzRunner final : public SubgoalPolicy {
 public:
  GenzRunner(const GenzPolicy& policy, const Assignment& assignment)
      : policy_(policy),
        world_(assignment.world),
        observer_(make_subgoal_observer(assignment.world, policy.sensors, assignment.envs,
                                        policy.channel_edge)),
        workspace_(policy.network, rows, Workspace::Purpose::deciding),
        observations_(rows * observer_->shape.size()),
        outputs_(policy.network.outputs(), rows),
        answers_(policy.distribution.action_size(), rows),
        attempts_(assignment.envs) {
    repeat = policy.hold;
    reads_accelerations = policy.sensors == ObservationForm::paper;
    reads_estimates = policy.sensors == ObservationForm::general;
  }

  void set_detour(int env, const std::optional<Detour>& detour) override {
    observer_->set_detour(env, detour);
    attempts_[env].detour_length = detour ? detour->length : 0;
  }

  void set_subgoal(const Percept& percept, const Subgoal& subgoal, bool starts_episode) override {
    observer_->set_subgoal(percept, subgoal.avoiding(final_labels_), starts_episode);
    Attempt& own = attempts_[percept.env];
    if (starts_episode) own = {};
    if (own.reach != subgoal.reach || own.waypoint != subgoal.waypoint)
      own = {.random = own.random, .reach = subgoal.reach, .waypoint = subgoal.waypoint};
  }

  void act(const Percepts& percepts, std::span<const int> envs, ColumnView actions) override {
    for (std::size_t first = 0; first < envs.size(); first += rows) {
      const std::span<const int> some = envs.subspan(first, std::min(rows, envs.size() - first));
      observer_->observe(percepts, some, observations_.data());
      workspace_.decide(observations_.data(), some.size(), outputs_);
      policy_.distribution.mode(outputs_, some.size(), answers_);
      for (std::size_t row = 0; row < some.size(); ++row) {
        watch_value({percepts, some[row]}, row);
        if (has_stalled(some[row])) draw_action(some[row], row);
      }
      observer_->decode(some, answers_, actions);
    }
  }

  /// The value has failed to rise for as many decisions as the discount looks ahead.
  [[nodiscard]] bool has_stalled(int env) const override {
    return static_cast<float>(attempts_[env].decisions_since_best) * (1 - policy_.discount) > 1;
  }

  /// The paper's critics have never been shown a waypoint. One that was rewarded for progress says
  /// nothing of how long a route is.
  [[nodiscard]] bool can_evaluate(const Subgoal& subgoal) const override {
    return subgoal.waypoint == nowhere ||
           (policy_.form != OutputForm::paper && price_of_metre_ == 0);
  }

  void evaluate(const Percepts& percepts, std::span<const Query> queries,
                std::vector<SubgoalValue>& values) override {
    for (std::size_t first = 0; first < queries.size(); first += rows) {
      const std::size_t count = std::min(rows, queries.size() - first);
      for (std::size_t row = 0; row < count; ++row) {
        const auto [env, subgoal] = queries[first + row];
        observer_->preview({percepts, env}, subgoal->avoiding(final_labels_),
                           &observations_[row * observer_->shape.size()]);
      }
      workspace_.decide(observations_.data(), count, outputs_);
      policy_.read_critics(outputs_, count);
      for (std::size_t row = 0; row < count; ++row) {
        const auto [env, subgoal] = queries[first + row];
        values.push_back(value_in(row));
        if (price_of_metre_ > 0 && subgoal->reach.any())
          values.back().value -=
              price_of_metre_ * world_.distance_to({percepts, env}, subgoal->reach);
      }
    }
  }

  void archive(Archive& archive) override { archive(*observer_, attempts_); }

 private:
  static constexpr std::size_t rows = 32;

  struct Attempt {
    Random random = Random(0);  ///< the same in every episode, so that an agent stays deterministic
    LabelSet reach;
    int waypoint = nowhere;
    float detour_length = 0;
    float best_value = -INFINITY;
    int decisions_since_best = 0;
  };

  void watch_value(const Percept& percept, std::size_t row) {
    Attempt& own = attempts_[percept.env];
    const auto* regions = std::get_if<RegionSensor>(&world_.sensor);
    // Where the engine knows the dynamics, a planner that sets waypoints recovers by itself.
    const bool is_led =
        own.waypoint != nowhere && regions != nullptr && !regions->has_known_dynamics;
    if (own.reach.none() && !is_led) return;

    float value = outputs_[policy_.column(GenzPolicy::value)][row];
    if (price_of_metre_ > 0) {
      const Point here = percept.position();
      const float metres = !is_led ? world_.distance_to(percept, own.reach)
                           : own.detour_length > 0
                               ? own.detour_length
                               : distance(here, regions->core(percept, own.waypoint).centre());
      value -= price_of_metre_ * metres;
    }
    const bool has_risen = value > own.best_value + least_gain;
    own.best_value = has_risen ? value : own.best_value;
    own.decisions_since_best = has_risen ? 0 : own.decisions_since_best + 1;
  }

  void draw_action(int env, std::size_t row) {
    const ActionDistribution& distribution = policy_.distribution;
    const Attempt& own = attempts_[env];
    const float stalls = static_cast<float>(own.decisions_since_best) * (1 - policy_.discount);
    const float urgency = std::min((stalls - 1) / stalls_to_urgency, 1.0F);

    const ColumnView logits = outputs_.from_column(2 * distribution.controls()).from_row(row);
    float best = -INFINITY;
    for (int choice = 0; choice < distribution.choices(); ++choice)
      best = std::max(best, *logits[choice]);
    for (int choice = 0; choice < distribution.choices(); ++choice) {
      const float gap = (best - *logits[choice]) / (1 + urgency);
      *logits[choice] = gap > widest_logit_gap ? -50 : -gap;
    }
    // A waypoint has a route, so a robot that still stands is shaken harder.
    for (int control = 0; own.waypoint != nowhere && control < distribution.controls(); ++control)
      outputs_[distribution.controls() + control][row] += most_widening * urgency;
    distribution.sample(outputs_.from_row(row), 1, attempts_[env].random, answers_.from_row(row));
  }

  [[nodiscard]] SubgoalValue value_in(std::size_t row) const {
    const auto estimate = [&](GenzPolicy::Critic critic) {
      return outputs_[policy_.column(critic)][row];
    };
    SubgoalValue value{estimate(GenzPolicy::value), estimate(GenzPolicy::risk),
                       estimate(GenzPolicy::multiplier)};
    // V_r ≈ γ^(steps / hold), so its logarithm gives the steps that the subgoal takes.
    value.steps = -steps_per_nat_ * std::log(std::max(value.worth(), 0.01F));
    return value;
  }

  const GenzPolicy& policy_;
  const WorldSpec& world_;
  float price_of_metre_ = policy_.price_of_metre(world_);
  LabelSet final_labels_ = policy_.goal_rules(world_).final_labels;
  float steps_per_nat_ = -static_cast<float>(policy_.hold) / std::log(policy_.discount);
  std::unique_ptr<SubgoalObserver> observer_;
  Workspace workspace_;
  AlignedVector<float> observations_;
  Columns outputs_;
  Columns answers_;
  std::vector<Attempt> attempts_;
};

}  // namespace

std::unique_ptr<SubgoalPolicy> GenzPolicy::runner(const Assignment& assignment) const {
  return std::make_unique<GenzRunner>(*this, assignment);
}

std::unique_ptr<Agent> GenzPolicy::agent(const Assignment& assignment,
                                         const Planning& planning) const {
  return planning_agents(planning, std::bind_front(&GenzPolicy::runner, this),
                         shows_waypoints(assignment.world, sensors))(assignment);
}

}  // namespace genz
