#include <algorithm>

#include "genz/methods/genz/policy.hpp"
#include "genz/nn/workspace.hpp"

namespace genz {
namespace {

/// Runs GenZ-LTL's network, and takes its most likely actions.
class GenzRunner final : public SubgoalPolicy {
 public:
  GenzRunner(const GenzPolicy& policy, const Assignment& assignment)
      : policy_(policy),
        world_(assignment.world),
        observer_(make_subgoal_observer(assignment.world, policy.sensors, assignment.envs)),
        workspace_(policy.network, rows, Workspace::Purpose::deciding),
        observations_(rows * observer_->shape.size()),
        outputs_(policy.network.outputs(), rows),
        answers_(policy.distribution.action_size(), rows) {
    repeat = policy.hold;
    reads_accelerations = policy.sensors == ObservationForm::paper;
    reads_estimates = policy.sensors == ObservationForm::general;
  }

  void set_detour(int env, const std::optional<Detour>& detour) override {
    observer_->set_detour(env, detour);
  }

  void set_subgoal(const Percept& percept, const Subgoal& subgoal, bool starts_episode) override {
    observer_->set_subgoal(percept, subgoal, starts_episode);
  }

  void act(const Percepts& percepts, std::span<const int> envs, ColumnView actions) override {
    for (std::size_t first = 0; first < envs.size(); first += rows) {
      const std::span<const int> some = envs.subspan(first, std::min(rows, envs.size() - first));
      observer_->observe(percepts, some, observations_.data());
      workspace_.decide(observations_.data(), some.size(), outputs_);
      policy_.distribution.mode(outputs_, some.size(), answers_);
      observer_->decode(some, answers_, actions);
    }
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
        observer_->preview({percepts, env}, *subgoal,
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

  void archive(Archive& archive) override { archive(*observer_); }

 private:
  static constexpr std::size_t rows = 32;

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
  float steps_per_nat_ = -static_cast<float>(policy_.hold) / std::log(policy_.discount);
  std::unique_ptr<SubgoalObserver> observer_;
  Workspace workspace_;
  AlignedVector<float> observations_;
  Columns outputs_;
  Columns answers_;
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
