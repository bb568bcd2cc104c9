#include "genz/worlds/packing.hpp"

#include <cstdlib>
#include <cstring>

#include "genz/core/error.hpp"
#include "genz/core/files.hpp"
#include "genz/core/text.hpp"
#include "genz/worlds/external/external.hpp"
#include "genz/worlds/registry.hpp"

namespace genz {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t packing_limit = 64 << 20;

bool stays_inside(const fs::path& relative) {
  return relative.is_relative() && relative.has_filename() && !contains(relative, "..");
}

/// MuJoCo and our own readers follow paths, so the files are put on disk while they are read.
std::shared_ptr<World> unpack(const WorldFiles& files) {
  std::string folder = fs::temp_directory_path() / "genz-world-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr)
    throw InputError("cannot make the folder {}: {}", folder, std::strerror(errno));
  const std::shared_ptr<void> cleanup(nullptr, [&](void* /*unused*/) {
    std::error_code ignored;
    fs::remove_all(folder, ignored);
  });
  for (const auto& [path, bytes] : files.contents) {
    if (!stays_inside(path)) throw InputError("a packed world has the bad path '{}'", path);
    fs::create_directories((fs::path(folder) / path).parent_path());
    write_file(fs::path(folder) / path, bytes);
  }
  if (!files.contents.contains(files.main)) throw InputError("a packed world lacks {}", files.main);
  return parse_world({fs::path(folder) / files.main, files.contents.at(files.main)});
}

}  // namespace

WorldFiles pack_world(const World& world) {
  if (!world.packed.main.empty()) return world.packed;
  if (world.text.empty() || contains(bundled_names("worlds"), world.name)) return {};
  fs::path root = fs::path(world.folder).lexically_normal();
  const fs::path main = root / fs::path(world.name).filename();
  std::vector<fs::path> included;
  std::uintmax_t size = 0;
  for (const fs::path file : world.included_files()) {
    if (!fs::is_regular_file(file)) continue;
    size += fs::file_size(file);
    if (size > packing_limit) return {};
    included.push_back(fs::absolute(file).lexically_normal());
    while (!stays_inside(included.back().lexically_relative(root))) root = root.parent_path();
  }
  WorldFiles files{main.lexically_relative(root)};
  files.contents[files.main] = world.text;
  for (const fs::path& file : included)
    files.contents[file.lexically_relative(root)] = read_file(file);
  return files;
}

std::shared_ptr<const World> rebuild_world(const std::string& name, const std::string& blueprint,
                                           const WorldFiles& files) {
  if (!blueprint.empty()) return std::make_shared<ExternalWorld>(blueprint);
  if (files.main.empty())
    return contains(bundled_names("worlds"), name) ? load_world(name) : nullptr;
  const std::shared_ptr<World> world = unpack(files);
  world->name = name;
  world->packed = files;
  return world;
}

}  // namespace genz
