#include "genz/learn/off_policy.hpp"

#include <algorithm>

#include "genz/core/json.hpp"
#include "genz/learn/losses.hpp"
#include "genz/nn/kernels.hpp"
#include "genz/nn/workspace.hpp"

namespace genz {
namespace {

/// Every `target_period` updates, the target moves this share of the way to the critic.
constexpr float target_rate = 0.15F;
constexpr int target_period = 4;

/// The critic's updates for each of the policy's.
constexpr int policy_period = 2;

constexpr long critic_head_start = 3000;

/// The critic's first estimates are low, so that no goal seems near until it has been met.
constexpr float first_logit = -3;

// The policy's loss is in decisions: 1 is what it costs to arrive one decision later. These
// therefore suit any discount, and near goals as well as far ones.
constexpr float choice_temperature = 0.2F;
constexpr float control_temperature = 0.07F;
constexpr float steepest_slope = 0.7F;  ///< in one control, however sheer a cliff the critic sees
constexpr float bound_penalty = 0.1F;   ///< for the square of a control's excess over its bound

/// Differences between values below this are noise.
constexpr float least_value = 0.004F;

/// The critic's input for a control from −1 to 1 is this many times that, like other inputs' range.
constexpr float control_gain = 2;

int options_of(const ActionDistribution& distribution) {
  return std::max(1, distribution.choices());
}

/// The policy's own hidden layers. It has a value for each choice, and then a risk for each.
Network make_critic(const Network& policy, const ActionDistribution& distribution, Random random) {
  const Architecture& own = policy.architecture();
  Network critic({.input = {.channels = own.input.size() + distribution.controls()},
                  .trunk = own.trunk,
                  .heads = {{{2 * options_of(distribution)}}}},
                 policy.precision());
  critic.initialize(random);
  critic.update(critic.layers().back().bias, critic.outputs(),
                [](std::span<float> bias) { std::ranges::fill(bias, first_logit); });
  return critic;
}

}  // namespace

/// One share of each minibatch, with everything that a thread needs to work on it.
class OffPolicy::Shard {
 public:
  explicit Shard(const OffPolicy& learner)
      : policy_gradient(learner.network.parameters().size()),
        critic_gradient(learner.critic_.parameters().size()),
        learner_(learner),
        distribution_(learner.goal_.distribution),
        controls_(distribution_.controls()),
        options_(options_of(distribution_)),
        rows_(learner.settings.minibatch / learner.settings.shards),
        weight_(1 / static_cast<float>(learner.settings.minibatch)),
        batch_(rows_, learner.network.architecture().input.size(), distribution_.action_size()),
        policy_(learner.network, rows_, Workspace::Purpose::training),
        critic_(learner.critic_, rows_, Workspace::Purpose::training),
        probe_(learner.critic_, rows_, Workspace::Purpose::probing),
        target_(learner.target_, rows_, Workspace::Purpose::collecting),
        observations_(rows_, learner.network.architecture().input.size(), precision()),
        inputs_(rows_, observations_.columns() + controls_, precision()),
        outputs_(learner.network.outputs(), rows_),
        output_gradient_(learner.network.outputs(), rows_),
        estimates_(2 * options_, rows_),
        estimate_gradient_(2 * options_, rows_),
        actions_(distribution_.action_size(), rows_),
        slopes_(controls_, rows_),
        targets_(2, rows_),
        taken_(2, rows_),
        chances_(options_),
        wanted_(options_),
        unused_gradient_(critic_gradient.size()) {}

  void differentiate(int shard, bool with_policy) {
    learner_.experience_.draw(shard, random, learner_.scale, batch_);
    find_targets();
    show(batch_.observations);
    differentiate_critic();
    if (with_policy) differentiate_policy();
  }

  /// Of the last minibatch.
  void add_figures(TrainingStatistics& statistics) const {
    ++statistics.rollouts;
    statistics.explained_variance += explained_variance(taken_[0], targets_[0], rows_);
    statistics.multiplier += learner_.goal_.multiplier;
    statistics.samples += rows_;
    statistics.entropy +=
        distribution_.differentiate(outputs_, actions_, rows_, targets_[0], 0, output_gradient_);
  }

  Random random;
  AlignedVector<float> policy_gradient;
  AlignedVector<float> critic_gradient;

 private:
  [[nodiscard]] Precision precision() const { return learner_.network.precision(); }
  [[nodiscard]] float& value(int option, int row) const { return estimates_[option][row]; }
  [[nodiscard]] float& risk(int option, int row) const {
    return estimates_[options_ + option][row];
  }

  [[nodiscard]] int choice_in(ColumnView actions, int row) const {
    return distribution_.choices() > 0 ? static_cast<int>(actions[controls_][row]) : 0;
  }

  /// Makes these the input of the policy, and the first part of the critic's.
  void show(std::span<float> rows) {
    learner_.scale.apply(rows, observations_.columns());
    convert(rows, precision(), observations_.row());
    for (int row = 0; row < rows_; ++row)
      std::copy_n(observations_.row(row), observations_.row_size(), inputs_.row(row));
  }

