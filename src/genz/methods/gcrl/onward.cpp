#include "genz/learn/losses.hpp"
#include "genz/methods/conditioned/driver.hpp"
#include "genz/methods/gcrl/goals.hpp"
#include "genz/methods/holder.hpp"

namespace genz {
namespace {

constexpr int lanes = 256;
constexpr int minibatch = 512;
constexpr std::size_t pool_size = 16 * minibatch;

struct Sample {
  std::vector<float> readings;
  int handle = 0;
  float target = 0;
};

struct Minibatch {
  std::vector<float> readings;
  std::vector<int> handles;
  std::vector<float> targets;
};

/// Plays the trained policy, and labels the states of each successful leg.
class Collector {
 public:
  Collector(const ConditionedPolicy& policy, const World& world, Random random)
      : policy_(policy),
        random_(random),
        space_(policy.alphabet),
        driver_(policy.network, policy.mixing, space_),
        batch_(world.batch(lanes, Sensors::compact)),
        holder_(*batch_, world.actions.size, policy.settings.hold, 1),
        goals_(lanes),
        legs_(lanes),
        chosen_(1, lanes),
        answers_(world.actions.size, lanes) {
    for (const int lane : batch_->every_lane) start_leg(lane, true);
  }

  /// Gives nothing for a policy that seldom arrives, since W is then not worth the wait.
  std::optional<Minibatch> draw(Random& random) {
    for (int steps = 0; steps < policy_.settings.patience && pool_.size() < pool_size; ++steps)
      step();
    if (pool_.size() < minibatch) return std::nullopt;
    Minibatch drawn;
    drawn.readings.reserve(minibatch * pool_[0].readings.size());
    for (int row = 0; row < minibatch; ++row, pool_.pop_back()) {
      std::swap(pool_[random.below(pool_.size())], pool_.back());
      const auto& [readings, handle, target] = pool_.back();
      drawn.readings.insert(drawn.readings.end(), readings.begin(), readings.end());
      drawn.handles.push_back(handle);
      drawn.targets.push_back(target);
    }
    return drawn;
  }

 private:
  void step() {
    policy_.distribution.sample(driver_.ask(*batch_, goals_), lanes, random_, chosen_);
    for (const int lane : batch_->every_lane) {
      Sample& sample = legs_[lane].emplace_back(std::vector<float>(policy_.mixing.readings_size()));
      batch_->observe_channels({&lane, 1}, sample.readings.data());
      policy_.answer(chosen_, lane, answers_, lane);
    }
    holder_.play(batch_->every_lane, answers_);
    for (const int lane : batch_->every_lane) {
      const bool arrived = batch_->labels[lane] == goals_[lane].handle / 2;
      const bool late = std::ssize(legs_[lane]) * policy_.settings.hold > policy_.settings.patience;
      const bool lost = late || batch_->escaped[lane] != 0;
      if (arrived) finish_leg(lane);
      if (arrived || lost) start_leg(lane, lost || random_.chance(0.2F));
    }
  }

  Label other_than(Label label) {
    const Label goal = random_.draw(space_.goals, 0);
    return goal != label ? goal : random_.draw(space_.goals, 1);
  }

  void start_leg(int lane, bool new_layout) {
    if (new_layout) batch_->reset(lane, Random(random_.bits()));
    goals_[lane] = {lane, 2 * other_than(batch_->labels[lane])};
    legs_[lane].clear();
  }

  void finish_leg(int lane) {
    const Label goal = batch_->labels[lane];
    std::vector<Driver::Question> questions;
    for (std::size_t count = legs_[lane].size(); count > 0; --count)
      questions.push_back({lane, 2 * other_than(goal)});
    const float* values = driver_.ask(*batch_, questions)[policy_.value_output()];
    for (std::size_t row = 0; row < questions.size(); ++row) {
      pool_.push_back({std::move(legs_[lane][row].readings),
                       2 * GoalSpace::pair(goal, questions[row].handle / 2), values[row]});
    }
  }

  const ConditionedPolicy& policy_;
  Random random_;
  GoalSpace space_;
  Driver driver_;
  std::unique_ptr<Batch> batch_;
  Holder holder_;
  std::vector<Driver::Question> goals_;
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
  TaskStem stem(network, policy.mixing, space);
  Pass pass(network, minibatch, Pass::Purpose::training);
  Adam adam(policy.settings.ppo.adam, network.parameters().size());
  ThreadPool one_thread(1, 1);
  Matrix inputs(minibatch, policy.mixing.result_size(), Precision::fp32);
  const Columns table(2, minibatch);  // the output and its gradient
  std::vector<float> gradient(network.parameters().size());

  const auto learn = [&](Minibatch& batch, float rate) {
    scale.apply(batch.readings, policy.mixing.readings_size());
    const auto* bytes = reinterpret_cast<const std::byte*>(batch.readings.data());
    stem.refresh(batch.handles);
    stem.forward(bytes, batch.handles, inputs.row());
    pass.forward(inputs.row(), table);
    differentiate_critic(Link::identity, {table[0], table[0], batch.targets.data(), minibatch}, 0,
                         1.0F / minibatch, table[1]);
    pass.backward(table.from_column(1), gradient);
    stem.backward(bytes, pass.input_gradient());
    stem.finish(gradient);
    adam.step(network, std::array<const float*, 1>{gradient.data()}, rate, one_thread);
  };

  // The samples do not depend on W, so one thread draws the next ones while another learns.
  ThreadPool two_threads(options.threads, 2);
  const int updates = policy.settings.counts.at("onward_samples") / minibatch;
  std::optional<Minibatch> next = collector.draw(random);
  for (int update = 0; update < updates && next; ++update) {
    if (options.poll) options.poll();
    Minibatch batch = std::move(*next);
    const float left = 1 - static_cast<float>(update) / static_cast<float>(updates);
    two_threads.run(2, [&](int job) {
      if (job == 0) next = collector.draw(random);
      if (job == 1) learn(batch, policy.settings.ppo.learning_rate * left);
    });
  }
  network.set_parameters(scale.folded_into(network));
}

}  // namespace genz
