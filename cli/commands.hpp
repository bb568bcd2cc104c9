#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "genz/learn/run.hpp"

// The commands, once their arguments have been parsed.
namespace genz::cli {

/// Of `run` and `eval`.
struct FollowArguments {
  std::string subject;  ///< the formula or the suite
  std::string world = "zones";
  std::string policy;
  bool allow_misfit = false;
  std::string planner = "lookahead";
  bool written_order = false;
  long episodes = 1;
  int horizon = 0;
  std::uint64_t seed = 0;
  int threads = 0;
  std::string trace;
  std::string picture;
  bool json = false;
};

struct TrainArguments {
  std::string world;
  std::string preset = "default";
  std::vector<std::string> overrides;
  TrainOptions options;
};

void run(const FollowArguments& arguments);
void evaluate(const FollowArguments& arguments);
void train(TrainArguments arguments);
void explain(const std::string& formula, const std::string& world_name, const std::string& picture);
void import(const std::string& weights, const std::string& out, bool overwrite);

/// Shows training's progress on stderr: a bar on a terminal, and a few lines elsewhere.
std::function<void(const Progress&)> progress_display();

}  // namespace genz::cli
