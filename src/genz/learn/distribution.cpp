#include "genz/learn/distribution.hpp"

#include <algorithm>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "genz/learn/distribution.cpp"
#include <hwy/foreach_target.h>

#include "genz/core/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace genz::HWY_NAMESPACE {

using Kind = ActionDistribution::Kind;

constexpr float half_log_two_pi = 0.9189385332F;

/// The chance from which a jump is the greedy action. It cannot be taken back, so ½ is too little.
constexpr float sure_jump = 0.7F;

/// log Σ exp(logit), so that log π = logit − this.
template <class Piece>
HWY_INLINE Vector log_partition(Piece piece, ColumnView logits, int choices) {
  Vector largest = piece.load(logits[0]);
  for (int choice = 1; choice < choices; ++choice)
    largest = hn::Max(largest, piece.load(logits[choice]));
  Vector total = all(0);
  for (int choice = 0; choice < choices; ++choice)
    total += exponential(piece.load(logits[choice]) - largest);
  return largest + hn::Log(Floats(), total);
}

/// One control's Gaussian, with the slopes of its mean and log deviation in their outputs.
struct Gaussian {
  Vector mean, deviation, log_deviation, mean_slope, log_deviation_slope;
};

template <class Piece>
HWY_INLINE Gaussian gaussian(Piece piece, ActionDistribution self, ColumnView outputs,
                             int control) {
  const Vector centre = piece.load(outputs[control]);
  const Vector spread = piece.load(outputs[self.size + control]);
  if (self.kind == Kind::gaussian) {
    // Squashing the log deviation into (−3.3, 0.7) keeps every ratio of densities finite.
    const Vector share = sigmoid(spread + all(1));
    const Vector logarithm = all(4) * share - all(3.3F);
    return {centre, exponential(logarithm), logarithm, all(1), all(4) * share * (all(1) - share)};
  }
  const Vector mean = tanh(centre);
  const Vector squashed = tanh(spread);
  const Vector deviation = softplus(squashed) + all(0.001F);
  return {mean, deviation, hn::Log(Floats(), deviation), all(1) - mean * mean,
          sigmoid(squashed) * (all(1) - squashed * squashed) / deviation};
}

void sample(ActionDistribution self, ColumnView outputs, std::size_t count, Random& random,
            ColumnView actions) {
  // The draws are made one by one, so they do not depend on the width of a vector.
  thread_local std::vector<float> draws;
  draws.resize(count * (self.kind == Kind::categorical ? 1 : 2 * self.size));
  for (float& draw : draws) draw = random.uniform();
  const ColumnView uniform{draws.data(), count};

  if (self.can_jump) {
    float* jumps = actions[self.action_size() - 1];
    std::generate_n(jumps, count, [&] { return random.uniform(); });
    for_each_piece(count, [=](auto piece) HWY_ATTR {
      const auto taken = piece.load(jumps) < sigmoid(piece.load(outputs[self.parameters() - 1]));
      piece.store(hn::IfThenElseZero(taken, all(1)), jumps);
    });
  }
  for_each_piece(count, [=](auto piece) HWY_ATTR {
    if (self.kind == Kind::categorical) {
      const Vector partition = log_partition(piece, outputs, self.size);
      Vector left = piece.load(uniform[0]);
      Vector action = all(0);
      for (int choice = 0; choice + 1 < self.size; ++choice) {
        left -= exponential(piece.load(outputs[choice]) - partition);
        action += hn::IfThenElseZero(left > all(0), all(1));
      }
      piece.store(action, actions[0]);
      return;
    }
    for (int control = 0; control < self.size; ++control) {
      const Vector level = hn::Max(piece.load(uniform[2 * control]), all(1e-30F));
      const Vector angle = piece.load(uniform[2 * control + 1]) * all(2 * std::numbers::pi);
      const Vector normal = hn::Sqrt(all(-2) * hn::Log(Floats(), level)) * hn::Cos(Floats(), angle);
      const Gaussian shape = gaussian(piece, self, outputs, control);
      piece.store(shape.mean + shape.deviation * normal, actions[control]);
    }
  });
}

