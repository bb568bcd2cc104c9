#include <set>

#include "genz/core/source.hpp"
#include "genz/worlds/external/external.hpp"
#include "rig.hpp"

// What the layers above may assume of any world. Every kind must have a world here: the built-in
// ones and the examples are found, so a new kind inherits these tests with its first file.
namespace genz {
namespace {

/// A user's own world: a walk along a line, with a region at each end.
std::shared_ptr<const World> line_world() {
  constexpr int copies = 3;
  const auto places = std::make_shared<std::array<float, copies>>();
  const auto sense = [places](Frame& frame) {
    std::array<bool, 2UL * copies> truths{};
    std::array<float, 2UL * copies> channels{};
    for (std::size_t index = 0; index < truths.size(); ++index) {
      const float along = (index % 2 == 0 ? 1.0F : -1.0F) * (*places)[index / 2];
      truths[index] = along > 3;
      channels[index] = std::exp(std::min(along - 3, 0.0F));
    }
    frame.set(truths, *places, channels);
  };
  const auto reset = [=](std::uint32_t seed, Frame& frame) {
    for (std::uint32_t copy = seed; float& place : *places) place = Random(copy++).uniform(-1, 1);
    sense(frame);
  };
  const auto step = [=](std::span<const float> actions, std::span<const std::uint8_t> active,
                        Frame& frame) {
    for (int copy = 0; copy < copies; ++copy)
      (*places)[copy] += active[copy] != 0 ? actions[copy] : 0;
    sense(frame);
  };
  return std::make_shared<ExternalWorld>(
      R"({"name": "line", "propositions": ["a", "b"], "labels": [[], ["a"], ["b"]], "readings": 1,
          "channel": 1, "encoded": false, "horizon": 200, "low": [-1], "high": [1]})",
      Simulation{copies, reset, step});
}

std::vector<std::string> world_names() {
  std::vector<std::string> names = bundled_names("worlds");
  for (const auto& file : std::filesystem::directory_iterator(project_root / "examples")) {
    if (file.path().extension() == ".toml") names.push_back(file.path());
  }
  names.emplace_back("line");
  return names;
}

std::shared_ptr<const World> world_named(const std::string& name) {
  return name == "line" ? line_world() : load_world(name);
}

class EveryWorld : public testing::TestWithParam<std::string> {
 protected:
  static constexpr int envs = 3;
  static constexpr std::array<std::uint8_t, envs> all_but_one{1, 0, 1};

  /// Plays at random in every environment but 1, and calls `check` after each step.
  void play(int seed, const std::function<void()>& check) const {
    const Columns actions(world->actions.size, envs);
    const int choices = world->actions.choices;
    Random random(seed);
    for (int step = 0; step < 200 && !HasFailure(); ++step) {
      for (int control = 0; control < actions.columns() && (step % 20 == 0 || choices > 0);
           ++control) {
        std::fill_n(
            actions[control], envs,
            choices > 0 ? static_cast<float>(random.below(choices)) : random.uniform(-0.5F, 0.8F));
      }
      simulator->step(actions, all_but_one);
      check();
    }
  }

  [[nodiscard]] std::vector<float> measured(int env) const {
    std::vector<float> row(world->measurement_size());
    world->measure({percepts, env}, row.data());
    return row;
  }

  std::shared_ptr<const World> world = world_named(GetParam());
  std::unique_ptr<VectorEnv> simulator = world->make_env(envs, true);
  const Percepts& percepts = simulator->percepts();
};

INSTANTIATE_TEST_SUITE_P(, EveryWorld, testing::ValuesIn(world_names()), [](const auto& test) {
  std::string name = std::filesystem::path(test.param).stem();
  std::ranges::replace(name, '-', '_');
  return name;
});

TEST(EveryKind, HasAWorldUnderContract) {
  std::set<std::string> kinds;
  for (const std::string& name : world_names()) kinds.insert(world_named(name)->kind());
  EXPECT_THAT(kinds, testing::IsSupersetOf(world_kinds()));
}

