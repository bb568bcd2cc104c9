#include "genz/methods/policy.hpp"

#include "genz/core/json.hpp"
#include "genz/core/source.hpp"
#include "genz/core/text.hpp"
#include "genz/core/version.hpp"
#include "genz/methods/registry.hpp"
#include "genz/worlds/packing.hpp"
#include "genz/worlds/registry.hpp"

namespace genz {
namespace {

using nlohmann::json;

constexpr int format_version = 1;
constexpr std::string_view world_prefix = "world/";

/// A policy for one of the paper's arenas copes with as many as `zones10` has, but not with a
/// crowd.
constexpr std::size_t most_discs_built_in = 20;

std::string trait_of(const Traits& traits, const std::string& name) {
  const auto found = traits.find(name);
  return found == traits.end() ? "none" : found->second;
}

bool has_same_robot(const Policy& policy, const World& world) {
  const std::string dynamics = trait_of(world.traits, "dynamics");
  if (policy.traits.contains("dynamics")) return policy.traits.at("dynamics") == dynamics;

  // genz 0.2.1 stored a partial fingerprint as "robot". For a point-like model it stored none, and
  // only the name of the world's file tells that from the built-in robot.
  if (trait_of(policy.traits, "robot") != trait_of(world.traits, "robot")) return false;
  if (policy.traits.contains("robot") || dynamics == "point" || dynamics == "none") return true;
  return policy.world_name == std::filesystem::path(world.name).filename() &&
         !contains(bundled_names("worlds"), policy.world_name);
}

}  // namespace

Policy::Policy(std::string method_name, const World& world, std::string recipe_text)
    : method(std::move(method_name)),
      world_name(std::filesystem::path(world.name).filename()),
      traits(world.traits),
      blueprint(world.blueprint),
      world_files(pack_world(world)),
      recipe(std::move(recipe_text)),
      engine_version(version()) {}

Policy::Policy(const TensorFile& file)
    : method(file.field("method")), recipe(file.field("recipe")), seed(file.field("seed")) {
  const json observes = json::parse(file.field("observes"));
  observes.at("world").get_to(world_name);
  observes.at("traits").get_to(traits);
  if (!traits.contains("kind")) throw InputError("its metadata names no kind of world");
  if (file.metadata.contains("world")) blueprint = file.field("world");
  if (file.metadata.contains("world_file")) world_files.main = file.field("world_file");
  for (const auto& [name, bytes] : file.blobs) {
    if (name.starts_with(world_prefix))
      world_files.contents[name.substr(world_prefix.size())] = bytes;
  }
  if (file.metadata.contains("engine_version")) engine_version = file.field("engine_version");
}

std::shared_ptr<const Policy> Policy::parse(std::string_view bytes, const std::string& name) try {
  const TensorFile file = TensorFile::parse(bytes);
  file.require_format("policy", format_version);
  if (!contains(method_names(), file.field("method")))
    throw InputError("it is for the method '{}', which this genz lacks", file.field("method"));
  return find_method(file.field("method")).read(file);
} catch (const json::exception& error) {
  throw InputError("cannot use the policy {}: its metadata is damaged: {}", name,
                   json_problem(error));
} catch (const InputError& error) {
  throw InputError("cannot use the policy {}: {}", name, error.what());
}

std::shared_ptr<const Policy> Policy::load(const std::filesystem::path& path) {
  std::error_code ignored;
  const auto file = std::filesystem::is_directory(path, ignored) ? path / policy_file_name : path;
  return parse(read_file(file), file);
}

std::string Policy::serialize() const {
  TensorFile file;
  write(file);
  json observes = json::parse(file.field("observes"));
  observes["world"] = world_name;
  observes["traits"] = traits;
  file.set_format("policy", format_version);
  file.metadata["method"] = method;
  file.metadata["observes"] = json_text(observes);
  if (!blueprint.empty()) file.metadata["world"] = blueprint;
  if (!world_files.main.empty()) file.metadata["world_file"] = world_files.main;
  for (const auto& [path, bytes] : world_files.contents)
    file.blobs[std::string(world_prefix) + path] = bytes;
  file.metadata["recipe"] = recipe;
  file.metadata["seed"] = seed;
  if (!engine_version.empty()) file.metadata["engine_version"] = engine_version;
  return file.serialize();
}

std::filesystem::path Policy::save(const std::filesystem::path& path, bool overwrite) const {
  std::filesystem::path file = path.extension() == ".safetensors" ? path : path / policy_file_name;
  const FolderLock lock(std::filesystem::absolute(file).parent_path(), FolderLock::IfBusy::refuse);
  refuse_foreign_weights(file);
  if (!overwrite && std::filesystem::exists(file)) {
    throw InputError("{} exists already; choose another name, or pass --overwrite", file.string());
  }
  store_file(file, serialize());
  return file;
}

std::string Policy::identity(const World& world) const {
  return std::format("{} {} {}\n{}", method, world.content, seed, recipe);
}

std::string Policy::incompatibility(const World& world) const {
  if (traits.at("kind") == world.kind()) return mismatch(world);
  return std::format("it is for {} worlds such as {}, and this is a {} world", traits.at("kind"),
                     world_name, world.kind());
}

std::string Policy::misfit(const World& world) const {
  if (std::string reason = incompatibility(world); !reason.empty()) return reason;
  if (!has_same_robot(*this, world)) return "it was trained with another robot";
  if (is_general()) return beyond_families(world);
  const auto* regions = std::get_if<RegionSensor>(&world.sensor);
  if (regions != nullptr && regions->contact_discs.size() > most_discs_built_in &&
      contains(bundled_names("worlds"), world_name) && world_name != world.name)
    return std::format("it was trained with fewer discs than the world's {}",
                       regions->contact_discs.size());
  Traits either = traits;
  either.insert(world.traits.begin(), world.traits.end());
  std::vector<std::string> differences;
  for (const auto& [name, value] : either) {
    const std::string trained = trait_of(traits, name);
    const std::string found = trait_of(world.traits, name);
    if (trained == found || name == "dynamics" || name == "robot") continue;
    differences.push_back(std::format("{} {} where the world has {}", name, trained, found));
  }
  return differences.empty() ? "" : "it was trained with " + join(differences, "; ");
}

AgentFactory Policy::agents(const World& world, Planning planning) const {
  if (const std::string reason = incompatibility(world); !reason.empty())
    throw InputError("the policy cannot run in {}: {}", world.name, reason);
  if (planning.planner.empty()) planning.planner = default_planner(world);
  planning.goals = goal_rules(world);
  planning.model = model_for(world);
  return [self = shared_from_this(), planning](const Assignment& assignment) {
    return self->agent(assignment, planning);
  };
}

graph::Recording Policy::trace(const World& /*world*/) const {
  throw InputError("only a GenZ-LTL policy can be exported, and this one is {}'s",
                   find_method(method).title);
}

}  // namespace genz
