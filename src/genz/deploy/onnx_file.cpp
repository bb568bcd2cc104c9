#include <dlfcn.h>

#include <ranges>
#include <set>

#include "genz/deploy/export.hpp"

namespace genz {
namespace {

/// Drops what no output depends on, which runtimes warn about.
void prune(graph::Recording& model) {
  std::set<std::string> needed;
  for (const auto& output : model.outputs) needed.insert(output.name);
  for (const auto& node : model.nodes | std::views::reverse) {
    if (needed.contains(node.output)) needed.insert(node.inputs.begin(), node.inputs.end());
  }
  std::erase_if(model.nodes, [&](const auto& node) { return !needed.contains(node.output); });
  std::erase_if(model.constants, [&](const auto& own) { return !needed.contains(own.name); });
}

}  // namespace

std::string onnx_file(graph::Recording policy, const World& world) {
  void* module = dlopen("libgenz_onnx.so", RTLD_NOW);
  if (module == nullptr)
    throw std::runtime_error(std::string("cannot load the ONNX writer: ") + dlerror());
  prune(policy);
  policy.metadata = {{"world", world.content}};
  std::string file;
  reinterpret_cast<decltype(&genz_write_onnx)>(dlsym(module, "genz_write_onnx"))(policy, file);
  return file;
}

}  // namespace genz
