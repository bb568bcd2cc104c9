#pragma once

#include <map>
#include <memory>

#include "genz/logic/mission.hpp"

namespace genz {

/// The automata that product planners search, made on first use. Each edge stands for one label
/// that lasts `label_steps`, a power of two. One thread's planners share it.
class PlanningAutomata {
 public:
  PlanningAutomata(const Mission& mission, int label_steps)
      : mission_(mission), label_steps_(label_steps) {}

  /// The monitor, with marks on the labels that satisfy the formula if repeated forever.
  const Automaton& settling();

  /// The monitor, with every edge that is not a violation.
  const Automaton& surviving();

  std::shared_ptr<const Automaton> cycling(
      const std::shared_ptr<const DegeneralisedAutomaton>& degeneralised);

 private:
  [[nodiscard]] Automaton stretched(Automaton automaton) const;

  const Mission& mission_;
  int label_steps_;
  std::optional<Automaton> settling_;
  std::optional<Automaton> surviving_;
  std::map<std::vector<int>, std::shared_ptr<const Automaton>> cycling_;
};

}  // namespace genz
