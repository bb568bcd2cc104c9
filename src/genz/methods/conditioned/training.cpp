#include "genz/methods/conditioned/training.hpp"

#include <deque>

#include "genz/evaluate/suite.hpp"
#include "genz/learn/losses.hpp"
#include "genz/learn/ppo.hpp"
#include "genz/methods/conditioned/episodes.hpp"
#include "genz/observe/observer.hpp"

namespace genz {
namespace {

using EpisodeFactory = std::function<std::unique_ptr<Tasks>(const int& stage, int envs, Random)>;

/// Plain PPO, with one critic and a curriculum.
class PlainObjective final : public Objective {
 public:
  PlainObjective(const ConditionedRecipe& recipe, ActionDistribution distribution,
                 int observation_size, std::vector<float> thresholds, EpisodeFactory episodes)
      : recipe_(recipe),
        distribution_(distribution),
        observation_size_(observation_size),
        thresholds_(std::move(thresholds)),
        episodes_(std::move(episodes)) {}

  [[nodiscard]] ActionDistribution distribution() const override { return distribution_; }
  [[nodiscard]] int observation_size() const override { return observation_size_; }
  [[nodiscard]] int stages() const override { return static_cast<int>(thresholds_.size()) + 1; }
  [[nodiscard]] int own_columns() const override { return 1; }
  [[nodiscard]] std::unique_ptr<Tasks> tasks(int envs, Random random) const override {
    return episodes_(stage, envs, random);
  }

  void estimate(Rollout& rollout, TrainingStatistics& statistics) const override {
    const float* values = rollout.outputs[distribution_.parameters()];
    float* targets = rollout.samples[SampleColumns::own];
    float* advantages = rollout.samples[SampleColumns::advantage];
    rollout.lambda_returns(rollout.reward.data(), rollout.next_outputs[distribution_.parameters()],
                           recipe_.gae_lambda, targets);
    std::transform(targets, targets + rollout.size(), values, advantages, std::minus());
    standardize(advantages, rollout.size());
    ++statistics.rollouts;
    statistics.explained_variance += explained_variance(values, targets, rollout.size());
  }

  void differentiate(ColumnView outputs, ColumnView samples, const float* /*ratio*/,
                     std::size_t count, float weight, ColumnView gradient) const override {
    const int value = distribution_.parameters();
    differentiate_critic(Link::identity,
                         {outputs[value], outputs[value], samples[SampleColumns::own], count}, 0,
                         weight * recipe_.value_weight, gradient[value]);
  }

  void review(const TrainingStatistics& statistics, float progress) override {
    if (stage == std::ssize(thresholds_)) return;
    const bool passed =
        statistics.finished > 0 && statistics.successes >= thresholds_[stage] * statistics.finished;
    const float due = recipe_.curriculum_share * static_cast<float>(stage + 1) /
                      static_cast<float>(thresholds_.size());
    if (passed || progress >= due) ++stage;
  }

 private:
  const ConditionedRecipe& recipe_;
  ActionDistribution distribution_;
  int observation_size_;
  std::vector<float> thresholds_;
  EpisodeFactory episodes_;
};

/// Those of the paper's finite tasks whose names the world has. They are held out of training.
std::deque<Mission> benchmark_formulas(const World& world) {
  std::deque<Mission> missions;
  if (world.moves_in_lockstep()) return missions;
  for (const Group& group : read_suite(find_suite("paper", world), method_names())) {
    for (const Task& task : group.tasks) {
      try {
        if (task.name.starts_with("phi")) missions.emplace_back(task.formula, world.alphabet);
      } catch (const InputError&) {
        continue;
      }
    }
  }
  return missions;
}

/// Trains the encoder under a linear actor and critic, which are then thrown away.
void pretrain(ConditionedPolicy& policy, std::span<const Mission* const> held_out,
              const TrainOptions& options) {
  const ActionDistribution labels{ActionDistribution::Kind::categorical, policy.alphabet.size()};
  Network network({.input = {.channels = policy.settings.width},
                   .heads = {{{labels.size + 1}}},
                   .blocks = policy.definition.encoder(policy.settings, policy.alphabet)});
  const Random random = Random(options.seed).fork(0).fork(1);
  network.initialize(random);

  ConditionedRecipe recipe = policy.settings;
  recipe.gae_lambda = 0.5F;
  recipe.learner.decisions = recipe.pretraining;
  recipe.learner.worlds = 64 * recipe.learner.shards;
  recipe.learner.rollout = 8;
  recipe.learner.minibatch = 4 * recipe.learner.worlds;
  recipe.learner.epochs = 1;
  recipe.learner.entropy = 0.1F;  // so that it must tell a harmless label from a fatal one
  PlainObjective objective(recipe, labels, 0, policy.definition.thresholds(policy),
                           [&](const int& stage, int envs, Random stream) {
                             return symbolic_episodes(policy, network, held_out, stage, envs,
                                                      stream);
                           });
  Ppo ppo(network, objective, recipe.learner, options.threads);
  for (long iteration = 0; iteration < recipe.learner.iterations(); ++iteration) {
    if (options.poll) options.poll();
    if (iteration % 256 == 0) ppo.start_worlds(random.fork(iteration));
    ppo.iterate(static_cast<float>(iteration) / static_cast<float>(recipe.learner.iterations()));
  }
  for (const Block& block : network.architecture().blocks) {
    policy.network.update(
        policy.network.block(block.name).start, block.size(), [&](std::span<float> values) {
          std::ranges::copy(network.parameters().subspan(block.start, block.size()),
                            values.begin());
        });
  }
}

}  // namespace

std::string train_conditioned(const ConditionedMethod& definition, const World& world,
                              const ConditionedRecipe& recipe, const TrainOptions& options) {
  ConditionedPolicy policy(definition, world, recipe, recipe.precision());
  policy.seed = std::to_string(options.seed);
  policy.network.initialize(Random(options.seed).fork(0));
  const std::deque<Mission> benchmark = benchmark_formulas(world);
  std::vector<const Mission*> held_out;
  for (const Mission& mission : benchmark) held_out.push_back(&mission);

  PlainObjective objective(recipe, policy.distribution, policy.mixing.observation_size(),
                           definition.thresholds(policy),
                           [&](const int& stage, int envs, Random random) {
                             return world_episodes(policy, world, held_out, stage, envs, random);
                           });
  Ppo ppo(policy.network, objective, recipe.learner, options.threads);
  ppo.scale = InputScale(make_full_observer(world, FullObserver::Form::channels)->unscaled);
  const auto prepare = [&] {
    ppo.scale.measure(objective, Random(options.seed).fork(0).fork(0),
                      world.moves_in_lockstep() ? world.copies : InputScale::usual_envs);
    if (recipe.pretraining > 0) pretrain(policy, held_out, options);
  };
  const auto finish = [&](bool is_last) {
    ConditionedPolicy result(definition, world, recipe);
    result.seed = policy.seed;
    result.network.set_parameters(ppo.scale.folded_into(policy.network));
    // A user's world has only the copies that training is using.
    if (is_last || !world.moves_in_lockstep())
      definition.fit_second(result, world, ppo.scale, options);
    return result.serialize();
  };
  return Run(ppo, options, policy.identity(world)).train(prepare, finish);
}

}  // namespace genz
