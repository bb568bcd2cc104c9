#include "genz/worlds/registry.hpp"

#include "genz/core/text.hpp"
#include "genz/worlds/grid/grid_file.hpp"
#include "genz/worlds/planar/planar_file.hpp"

namespace genz {
namespace {

struct WorldKind {
  const char* name;
  std::shared_ptr<World> (*read)(const Setting& file, const std::filesystem::path& folder);
};

constexpr std::array kinds{WorldKind{"grid", read_grid}, WorldKind{"zones", read_planar}};

}  // namespace

std::vector<std::string> world_kinds() {
  std::vector<std::string> names;
  for (const WorldKind& kind : kinds) names.emplace_back(kind.name);
  return names;
}

std::shared_ptr<const World> load_world(const std::string& name) {
  return parse_world(read_source("world", name));
}

std::shared_ptr<World> parse_world(const Source& source) {
  const Setting file = Setting::parse(source);
  file.require_version("world", 1);
  if (!file.find("kind"))
    file.fail("a world needs kind = \"" + join(world_kinds(), "\" or kind = \"") + "\" at its top");
  const WorldKind& kind = kinds[file.at("kind").choice(world_kinds())];

  const auto world = kind.read(file, std::filesystem::path(source.name).parent_path());
  if (world->alphabet.propositions().empty()) file.fail("a world needs at least one named region");
  world->name = source.name;
  world->text = source.text;
  world->folder = std::filesystem::absolute(source.name).parent_path();
  world->content = fingerprint(file.canonical() + world->content);
  world->traits["kind"] = world->kind();
  world->horizon = file.integer_or("horizon", world->horizon, 1, horizon_limit);
  return world;
}

}  // namespace genz