void mode(ActionDistribution self, ColumnView outputs, std::size_t count, ColumnView actions) {
  for_each_piece(count, [=](auto piece) HWY_ATTR {
    if (self.can_jump) {
      const auto taken = sigmoid(piece.load(outputs[self.parameters() - 1])) > all(sure_jump);
      piece.store(hn::IfThenElseZero(taken, all(1)), actions[self.action_size() - 1]);
    }
    if (self.kind == Kind::categorical) {
      Vector largest = piece.load(outputs[0]);
      Vector action = all(0);
      for (int choice = 1; choice < self.size; ++choice) {
        const Vector logit = piece.load(outputs[choice]);
        action = hn::IfThenElse(logit > largest, all(static_cast<float>(choice)), action);
        largest = hn::Max(largest, logit);
      }
      piece.store(action, actions[0]);
      return;
    }
    for (int control = 0; control < self.size; ++control) {
      piece.store(gaussian(piece, self, outputs, control).mean, actions[control]);
    }
  });
}

void log_probability(ActionDistribution self, ColumnView outputs, ColumnView actions,
                     std::size_t count, float* result) {
  for_each_piece(count, [=](auto piece) HWY_ATTR {
    Vector total = all(0);
    if (self.kind == Kind::categorical) {
      for (int choice = 0; choice < self.size; ++choice) {
        const auto taken = piece.load(actions[0]) == all(static_cast<float>(choice));
        total = hn::IfThenElse(taken, piece.load(outputs[choice]), total);
      }
      total -= log_partition(piece, outputs, self.size);
    } else {
      for (int control = 0; control < self.size; ++control) {
        const Gaussian shape = gaussian(piece, self, outputs, control);
        const Vector score = (piece.load(actions[control]) - shape.mean) / shape.deviation;
        total -= all(0.5F) * score * score + shape.log_deviation + all(half_log_two_pi);
      }
    }
    if (self.can_jump) {
      const Vector logit = piece.load(outputs[self.parameters() - 1]);
      total = hn::IfThenElse(piece.load(actions[self.action_size() - 1]) > all(0), logit, total) -
              softplus(logit);
    }
    piece.store(total, result);
  });
}

// Categorical:  ∂log π/∂logit = [taken] − p,      ∂entropy/∂logit = −p·(log p + entropy).
// Gaussian, with z = (action − mean)/σ:
//               ∂log π/∂mean = z/σ,   ∂log π/∂log σ = z² − 1,   ∂entropy/∂log σ = 1.
float differentiate(ActionDistribution self, ColumnView outputs, ColumnView actions,
                    std::size_t count, const float* slope, float entropy_weight,
                    ColumnView gradient) {
  Vector entropies = all(0);
  for_each_piece(count, [&](auto piece) HWY_ATTR {
    Vector weight = piece.load(slope);
    if (self.can_jump) {
      const Vector jumped = piece.load(actions[self.action_size() - 1]);
      const int logit = self.parameters() - 1;
      piece.store(weight * (jumped - sigmoid(piece.load(outputs[logit]))), gradient[logit]);
      weight *= all(1) - jumped;
    }
    Vector entropy = all(0);
    if (self.kind == Kind::categorical) {
      const Vector partition = log_partition(piece, outputs, self.size);
      for (int choice = 0; choice < self.size; ++choice) {
        const Vector logarithm = piece.load(outputs[choice]) - partition;
        entropy -= exponential(logarithm) * logarithm;
      }
      for (int choice = 0; choice < self.size; ++choice) {
        const Vector logarithm = piece.load(outputs[choice]) - partition;
        const auto taken = piece.load(actions[0]) == all(static_cast<float>(choice));
        const Vector pull = all(entropy_weight) * (logarithm + entropy) - weight;
        piece.store(hn::IfThenElseZero(taken, weight) + exponential(logarithm) * pull,
                    gradient[choice]);
      }
    } else {
      const Vector share = all(1 / static_cast<float>(self.size));
      for (int control = 0; control < self.size; ++control) {
        const Gaussian shape = gaussian(piece, self, outputs, control);
        const Vector score = (piece.load(actions[control]) - shape.mean) / shape.deviation;
        const Vector widen = weight * (score * score - all(1)) - all(entropy_weight) * share;
        piece.store(weight * score / shape.deviation * shape.mean_slope, gradient[control]);
        piece.store(widen * shape.log_deviation_slope, gradient[self.size + control]);
        entropy += share * (shape.log_deviation + all(half_log_two_pi + 0.5F));
      }
    }
    entropies += piece.within(entropy);
  });
  return sum_of(entropies);
}

