#pragma once

#include "genz/core/archive.hpp"
#include "genz/percept/percepts.hpp"

namespace genz {

/// The rule by which a policy's action is kept for several steps, in training and in use: until
/// `limit` steps have passed, the label changes, or the episode ends.
class ActionRepeat {
 public:
  ActionRepeat(int limit, int envs) : limit_(limit), actions_(envs) {}

  /// A new action has been chosen.
  void begin(const Percept& percept) { actions_[percept.env] = {0, percept.label()}; }

  /// Counts a step of the action, and says whether to keep it for the next.
  bool continues(const Percept& percept) {
    Action& own = actions_[percept.env];
    return ++own.steps < limit_ && percept.label() == own.label && percept.ending() == Ending::none;
  }

  /// How many steps the last action has lasted.
  [[nodiscard]] int steps(int env) const { return actions_[env].steps; }

  void archive(Archive& archive) { archive(actions_); }

 private:
  struct Action {
    int steps = 0;
    Label label = 0;
  };

  int limit_;
  std::vector<Action> actions_;
};

}  // namespace genz