TEST_P(EveryWorld, DependsOnlyOnItsSeedAndLeavesIdleCopiesAlone) {
  std::array<std::vector<std::vector<float>>, 2> runs;
  for (auto& run : runs) {
    simulator->reset_all(Random(7));
    const std::vector<float> idle = measured(1);
    play(1, [&] {
      run.push_back(measured(0));
      ASSERT_EQ(measured(1), idle);
    });
  }
  EXPECT_EQ(runs[0], runs[1]);
  EXPECT_GT(std::set(runs[0].begin(), runs[0].end()).size(), 1);
}

// This is what lets a controller on a real robot act as the agent did in simulation.
TEST_P(EveryWorld, AMeasurementHoldsAllThatAPolicyIsShown) {
  const auto simulated = make_subgoal_observer(*world, ObservationForm::compact, envs);
  const auto real = make_subgoal_observer(*world, ObservationForm::compact, 1);
  const auto rebuilt = world->make_percepts(1);
  const auto shown = [](SubgoalObserver& observer, const Percepts& source) {
    std::vector<float> row(observer.shape.size());
    observer.set_subgoal({source, 0}, {only(1), only(2)}, true);
    observer.observe(source, std::array{0}, row.data());
    return row;
  };
  for (int seed = 0; seed < 3; ++seed) {
    simulator->reset_all(Random(seed));
    play(seed, [&] {
      world->set_measurement(measured(0), percepts.labels[0], *rebuilt);
      const std::vector<float> row = shown(*simulated, percepts);
      ASSERT_TRUE(std::ranges::all_of(row, [](float value) { return std::isfinite(value); }));
      ASSERT_EQ(shown(*real, *rebuilt), row);
    });
  }
}

/// The names that a drawing has where the agent is.
std::set<std::string> names_at(const Drawing& drawing, const BodyState& state,
                               const Alphabet& alphabet) {
  std::set<std::string> names;
  if (drawing.is_tiled()) {
    const auto row = static_cast<int>(drawing.height / 2 - state[body::y]);
    const auto column = static_cast<int>(drawing.width / 2 + state[body::x]);
    if (const auto tile = drawing.legend.find(drawing.tiles[row][column]);
        tile != drawing.legend.end())
      names.insert(alphabet.names(tile->second).begin(), alphabet.names(tile->second).end());
  }
  for (const Drawing::Disc& disc : drawing.discs) {
    if (std::hypot(disc.x - state[body::x], disc.y - state[body::y]) <= disc.radius)
      names.insert(disc.name);
  }
  if (!drawing.scenery) return names;
  for (const auto& [name, polygons] : *drawing.scenery) {
    for (const std::vector<Point>& polygon : polygons) {
      if (!name.empty() && Area{.polygon = polygon}.contains({state[body::x], state[body::y]}))
        names.insert(name);
    }
  }
  return names;
}

TEST_P(EveryWorld, ItsLayoutsAreDrawnAsTheyAreLabelledAndCanBePlayedAgain) {
  Layouts* layouts = simulator->layouts();
  ASSERT_EQ(layouts == nullptr, world->moves_in_lockstep());
  for (int seed = 0; seed < 5 && layouts != nullptr; ++seed) {
    for (int env = 0; env < envs; ++env) layouts->reset(env, Random(seed));
    const BodyState start = layouts->state(0);
    const std::string layout = layouts->layout(0);
    play(seed, [&] {
      ASSERT_EQ(measured(0), measured(2));
      ASSERT_THAT(world->alphabet.names(percepts.labels[0]),
                  testing::UnorderedElementsAreArray(
                      names_at(layouts->drawing(0), layouts->state(0), world->alphabet)));
    });
    layouts->restart(0);
    EXPECT_EQ(layouts->state(0), start);
    layouts->reset(2, Random(99));
    layouts->set_layout(2, layout);
    EXPECT_THAT(layouts->state(2), testing::Pointwise(testing::FloatNear(1e-5), start));
  }
}

}  // namespace
}  // namespace genz
