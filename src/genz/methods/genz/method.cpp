#include "genz/methods/genz/training.hpp"
#include "genz/methods/registry.hpp"

namespace genz {
namespace {

class GenzMethod final : public Method {
 public:
  GenzMethod() : Method(default_method, "GenZ-LTL") {}

  [[nodiscard]] bool has_planners() const override { return true; }

  [[nodiscard]] std::string recipe(const Training& training) const override {
    return GenzPolicy(training.world, recipe_of(training)).recipe;
  }

  std::shared_ptr<const Policy> train(const Training& training,
                                      const TrainOptions& options) const override {
    return std::make_shared<GenzPolicy>(
        genz::train(training.world, recipe_of(training), options,
                    dynamic_cast<const GenzPolicy*>(training.start.get())));
  }

  [[nodiscard]] std::shared_ptr<const Policy> read(const TensorFile& file) const override {
    return std::make_shared<GenzPolicy>(file);
  }

  /// The default recipe, cut down to a few seconds on two cores, and under fifteen at the limits.
  [[nodiscard]] Training first_use(const World& world) const override {
    if (world.is_slow) return {world, "quick"};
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
    return {world,
            start->is_general() ? "general" : "default",
            {world.is_slow ? "decisions=1.5e6" : "decisions=5e6", "learning_rate=1e-3",
             "worlds=256", "minibatch=1024", "generated_worlds=false", "checkpoints=1",
             world.is_slow ? "layout_steps=0" : "layout_steps=20000"},
            start};
  }

 private:
  static Recipe recipe_of(const Training& training) {
    return Recipe::load(training.preset, training.world, training.overrides);
  }
};

}  // namespace

const Method& genz_method() {
  static const GenzMethod definition;
  return definition;
}

}  // namespace genz
