#include "genz/worlds/registry.hpp"

#include "genz/core/error.hpp"
#include "genz/core/text.hpp"
#include "genz/worlds/building/building_families.hpp"
#include "genz/worlds/building/building_file.hpp"
#include "genz/worlds/grid/grid_families.hpp"
#include "genz/worlds/grid/grid_file.hpp"
#include "genz/worlds/planar/planar_families.hpp"
#include "genz/worlds/planar/planar_file.hpp"

namespace genz {
namespace {

struct WorldKind {
  const char* name;
  std::shared_ptr<World> (*read)(const Setting& file, const std::filesystem::path& folder);
  std::vector<Family> (*families)();
};

constexpr std::array kinds{WorldKind{"grid", read_grid, grid_families},
                           WorldKind{"zones", read_planar, planar_families},
                           WorldKind{"building", read_building, building_families}};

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

  const auto read = kind.read == read_planar && is_building(file) ? read_building : kind.read;
  const auto world = read(file, std::filesystem::path(source.name).parent_path());
  if (world->alphabet.propositions().empty()) file.fail("a world needs at least one named region");
  world->name = source.name;
  world->text = source.text;
  world->folder = std::filesystem::absolute(source.name).parent_path();
  world->content = fingerprint(file.canonical() + world->content);
  world->traits["kind"] = world->kind();
  world->horizon = file.integer_or("horizon", world->horizon, 1, horizon_limit);
  return world;
}

bool is_built_in(const World& world) {
  return contains(bundled_names("worlds"), world.name);
}

std::string beyond_families(const World& world) {
  const auto* regions = std::get_if<RegionSensor>(&world.sensor);
  return regions != nullptr ? beyond_planar_families(*regions) : "";
}

std::vector<Family> world_families() {
  std::vector<Family> families;
  for (const WorldKind& kind : kinds)
    std::ranges::copy(kind.families(), std::back_inserter(families));
  return families;
}

std::vector<Family> training_families(const std::string& kind) {
  std::vector<Family> families = std::ranges::find(kinds, kind, &WorldKind::name)->families();
  std::erase_if(families, [](const Family& family) { return family.is_held_out; });
  return families;
}

std::shared_ptr<World> draw_world(const Family& family, Random& random) {
  for (int attempt = 1;; ++attempt) {
    try {
      return parse_world({family.name, family.draw(random)});
    } catch (const InputError&) {
      if (attempt == 100) throw;
    }
  }
}

std::string generate_world(const std::string& family, std::uint64_t seed) {
  std::vector<std::string> names;
  for (const Family& one : world_families()) {
    names.emplace_back(one.name);
    if (one.name != family) continue;
    Random random = Random(seed).fork(std::stoull(fingerprint(family), nullptr, 16));
    return std::format("# genz generate {} --seed {}\n{}", family, seed,
                       draw_world(one, random)->text);
  }
  throw InputError("unknown family '{}'; {}", family, suggestion(family, names));
}

}  // namespace genz
