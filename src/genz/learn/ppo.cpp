#include "genz/learn/ppo.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "genz/learn/losses.hpp"
#include "genz/nn/kernels.hpp"
#include "genz/nn/workspace.hpp"

namespace genz {

namespace {

/// A shard's part of a minibatch goes through the network in equal pieces of whole steps, small
/// enough for their activations to stay in a core's cache.
int piece_rows(const LearnerSettings& settings) {
  constexpr int most_rows = 512;
  const int envs = settings.worlds / settings.shards;
  const int steps = settings.minibatch / settings.worlds;
  int piece = std::clamp(most_rows / envs, 1, steps);
  while (steps % piece != 0) --piece;
  return piece * envs;
}

}  // namespace

/// One share of the environments, with everything that a thread needs to work on it.
class Ppo::Shard {
 public:
  Shard(const Network& network, const Objective& objective, const LearnerSettings& settings,
        const InputScale& scale)
      : parameter_gradient(network.parameters().size()),
        objective_(objective),
        settings_(settings),
        scale_(scale),
        distribution_(objective.distribution()),
        precision_(network.precision()),
        separate_heads_(network.architecture().heads.size() > 1),
        envs_(settings.worlds / settings.shards),
        rows_(piece_rows(settings)),
        observation_size_(objective.observation_size()),
        action_column_(SampleColumns::own + objective.own_columns()),
        rollout_(settings.rollout, envs_, observation_size_, network.outputs(),
                 action_column_ + distribution_.action_size(), precision_),
        acting_(network, envs_, Workspace::Purpose::collecting),
        sensed_(static_cast<std::size_t>(envs_) * observation_size_),
        last_observations_(rollout_.size(), observation_size_, precision_),
        learning_(network, rows_, Workspace::Purpose::training),
        order_(settings.rollout),
        observations_(rows_, observation_size_, precision_),
        inputs_(network.architecture().blocks.empty() ? 0 : rows_,
                network.architecture().input.size(), precision_),
        samples_(rollout_.samples.columns(), rows_),
        outputs_(network.outputs(), rows_),
        output_gradient_(network.outputs(), rows_),
        scratch_(3, rows_),
        piece_gradient_(parameter_gradient.size()) {}

  void start(Random random) {
    tasks_ = objective_.tasks(envs_, random.fork(0));
    task_encoder_ = tasks_->task_encoder();
    random_ = random.fork(1);
  }

  void collect() {
    truncated_rows_.clear();
    collected = {};
    handles_.clear();
    last_handles_.clear();
    if (task_encoder_ != nullptr) task_encoder_->refresh({});
    for (int step = 0; step < rollout_.steps; ++step) {
      const std::size_t row = static_cast<std::size_t>(step) * envs_;
      const ColumnView actions = rollout_.samples.from_column(action_column_).from_row(row);
      look(row, Workspace::Heads::first);
      distribution_.sample(rollout_.outputs.from_row(row), envs_, random_, actions);
      tasks_->step(actions, rollout_, step, sensed_.data(), collected);
      keep_last_observations(row);
    }
    look(rollout_.size(), Workspace::Heads::all);
    // Acting needs only the first head. Any others are cheaper to run now, on more rows at once.
    for (std::size_t row = 0; separate_heads_ && row < rollout_.size(); row += rows_) {
      forward(learning_, rollout_.observations.row(row), handles_, row,
              rollout_.outputs.from_row(row));
    }
    distribution_.log_probability(rollout_.outputs, rollout_.samples.from_column(action_column_),
                                  rollout_.size(),
                                  rollout_.samples[SampleColumns::log_probability]);
    bootstrap();
    objective_.estimate(rollout_, statistics += collected);
  }

  void differentiate(int minibatch) {
    if (minibatch == 0) epoch_divergence = 0;
    const int pieces = settings_.minibatch / settings_.shards / rows_;
    const std::span<const std::size_t> steps = draw_steps(minibatch);
    for (int piece = 0; piece < pieces; ++piece) {
      gather(steps.subspan(piece * rows_ / envs_, rows_ / envs_));
      differentiate_piece(piece * rows_, piece == 0 ? parameter_gradient : piece_gradient_);
      if (piece == 0) continue;
      const std::array<const float*, 2> parts{parameter_gradient.data(), piece_gradient_.data()};
      sum_parts(parts, 0, parameter_gradient.size(), parameter_gradient.data());
    }
    if (task_encoder_ != nullptr) task_encoder_->finish(parameter_gradient);
  }

