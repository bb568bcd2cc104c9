#include "genz/methods/genz/training.hpp"

#include <algorithm>
#include <format>

#include "genz/core/text.hpp"
#include "genz/learn/ppo.hpp"
#include "genz/methods/genz/building_tasks.hpp"
#include "genz/methods/genz/mixed_tasks.hpp"
#include "genz/methods/genz/probe.hpp"
#include "genz/methods/genz/subgoal_replay.hpp"

namespace genz {
namespace {

/// With `explore_first`, λ counts in full after this many stages, by when this share succeeds.
constexpr int caution_stages = 20;
constexpr double success_for_caution = 0.8;

/// Trains `policy` in place, and gives its file. `measure` sets the learner's input scale.
std::string run(Learner& learner, GenzPolicy& policy, const World& world,
                const TrainOptions& options, const GenzPolicy* start,
                const std::function<void(Random)>& measure,
                const std::function<void()>& conclude = {}) {
  learner.scale = InputScale(make_subgoal_observer(world, policy.sensors, 0)->unscaled);
  const auto prepare = [&] {
    measure(Random(options.seed).fork(0).fork(0));
    if (start != nullptr) policy.network.set_parameters(learner.scale.taken_out_of(start->network));
  };
  const auto finish = [&](bool /*is_last*/) {
    const std::vector<float> unfolded(policy.network.parameters().begin(),
                                      policy.network.parameters().end());
    policy.network.set_parameters(learner.scale.folded_into(policy.network));
    if (conclude) conclude();
    std::string bytes = policy.serialize();
    policy.network.set_parameters(unfolded);
    return bytes;
  };
  return Run(learner, options, policy.identity(world)).train(prepare, finish);
}

/// Legs start from their stance, and with gentler noise than would throw the robot over. In a
/// building, the stance is the path follower's command.
void start_from_stance(GenzPolicy& policy, const ActionSpace& actions) {
  constexpr float narrow_spread = -0.8F;
  const Layer& head = *std::ranges::find(policy.network.layers(), 0, &Layer::first_output);
  policy.network.update(head.bias, 2 * actions.neutral.size(), [&](std::span<float> bias) {
    std::ranges::fill(bias, narrow_spread);
    std::ranges::copy(actions.neutral, bias.begin());
  });
}

void require_same_network(const GenzPolicy& start, const GenzPolicy& policy, const World& world) {
  if (const std::string reason = start.incompatibility(world); !reason.empty())
    throw InputError("training in {} cannot start from that policy: {}", world.name, reason);
  const auto is_alike = [](const Layer& one, const Layer& other) {
    return one.name == other.name && one.depth == other.depth && one.width == other.width &&
           one.activation == other.activation;
  };
  if (!std::ranges::equal(start.network.layers(), policy.network.layers(), is_alike) ||
      start.sensors != policy.sensors || start.form != policy.form)
    throw InputError("the policy to start from has another network than these settings give");
}

}  // namespace

std::unique_ptr<Tasks> GenzObjective::tasks(int envs, Random random) const {
  if (std::holds_alternative<ScanSensor>(world_.sensor))
    return building_tasks(world_, recipe_, envs, random);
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
  const float caution = recipe_.explore_first ? static_cast<float>(stage) / caution_stages : 1;
  double multipliers = 0;
  for (std::size_t row = 0; row < count; ++row) {
    const float gain = samples[value_target][row] - samples[old_value][row];
    const float danger = caution * now(GenzPolicy::multiplier)[row] *
                         (samples[risk_target][row] - samples[old_risk][row]);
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

// A body that falls over at first would learn to keep still, if risk counted before it could move.
void GenzObjective::review(const TrainingStatistics& statistics, float progress) {
  const double earned =
      statistics.successes / std::max(statistics.finished, 1.0) / success_for_caution;
  if (stage + 1 < stages() && std::max<double>(earned, 2 * progress) * caution_stages > stage + 1)
    ++stage;
}

int GenzObjective::stages() const {
  return recipe_.explore_first ? caution_stages + 1 : 1;
}

GenzPolicy train(const World& world, const Recipe& given, const TrainOptions& options,
                 const GenzPolicy* start) {
  const Random random = Random(options.seed).fork(0);
  GenzPolicy policy(world, given, given.precision());
  policy.seed = std::to_string(options.seed);
  policy.network.initialize(random);
  if (world.robot_kind == Robot::legged || std::holds_alternative<ScanSensor>(world.sensor))
    start_from_stance(policy, world.actions);
  if (start != nullptr) {
    require_same_network(*start, policy, world);
    policy.seed += " from " + fingerprint(start->serialize());
  }
  Recipe recipe = probed(given, world, random.fork(1));
  if (start != nullptr) recipe.channel_edge = start->channel_edge;
  policy.channel_edge = recipe.channel_edge;
  policy.hold = recipe.hold;
  policy.discount = recipe.discount;

  std::string bytes;
  if (recipe.learner.is_off_policy()) {
    SubgoalReplay replay(world, recipe, policy);
    OffPolicy learner(policy.network, replay,
                      {policy.distribution, recipe.discount, recipe.multiplier_most},
                      recipe.learner, options.threads, random.fork(2), start != nullptr);
    const auto measure = [&](Random stream) { replay.warm_up(stream, learner.scale); };
    bytes = run(learner, policy, world, options, start, measure, [&] {
      policy.label_model = std::make_shared<LabelModel>(replay.fit_model());
      policy.final_labels.clear();
      for (const Label label : listed(replay.final_labels()))
        policy.final_labels.push_back(world.alphabet.names(label));
    });
  } else {
    GenzObjective objective(world, recipe, policy);
    Ppo learner(policy.network, objective, recipe.learner, options.threads);
    bytes = run(learner, policy, world, options, start, [&](Random stream) {
      learner.scale.measure(objective, stream,
                            world.moves_in_lockstep() ? world.copies : InputScale::usual_envs);
    });
  }
  Policy::parse(bytes, options.folder / policy_file_name);  // rejects a damaged stored file
  return GenzPolicy(TensorFile::parse(bytes));              // reloaded, so that it is in fp32
}

}  // namespace genz
