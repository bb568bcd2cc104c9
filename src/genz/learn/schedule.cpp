#include "genz/learn/schedule.hpp"

#include <bit>
#include <span>

#include "genz/core/error.hpp"

namespace genz {
namespace {

/// Of a run that may stop early, the share that comes before its annealing.
constexpr double steady_share = 0.7;

/// A score is level if its last quarter has gained less on the one before than this, plus this
/// share of what it lacks of 1. The gain's standard error counts as gain.
constexpr double least_gain = 0.005;
constexpr double least_share_gained = 0.1;
constexpr std::size_t least_scores = 4;

long steady_part(long iterations) {
  return static_cast<long>(steady_share * static_cast<double>(iterations));
}

}  // namespace

Schedule::Schedule(long cap, bool stops_early)
    : cap_(cap), annealing_start_(stops_early ? steady_part(cap) : 0), end_(cap) {}

float Schedule::progress() const {
  return static_cast<float>(std::max(0L, iteration_ - annealing_start_)) /
         static_cast<float>(end_ - annealing_start_);
}

void Schedule::advance(std::optional<double> spent) {
  previous_ = iteration_++;
  if (spent)
    iteration_ =
        std::max(iteration_, static_cast<long>(std::min(*spent, 1.0) * static_cast<double>(cap_)));
}

bool Schedule::ends_part(long parts) const {
  return is_done() || iteration_ * parts / cap_ != previous_ * parts / cap_;
}

bool Schedule::has_doubled(long parts) const {
  const auto doublings = [&](long at) {
    return std::bit_width(static_cast<unsigned long>(at * parts / cap_ / 2));
  };
  return !is_done() && doublings(iteration_) != doublings(previous_);
}

void Schedule::review(double score, double attempts) {
  if (iteration_ >= annealing_start_) return;
  scores_.emplace_back(score, attempts);
  if (!has_levelled_off()) return;
  annealing_start_ = iteration_;
  end_ = std::min(cap_, std::lround(static_cast<double>(iteration_) / steady_share) + 1);
}

// A low score may be level only because a goal has yet to be found. So the further it is from 1,
// the more of the cap must have been spent: a tenth at 0.95, and all that is steady at 0.65.
bool Schedule::has_levelled_off() const {
  if (scores_.size() < least_scores) return false;
  const auto quarter = std::ssize(scores_) / 4;
  const auto quarter_before = [&](auto end) {
    double total = 0;
    double count = 0;
    for (const auto& [score, attempts] : std::span(end - quarter, end)) {
      total += score;
      count += attempts;
    }
    return std::pair(total / static_cast<double>(quarter), count);
  };
  const auto [last, attempts] = quarter_before(scores_.end());
  const double gain = last - quarter_before(scores_.end() - quarter).first;
  const double lack = std::max(1 - last, 1 / attempts);
  const double error = std::sqrt(2 * lack * std::max(last, 0.5) / attempts);
  const double spent = static_cast<double>(iteration_) / static_cast<double>(cap_);
  return std::max(gain, 0.0) + error < least_gain + least_share_gained * lack && spent >= 2 * lack;
}

void Schedule::save(StoredJson& progress) const {
  progress["iteration"] = iteration_;
  progress["annealing_start"] = annealing_start_;
  progress["end"] = end_;
  progress["scores"] = scores_;
}

void Schedule::load(const StoredJson& progress) {
  progress.at("iteration").get_to(iteration_);
  annealing_start_ = progress.value("annealing_start", annealing_start_);
  end_ = progress.value("end", end_);
  scores_ = progress.value("scores", scores_);
  if (iteration_ < 0 || iteration_ > end_ || annealing_start_ < 0 || annealing_start_ >= end_ ||
      end_ > cap_)
    throw InputError("its progress is damaged");
}

bool Schedule::extend(const StoredJson& progress, long earlier_cap) {
  Schedule earlier(earlier_cap, false);
  earlier.load(progress);
  if (!earlier.is_done() || earlier.end_ >= cap_) return false;
  annealing_start_ = iteration_ = earlier.end_;
  return true;
}

}  // namespace genz
