#include "genz/plan/automata.hpp"

namespace genz {
namespace {

constexpr std::size_t orders_kept = 1000;

}  // namespace

Automaton PlanningAutomata::stretched(Automaton automaton) const {
  for (int steps = 1; steps < label_steps_; steps *= 2) automaton = automaton.doubled();
  return automaton;
}

const Automaton& PlanningAutomata::settling() {
  if (label_steps_ == 1) return mission_.settling().automaton();
  if (!settling_) settling_ = stretched(mission_.settling().automaton());
  return *settling_;
}

const Automaton& PlanningAutomata::surviving() {
  if (surviving_) return *surviving_;
  Automaton alive(mission_.settling().automaton().labels(), 0);
  for (int state = 0; state < mission_.monitor().states(); ++state) {
    for (int label = 0; label < alive.labels(); ++label) {
      const int target = mission_.monitor().next(state, label);
      if (target != Monitor::violated) alive.add({target, 0});
      alive.end_cell();
    }
  }
  return surviving_.emplace(stretched(alive));
}

std::shared_ptr<const Automaton> PlanningAutomata::cycling(
    const std::shared_ptr<const DegeneralisedAutomaton>& degeneralised) {
  const Automaton& automaton = degeneralised->distances().automaton();
  if (label_steps_ == 1) return {degeneralised, &automaton};
  if (cycling_.size() > orders_kept) cycling_.clear();
  auto& kept = cycling_[degeneralised->order()];
  if (!kept) kept = std::make_shared<Automaton>(stretched(automaton));
  return kept;
}

}  // namespace genz