  AlignedVector<float> parameter_gradient;
  TrainingStatistics statistics;
  TrainingStatistics collected;  ///< in the last rollout
  double epoch_divergence = 0;

 private:
  /// Observes every environment into the rollout from `row` on, and runs the network on that.
  void look(std::size_t row, Workspace::Heads heads) {
    tasks_->observe(sensed_.data());
    store(sensed_, rollout_.observations.row(row));
    handles_.insert(handles_.end(), tasks_->handles.begin(), tasks_->handles.end());
    forward(acting_, rollout_.observations.row(row), handles_, row, rollout_.outputs.from_row(row),
            heads);
  }

  /// The rows' tasks are those of `handles` from `first` on.
  void forward(Workspace& workspace, const std::byte* observations, std::span<const int> handles,
               std::size_t first, ColumnView outputs,
               Workspace::Heads heads = Workspace::Heads::all) {
    if (task_encoder_ == nullptr) return workspace.forward(observations, outputs, heads);
    const auto tasks =
        handles.subspan(first, std::min<std::size_t>(workspace.samples(), handles.size() - first));
    task_encoder_->forward(observations, tasks, inputs_.row());
    workspace.forward(inputs_.row(), outputs, heads);
    task_encoder_->restrict(tasks, outputs);
  }

  void keep_last_observations(std::size_t first_row) {
    const std::size_t kept = truncated_rows_.size();
    last_handles_.insert(last_handles_.end(), tasks_->last_handles.begin(),
                         tasks_->last_handles.end());
    for (std::size_t row = first_row; row < first_row + envs_; ++row) {
      if (rollout_.ending[row] == Ending::truncated) truncated_rows_.push_back(row);
    }
    store(std::span(sensed_).first((truncated_rows_.size() - kept) * observation_size_),
          last_observations_.row(kept));
  }

  void store(std::span<float> rows, std::byte* observations) const {
    scale_.apply(rows, observation_size_);
    convert(rows, precision_, observations);
  }

  /// Fills in the outputs for the state after each decision. After a truncation that is the state
  /// which was left, not the new task's first. A skipped step leads to its own state, and
  /// so has no advantage.
  void bootstrap() {
    for (int output = 0; output < outputs_.columns(); ++output) {
      std::copy_n(rollout_.outputs[output] + envs_, rollout_.size(), rollout_.next_outputs[output]);
    }
    for (std::size_t row = 0; row < rollout_.size(); ++row) {
      if (rollout_.ending[row] != Ending::skipped) continue;
      for (int output = 0; output < outputs_.columns(); ++output)
        rollout_.next_outputs[output][row] = rollout_.outputs[output][row];
    }
    for (std::size_t index = 0; index < truncated_rows_.size(); ++index) {
      if (index % envs_ == 0)
        forward(acting_, last_observations_.row(index), last_handles_, index, outputs_);
      for (int output = 0; output < outputs_.columns(); ++output) {
        rollout_.next_outputs[output][truncated_rows_[index]] = outputs_[output][index % envs_];
      }
    }
  }

  /// A minibatch is a few whole steps, drawn at random. Environments are independent, so that mixes
  /// as well as drawing single samples, and it copies in long runs.
  std::span<const std::size_t> draw_steps(int minibatch) {
    if (minibatch == 0) std::iota(order_.begin(), order_.end(), 0);
    const int steps = settings_.minibatch / settings_.worlds;
    drawn_handles_.clear();
    for (int index = minibatch * steps; index < (minibatch + 1) * steps; ++index) {
      const std::size_t step = random_.draw(order_, index);
      if (task_encoder_ != nullptr)
        std::copy_n(&handles_[step * envs_], envs_, std::back_inserter(drawn_handles_));
    }
    if (task_encoder_ != nullptr) task_encoder_->refresh(drawn_handles_);
    return std::span(order_).subspan(minibatch * steps, steps);
  }

  void gather(std::span<const std::size_t> steps) {
    for (std::size_t index = 0; index < steps.size(); ++index) {
      const std::size_t from = steps[index] * envs_;
      const std::size_t to = index * envs_;
      std::copy_n(rollout_.observations.row(from), envs_ * observations_.row_size(),
                  observations_.row(to));
      for (int column = 0; column < samples_.columns(); ++column) {
        std::copy_n(rollout_.samples[column] + from, envs_, samples_[column] + to);
      }
    }
  }

