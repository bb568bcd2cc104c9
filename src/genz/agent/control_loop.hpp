#pragma once

#include "genz/agent/agent.hpp"
#include "genz/logic/outcome.hpp"

namespace genz {

/// Positions of a trace that follow each other and have one label.
struct LabelRun {
  Label label = 0;
  long steps = 0;
};

/// The control step that evaluation and deployment share: percept → monitor → agent → action. It
/// keeps each environment's monitor, which the agent can read but not change.
class ControlLoop {
 public:
  ControlLoop(const Assignment& assignment, const AgentFactory& agents);

  /// Reads position 0 of an episode.
  void begin(const Percept& percept);

  /// Goes on with an episode whose trace so far is this. The percept is its last position.
  void resume(const Percept& percept, std::span<const LabelRun> trace);

  /// Reads each later position.
  void follow(const Percept& percept) {
    Episode& own = episodes_[percept.env];
    if (is_final(own.outcome)) return;
    MonitorState& monitor = monitors_[percept.env];
    const std::pair before(monitor.state(), monitor.counted());
    monitor.step(percept.label());
    if (before != std::pair(monitor.state(), monitor.counted()))
      own.last_progress = monitor.steps();
    own.outcome = judge(monitor, percept.ending());
  }

  /// Sets the action of each of `envs`. Where the outcome is final, the agent comes to rest.
  void act(const Percepts& percepts, std::span<const int> envs);

  /// A row for every environment.
  [[nodiscard]] const Columns& actions() const { return actions_; }

  [[nodiscard]] const MonitorState& monitor(int env) const { return monitors_[env]; }
  [[nodiscard]] Outcome outcome(int env) const { return episodes_[env].outcome; }
  [[nodiscard]] Intent intent(int env) const;
  [[nodiscard]] Driver driver(int env) const { return agent_->driver(env); }
  [[nodiscard]] std::span<const Point> route(int env) const { return agent_->route(env); }

  /// Why the outcome is `pending`; empty if it is not.
  [[nodiscard]] std::optional<Status> status(int env) const;

  [[nodiscard]] bool reads_accelerations() const { return agent_->reads_accelerations(); }

  void archive(Archive& archive);

 private:
  struct Episode {
    Outcome outcome = Outcome::pending;
    long last_progress = 0;  ///< the step at which the monitor or its count of visits last moved
  };

  Assignment assignment_;
  std::unique_ptr<Agent> agent_;
  std::vector<MonitorState> monitors_;
  std::vector<Episode> episodes_;
  std::vector<int> undecided_;
  Columns actions_;
};

}  // namespace genz
