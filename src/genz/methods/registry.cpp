#include "genz/methods/registry.hpp"

#include "genz/core/text.hpp"

namespace genz {

// Each is defined in its method's folder.
const Method& genz_method();
const Method& ltl2action_method();
const Method& gcrl_method();
const Method& deepltl_method();
const Method& rad_method();

constexpr std::array methods{genz_method, ltl2action_method, gcrl_method, deepltl_method,
                             rad_method};

std::vector<std::string> method_names() {
  std::vector<std::string> names;
  for (const auto definition : methods) names.push_back(definition().name);
  return names;
}

const Method& find_method(std::string_view name) {
  for (const auto definition : methods) {
    if (definition().name == name) return definition();
  }
  throw InputError("unknown method '{}'; {}", name, suggestion(name, method_names()));
}

}  // namespace genz
