#include "genz/logic/buchi.hpp"

#include <algorithm>
#include <map>

#include "genz/logic/numbering.hpp"
#include "genz/logic/translate.hpp"

namespace genz {
namespace {

/// The explanation as an Automaton, marked where `is_accepting(state, label, transition)`.
Automaton tabulate(const Explanation& explanation, int labels, const auto& is_accepting) {
  Automaton table(labels, 1);
  for (int index = 0; const Explanation::State& state : explanation.states) {
    for (int label = 0; label < labels; ++label) {
      if (state.satisfied) table.add({index, 1});
      for (const Explanation::Transition& transition : state.transitions) {
        if (transition.labels[label])
          table.add({transition.target, is_accepting(index, label, transition) ? 1U : 0U});
      }
      table.end_cell();
    }
    ++index;
  }
  return table;
}

/// For a deterministic automaton: accepts the traces whose run goes on forever but is rejected.
/// It guesses when the last accepting edge has passed, and moves to a copy that has none.
Automaton rejected_runs(const Automaton& deterministic) {
  const int states = deterministic.states();
  Automaton result(deterministic.labels(), 1);
  for (int state = 0; state < 2 * states; ++state) {
    for (int label = 0; label < deterministic.labels(); ++label) {
      for (const Edge& edge : deterministic.next(state % states, label)) {
        if (state < states) result.add({edge.target, 0});
        if (edge.marks == 0) result.add({states + edge.target, 1});
      }
      result.end_cell();
    }
  }
  return result;
}

/// For a deterministic automaton whose run ends only when the formula is violated.
bool is_equivalent(const Automaton& deterministic, const Mission& mission,
                   const Alphabet& alphabet) {
  const auto are_disjoint = [](const Automaton& one, const Automaton& other) {
    return intersect(one, other).next(0).empty();
  };
  return are_disjoint(rejected_runs(deterministic), mission.accepts()) &&
         std::ranges::all_of(translate(mission.formula(), alphabet).parts, [&](const Part& part) {
           return are_disjoint(deterministic, part.refutes);
         });
}

/// The monitor's states, with edges that guess a run of the formula's own automaton, and then that
/// automaton's states, degeneralised. An accepting run ends among states on accepting cycles, and
/// passes the first mark there again and again, so guessing on those edges is enough.
Automaton with_guesses(const Automaton& monitor_table, const Explanation& explanation,
                       const Mission& mission) {
  const Automaton& accepts = mission.accepts();
  const DegeneralisedAutomaton degeneralised({}, {}, accepts, accepts.marks());
  const std::vector<bool> recurrent = accepts.recurrent();
  const int own = monitor_table.states();
  Numbering guessed;
  Automaton result(accepts.labels(), 1);
  for (int state = 0; state < own; ++state) {
    for (int label = 0; label < accepts.labels(); ++label) {
      for (const Edge& edge : monitor_table.next(state, label)) {
        result.add({edge.target, explanation.states[state].satisfied ? 1U : 0U});
        if (explanation.states[edge.target].satisfied) continue;
        for (const int run : mission.monitor().runs(explanation.originals[state])) {
          for (const Edge& guess : accepts.next(run, label)) {
            if (recurrent[guess.target] && (accepts.marks() == 0 || (guess.marks & 1) != 0))
              result.add({own + guessed({degeneralised.entry(guess.target, 0)}), 0});
          }
        }
      }
      result.end_cell();
    }
  }
  for (int state = 0; state < guessed.size(); ++state) {
    for (int label = 0; label < accepts.labels(); ++label) {
      for (const Edge& edge :
           degeneralised.distances().automaton().next(guessed.key(state)[0], label))
        result.add({own + guessed({edge.target}), edge.marks});
      result.end_cell();
    }
  }
  return result;
}

Automaton build(const Explanation& explanation, const Mission& mission, const Alphabet& alphabet) {
  using Transition = Explanation::Transition;
  // A degeneralised automaton is Büchi already: it accepts if its rounds never stop.
  if (explanation.is_degeneralised) {
    return tabulate(explanation, alphabet.size(),
                    [](int, int, const Transition& transition) { return transition.marked; });
  }
  // For most other formulas it is enough to accept on the labels that could be repeated forever.
  // `FG a` is not among them: that would accept `GF a`.
  const Automaton monitor_table = tabulate(
      explanation, alphabet.size(), [&](int state, int label, const Transition& transition) {
        return mission.monitor().holding(explanation.originals[state])[label] &&
               !explanation.states[transition.target].satisfied;
      });
  return is_equivalent(monitor_table, mission, alphabet)
             ? monitor_table
             : with_guesses(monitor_table, explanation, mission);
}

}  // namespace

BuchiAutomaton::BuchiAutomaton(const Mission& mission, const Alphabet& alphabet)
    : explanation_(mission), distances_(build(explanation_, mission, alphabet), 0) {}

bool BuchiAutomaton::is_deterministic() const {
  for (int state = 0; state < states(); ++state) {
    for (int label = 0; label < distances_.automaton().labels(); ++label) {
      if (distances_.automaton().next(state, label).size() > 1) return false;
    }
  }
  return true;
}

std::vector<Explanation::Transition> BuchiAutomaton::transitions(int state) const {
  std::map<Edge, LabelSet> merged;
  for (int label = 0; label < distances_.automaton().labels(); ++label) {
    for (const Edge& edge : distances_.automaton().next(state, label)) merged[edge].set(label);
  }
  std::vector<Explanation::Transition> result;
  result.reserve(merged.size());
  for (const auto& [edge, labels] : merged)
    result.push_back({edge.target, edge.marks != 0, labels});
  return result;
}

Subgoals BuchiAutomaton::subgoals(int state) const {
  const bool explained =
      state < std::ssize(explanation_.states) && explanation_.states[state].has_way;
  return explained ? explanation_.states[state].subgoals : distances_.subgoals(state);
}

int BuchiAutomaton::state_of(int monitor_state) const {
  if (monitor_state == Monitor::initial) return 0;
  const std::vector<int>& originals = explanation_.originals;
  return static_cast<int>(std::ranges::find(originals, monitor_state) - originals.begin());
}

std::optional<int> BuchiRun::state(const BuchiAutomaton& automaton) const {
  if (monitor_state_ == Monitor::violated) return std::nullopt;
  return reached_.empty() ? automaton.state_of(monitor_state_) : followed_;
}

void BuchiRun::advance(const BuchiAutomaton& automaton, Label label) {
  const AcceptanceDistances& distances = automaton.distances();
  if (reached_.empty()) reached_ = {followed_ = automaton.state_of(monitor_state_)};
  std::vector<int> next;
  for (const int state : reached_) {
    for (const Edge& edge : distances.automaton().next(state, label)) next.push_back(edge.target);
  }
  std::ranges::sort(next);
  reached_.assign(next.begin(), std::unique(next.begin(), next.end()));

  const Edge* edge = distances.follow(followed_, label);
  followed_ = edge != nullptr ? edge->target : std::ranges::min(reached_, {}, [&](int state) {
    return distances.distance(state);
  });
}

}  // namespace genz
