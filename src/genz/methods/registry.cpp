#include "genz/methods/registry.hpp"

#include "genz/core/text.hpp"

namespace genz {

// Each is defined in its method's folder.
const MethodKit& genz_kit();
const MethodKit& ltl2action_kit();
const MethodKit& gcrl_kit();
const MethodKit& deepltl_kit();
const MethodKit& rad_kit();

constexpr std::array kits{genz_kit, ltl2action_kit, gcrl_kit, deepltl_kit, rad_kit};

std::vector<std::string> method_names() {
  std::vector<std::string> names;
  for (const auto kit : kits) names.push_back(kit().name);
  return names;
}

const MethodKit& find_method(std::string_view name) {
  for (const auto kit : kits) {
    if (kit().name == name) return kit();
  }
  throw InputError("unknown method '{}'; {}", name, suggestion(name, method_names()));
}

}  // namespace genz
