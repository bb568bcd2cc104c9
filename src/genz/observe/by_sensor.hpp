#pragma once

#include "genz/observe/observer.hpp"

// The observers of each sensor, among which observer.cpp chooses.
namespace genz {

std::unique_ptr<SubgoalObserver> subgoal_observer(const WorldSpec& world, const CellSensor& sensor,
                                                  ObservationForm form, int envs);
std::unique_ptr<SubgoalObserver> subgoal_observer(const WorldSpec& world,
                                                  const RegionSensor& sensor, ObservationForm form,
                                                  int envs);
std::unique_ptr<SubgoalObserver> subgoal_observer(const WorldSpec& world,
                                                  const ChannelSensor& sensor, ObservationForm form,
                                                  int envs);

std::unique_ptr<FullObserver> full_observer(const WorldSpec& world, const CellSensor& sensor,
                                            FullObserver::Form form);
std::unique_ptr<FullObserver> full_observer(const WorldSpec& world, const RegionSensor& sensor,
                                            FullObserver::Form form);
std::unique_ptr<FullObserver> full_observer(const WorldSpec& world, const ChannelSensor& sensor,
                                            FullObserver::Form form);

/// A flag for each label to reach, one for each to avoid, and then every proposition's channel.
std::unique_ptr<SubgoalObserver> encoded_observer(const WorldSpec& world, int envs);

}  // namespace genz
