#include <cmath>
#include <set>

#include "genz/core/text.hpp"
#include "support.hpp"

namespace genz {
namespace {

std::vector<std::string> every_world() {
  std::vector<std::string> names = bundled_names("worlds");
  for (const auto& file : std::filesystem::directory_iterator(project_root / "examples")) {
    if (file.path().extension() == ".toml") names.push_back(file.path());
  }
  return names;
}

/// The labels that a layout puts at a state, worked out from its scene.
std::set<std::string> names_at(const Scene& scene, const State& state, const Alphabet& alphabet) {
  std::set<std::string> names;
  if (const auto* grid = std::get_if<GridScene>(&scene)) {
    const auto region = grid->legend.find(grid->rows[std::lround(state[0])][std::lround(state[1])]);
    if (region != grid->legend.end())
      names.insert(alphabet.names(region->second).begin(), alphabet.names(region->second).end());
    return names;
  }
  for (const auto& zone : std::get<ZoneScene>(scene).zones) {
    if (std::hypot(zone.x - state[0], zone.y - state[1]) <= zone.radius) names.insert(zone.name);
  }
  return names;
}

// Environments 0 and 2 play the same episode, and environment 1 is never stepped.
TEST(EveryWorld, KeepsTheContractUnderRandomPlay) {
  for (const std::string& name : every_world()) {
    SCOPED_TRACE(name);
    const auto world = load_world(name);
    const auto batch = world->batch(3, ObservationForm::compact);
    const std::size_t size = world->readings(ObservationForm::compact).size();
    const Columns actions(world->actions.size, 3);
    Random random(1);
    for (int episode = 0; episode < 5; ++episode) {
      for (int env = 0; env < 3; ++env) {
        batch->reset(env, Random(episode));
        batch->set_subgoal(env, {only(1), only(2)});
      }
      const State start = batch->state(1);
      for (int step = 0; step < 200; ++step) {
        for (int control = 0;
             control < actions.columns() && (step % 20 == 0 || world->actions.choices > 0);
             ++control) {
          std::fill_n(actions[control], 3,
                      world->actions.choices > 0 ? static_cast<float>(random.below(4))
                                                 : random.uniform(-0.5F, 0.8F));
        }
        batch->step(actions, std::array<std::uint8_t, 3>{1, 0, 1});
        std::vector<float> rows(2 * size);
        batch->observe(std::array{0, 2}, rows.data());
        ASSERT_TRUE(std::ranges::equal(std::span(rows).first(size), std::span(rows).last(size)));
        ASSERT_TRUE(std::ranges::all_of(rows, [](float value) { return std::isfinite(value); }));
        ASSERT_THAT(world->alphabet.names(batch->labels[0]),
                    testing::UnorderedElementsAreArray(
                        names_at(batch->scene(0), batch->state(0), world->alphabet)));
      }
      EXPECT_EQ(batch->state(1), start);
      batch->restart(0);
      EXPECT_EQ(batch->state(0), start);
    }
  }
}

/// The cells visited by moves that are written as u, d, l and r.
std::string walk(const World& world, std::string_view moves) {
  const auto batch = world.batch(1, ObservationForm::compact);
  batch->reset(0, Random(0));
  std::string cells;
  for (const char move : moves) {
    auto action = static_cast<float>(std::string_view("udlr").find(move));
    batch->step({&action, 1}, std::array<std::uint8_t, 1>{1});
    cells += std::format("{}{} ", batch->state(0)[0], batch->state(0)[1]);
  }
  return cells;
}

TEST(Grid, WallsEdgesAndOneWayCellsBarTheWay) {
  const auto world = world_from("kind = 'grid'\nmap = ['@>a', '#..']\nlegend = {a = 'goal'}");
  EXPECT_EQ(walk(*world, "udrldrl"), "00 00 01 01 01 02 02 ");
}

TEST(Grid, TheLetterWorldWraps) {
  EXPECT_EQ(walk(*load_world("letter"), "uldr"), "60 66 06 00 ");
}

TEST(Grid, ShowsThePapersViewCentredOnTheAgent) {
  const auto world = world_from(
      "kind = 'grid'\nwrap = true\nmap = ['@a.', '...', 'b.c']\nlegend = {a = 'a', b = 'b', c = "
      "'c'}");
  const auto batch = world->batch(1, ObservationForm::paper);
  batch->reset(0, Random(0));
  batch->set_subgoal(0, {world->alphabet.having("a"), world->alphabet.having("b")});
  std::vector<float> view(9);
  batch->observe(std::array{0}, view.data());
  EXPECT_THAT(view, testing::ElementsAre(0, 0.5, 0, 0, 0.2F, 1, 0, 0, 0));
}

TEST(Grid, AChartHoldsOnlyWhatWasInView) {
  const auto world = world_from("kind = 'grid'\nview = 3\nmap = '@...a'\nlegend = {a = 'a'}");
  const auto batch = world->batch(1, ObservationForm::compact);
  batch->reset(0, Random(0));
  Chart chart;
  EXPECT_TRUE(batch->survey(0, chart));
  EXPECT_FALSE(batch->survey(0, chart));
  EXPECT_EQ(chart.unseen, 3);
  EXPECT_FALSE(chart.places[4].seen);
}

TEST(WorldFile, MeansTheSameHoweverItIsLaidOut) {
  const auto plain = world_from("kind = \"zones\"\nregions = [{name = \"a\", count = 2}]\n");
  const auto loose =
      world_from("# mine\r\n\r\nkind='zones'\r\n[[regions]]\r\ncount = 2 # two\r\nname = 'a'\r\n");
  EXPECT_EQ(plain->content, loose->content);
  EXPECT_NE(plain->content,
            world_from("kind = 'zones'\nregions = [{name = 'a', count = 3}]")->content);
}

TEST(WorldFile, NamesEachMistake) {
  const std::pair<const char*, const char*> cases[] = {
      {"kind = 'zones'\n[[regions]]\nname = 'a'\nradus = 1",
       "world.toml:4: unknown key 'radus'; did you mean 'radius'?"},
      {"kind = 'zones'\nnoise = 'much'", "noise = 'much'\n          ^^^^^^"},
      {"kind = 'zone'", "did you mean 'zones'?"},
      {"size = 3", "needs kind"},
      {"kind = 'grid'\nsize = [", "world.toml:2:"},
      {"kind = 'grid'\nversion = 2", "up to version 1"},
      {"kind = 'grid'\nsize = 5", "at least one named region"},
      {"kind = 'grid'\nsize = 100000", "from 1 to 256"},
      {"kind = 'grid'\nmap = '''\n...\n.x.\n'''", "world.toml:4: 'x' is not in the legend"},
      {"kind = 'grid'\nmap = '''\n...\n..\n'''", "row 2 of the map has 2 cells"},
      {"kind = 'grid'\nsize = 3\nregions = [{name = 'a', count = 5}, {name = 'b', count = 4}]",
       "cannot be placed"},
      {"kind = 'zones'\nregions = [{name = 'a', count = 200}]", "cannot be placed"},
      {"kind = 'zones'\nregions = [{name = 'a', at = [9, 0]}]", "from -3.29 to 3.29"},
      {"kind = 'zones'\nregions = [{name = 'a', at = [0, 0]}, {name = 'b', at = [1, 0], speed = "
       "0.01}]",
       "may not touch"}};
  for (const auto& [text, message] : cases)
    EXPECT_THAT([&] { world_from(text); }, refuses_with(message)) << text;
}

}  // namespace
}  // namespace genz
