#pragma once

#include "genz/observe/observer.hpp"

namespace genz {

/// Tells a policy what its subgoal asks of each proposition, beside the present label. Channels say
/// only where to go, and not which of two things to put down there.
class PropositionFlags {
 public:
  explicit PropositionFlags(const Alphabet& alphabet);

  [[nodiscard]] int size() const { return flags_each * static_cast<int>(having_.size()); }

  /// Gives the end of what it wrote.
  float* write(Label here, const Subgoal& subgoal, float* row) const;
  [[nodiscard]] graph::Value trace(const graph::Inputs& inputs) const;

  /// Those of `avoid` whose places are hazards. A room that may not be entered without the key is
  /// none to an agent that has it.
  [[nodiscard]] LabelSet places_to_avoid(Label here, const LabelSet& avoid) const;
  [[nodiscard]] graph::Value places_to_avoid(const graph::Inputs& inputs) const;

 private:
  static constexpr int flags_each = 6;

  std::vector<LabelSet> having_;

  // A row for each present label. An entry is a label, or the number of labels if there is none.
  std::vector<graph::Indices> toggled_;  ///< with each proposition changed
  std::vector<graph::Indices> joined_;   ///< each label, with what can stay true of the present one
};

}  // namespace genz
