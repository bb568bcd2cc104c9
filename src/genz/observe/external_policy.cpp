#include "genz/observe/external_policy.hpp"

#include <utility>

#include "genz/agent/agent.hpp"

namespace genz {
namespace {

class ExternalRunner final : public SubgoalPolicy {
 public:
  ExternalRunner(const ExternalPolicy& policy, const Assignment& assignment)
      : policy_(policy),
        world_(assignment.world),
        full_(make_full_observer(world_, FullObserver::Form::gymnasium)),
        reduced_(make_subgoal_observer(world_, ObservationForm::unmirrored, assignment.envs)),
        subgoals_(assignment.envs),
        starts_(assignment.envs, 1) {
    repeat = policy.repeat;
    reads_accelerations = reads_destination = true;
    yields_controls = false;
  }

  void set_subgoal(const Percept& percept, const Subgoal& subgoal, bool starts_episode) override {
    reduced_->set_subgoal(percept, subgoal, starts_episode);
    subgoals_[percept.env] = subgoal;
    if (starts_episode) starts_[percept.env] = 1;
  }

  void set_detour(int env, const std::optional<Detour>& detour) override {
    reduced_->set_detour(env, detour);
  }

  void act(const Percepts& percepts, std::span<const int> envs, ColumnView actions) override {
    for (const int env : envs) add_row(env, &subgoals_[env]);
    const float* answer = ask(policy_.act, percepts, world_.actions.size);
    try {
      for (const int env : envs) {
        for (int control = 0; control < world_.actions.size; ++control)
          actions[control][env] = world_.actions.admit(*answer++, control);
        starts_[env] = 0;
      }
    } catch (const InputError& error) {
      throw InputError("in what {}.act returned, {}", policy_.name, error.what());
    }
  }

  [[nodiscard]] bool can_evaluate(const Subgoal& /*subgoal*/) const override {
    return policy_.value != nullptr;
  }

  void evaluate(const Percepts& percepts, std::span<const Query> queries,
                std::vector<SubgoalValue>& values) override {
    for (const auto [env, subgoal] : queries) add_row(env, subgoal);
    for (const float value : std::span(ask(policy_.value, percepts, 1), queries.size())) {
      if (std::isnan(value))
        throw InputError("in what {}.value returned, a value is not a number", policy_.name);
      values.push_back({value});
    }
  }

  void archive(Archive& archive) override { archive(*reduced_, subgoals_, starts_); }

 private:
  struct Rows {
    std::vector<int> envs;
    std::vector<const Subgoal*> subgoals;
    std::vector<std::uint8_t> starts;
  };

  void add_row(int env, const Subgoal* subgoal) {
    rows_.envs.push_back(env);
    rows_.subgoals.push_back(subgoal);
    rows_.starts.push_back(starts_[env]);
  }

  /// Takes the rows, so that none is left if the policy throws.
  const float* ask(const ExternalPolicy::Call& call, const Percepts& percepts, int width) {
    const Rows rows = std::exchange(rows_, {});
    answers_.resize(rows.envs.size() * width);
    call({world_, percepts, *full_, *reduced_, rows.envs, rows.subgoals, rows.starts,
          &call == &policy_.value},
         answers_);
    return answers_.data();
  }

  const ExternalPolicy& policy_;
  const WorldSpec& world_;
  std::unique_ptr<FullObserver> full_;
  std::unique_ptr<SubgoalObserver> reduced_;
  std::vector<Subgoal> subgoals_;
  std::vector<std::uint8_t> starts_;
  Rows rows_;
  std::vector<float> answers_;
};

}  // namespace

Subgoal in_labels(const WorldSpec& world, const Percept& percept, const Subgoal& subgoal) {
  if (subgoal.waypoint == nowhere) return subgoal;
  const Label label = subgoal.destination.value_or(world.label_at(percept, subgoal.waypoint));
  return {subgoal.reach | only(label), subgoal.avoid & ~only(label)};
}

void PolicyBatch::reduce(float* rows) const {
  if (!are_candidates) return reduced.observe(percepts, envs, rows);
  for (std::size_t row = 0; row < envs.size(); ++row)
    reduced.preview({percepts, envs[row]}, *subgoals[row], rows + row * reduced.shape.size());
}

std::unique_ptr<SubgoalPolicy> ExternalPolicy::runner(const Assignment& assignment) const {
  return std::make_unique<ExternalRunner>(*this, assignment);
}

}  // namespace genz
