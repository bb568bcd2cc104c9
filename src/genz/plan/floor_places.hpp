#pragma once

#include <tuple>

#include "genz/logic/automaton.hpp"
#include "genz/percept/scan_sensor.hpp"

namespace genz {

/// The parts of a floor that a formula can tell apart, and the ways to each. One thread's planners
/// share it.
class FloorPlaces {
 public:
  /// A connected set of points that have room for the robot, and whose labels are alike.
  struct Place {
    Label label;
    bool is_ground;          ///< the formula takes it for the blank label
    std::vector<int> inner;  ///< the points that are well inside it, or else all
    int anchor;              ///< the one of those that is nearest to their middle
    std::vector<int> neighbours;
  };

  /// How to get to one place while keeping out of some labels, by the map alone.
  struct Way {
    Costmap costmap;
    std::vector<Costmap::Cost> field;
  };

  /// The sensor must outlive it. Labels that are always fatal belong to no place.
  FloorPlaces(const ScanSensor& sensor, const Automaton& accepts, Label ground);

  /// The nearest that has a label like this one, or `nowhere`.
  [[nodiscard]] int place_at(Point at, Label label) const;

  /// Made on first use.
  std::shared_ptr<const Way> way_to(int place, const LabelSet& hazards);

  /// An estimate that ignores all hazards but the fatal ones. `from` is a point of the costmap.
  float metres(int from, int place);

  [[nodiscard]] LabelSet like(Label label) const;

  std::vector<Place> places;

 private:
  void describe_places();

  const ScanSensor& sensor_;
  const Costmap& costmap_;
  std::vector<Label> kinds_;  ///< for each label, the first that is like it
  Label ground_;
  LabelSet fatal_;
  std::vector<int> numbers_;  ///< each point's place, or −1
  std::vector<std::tuple<int, LabelSet, std::shared_ptr<const Way>>> ways_;  ///< the latest last
};

}  // namespace genz
