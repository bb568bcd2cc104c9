#pragma once

#include <unordered_map>

#include "genz/methods/conditioned/policy.hpp"
#include "genz/methods/deepltl/search.hpp"

namespace genz {

/// Reach-avoid sequences, as linked lists that share their tails.
class SequenceSpace final : public TaskSpace {
 public:
  static std::vector<Block> blocks(int width, int labels);
  static std::vector<float> thresholds(bool on_grid);

  explicit SequenceSpace(const ConditionedPolicy& policy);

  /// `pair` and then `rest`, which may be `solved`.
  int prepend(const Pair& pair, int rest, int shown_as = failed);
  int task_of(const Sequence& sequence);

  [[nodiscard]] Pair first(int task) const {
    return {sets_[links_[task].reach], sets_[links_[task].avoid]};
  }
  [[nodiscard]] int rest(int task) const { return links_[task].rest; }

  int draw(int stage, Random& random) override;
  int next(int task, Label label) override;
  int jump(int task, Label label) override;
  [[nodiscard]] int shown(int task) const override { return links_[task].shown; }
  std::vector<int> tasks_for(const Mission& mission, const Alphabet& names) override;
  Tape::Table encode(Tape& tape, std::span<const int> tasks) override;

 private:
  struct Link {
    int reach;  ///< among the sets
    int avoid;
    int rest;
    int shown;
    int length;
  };

  int set_of(const LabelSet& labels);
  [[nodiscard]] LabelSet labels_of(const std::vector<int>& regions) const;
  int draw_stay(int steps, int most_avoided, Random& random);

  const ConditionedPolicy& policy_;
  std::vector<Label> regions_;
  std::vector<LabelSet> sets_;
  std::unordered_map<LabelSet, int> set_numbers_;
  std::vector<Link> links_;
  std::map<std::array<int, 4>, int> link_numbers_;
};

}  // namespace genz
