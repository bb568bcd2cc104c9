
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

  void step(std::vector<Sample>& pool) {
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
      if (arrived) finish_leg(lane, pool);
      if (arrived || lost) start_leg(lane, lost || random_.chance(0.2F));
    }
  }

 private:
  Label other_than(Label label) {
    const Label goal = random_.draw(space_.goals, 0);
    return goal != label ? goal : random_.draw(space_.goals, 1);
  }

  void start_leg(int lane, bool new_layout) {
    if (new_layout) batch_->reset(lane, Random(random_.bits()));
    goals_[lane] = {lane, 2 * other_than(batch_->labels[lane])};
    legs_[lane].clear();
  }

  void finish_leg(int lane, std::vector<Sample>& pool) {
    const Label goal = batch_->labels[lane];
    std::vector<Driver::Question> questions;
    for (std::size_t count = legs_[lane].size(); count > 0; --count)
      questions.push_back({lane, 2 * other_than(goal)});
    const float* values = driver_.ask(*batch_, questions)[policy_.value_output()];
    for (std::size_t row = 0; row < questions.size(); ++row) {
      pool.push_back({std::move(legs_[lane][row].readings),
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
  const Columns table(3, minibatch);  // the output, its target and its gradient
  std::vector<float> gradient(network.parameters().size());
  std::vector<Sample> pool;

  const int updates = policy.settings.counts.at("onward_samples") / minibatch;
  for (int update = 0; update < updates; ++update) {
    if (options.poll) options.poll();
    // A policy that seldom arrives gives few samples, and W is then not worth the wait.
    for (int step = 0; step < policy.settings.patience && pool.size() < pool_size; ++step)
      collector.step(pool);
    if (pool.size() < minibatch) break;

    std::vector<float> readings;
    std::vector<int> handles;
    for (int row = 0; row < minibatch; ++row, pool.pop_back()) {
      std::swap(pool[random.below(pool.size())], pool.back());
      readings.insert(readings.end(), pool.back().readings.begin(), pool.back().readings.end());
      handles.push_back(pool.back().handle);
      table[1][row] = pool.back().target;
    }
    scale.apply(readings, policy.mixing.readings_size());
    const auto* bytes = reinterpret_cast<const std::byte*>(readings.data());
    stem.refresh(handles);
    stem.forward(bytes, handles, inputs.row());
    pass.forward(inputs.row(), table);
    differentiate_critic(Link::identity, {table[0], table[0], table[1], minibatch}, 0,
                         1.0F / minibatch, table[2]);
    pass.backward(table.from_column(2), gradient);
    stem.backward(bytes, pass.input_gradient());
    stem.finish(gradient);
    const float left = 1 - static_cast<float>(update) / static_cast<float>(updates);
    adam.step(network, std::array<const float*, 1>{gradient.data()},
              policy.settings.ppo.learning_rate * left, one_thread);
  }
  network.set_parameters(scale.folded_into(network));
}

}  // namespace genz
