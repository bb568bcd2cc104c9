#include "genz/learn/losses.hpp"
#include "genz/methods/conditioned/runner.hpp"
#include "genz/methods/gcrl/goals.hpp"
#include "genz/methods/repeated_steps.hpp"

namespace genz {
namespace {

constexpr int usual_envs = 256;
constexpr int minibatch = 512;
constexpr std::size_t pool_size = 16 * minibatch;

struct Sample {
  std::vector<float> observation;
  int handle = 0;
  float target = 0;
};

struct Minibatch {
  std::vector<float> observations;
  std::vector<int> handles;
  std::vector<float> targets;
};

/// Plays the trained policy, and labels the states of each successful leg.
class Collector {
 public:
  Collector(const ConditionedPolicy& policy, const World& world, Random random)
      : policy_(policy),
        random_(random),
        envs_(world.moves_in_lockstep() ? world.copies : usual_envs),
        space_(policy.alphabet),
        runner_(world, policy.network, policy.mixing, space_),
        simulator_(world.make_env(envs_, false)),
        percepts_(simulator_->percepts()),
        repeated_(*simulator_, runner_.observer(), world.actions.size, policy.settings.hold, 1),
        goals_(envs_),
        legs_(envs_),
        chosen_(1, envs_),
        answers_(world.actions.size, envs_) {
    if (world.moves_in_lockstep()) simulator_->reset_all(random_.fork(0));
    for (const int env : percepts_.every_env) start_leg(env, true);
  }

  /// Gives nothing for a policy that seldom arrives, since W is then not worth the wait.
  std::optional<Minibatch> draw(Random& random) {
    for (int steps = 0; steps < policy_.settings.patience && pool_.size() < pool_size; ++steps)
      step();
    if (pool_.size() < minibatch) return std::nullopt;
    Minibatch drawn;
    drawn.observations.reserve(minibatch * pool_[0].observation.size());
    for (int row = 0; row < minibatch; ++row, pool_.pop_back()) {
      std::swap(pool_[random.below(pool_.size())], pool_.back());
      const auto& [observation, handle, target] = pool_.back();
      drawn.observations.insert(drawn.observations.end(), observation.begin(), observation.end());
      drawn.handles.push_back(handle);
      drawn.targets.push_back(target);
    }
    return drawn;
  }

 private:
  void step() {
    policy_.distribution.sample(runner_.ask(percepts_, goals_), envs_, random_, chosen_);
    for (const int env : percepts_.every_env) {
      Sample& sample =
          legs_[env].emplace_back(std::vector<float>(policy_.mixing.observation_size()));
      runner_.observer().observe(percepts_, {&env, 1}, sample.observation.data());
      policy_.answer(chosen_, env, answers_, env);
    }
    const std::vector<Ending> endings = percepts_.endings;
    repeated_.play(percepts_.every_env, answers_);
    for (const int env : percepts_.every_env) {
      const bool was_reset = simulator_->layouts() == nullptr && endings[env] != Ending::none;
      const bool arrived = !was_reset && percepts_.labels[env] == task_in(goals_[env].handle);
      const bool late = std::ssize(legs_[env]) * policy_.settings.hold > policy_.settings.patience;
      const bool lost = late || was_reset || percepts_.endings[env] == Ending::escaped;
      if (arrived) finish_leg(env);
      if (arrived || lost) start_leg(env, lost || random_.chance(0.2F));
    }
  }

  Label other_than(Label label) {
    const Label goal = random_.draw(space_.goals, 0);
    return goal != label ? goal : random_.draw(space_.goals, 1);
  }

  void start_leg(int env, bool new_layout) {
    if (Layouts* layouts = simulator_->layouts(); new_layout && layouts != nullptr)
      layouts->reset(env, Random(random_.bits()));
    goals_[env] = {env, handle_of(other_than(percepts_.labels[env]))};
    legs_[env].clear();
  }

  void finish_leg(int env) {
    const Label goal = percepts_.labels[env];
    std::vector<ConditionedRunner::Query> queries;
    for (std::size_t count = legs_[env].size(); count > 0; --count)
      queries.push_back({env, handle_of(other_than(goal))});
    const float* values = runner_.ask(percepts_, queries)[policy_.value_output()];
    for (std::size_t row = 0; row < queries.size(); ++row) {
      pool_.push_back({std::move(legs_[env][row].observation),
                       handle_of(GoalSpace::pair(goal, task_in(queries[row].handle))),
                       values[row]});
    }
  }

  const ConditionedPolicy& policy_;
  Random random_;
  int envs_;
  GoalSpace space_;
  ConditionedRunner runner_;
  std::unique_ptr<VectorEnv> simulator_;
  const Percepts& percepts_;
  RepeatedSteps repeated_;
  std::vector<ConditionedRunner::Query> goals_;
  std::vector<std::vector<Sample>> legs_;
  std::vector<Sample> pool_;
  Columns chosen_;
  Columns answers_;
};

}  // namespace

void fit_onward_values(ConditionedPolicy& policy, const World& world, const InputScale& scale,
                       const TrainOptions& options) {
  Network& network = *policy.second;
  Random random = Random(options.seed).fork(0).fork(2);
  network.initialize(random.fork(0));
  Collector collector(policy, world, random.fork(1));
  GoalSpace space(policy.alphabet);
  CachedTaskEncoder task_encoder(network, policy.mixing, space);
  Workspace workspace(network, minibatch, Workspace::Purpose::training);
  Adam adam(policy.settings.learner.adam, network.parameters().size());
  ThreadPool one_thread(1, 1);
  Matrix inputs(minibatch, policy.mixing.result_size(), Precision::fp32);
  const Columns table(2, minibatch);  // the output and its gradient
  std::vector<float> gradient(network.parameters().size());

  const auto learn = [&](Minibatch& batch, float rate) {
    scale.apply(batch.observations, policy.mixing.observation_size());
    const auto* bytes = reinterpret_cast<const std::byte*>(batch.observations.data());
    task_encoder.refresh(batch.handles);
    task_encoder.forward(bytes, batch.handles, inputs.row());
    workspace.forward(inputs.row(), table);
    differentiate_critic(Link::identity, {table[0], table[0], batch.targets.data(), minibatch}, 0,
                         1.0F / minibatch, table[1]);
    workspace.backward(table.from_column(1), gradient);
    task_encoder.backward(bytes, workspace.input_gradient());
    task_encoder.finish(gradient);
    adam.step(network, std::array<const float*, 1>{gradient.data()}, rate, one_thread);
  };

  // The samples do not depend on W, so one thread draws the next ones while another learns.
  ThreadPool two_threads(world.moves_in_lockstep() ? 1 : options.threads, 2);
  const int updates = policy.settings.counts.at("onward_samples") / minibatch;
  std::optional<Minibatch> next = collector.draw(random);
  for (int update = 0; update < updates && next; ++update) {
    if (options.poll) options.poll();
    Minibatch batch = std::move(*next);
    const float left = 1 - static_cast<float>(update) / static_cast<float>(updates);
    two_threads.run(2, [&](int job) {
      if (job == 0) next = collector.draw(random);
      if (job == 1) learn(batch, policy.settings.learner.learning_rate * left);
    });
  }
  network.set_parameters(scale.folded_into(network));
}

}  // namespace genz
