#pragma once

#include "genz/observe/observer.hpp"

// The observers of each sensor, among which observer.cpp chooses.
namespace genz {

/// An observer whose row depends on nothing but the percept and the subgoal, so that preview() is
/// all that it has to write.
class MemorylessObserver : public SubgoalObserver {
 public:
  explicit MemorylessObserver(int envs) : subgoals_(envs) {}

  void set_subgoal(const Percept& percept, const Subgoal& subgoal, bool /*starts*/) final {
    subgoals_[percept.env] = subgoal;
  }

  void observe(const Percepts& percepts, std::span<const int> envs, float* rows) final {
    for (const int env : envs) {
      preview({percepts, env}, subgoals_[env], rows);
      rows += shape.size();
    }
  }

  void archive(Archive& archive) final { archive(subgoals_); }

 private:
  std::vector<Subgoal> subgoals_;
};

std::unique_ptr<SubgoalObserver> subgoal_observer(const WorldSpec& world, const CellSensor& sensor,
                                                  ObservationForm form, int envs);
std::unique_ptr<SubgoalObserver> subgoal_observer(const WorldSpec& world,
                                                  const RegionSensor& sensor, ObservationForm form,
                                                  int envs);
std::unique_ptr<SubgoalObserver> subgoal_observer(const WorldSpec& world,
                                                  const ChannelSensor& sensor, ObservationForm form,
                                                  int envs);
std::unique_ptr<SubgoalObserver> subgoal_observer(const WorldSpec& world, const ScanSensor& sensor,
                                                  ObservationForm form, int envs);

std::unique_ptr<FullObserver> full_observer(const WorldSpec& world, const ScanSensor& sensor,
                                            FullObserver::Form form);
std::unique_ptr<FullObserver> full_observer(const WorldSpec& world, const CellSensor& sensor,
                                            FullObserver::Form form);
std::unique_ptr<FullObserver> full_observer(const WorldSpec& world, const RegionSensor& sensor,
                                            FullObserver::Form form);
std::unique_ptr<FullObserver> full_observer(const WorldSpec& world, const ChannelSensor& sensor,
                                            FullObserver::Form form);

/// A flag for each label to reach, one for each to avoid, and then every proposition's channel. If
/// it `shows_sequel`, flags for Subgoal::then_stays and Subgoal::later come first.
std::unique_ptr<SubgoalObserver> encoded_observer(const WorldSpec& world, int envs,
                                                  bool shows_sequel = false);

}  // namespace genz