  /// Runs a critic on the shown observations and these actions' controls.
  void estimate(Workspace& critic, ColumnView actions) {
    as_elements(precision(), inputs_.row(), [&]<class Element>(Element* inputs) {
      for (int control = 0; control < controls_; ++control) {
        for (int row = 0; row < rows_; ++row) {
          inputs[(row + 1) * inputs_.columns() - controls_ + control] =
              hwy::ConvertScalarTo<Element>(control_gain *
                                            std::clamp(actions[control][row], -1.0F, 1.0F));
        }
      }
    });
    critic.forward(inputs_.row(), estimates_);
    for (int column = 0; column < 2 * options_; ++column)
      apply_link(Link::sigmoid, estimates_[column], rows_, estimates_[column]);
  }

  /// The next controls are drawn, so that the policy learns to leave a margin for its own errors.
  void find_targets() {
    show(batch_.next_observations);
    policy_.forward(observations_.row(), outputs_);
    distribution_.sample(outputs_, rows_, random, actions_);
    if (distribution_.choices() > 0) {
      distribution_.choice().mode(outputs_.from_column(2 * controls_), rows_,
                                  actions_.from_column(controls_));
    }
    estimate(target_, actions_);
    for (int row = 0; row < rows_; ++row) {
      const auto own = [&](Transitions::Column column) { return batch_.columns[column][row]; };
      const int choice = choice_in(actions_, row);
      targets_[0][row] = std::min(
          own(Transitions::reward) + own(Transitions::value_discount) * value(choice, row), 1.0F);
      targets_[1][row] =
          own(Transitions::cost) + own(Transitions::risk_discount) * risk(choice, row);
    }
  }

  /// By cross-entropy, which keeps small values apart: a far goal's logit is linear in its
  /// distance.
  void differentiate_critic() {
    const ColumnView taken = batch_.columns.from_column(Transitions::first_action);
    estimate(critic_, taken);
    for (int column = 0; column < 2 * options_; ++column)
      std::fill_n(estimate_gradient_[column], rows_, 0.0F);
    for (int row = 0; row < rows_; ++row) {
      for (const int part : {0, 1}) {
        const int column = part * options_ + choice_in(taken, row);
        taken_[part][row] = estimates_[column][row];
        estimate_gradient_[column][row] = weight_ * (taken_[part][row] - targets_[part][row]);
      }
    }
    critic_.backward(estimate_gradient_, critic_gradient);
  }

  void differentiate_policy() {
    policy_.forward(observations_.row(), outputs_);
    distribution_.sample(outputs_, rows_, random, actions_);
    if (controls_ > 0) estimate(probe_, actions_);
    const int value_column = distribution_.parameters();
    apply_link(Link::sigmoid, outputs_[value_column + 1], rows_, outputs_[value_column + 1]);
    std::fill_n(output_gradient_[value_column + 2], rows_, 0.0F);
    for (int row = 0; row < rows_; ++row) weigh_choices(row);
    if (controls_ > 0) differentiate_controls();
    policy_.backward(output_gradient_, policy_gradient);
  }

  static void softmax(std::span<float> values) {
    const float largest = std::ranges::max(values);
    float total = 0;
    for (float& one : values) total += one = std::exp(std::max(one - largest, -30.0F));
    for (float& one : values) one /= total;
  }

  // The loss is −Σ π(choice)·(Q_r − λ·Q_h) / unit, where a unit is what one decision's delay costs.
  // For the logits it is replaced by the cross-entropy to the π that minimises it, whose gradient
  // does not vanish where the policy is sure and wrong.
  void weigh_choices(int row) {
    const float multiplier = learner_.goal_.multiplier;
    for (int option = 0; option < distribution_.choices(); ++option)
      chances_[option] = outputs_[2 * controls_ + option][row];
    softmax(chances_);
    const int best = static_cast<int>(std::ranges::max_element(chances_) - chances_.begin());
    const float unit = (1 - learner_.goal_.discount) *
                       (value(best, row) + multiplier * risk(best, row) + least_value);

    for (int option = 0; option < options_; ++option) {
      const float gain = value(option, row);
      const float danger = risk(option, row);
      wanted_[option] = (gain - multiplier * danger) / (unit * choice_temperature);
      estimate_gradient_[option][row] = -chances_[option] / unit * gain * (1 - gain);
      estimate_gradient_[options_ + option][row] =
          chances_[option] / unit * multiplier * danger * (1 - danger);
    }
    softmax(wanted_);
    for (int option = 0; option < distribution_.choices(); ++option)
      output_gradient_[2 * controls_ + option][row] =
          weight_ * (chances_[option] - wanted_[option]);

    const int column = distribution_.parameters();
    output_gradient_[column][row] = 2 * weight_ * (outputs_[column][row] - value(best, row));
    output_gradient_[column + 1][row] = weight_ * (outputs_[column + 1][row] - risk(best, row));
  }