  void differentiate_piece(std::size_t first_row, std::span<float> gradient) {
    const float weight = 1 / static_cast<float>(settings_.minibatch);
    const ColumnView actions = samples_.from_column(action_column_);
    float* log_probability = scratch_[0];
    float* ratio = scratch_[1];
    float* slope = scratch_[2];

    forward(learning_, observations_.row(), drawn_handles_, first_row, outputs_);
    distribution_.log_probability(outputs_, actions, rows_, log_probability);
    const SurrogateSums sums =
        differentiate_surrogate({log_probability, samples_[SampleColumns::log_probability],
                                 samples_[SampleColumns::advantage],
                                 samples_[SampleColumns::penalty], static_cast<std::size_t>(rows_)},
                                settings_.clip, weight, ratio, slope);
    statistics.entropy += distribution_.differentiate(outputs_, actions, rows_, slope,
                                                      weight * settings_.entropy, output_gradient_);
    objective_.differentiate(outputs_, samples_, ratio, rows_, weight, output_gradient_);
    learning_.backward(output_gradient_, gradient);
    if (task_encoder_ != nullptr)
      task_encoder_->backward(observations_.row(), learning_.input_gradient());

    statistics.samples += rows_;
    statistics.divergence += sums.divergence;
    statistics.clipped += sums.clipped;
    epoch_divergence += sums.divergence;
  }

  const Objective& objective_;
  const LearnerSettings& settings_;
  const InputScale& scale_;
  ActionDistribution distribution_;
  Precision precision_;
  bool separate_heads_;
  int envs_;
  int rows_;  ///< of a piece of a minibatch
  int observation_size_;
  int action_column_;
  Random random_;

  // For acting.
  std::unique_ptr<Tasks> tasks_;
  Rollout rollout_;
  Workspace acting_;
  AlignedVector<float> sensed_;
  Matrix last_observations_;
  std::vector<std::size_t> truncated_rows_;

  // For a task encoder: each row's task in the rollout, `last_observations_` and the minibatch.
  TaskEncoder* task_encoder_ = nullptr;
  std::vector<int> handles_;
  std::vector<int> last_handles_;
  std::vector<int> drawn_handles_;

  // For one piece of a minibatch.
  Workspace learning_;
  std::vector<std::size_t> order_;
  Matrix observations_;
  Matrix inputs_;  ///< the network's input, where a task encoder makes it
  Columns samples_;
  Columns outputs_;
  Columns output_gradient_;
  Columns scratch_;
  AlignedVector<float> piece_gradient_;
};

Ppo::Ppo(Network& trained, Objective& trained_by, const LearnerSettings& chosen, int threads)
    : Learner(trained, chosen),
      objective_(trained_by),
      pool_(threads, chosen.shards),
      shards_(chosen.shards) {
  pool_.run(settings.shards, [&](int shard) {
    shards_[shard] = std::make_unique<Shard>(network, objective_, settings, scale);
  });
  for (const auto& shard : shards_) gradients_.push_back(shard->parameter_gradient.data());
}

Ppo::~Ppo() = default;

void Ppo::start_worlds(Random random) {
  pool_.run(settings.shards, [&](int shard) { shards_[shard]->start(random.fork(shard)); });
}

void Ppo::iterate(float progress) {
  pool_.run(settings.shards, [&](int shard) { shards_[shard]->collect(); });
  TrainingStatistics collected;
  for (const auto& shard : shards_) collected += shard->collected;
  objective_.review(collected, progress);
  for (int epoch = 0; epoch < settings.epochs; ++epoch) {
    for (int minibatch = 0; minibatch < settings.batch() / settings.minibatch; ++minibatch) {
      pool_.run(settings.shards, [&](int shard) { shards_[shard]->differentiate(minibatch); });
      adam.step(network, gradients_, settings.rate(progress), pool_);
    }
    double divergence = 0;
    for (const auto& shard : shards_) divergence += shard->epoch_divergence;
    if (divergence > settings.kl_limit * static_cast<double>(settings.batch())) break;
  }
}

TrainingStatistics Ppo::take_statistics() {
  TrainingStatistics total;
  for (const auto& shard : shards_) total += std::exchange(shard->statistics, {});
  return total;
}

}  // namespace genz
