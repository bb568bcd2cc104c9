#pragma once

#include <string>
#include <vector>

#include "genz/app/study/run_study.hpp"

// The commands, once their arguments have been parsed.
namespace genz::cli {

/// The arguments of `run` and `eval`.
struct FollowArguments : FollowRequest {
  std::string subject;  ///< the formula or the suite
  bool json = false;
};

struct ExportArguments : AgentRequest {
  std::optional<std::string> formula;
  std::string folder;
  bool overwrite = false;
};

struct TrainArguments {
  std::string world;
  std::string method = default_method;
  std::string preset = "default";
  std::vector<std::string> overrides;
  std::string start;
  TrainOptions options;
};

void run(FollowArguments arguments);
void evaluate(FollowArguments arguments);
void train(TrainArguments arguments);
void explain(const std::string& formula, const std::string& world_name, const std::string& picture,
             const std::string& format);
void study(const std::string& name, StudyOptions options);
void show(const std::string& world_name, std::string picture);
void sample(const std::string& world_name, const Sampling& sampling);
void export_policy(ExportArguments arguments);
void import(const std::string& weights, const std::string& out, bool overwrite);

/// Shows training's progress on stderr: a bar on a terminal, and a few lines elsewhere.
std::function<void(const Progress&)> progress_display();

}  // namespace genz::cli