  /// A control that is past its bound has no effect there, so it may only be drawn back.
  void differentiate_controls() {
    probe_.backward(estimate_gradient_, unused_gradient_);
    as_elements(precision(), probe_.input_gradient(), [&](const auto* gradient) {
      for (int control = 0; control < controls_; ++control) {
        for (int row = 0; row < rows_; ++row) {
          const auto own = gradient[(row + 1) * inputs_.columns() - controls_ + control];
          const float slope = std::clamp(control_gain * hwy::ConvertScalarTo<float>(own),
                                         -steepest_slope, steepest_slope);
          const float drawn = actions_[control][row];
          const float excess = drawn - std::clamp(drawn, -1.0F, 1.0F);
          slopes_[control][row] =
              weight_ * ((slope * excess < 0 ? 0 : slope) + bound_penalty * excess);
        }
      }
    });
    distribution_.differentiate_draws(outputs_, actions_, rows_, slopes_,
                                      weight_ * control_temperature, output_gradient_);
  }

  const OffPolicy& learner_;
  ActionDistribution distribution_;
  int controls_;
  int options_;
  int rows_;
  float weight_;
  Transitions batch_;

  Workspace policy_;
  Workspace critic_;
  Workspace probe_;  ///< the critic at the policy's own controls
  Workspace target_;
  Matrix observations_;
  Matrix inputs_;  ///< the critic's: an observation, and then the controls

  Columns outputs_;  ///< the policy's
  Columns output_gradient_;
  Columns estimates_;  ///< the critic's
  Columns estimate_gradient_;
  Columns actions_;
  Columns slopes_;
  Columns targets_;  ///< a value and a risk
  Columns taken_;    ///< the critic's estimates of those
  std::vector<float> chances_;
  std::vector<float> wanted_;
  AlignedVector<float> unused_gradient_;
};

OffPolicy::OffPolicy(Network& trained, Experience& experience, const Goal& goal,
                     const LearnerSettings& chosen, int threads, Random random, bool is_trained)
    : Learner(trained, chosen),
      experience_(experience),
      goal_(goal),
      critic_(make_critic(trained, goal.distribution, random)),
      target_(critic_),
      critic_adam_(chosen.adam, critic_.parameters().size()),
      head_start_(is_trained ? critic_head_start : 0),
      pool_(threads, chosen.shards),
      shards_(chosen.shards) {
  pool_.run(settings.shards, [&](int shard) { shards_[shard] = std::make_unique<Shard>(*this); });
  for (const auto& shard : shards_) {
    policy_gradients_.push_back(shard->policy_gradient.data());
    critic_gradients_.push_back(shard->critic_gradient.data());
  }
}

OffPolicy::~OffPolicy() = default;

void OffPolicy::start_worlds(Random random) {
  experience_.start_worlds(random.fork(0));
  for (int shard = 0; shard < settings.shards; ++shard)
    shards_[shard]->random = random.fork(1 + shard);
}

void OffPolicy::iterate(float progress) {
  experience_.collect(settings.batch(), scale, statistics_);
  const long updates = std::max(1L, settings.batch() * settings.replays / settings.minibatch);
  for (long done = 0; done < updates; ++done) update(settings.rate(progress));
  for (const auto& shard : shards_) shard->add_figures(statistics_);
}

void OffPolicy::update(float rate) {
  const bool with_policy =
      critic_adam_.steps % policy_period == 0 && critic_adam_.steps >= head_start_;
  pool_.run(settings.shards, [&](int shard) { shards_[shard]->differentiate(shard, with_policy); });
  critic_adam_.step(critic_, critic_gradients_, rate, pool_);
  if (with_policy) adam.step(network, policy_gradients_, rate, pool_);
  if (critic_adam_.steps % target_period != 0) return;
  const std::span<const float> current = critic_.parameters();
  target_.update(0, current.size(), [&](std::span<float> average) {
    for (std::size_t index = 0; index < average.size(); ++index)
      average[index] += target_rate * (current[index] - average[index]);
  });
}

void OffPolicy::save(TensorFile& checkpoint) const {
  Learner::save(checkpoint);
  save_network(critic_, critic_adam_, "critic.", checkpoint);
  checkpoint.put(target_, "target.", target_.parameters());
  checkpoint.metadata["critic_steps"] = std::to_string(critic_adam_.steps);
  experience_.save(checkpoint);
}

void OffPolicy::load(const TensorFile& checkpoint) {
  Learner::load(checkpoint);
  load_network(checkpoint, "critic.", critic_, critic_adam_);
  target_.set_parameters(checkpoint.get(target_, "target."));
  StoredJson::parse(checkpoint.field("critic_steps")).get_to(critic_adam_.steps);
  if (critic_adam_.steps < 0) throw InputError("its progress is damaged");
  experience_.load(checkpoint);
}

}  // namespace genz
