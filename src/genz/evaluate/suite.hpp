#pragma once

#include <memory>
#include <string>
#include <vector>

#include "genz/evaluate/statistics.hpp"
#include "genz/logic/mission.hpp"
#include "genz/world/world.hpp"

namespace genz {

struct Task {
  std::string name;
  std::shared_ptr<const Mission> mission;
  int horizon = 0;  ///< 0 for the world's
};

/// Tasks whose figures are averaged.
struct Group {
  std::string name;  ///< empty for those before any `group =` line
  std::vector<Task> tasks;
  std::map<std::string, Figures> published;  ///< by method

  [[nodiscard]] Figures published_for(const std::string& method) const {
    return published.contains(method) ? published.at(method) : Figures();
  }
};

/// Reads a built-in suite or a file, and compiles every formula, so that a mistake on the last
/// line shows before the first has run. A built-in suite has a part for each kind of world.
std::vector<Group> load_suite(const std::string& name, const World& world);

/// Its two halves.
Source find_suite(const std::string& name, const World& world);
std::vector<Group> parse_suite(const Source& source, const World& world);

/// What sampled_suite() draws.
struct Sampling {
  std::vector<int> depths;
  int count = 10;  ///< of formulas at each depth
  int avoid = 2;
  std::uint64_t seed = 0;
};

/// A suite of random nested reach-avoid formulas, with a group for each depth.
Source sampled_suite(const World& world, const Sampling& sampling);

}  // namespace genz
