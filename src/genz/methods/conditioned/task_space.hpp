#pragma once

#include "genz/logic/mission.hpp"
#include "genz/nn/tape.hpp"

namespace genz {

// A handle packs a task and whether it may take the ε action into one number.
constexpr int handle_of(int task, bool may_jump = false) {
  return 2 * task + (may_jump ? 1 : 0);
}
constexpr int task_in(int handle) {
  return handle / 2;
}
constexpr bool allows_jump(int handle) {
  return handle % 2 != 0;
}

/// A method's tasks. Equal tasks get one number, from 0, so each is encoded once. A space belongs
/// to one thread, and nothing that it computes depends on the order in which tasks were met.
class TaskSpace {
 public:
  static constexpr int failed = -1;
  static constexpr int solved = -2;

  virtual ~TaskSpace() = default;

  /// A training task, for this stage of the curriculum.
  virtual int draw(int stage, Random& random) = 0;

  /// What is left of a task after a label.
  virtual int next(int task, Label label) = 0;

  /// The tasks that stand for a whole formula over these names. Throws UnsupportedFormula.
  virtual std::vector<int> tasks_for(const Mission& mission, const Alphabet& names) = 0;

  /// A row of the task vector for each of `tasks`.
  virtual Tape::Table encode(Tape& tape, std::span<const int> tasks) = 0;

  /// What is left after the ε action, or `failed` where that is not allowed.
  virtual int jump(int /*task*/, Label /*label*/) { return failed; }

  /// The task as the network sees it.
  [[nodiscard]] virtual int shown(int task) const { return task; }

  /// What a sample carries: the handle of the shown task.
  int handle(int task, Label label) { return handle_of(shown(task), jump(task, label) != failed); }
};

}  // namespace genz
