#pragma once

#include <map>
#include <memory>

#include "genz/logic/mission.hpp"

namespace genz {

/// The automata that strategies search, made on first use. One thread's strategies share it.
class Automata {
 public:
  explicit Automata(const Mission& mission) : mission_(mission) {}

  /// On open ground, each edge stands for a label that lasts `dwell_steps`.
  const Automaton& settling(bool open_ground);
  const Automaton& surviving(bool open_ground);
  std::shared_ptr<const Automaton> patrolling(
      const std::shared_ptr<const DegeneralisedAutomaton>& degeneralised, bool open_ground);

 private:
  const Mission& mission_;
  std::optional<Automaton> settling_;
  std::optional<Automaton> surviving_;
  std::map<std::vector<int>, std::shared_ptr<const Automaton>> patrolling_;
};

}  // namespace genz
