#include "genz/agent/control_loop.hpp"

#include <utility>

namespace genz {

ControlLoop::ControlLoop(const Assignment& assignment, const AgentFactory& agents)
    : assignment_(assignment),
      agent_(agents(assignment)),
      monitors_(assignment.envs, MonitorState(assignment.mission, 0)),
      episodes_(assignment.envs),
      actions_(assignment.world.actions.size, assignment.envs) {
  undecided_.reserve(assignment.envs);
}

void ControlLoop::begin(const Percept& percept) {
  const Mission& mission = assignment_.mission;
  MonitorState& monitor = monitors_[percept.env] = MonitorState(mission, percept.label());
  episodes_[percept.env] = {judge(monitor, percept.ending())};
  if (is_final(outcome(percept.env))) return agent_->forget(percept.env);
  if (const std::vector<int> order = agent_->begin(percept, monitor); !order.empty())
    monitor = MonitorState(mission, percept.label(), mission.degeneralised(order));
}

void ControlLoop::resume(const Percept& percept, std::span<const LabelRun> trace) {
  const auto replay = [&](const std::vector<int>& order) {
    MonitorState monitor(assignment_.mission, trace[0].label,
                         order.empty() ? nullptr : assignment_.mission.degeneralised(order));
    for (long skipped = 1; const auto& [label, steps] : trace) {
      for (long step = std::exchange(skipped, 0); step < steps; ++step) monitor.step(label);
    }
    return monitor;
  };
  MonitorState& monitor = monitors_[percept.env] = replay({});
  episodes_[percept.env] = {judge(monitor), monitor.steps()};
  if (is_final(outcome(percept.env))) return agent_->forget(percept.env);
  if (const std::vector<int> order = agent_->begin(percept, monitor); !order.empty())
    monitor = replay(order);
}

void ControlLoop::act(const Percepts& percepts, std::span<const int> envs) {
  undecided_.clear();
  for (const int env : envs) {
    if (is_final(outcome(env))) {
      agent_->rest({percepts, env}, monitors_[env].hazards(), actions_);
    } else {
      undecided_.push_back(env);
    }
  }
  agent_->act(percepts, monitors_, undecided_, actions_);
}

Intent ControlLoop::intent(int env) const {
  return is_final(outcome(env)) ? Intent{.avoid = monitors_[env].hazards()} : agent_->intent(env);
}

std::optional<Status> ControlLoop::status(int env) const {
  if (outcome(env) != Outcome::pending) return std::nullopt;
  const MonitorState& monitor = monitors_[env];
  const bool stalled = !monitor.is_repeatable() && monitor.steps() - episodes_[env].last_progress >
                                                       assignment_.world.patience();
  const Status status = intent(env).status.value_or(stalled ? Status::stuck : Status::underway);
  return status == Status::underway && monitor.has_ever_held() ? Status::unsettled : status;
}

void ControlLoop::archive(Archive& archive) {
  for (MonitorState& monitor : monitors_) archive(monitor);
  archive(episodes_, actions_);
  agent_->archive(archive, monitors_);
}

}  // namespace genz
