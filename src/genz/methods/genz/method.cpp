#include "genz/core/text.hpp"
#include "genz/methods/genz/training.hpp"
#include "genz/methods/registry.hpp"

namespace genz {
namespace {

/// The lines of a recipe that decide the shape of its network.
std::vector<std::string> network_settings(const std::string& recipe) {
  constexpr std::array<std::string_view, 7> keys{"sensors",    "outputs", "convolutions", "trunk",
                                                 "activation", "actor",   "critics"};
  std::vector<std::string> lines;
  for (const std::string_view line : split_lines(recipe)) {
    if (contains(keys, line.substr(0, line.find(' ')))) lines.emplace_back(line);
  }
  return lines;
}

class GenzMethod final : public Method {
 public:
  GenzMethod() : Method(default_method, "GenZ-LTL") {}

  [[nodiscard]] bool has_planners() const override { return true; }

  [[nodiscard]] std::string recipe(const Training& training) const override {
    return GenzPolicy(training.world, recipe_of(training)).recipe;
  }

  std::shared_ptr<const Policy> train(const Training& training,
                                      const TrainOptions& options) const override {
    const auto* start = dynamic_cast<const GenzPolicy*>(training.start.get());
    if (training.start && start == nullptr)
      throw InputError("a run of {} cannot start from a policy of {}", title,
                       training.start->method);
    const bool resumes = options.if_present == TrainOptions::IfPresent::resume;
    const std::string stored = resumes ? recipe_of_other_version(options.folder) : "";
    const Recipe recipe = stored.empty()
                              ? recipe_of(training)
                              : Recipe::parse(stored, training.world, training.overrides);
    return std::make_shared<GenzPolicy>(genz::train(training.world, recipe, options, start));
  }

  [[nodiscard]] std::shared_ptr<const Policy> read(const TensorFile& file) const override {
    return std::make_shared<GenzPolicy>(file);
  }

  /// The default recipe, cut down to a few seconds on two cores, and under fifteen at the limits.
  [[nodiscard]] Training first_use(const World& world) const override {
    if (world.robot_kind == Robot::legged) return {world};
    if (world.is_slow()) return {world, "quick"};
    const Recipe usual = Recipe::load("default", world);
    const long cost = GenzPolicy(world, usual).network.cost();
    const int layout_steps =
        usual.layout_steps > 0 ? std::max(usual.layout_steps, world.place_count()) : 0;
    return {world,
            "default",
            {std::format("decisions={}", 300'000'000'000 / cost), "checkpoints=1",
             std::format("layout_steps={}", layout_steps)}};
  }

  /// Layouts are kept long, since those of a crowded world can take longer to draw than to play.
  [[nodiscard]] Training further(const World& world,
                                 const std::shared_ptr<const Policy>& start) const override {
    if (world.robot_kind == Robot::legged) return {world, "default", {}, start};
    return {world,
            start->is_general() ? "general" : "default",
            {world.is_slow() ? "decisions=1.5e6" : "decisions=5e6", "learning_rate=1e-3",
             "worlds=256", "minibatch=1024", "generated_worlds=false", "checkpoints=1",
             world.is_slow() ? "layout_steps=0" : "layout_steps=20000"},
            start};
  }

 private:
  static Recipe recipe_of(const Training& training) {
    std::vector<std::string> overrides;
    if (training.start) overrides = network_settings(training.start->recipe);
    overrides.insert(overrides.end(), training.overrides.begin(), training.overrides.end());
    return Recipe::load(training.preset, training.world, overrides);
  }
};

}  // namespace

const Method& genz_method() {
  static const GenzMethod definition;
  return definition;
}

}  // namespace genz
