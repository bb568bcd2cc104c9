#include "genz/agent/pursuit.hpp"
#include "genz/plan/builtin.hpp"

namespace genz {
namespace {

class PathFollower final : public SubgoalPolicy {
 public:
  explicit PathFollower(const Assignment& assignment)
      : drive_(std::get<ScanSensor>(assignment.world.sensor).drive), detours_(assignment.envs) {
    reads_estimates = true;
  }

  void set_subgoal(const Percept& percept, const Subgoal& /*subgoal*/, bool /*starts*/) override {
    detours_[percept.env].reset();
  }
  void set_detour(int env, const std::optional<Detour>& detour) override { detours_[env] = detour; }

  void act(const Percepts& percepts, std::span<const int> envs, ColumnView actions) override {
    for (const int env : envs) {
      const auto [speed, turn_rate] =
          pursue(drive_, DriveState::of({percepts, env}), detours_[env]);
      actions[0][env] = speed;
      actions[1][env] = turn_rate;
    }
  }

  void archive(Archive& archive) override { archive(detours_); }

 private:
  const Drive& drive_;
  std::vector<std::optional<Detour>> detours_;
};

}  // namespace

std::unique_ptr<SubgoalPolicy> make_path_follower(const Assignment& assignment) {
  return std::make_unique<PathFollower>(assignment);
}

}  // namespace genz
