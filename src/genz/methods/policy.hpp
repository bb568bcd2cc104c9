#pragma once

#include <filesystem>

#include "genz/core/recording.hpp"
#include "genz/env/world.hpp"
#include "genz/nn/tensor_file.hpp"
#include "genz/plan/planners.hpp"

namespace genz {

inline const std::string default_method = "genz";
inline const std::string general_trait = "generated worlds";

/// What any method's training makes: networks, with all that it takes to run them.
class Policy : public std::enable_shared_from_this<Policy> {
 public:
  virtual ~Policy() = default;

  /// Reads a policy file of any method. `name` is what errors call it.
  static std::shared_ptr<const Policy> parse(std::string_view bytes, const std::string& name);

  /// Reads a policy file, or the one in a run's folder.
  static std::shared_ptr<const Policy> load(const std::filesystem::path& path);

  [[nodiscard]] std::string serialize() const;

  /// Writes a .safetensors file, or else policy.safetensors in a folder, and gives its path.
  std::filesystem::path save(const std::filesystem::path& path, bool overwrite) const;

  /// All that decides its weights when it is trained in `world`.
  [[nodiscard]] std::string identity(const World& world) const;

  /// Why the policy cannot run in `world` at all, or else empty.
  [[nodiscard]] std::string incompatibility(const World& world) const;

  /// Whether it was trained on the generated worlds of its kind.
  [[nodiscard]] bool is_general() const { return traits.contains(general_trait); }

  /// How `world` differs from what the policy was trained for; empty when it fits.
  [[nodiscard]] std::string misfit(const World& world) const;

  /// The policy must be owned by a shared pointer, which the factory shares.
  [[nodiscard]] AgentFactory agents(const World& world, Planning planning = {}) const;

  /// The best planner that it can run with; empty for a method that has no choice of one.
  [[nodiscard]] virtual std::string default_planner(const World& /*world*/) const { return ""; }

  [[nodiscard]] virtual GoalRules goal_rules(const WorldSpec& /*world*/) const { return {}; }

  /// Null unless it has learned one of this world's labels.
  [[nodiscard]] std::shared_ptr<const LabelModel> model_for(const WorldSpec& world) const {
    return label_model && label_model->fits(world.alphabet) ? label_model : nullptr;
  }

  /// The whole policy, from a measurement to an action. Throws InputError if it cannot be exported.
  [[nodiscard]] virtual graph::Recording trace(const World& world) const;

  /// The most steps for which an action is kept.
  [[nodiscard]] virtual int action_repeat() const = 0;

  std::string method;
  std::string world_name;
  Traits traits;
  std::string blueprint;  ///< of its world, if that has no file
  WorldFiles world_files;
  std::string recipe;
  std::string seed;
  std::string engine_version;  ///< of the genz that made it; empty for one before 0.3.0
  std::shared_ptr<const LabelModel> label_model;  ///< of its world, if that has no map

 protected:
  Policy(std::string method_name, const World& world, std::string recipe_text);
  explicit Policy(const TensorFile& file);

 private:
  /// Adds the weights and the rest of the metadata. "observes" must be a JSON object.
  virtual void write(TensorFile& file) const = 0;

  /// Why it cannot run in a world of the right kind, or else empty.
  [[nodiscard]] virtual std::string mismatch(const World& world) const = 0;

  [[nodiscard]] virtual std::unique_ptr<Agent> agent(const Assignment& assignment,
                                                     const Planning& planning) const = 0;
};

}  // namespace genz
