#pragma once

#include "genz/logic/mission.hpp"
#include "genz/nn/tape.hpp"

namespace genz {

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

  /// What a sample carries: the shown task and whether it may jump, packed into one number.
  int handle(int task, Label label) {
    return 2 * shown(task) + (jump(task, label) != failed ? 1 : 0);
  }
};

}  // namespace genz
