#include "commands.hpp"

#include <iostream>

#include "genz/core/error.hpp"
#include "genz/methods/genz/import.hpp"
#include "genz/methods/genz/training.hpp"
#include "genz/report/explanation.hpp"

namespace genz::cli {

namespace fs = std::filesystem;

void train(TrainArguments arguments) {
  const auto world = load_world(arguments.world);
  const Recipe recipe = Recipe::load(arguments.preset, world->kind(), arguments.overrides);
  if (arguments.options.folder.empty()) throw InputError("--out must name a folder");
  arguments.options.report = progress_display();
  genz::train(*world, recipe, arguments.options);
  std::cout << (arguments.options.folder / policy_file_name).string() << '\n';
}

void explain(const std::string& formula, const std::string& world_name,
             const std::string& picture) {
  const auto world = load_world(world_name);
  const Mission mission(formula, world->alphabet);
  if (!picture.empty()) write_file(picture, automaton_picture(mission, world->alphabet));
  std::cout << explanation_text(mission, world->alphabet);
}

void import(const std::string& weights, const std::string& out, bool overwrite) {
  const Policy policy = import_weights(weights);
  const fs::path file = fs::path(out).extension() == ".safetensors"
                            ? fs::path(out)
                            : fs::path(out) / policy_file_name;
  const FolderLock lock(fs::absolute(file).parent_path(), FolderLock::IfBusy::refuse);
  if (!overwrite && fs::exists(file))
    throw InputError("{} exists already; choose another name, or pass --overwrite", file.string());
  write_file(file, policy.serialize());
  std::cerr << std::format("genz: imported a policy for --world {}\n", policy.world_name);
  std::cout << file.string() << '\n';
}

}  // namespace genz::cli
