#pragma once

#include "genz/methods/conditioned/driver.hpp"

namespace genz {

/// Shows each lane's task to the policy, and holds its most likely action as training did. Each
/// method says what the task is.
class ConditionedAgent : public Agent {
 public:
  /// `space` must outlive it.
  ConditionedAgent(const ConditionedPolicy& policy, TaskSpace& space, int lanes);

  [[nodiscard]] Sensors sensors() const override { return Sensors::compact; }
  void begin(Batch& /*batch*/, int /*lane*/, Tracker& /*tracker*/) override {}
  void act(Batch& batch, std::span<Tracker> trackers, std::span<const std::uint8_t> active,
           ColumnView actions) override;
  [[nodiscard]] std::optional<Label> goal(int /*lane*/) const override { return std::nullopt; }

 protected:
  /// The task after the tracker's last label, which may be that of position 0.
  virtual int follow(Batch& batch, int lane, const Tracker& tracker) = 0;

  /// The task after the ε action.
  virtual int jump(Batch& /*batch*/, int lane, const Tracker& /*tracker*/) { return tasks_[lane]; }

  /// Writes a row of the distribution's actions for each question.
  virtual void choose(Batch& batch, std::span<const Driver::Question> questions, ColumnView chosen);

  const ConditionedPolicy& policy_;
  Driver driver_;
  std::vector<int> tasks_;

 private:
  TaskSpace& space_;
  std::vector<int> held_;
  std::vector<Label> labels_;
  std::vector<Driver::Question> questions_;
  std::vector<int> moving_;
  Columns chosen_;
  Columns answers_;
};

/// Owns an agent's task space, which has to be made before the agent's own base.
template <class Space>
struct SpaceOwner {
  std::unique_ptr<Space> space;
};

/// For a method with no search: the task is what is left of the formula's.
std::unique_ptr<Agent> make_progressing_agent(const ConditionedPolicy& policy,
                                              const Assignment& assignment);

}  // namespace genz
