#include "genz/plan/cell_roadmap.hpp"
#include "rig.hpp"

namespace genz {
namespace {

/// The rows and columns visited by moves that are written as u, d, l and r.
std::string walk(const std::shared_ptr<const World>& world, std::string_view moves) {
  const Rig rig(world);
  std::string cells;
  for (const char move : moves) {
    rig.step({static_cast<float>(std::string_view("udlr").find(move))});
    const auto [row, column] =
        std::div(rig.percept().place(), std::get<CellSensor>(world->sensor).columns);
    cells += std::format("{}{} ", row, column);
  }
  return cells;
}

TEST(Grid, WallsEdgesAndOneWayCellsBarTheWay) {
  const auto world = world_from("kind = 'grid'\nmap = ['@>a', '#..']\nlegend = {a = 'goal'}");
  EXPECT_EQ(walk(world, "udrldrl"), "00 00 01 01 01 02 02 ");
}

TEST(Grid, TheLetterWorldWraps) {
  EXPECT_EQ(walk(load_world("letter"), "uldr"), "60 66 06 00 ");
}

TEST(Grid, ShowsThePapersViewCentredOnTheAgent) {
  const auto world = world_from(
      "kind = 'grid'\nwrap = true\nmap = ['@a.', '...', 'b.c']\nlegend = {a = 'a', b = 'b', c = "
      "'c'}");
  const std::vector<float> view =
      Rig(world, 1, ObservationForm::paper)
          .observe({world->alphabet.having("a"), world->alphabet.having("b")});
  EXPECT_THAT(view, testing::ElementsAre(0, 0.5, 0, 0, 0.2F, 1, 0, 0, 0));
}

TEST(Grid, ARoadmapHoldsOnlyWhatWasInView) {
  const auto world = world_from("kind = 'grid'\nview = 3\nmap = '@...a'\nlegend = {a = 'a'}");
  const Rig rig(world);
  CellRoadmap roadmap(std::get<CellSensor>(world->sensor), false);
  roadmap.forget();
  const auto sees_more = [&] {
    roadmap.observe(rig.percept());
    const bool is_stale = roadmap.is_stale();
    roadmap.connect(rig.percept());
    return is_stale;
  };
  EXPECT_TRUE(sees_more());
  EXPECT_FALSE(sees_more());
  EXPECT_TRUE(roadmap.is_frontier(1));
  EXPECT_THAT(roadmap.edges(4), testing::IsEmpty());
  for (int step = 0; step < 3; ++step) rig.step({3});
  EXPECT_TRUE(sees_more());
  EXPECT_EQ(roadmap.label(4), world->alphabet.find({"a"}));
}

TEST(WorldFile, MeansTheSameHoweverItIsLaidOut) {
  const auto plain = world_from("kind = \"zones\"\nregions = [{name = \"a\", count = 2}]\n");
  const auto loose =
      world_from("# mine\r\n\r\nkind='zones'\r\n[[regions]]\r\ncount = 2 # two\r\nname = 'a'\r\n");
  EXPECT_EQ(plain->content, loose->content);
  EXPECT_NE(plain->content,
            world_from("kind = 'zones'\nregions = [{name = 'a', count = 3}]")->content);
}

TEST(WorldFile, DoubtsStartsThatLookLikeWalls) {
  const auto load = [](const std::string& rows, const std::string& more = "") {
    world_from("kind = 'grid'\nlegend = {g = 'goal'}\nmap = [" + rows + "]\n" + more);
  };
  const std::string maze = "'@@@@@', '@.@g@', '@...@', '@@@@@'";
  EXPECT_THAT([&] { load(maze); }, refuses_with("as if they were walls"));
  EXPECT_THAT([&] { load("'.@@@.', '...@g', '@@.@.', '.....'"); }, refuses_with("walls"));
  EXPECT_NO_THROW(load(maze, "start = '@'"));
  EXPECT_NO_THROW(load("'@@..g', '@@...', '@@...'"));
  EXPECT_NO_THROW(load("'@.@.@', '..g..', '@.@.@'"));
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
      {"kind = 'grid'\nsize = 100000", "from 1 to 2048"},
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
