#pragma once

#include <deque>

#include "genz/agent/subgoal.hpp"
#include "genz/nn/tensor_file.hpp"
#include "genz/percept/world_spec.hpp"

namespace genz {

/// The latest states of a world with no map, each with the decision that was made in it.
///
/// It keeps whole percepts and no rewards, so a decision can be judged against any subgoal.
class ReplayBuffer {
 public:
  static constexpr int none = -1;

  /// What followed a state.
  struct Decision {
    /// The state that it led to; `none` while that is unknown, or after an ending.
    int next = none;
    int steps = 0;
    bool is_random = false;  ///< and not the policy's
    Subgoal subgoal;         ///< that it was made for
  };

  /// For up to this many decisions, where memory allows.
  ReplayBuffer(const WorldSpec& world, long decisions, int envs);

  /// Keeps a state in place of the oldest, and gives its index.
  int add(const Percept& percept, bool starts_episode);

  /// Records what followed a state. `action` is one row.
  void link(int state, ColumnView action, const Decision& decision);

  /// A state that has a decision. There must be one.
  [[nodiscard]] int draw(Random& random) const;

  /// The same, but each pair of a label and a choice is as likely as another. That favours what is
  /// rare, and since it does not look at what followed, it leaves the odds of a random world true.
  [[nodiscard]] int draw_evenly(Random& random) const;

  /// A state whose decision led onto this label from another; `none` if there is none.
  [[nodiscard]] int draw_arrival(Label label, Random& random) const;

  /// How many there are of those.
  [[nodiscard]] std::size_t arrivals(Label label) const { return arrivals_[label].size(); }

  [[nodiscard]] int size() const { return size_; }

  /// How many of its decisions made this choice on this label. Controls alone are the choice 0.
  [[nodiscard]] std::size_t count(Label label, int choice) const;

  [[nodiscard]] Percept state(int index) const { return {*states_, index}; }
  [[nodiscard]] bool starts_episode(int index) const { return starts_[index]; }
  [[nodiscard]] const Decision& decision(int index) const { return decisions_[index]; }
  [[nodiscard]] std::span<const float> action(int index) const {
    return std::span(actions_).subspan(static_cast<std::size_t>(index) * action_size_,
                                       action_size_);
  }

  /// The labels on which the world has ended its episode every time.
  [[nodiscard]] const LabelSet& final_labels() const { return final_labels_; }

  [[nodiscard]] LabelSet seen_labels() const { return final_labels_ | survived_labels_; }

  void save(TensorFile& checkpoint) const;
  void load(const TensorFile& checkpoint);

 private:
  /// The states, oldest first, that have one label and in which one choice was made.
  struct Stratum {
    std::pair<Label, int> key;
    std::deque<int> states;
  };

  /// The one that a state belongs in, which is made if need be.
  std::vector<Stratum>::iterator stratum_of(int index);
  void file(int index);
  void unfile(int index);

  [[nodiscard]] int capacity() const { return states_->size(); }

  const WorldSpec& world_;
  std::size_t width_;
  std::size_t action_size_;
  std::unique_ptr<Percepts> states_;
  std::vector<bool> starts_;
  std::vector<Decision> decisions_;
  std::vector<float> actions_;
  std::vector<Stratum> strata_;            ///< in the order of their keys; none is empty
  std::vector<std::deque<int>> arrivals_;  ///< for each label, oldest first
  int size_ = 0;
  int oldest_ = 0;  ///< where the next state goes

  LabelSet final_labels_;
  LabelSet survived_labels_;
};

}  // namespace genz
