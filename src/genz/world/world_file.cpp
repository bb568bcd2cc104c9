#include "genz/world/world_file.hpp"

#include "genz/core/error.hpp"
#include "genz/core/text.hpp"

namespace genz {

bool is_fit_name(std::string_view name) {
  const auto forbidden = [](unsigned char byte) { return byte < ' ' || byte == '"'; };
  return !name.empty() && name == trim(name) && name.size() <= 64 &&
         std::ranges::none_of(name, forbidden);
}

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

std::shared_ptr<const World> load_world(const std::string& name) {
  return parse_world(read_source("world", name));
}

std::shared_ptr<const World> parse_world(const Source& source) {
  const Setting file = Setting::parse(source);
  file.require_version("world", 1);
  const std::vector<std::string> kinds{"grid", "zones"};
  if (!file.find("kind")) file.fail(R"(a world needs kind = "grid" or kind = "zones" at its top)");
  const int kind = file.at("kind").choice(kinds);

  const auto world = kind == 0 ? read_grid(file)
                               : read_zones(file, std::filesystem::path(source.name).parent_path());
  if (world->alphabet.propositions().empty()) file.fail("a world needs at least one named region");
  world->name = source.name;
  world->content = fingerprint(file.canonical() + world->content);
  world->traits["kind"] = kinds[kind];
  world->horizon = file.integer_or("horizon", world->horizon, 1, horizon_limit);
  return world;
}

}  // namespace genz
