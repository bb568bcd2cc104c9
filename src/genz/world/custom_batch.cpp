#include <algorithm>

#include "genz/core/error.hpp"
#include "genz/world/custom.hpp"
#include "genz/world/encoded.hpp"

namespace genz {
namespace {

class CustomBatch : public VectorEnv {
 public:
  CustomBatch(const CustomWorld& world, int envs, ObservationForm /*sensors*/)
      : VectorEnv(envs),
        world_(world),
        frame_(world, envs),
        subgoals_(envs),
        actions_(static_cast<std::size_t>(envs) * world.actions.size),
        label_channel_(world.channel) {
    std::ranges::fill(places, nowhere);
  }

  void reset_together(Random random) override {
    std::ranges::fill(frame_.endings, Ending::none);
    // Some simulators take no seed past 2³¹, and each copy's is one more than the last.
    world_.simulation.reset(random.below(1 << 30), frame_);
    read_frame();
  }

  void step(ColumnView actions, std::span<const std::uint8_t> active) override {
    for (std::size_t index = 0; index < actions_.size(); ++index) {
      const auto [env, control] = std::div(static_cast<int>(index), world_.actions.size);
      actions_[index] = actions[control][env];
    }
    world_.simulation.step(actions_, active, frame_);
    read_frame();
  }

  void set_subgoal(int env, const Subgoal& subgoal) override { subgoals_[env] = subgoal; }

  void observe(std::span<const int> envs, float* rows) override {
    for (const int env : envs) rows = reduce(env, rows);
  }

  void observe_everything(float* rows) override {
    std::copy_n(frame_.row(0), subgoals_.size() * world_.measurement_size(), rows);
  }

  void observe_channels(std::span<const int> envs, float* rows) override {
    for (const int env : envs) {
      const float* row = frame_.row(env);
      rows =
          std::rotate_copy(row, row + world_.own_readings, row + world_.measurement_size(), rows);
    }
  }

  void interpret(std::span<const int> envs, ColumnView answers, ColumnView actions) const override {
    for (int control = 0; control < world_.actions.size; ++control) {
      for (std::size_t row = 0; row < envs.size(); ++row) {
        const float answer = answers[control][row];
        actions[control][envs[row]] = world_.low.empty()
                                          ? answer
                                          : std::lerp(world_.low[control], world_.high[control],
                                                      std::clamp((answer + 1) / 2, 0.0F, 1.0F));
      }
    }
  }

  void telemetry(int env, float* row) override {
    std::copy_n(frame_.row(env), world_.measurement_size(), row);
  }

  void mimic(int env, const float* row, Label label) override {
    std::copy_n(row, world_.measurement_size(), frame_.row(env));
    labels[env] = label;
  }

  // The simulation keeps its layouts to itself.
  void reset(int /*env*/, Random /*random*/) override {}
  void restart(int /*env*/) override {}
  void reset_to(int /*env*/, const Scene& /*scene*/, const State& /*state*/) override {
    throw InputError("{} cannot be given a layout", world_.name);
  }
  bool survey(int /*env*/, Chart& /*chart*/) override { return false; }
  int pick_place(int /*env*/, bool /*near*/, Random& /*random*/) const override { return nowhere; }
  [[nodiscard]] Scene scene(int /*env*/) const override { return {}; }
  [[nodiscard]] State state(int /*env*/) const override { return {}; }

 private:
  void read_frame() {
    labels = frame_.labels;
    endings = frame_.endings;
  }

  /// When the job is to stay in a region, the reach channel shows that region.
  float* reduce(int env, float* row) {
    const Subgoal& subgoal = subgoals_[env];
    const std::optional<Label> blank = world_.alphabet.background();
    const bool confined = blank && subgoal.avoid[*blank];
    row = std::copy_n(frame_.row(env), world_.own_readings, row);
    row = merge(env, confined && !subgoal.has_goal() ? ~subgoal.avoid : subgoal.reach, row);
    row = merge(env, subgoal.avoid, row);
    *row++ = blank && subgoal.reach[*blank] ? 1 : 0;
    *row++ = confined ? 1 : 0;
    return row;
  }

  /// A label's channel is the least of its propositions', and a set's the greatest of its labels'.
  float* merge(int env, const LabelSet& shown, float* row) {
    const int size = world_.channel;
    const float* channels = frame_.row(env) + world_.own_readings;
    float* own = label_channel_.data();
    std::fill_n(row, size, 0.0F);
    for (std::size_t label = 0; label < world_.members.size(); ++label) {
      if (!shown[label] || world_.members[label].empty()) continue;
      const float* least = channels + world_.members[label][0] * size;
      for (const int member : std::span(world_.members[label]).subspan(1)) {
        std::transform(least, least + size, channels + member * size, own, std::ranges::min);
        least = own;
      }
      std::transform(least, least + size, row, row, std::ranges::max);
    }
    return row + size;
  }

  const CustomWorld& world_;
  Frame frame_;
  std::vector<Subgoal> subgoals_;
  std::vector<float> actions_;
  std::vector<float> label_channel_;
};

}  // namespace

std::unique_ptr<VectorEnv> CustomWorld::batch(int envs, ObservationForm sensors) const {
  if (encoded) return std::make_unique<Encoded<CustomBatch>>(*this, envs);
  return std::make_unique<CustomBatch>(*this, envs, sensors);
}

}  // namespace genz
