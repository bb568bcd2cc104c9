"""The stepped agent: its outcomes, its status, and coming to rest."""

import gymnasium
import numpy as np
import pytest

import genz

WALLED = """kind = "grid"
horizon = 40
map = ["@..#g", "...##", "a...."]
legend = {g = "goal", a = "a"}
"""


def fly(agent, env, steps, **reset):
    info, flight = env.reset(**reset)[1], []
    for _ in range(steps):
        flight.append((agent.step(info["readings"], info["label"]), info))
        info = env.step(flight[-1][0].action)[4]
    return flight


@pytest.fixture(scope="module")
def walled(tmp_path_factory):
    world = tmp_path_factory.mktemp("walled") / "walled.toml"
    world.write_text(WALLED)
    return world, genz.train(world, preset="quick")


@pytest.mark.parametrize(
    "options", [{}, {"planner": "greedy"}, {"planner": "optimal"}, {"method": "deepltl"}]
)
def test_it_is_the_agent_that_run_evaluates(options):
    formula = "F(a & F b) & F c & G !d"
    result = genz.run(formula, world="letter", episodes=5, seed=8, **options)
    agent, env = genz.Agent(formula, world="letter", **options), gymnasium.make("genz/Letter-v0")
    for number in range(5):
        episode = result.replay(number)
        agent.reset()
        flight = fly(agent, env, len(episode["labels"]), seed=8, options={"episode": number})
        assert [decision.action for decision, _ in flight[:-1]] == episode["actions"]
        assert flight[-1][0].outcome == episode["outcome"]


@pytest.mark.parametrize(
    "options", [{"world": "zones"}, {"world": "zones-car"}, {"world": "zones", "method": "rad"}]
)
def test_a_robot_comes_to_rest_once_its_formula_is_decided(options):
    for seed in range(3):
        env = gymnasium.make("genz/World-v0", world=options["world"])
        flight = fly(genz.Agent("!green U blue", **options), env, 900, seed=seed)
        assert flight[-1][0].outcome == "satisfied"
        poses = [info["readings"][:3] for _, info in flight[-200:]]
        assert np.ptp(poses, axis=0).max() < 0.01
        assert not any("green" in info["label"] or info["escaped"] for _, info in flight)


def test_a_grid_agent_keeps_out_of_what_it_was_avoiding():
    env = gymnasium.make("genz/Letter-v0")
    for seed in range(20):
        flight = fly(genz.Agent("!(b | c | d) U a", world="letter"), env, 70, seed=seed)
        assert flight[-1][0].outcome == "satisfied"
        assert not {"b", "c", "d"} & {name for _, info in flight for name in info["label"]}


def test_it_says_when_it_has_no_way_and_so_do_results(walled):
    world, policy = walled
    env = gymnasium.make("genz/World-v0", world=world)
    for planner, status in [("lookahead", "no_way"), ("greedy", "stuck")]:
        agent = genz.Agent("F goal", policy=policy, planner=planner)
        assert fly(agent, env, 40, seed=0)[-1][0].status == status
        assert genz.run("F goal", policy=policy, planner=planner).record["pending"][status] == 1
    assert fly(genz.Agent("F a", policy=policy), env, 1, seed=0)[0][0].status == "underway"


@pytest.mark.parametrize("planner", ["greedy", "lookahead", "optimal"])
def test_holding_means_settled_and_counts_from_when_it_began(walled, planner):
    parked = genz.run("FG a", policy=walled[1], planner=planner)
    assert (parked.record["outcomes"]["holding"], parked.steps) == (1, 2)

    # On a torus with no wall there is no way to stay on one cell.
    rows = genz.run("FG a", world="letter", planner=planner, episodes=100).episodes()
    assert rows.failed.mean() > 0.85
    assert genz.run("GF a", world="letter", planner=planner, episodes=100).success == 1


@pytest.mark.parametrize("planner", ["lookahead", "optimal"])
def test_it_plans_again_when_a_door_opens(walled, planner):
    world, policy = walled
    env = gymnasium.make("genz/World-v0", world=world)
    agent = genz.Agent("F goal", policy=policy, planner=planner)
    assert fly(agent, env, 5, seed=0)[-1][0].status == "no_way"
    layout = env.unwrapped.layout()
    layout["grid"][0] = layout["grid"][0].replace("#", ".")
    assert fly(agent, env, 10, options={"layout": layout})[-1][0].outcome == "satisfied"
