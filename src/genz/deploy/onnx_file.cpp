#include <dlfcn.h>

#include "genz/deploy/export.hpp"

namespace genz {

std::string onnx_file(graph::Recording policy, const World& world) {
  void* module = dlopen("libgenz_onnx.so", RTLD_NOW);
  if (module == nullptr)
    throw std::runtime_error(std::string("cannot load the ONNX writer: ") + dlerror());
  policy.metadata = {{"world", world.content}};
  std::string file;
  reinterpret_cast<decltype(&genz_write_onnx)>(dlsym(module, "genz_write_onnx"))(policy, file);
  return file;
}

}  // namespace genz