// action = mean + σ·z, so ∂action/∂mean = 1 and ∂action/∂log σ = action − mean.
void differentiate_draws(ActionDistribution self, ColumnView outputs, ColumnView actions,
                         std::size_t count, ColumnView slopes, float entropy_weight,
                         ColumnView gradient) {
  for_each_piece(count, [&](auto piece) HWY_ATTR {
    for (int control = 0; control < self.controls(); ++control) {
      const Gaussian shape = gaussian(piece, self, outputs, control);
      const Vector slope = piece.load(slopes[control]);
      const Vector widen =
          slope * (piece.load(actions[control]) - shape.mean) - all(entropy_weight);
      piece.store(slope * shape.mean_slope, gradient[control]);
      piece.store(widen * shape.log_deviation_slope, gradient[self.size + control]);
    }
  });
}

}  // namespace genz::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace genz {

HWY_EXPORT(sample);
void ActionDistribution::sample(ColumnView outputs, std::size_t count, Random& random,
                                ColumnView actions) const {
  HWY_DYNAMIC_DISPATCH(sample)(*this, outputs, count, random, actions);
  if (mixed_choices > 0)
    choice().sample(outputs.from_column(2 * size), count, random, actions.from_column(size));
}

HWY_EXPORT(mode);
void ActionDistribution::mode(ColumnView outputs, std::size_t count, ColumnView actions) const {
  HWY_DYNAMIC_DISPATCH(mode)(*this, outputs, count, actions);
  if (mixed_choices > 0)
    choice().mode(outputs.from_column(2 * size), count, actions.from_column(size));
}

HWY_EXPORT(log_probability);
void ActionDistribution::log_probability(ColumnView outputs, ColumnView actions, std::size_t count,
                                         float* result) const {
  HWY_DYNAMIC_DISPATCH(log_probability)(*this, outputs, actions, count, result);
  if (mixed_choices == 0) return;
  std::vector<float> of_choice(count);
  choice().log_probability(outputs.from_column(2 * size), actions.from_column(size), count,
                           of_choice.data());
  std::transform(result, result + count, of_choice.begin(), result, std::plus());
}

HWY_EXPORT(differentiate);
float ActionDistribution::differentiate(ColumnView outputs, ColumnView actions, std::size_t count,
                                        const float* slope, float entropy_weight,
                                        ColumnView gradient) const {
  const float entropy = HWY_DYNAMIC_DISPATCH(differentiate)(*this, outputs, actions, count, slope,
                                                            entropy_weight, gradient);
  if (mixed_choices == 0) return entropy;
  return entropy + choice().differentiate(outputs.from_column(2 * size), actions.from_column(size),
                                          count, slope, entropy_weight,
                                          gradient.from_column(2 * size));
}

HWY_EXPORT(differentiate_draws);
void ActionDistribution::differentiate_draws(ColumnView outputs, ColumnView actions,
                                             std::size_t count, ColumnView slopes,
                                             float entropy_weight, ColumnView gradient) const {
  HWY_DYNAMIC_DISPATCH(differentiate_draws)(*this, outputs, actions, count, slopes, entropy_weight,
                                            gradient);
}

void ActionDistribution::draw_uniformly(Random& random, ColumnView action) const {
  for (int control = 0; control < controls(); ++control)
    *action[control] = std::clamp(random.uniform(-1.4F, 1.4F), -1.0F, 1.0F);
  if (choices() > 0) *action[controls()] = static_cast<float>(random.below(choices()));
}

}  // namespace genz
#endif
