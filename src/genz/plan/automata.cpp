#include "genz/plan/automata.hpp"

#include "genz/plan/roadmap.hpp"

namespace genz {
namespace {

constexpr std::size_t orders_kept = 1000;

Automaton dwelling(Automaton automaton, bool open_ground) {
  for (int steps = 1; open_ground && steps < dwell_steps; steps *= 2)
    automaton = automaton.doubled();
  return automaton;
}

}  // namespace

const Automaton& Automata::settling(bool open_ground) {
  if (!open_ground) return mission_.settling().automaton();
  if (!settling_) settling_ = dwelling(mission_.settling().automaton(), open_ground);
  return *settling_;
}

const Automaton& Automata::surviving(bool open_ground) {
  if (surviving_) return *surviving_;
  Automaton alive(mission_.settling().automaton().labels(), 0);
  for (int state = 0; state < mission_.monitor().states(); ++state) {
    for (int label = 0; label < alive.labels(); ++label) {
      const int target = mission_.monitor().next(state, label);
      if (target != Monitor::violated) alive.add({target, 0});
      alive.end_cell();
    }
  }
  return surviving_.emplace(dwelling(alive, open_ground));
}

std::shared_ptr<const Automaton> Automata::patrolling(
    const std::shared_ptr<const DegeneralisedAutomaton>& degeneralised, bool open_ground) {
  if (!open_ground) return {degeneralised, &degeneralised->distances().automaton()};
  if (patrolling_.size() > orders_kept) patrolling_.clear();
  auto& kept = patrolling_[degeneralised->order()];
  if (!kept)
    kept =
        std::make_shared<Automaton>(dwelling(degeneralised->distances().automaton(), open_ground));
  return kept;
}

}  // namespace genz
