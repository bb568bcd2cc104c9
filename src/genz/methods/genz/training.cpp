#include "genz/methods/genz/training.hpp"

#include <algorithm>
#include <format>

#include "genz/methods/genz/mixed_tasks.hpp"

namespace genz {

std::unique_ptr<Tasks> GenzObjective::tasks(int envs, Random random) const {
  if (!world_.moves_in_lockstep() && (recipe_.generated_worlds || recipe_.guided))
    return std::make_unique<MixedTasks>(world_, recipe_, envs, random);
  return std::make_unique<SubgoalTasks>(world_, recipe_, envs, random);
}

void GenzObjective::estimate(Rollout& rollout, TrainingStatistics& statistics) const {
  const std::size_t count = rollout.size();
  const ColumnView samples = rollout.samples;
  policy_.read_critics(rollout.outputs, count);
  policy_.read_critics(rollout.next_outputs, count);
  const auto now = [&](GenzPolicy::Critic critic) {
    return rollout.outputs[policy_.column(critic)];
  };
  const auto next = [&](GenzPolicy::Critic critic) {
    return rollout.next_outputs[policy_.column(critic)];
  };

  // V_r ← r + γ·V_r(s′).
  std::copy_n(now(GenzPolicy::value), count, samples[old_value]);
  rollout.lambda_returns(rollout.reward.data(), next(GenzPolicy::value), recipe_.gae_lambda,
                         samples[value_target]);

  // V_h ← (1 − γ)·h + γ·max(h, V_h(s′)), and V_h = h at a terminal state. A violation ends its
  // episode, so h = 0 wherever the agent acts, and the backup is γ·V_h(s′) until it meets a 1.
  std::copy_n(now(GenzPolicy::risk), count, samples[old_risk]);
  rollout.lambda_returns(rollout.cost.data(), next(GenzPolicy::risk), recipe_.gae_lambda,
                         samples[risk_target]);

  // The policy minimises −surrogate(A_r) + λ·ratio·A_h. Combined, the two advantages share PPO's
  // clipping and one scale, which allows much larger steps.
  double multipliers = 0;
  for (std::size_t row = 0; row < count; ++row) {
    const float gain = samples[value_target][row] - samples[old_value][row];
    const float danger =
        now(GenzPolicy::multiplier)[row] * (samples[risk_target][row] - samples[old_risk][row]);
    samples[SampleColumns::advantage][row] = recipe_.combine_advantages ? gain - danger : gain;
    samples[SampleColumns::penalty][row] = recipe_.combine_advantages ? 0 : danger;
    multipliers += now(GenzPolicy::multiplier)[row];
  }
  if (recipe_.combine_advantages) standardize(samples[SampleColumns::advantage], count);

  ++statistics.rollouts;
  statistics.multiplier += multipliers / static_cast<double>(count);
  statistics.explained_variance +=
      explained_variance(samples[old_value], samples[value_target], count);
}

void GenzObjective::differentiate(ColumnView outputs, ColumnView samples, const float* ratio,
                                  std::size_t count, float weight, ColumnView gradient) const {
  const auto regress = [&](GenzPolicy::Critic critic, Column old, Column target, float share) {
    const int column = policy_.column(critic);
    differentiate_critic(policy_.link(critic),
                         {outputs[column], samples[old], samples[target], count},
                         recipe_.value_clip, weight * share, gradient[column]);
  };
  regress(GenzPolicy::value, old_value, value_target, recipe_.value_weight);
  regress(GenzPolicy::risk, old_risk, risk_target, recipe_.risk_weight);

  // λ = softplus(output) ascends λ·(V_h + ratio·A_h − ε): it rises where the risk is above ε and
  // falls elsewhere. It is projected onto its range by not pushing it further out. The slope of
  // the softplus is the sigmoid, which also tells which side of the range λ is on.
  const int column = policy_.column(GenzPolicy::multiplier);
  float* slopes = gradient[column];
  apply_link(Link::sigmoid, outputs[column], count, slopes);
  const float least = -std::expm1(-recipe_.multiplier_least);
  const float most = recipe_.multiplier_most + std::log(-std::expm1(-recipe_.multiplier_most));
  for (std::size_t row = 0; row < count; ++row) {
    const float risk = samples[old_risk][row];
    const float excess =
        risk + ratio[row] * (samples[risk_target][row] - risk) - recipe_.risk_limit;
    const float rise = outputs[column][row] < most ? std::max(excess, 0.0F) : 0;
    const float fall = slopes[row] > least ? std::min(excess, 0.0F) : 0;
    slopes[row] *= -weight * recipe_.multiplier_weight * (rise + fall);
  }
}

GenzPolicy train(const World& world, const Recipe& recipe, const TrainOptions& options,
                 const GenzPolicy* start) {
  GenzPolicy policy(world, recipe, recipe.precision());
  policy.seed = std::to_string(options.seed);
  policy.network.initialize(Random(options.seed).fork(0));
  if (start != nullptr) policy.network.set_parameters(start->network.parameters());

  GenzObjective objective(world, recipe, policy);
  Ppo ppo(policy.network, objective, recipe.ppo, options.threads);
  ppo.scale = InputScale(make_subgoal_observer(world, recipe.sensors, 0)->unscaled);
  const auto prepare = [&] {
    if (start != nullptr) return;  // its first layer scales its inputs already
    ppo.scale.measure(objective, Random(options.seed).fork(0).fork(0),
                      world.moves_in_lockstep() ? world.copies : InputScale::usual_envs);
  };
  const auto finish = [&] {
    policy.network.set_parameters(ppo.scale.folded_into(policy.network));
    return policy.serialize();
  };
  const std::string bytes = Run(ppo, options, policy.identity(world)).train(prepare, finish);
  Policy::parse(bytes, options.folder / policy_file_name);  // rejects a damaged stored file
  return GenzPolicy(TensorFile::parse(bytes));              // reloaded, so that it is in fp32
}

}  // namespace genz
