#pragma once

#include <memory>
#include <string>
#include <vector>

#include "genz/core/source.hpp"
#include "genz/env/world.hpp"
#include "genz/evaluate/statistics.hpp"
#include "genz/logic/mission.hpp"

namespace genz {

struct Task {
  std::string name;
  std::string formula;
  int horizon = 0;                         ///< 0 for the world's
  int line = 0;                            ///< of its suite
  std::shared_ptr<const Mission> mission;  ///< once it has been compiled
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

/// A built-in suite, which has a part for each kind of world, or else a file.
Source find_suite(const std::string& name, const World& world);

/// Reads a suite's tasks. Figures may be published for `methods`, and by default for the first.
std::vector<Group> read_suite(const Source& source, const std::vector<std::string>& methods);

/// Also compiles every formula, so that a mistake on the last line shows before the first has run.
std::vector<Group> compile_suite(const Source& source, const Alphabet& alphabet,
                                 const std::vector<std::string>& methods);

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
