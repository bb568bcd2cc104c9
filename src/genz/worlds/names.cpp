#include "genz/worlds/names.hpp"

#include "genz/core/error.hpp"
#include "genz/core/text.hpp"

namespace genz {

std::vector<std::string> read_names(const Setting& setting) {
  std::vector<std::string> names;
  for (const Setting& item : setting.items()) {
    const std::string name = item.text();
    if (!is_fit_name(name)) item.fail(name_rule);
    names.push_back(name);
  }
  if (names.empty()) setting.fail("this needs at least one name");
  return names;
}

Label declare(World& world, const std::vector<std::string>& names, const Setting& setting) {
  try {
    return world.alphabet.add(names);
  } catch (const InputError& error) {
    setting.fail(error.what());
  }
}

}  // namespace genz
