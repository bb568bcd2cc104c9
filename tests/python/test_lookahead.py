"""The model that training learns of a GymWorld's labels, and the planner that uses it."""

import pickle

import gymnasium
import numpy as np
import pytest
from genz.benchmarks.fading_zones import FadingZones
from genz.benchmarks.storeroom import Storeroom

import genz
from genz import benchmarks

BRIEFLY = {"decisions": 80_000, "trunk": [64, 64], "early_stop": False}


class Yard(gymnasium.Env):
    """Two rows of five cells. The switch puts out the lamp, and the gate opens only after the key.

    key  .  switch  .  lamp
     .   .    .     .  gate
    """

    PLACES = {"key": (0, 0), "switch": (0, 2), "lamp": (0, 4), "gate": (1, 4)}
    action_space = gymnasium.spaces.Discrete(4)
    observation_space = gymnasium.spaces.Box(0, 1, (12,))

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.cell, self.met = (0, 1), set()
        return self.observe()

    def step(self, action):
        down, right = [(-1, 0), (1, 0), (0, -1), (0, 1)][action]
        cell = min(max(self.cell[0] + down, 0), 1), min(max(self.cell[1] + right, 0), 4)
        if cell != self.PLACES["gate"] or "key" in self.met:
            self.cell = cell
        observation, info = self.observe()
        return observation, 0, False, False, info

    def observe(self):
        label = {name for name, cell in self.PLACES.items() if cell == self.cell}
        label -= {"lamp"} if "switch" in self.met else set()
        self.met |= label
        row = np.zeros(12, np.float32)
        row[5 * self.cell[0] + self.cell[1]] = 1
        row[10:] = "key" in self.met, "switch" in self.met
        return row, {"label": label}


@pytest.fixture(scope="module")
def yard():
    def make():
        return gymnasium.wrappers.TimeLimit(Yard(), 40)

    world = genz.GymWorld(make, Yard.PLACES, lambda env, seen, info: (info["label"], seen))
    return {"world": world, "policy": genz.train(world, settings=BRIEFLY)}


def test_it_learns_what_removes_and_what_opens_and_nothing_else(yard):
    assert sorted(yard["policy"].effects) == ["gate needs key", "switch removes lamp"]


def test_it_takes_first_the_goal_that_another_would_remove(yard):
    formula = "F switch & F lamp"
    result = genz.run(formula, **yard)
    assert (result.record["planner"], result.success) == ("lookahead", 1)
    assert genz.run(formula, planner="greedy", **yard).success == 0


def test_it_keeps_off_what_the_formula_allows_but_a_later_goal_does_not(yard):
    agent = genz.Agent("F(key & F lamp)", **yard)
    observation, info = Yard().reset()
    assert ["switch"] in agent.step(observation, info["label"]).avoid
    assert genz.run("GF key & GF lamp", **yard).visits >= 2


def test_it_says_when_the_model_shows_no_way(yard):
    assert genz.run("F(switch & F lamp)", **yard).record["pending"]["no_way"] == 1


def test_the_model_is_kept_with_the_policy_and_a_copy_of_an_agent_goes_on_alike(yard, tmp_path):
    policy = genz.Policy.load(yard["policy"].save(tmp_path))
    assert policy.effects == yard["policy"].effects
    env, agent = Yard(), genz.Agent("F gate & F lamp & F switch", policy=policy)
    observation, info = env.reset()
    for _ in range(30):
        twin = pickle.loads(pickle.dumps(agent))
        decision = agent.step(observation, info["label"])
        assert twin.step(observation, info["label"]).action == decision.action
        observation, *_, info = env.step(decision.action)
    assert decision.outcome == "satisfied"


def test_it_takes_the_belt_whose_last_item_is_wanted():
    world = benchmarks.conveyor(4)
    options = {"world": world, "policy": genz.train(world, settings=BRIEFLY)}
    for planner, wins in [("lookahead", 2), ("greedy", 1)]:
        runs = [
            genz.run(one, planner=planner, **options) for one in benchmarks.conveyor_formulas(4)
        ]
        assert sum(run.success for run in runs) == wins


@pytest.mark.parametrize("method", ["ltl2action", "gcrl", "deepltl", "rad"])
def test_the_comparison_methods_train_and_run_in_a_gym_world(method):
    def sense(env, cells, info):
        return cells[:, None] == [0, 4], np.eye(5)[cells], np.eye(5)[[[0, 4]] * len(cells)]

    class Corridor(benchmarks.copies.Copies):
        def __init__(self):
            super().__init__("corridor", 64, 30, 1, gymnasium.spaces.Discrete(2))
            self.cells = np.zeros(64, int)

        def start(self, copy):
            self.cells[copy] = 2

        def advance(self, actions):
            self.cells = np.clip(self.cells + 2 * actions - 1, 0, 4)
            return np.zeros(64, bool)

        def observe(self):
            return [self.cells], None

    world = genz.GymWorld(
        Corridor(), ["west", "east"], lambda env, seen, info: sense(env, env.cells, info)
    )
    settings = {"decisions": 150_000, "discount": 0.9, "rollout": 32, "trunk": [32]}
    settings |= (
        {"onward_samples": 4096} if method == "gcrl" else {"pretraining": 0, "frozen": False}
    )
    policy = genz.train(world, method=method, settings=settings)
    for formula in ("!west U east", "!east U west"):
        assert genz.run(formula, world=world, policy=policy).success == 1


@pytest.mark.parametrize(
    ("method", "world", "reason"),
    [
        ("gcrl", benchmarks.zones_nm, "needs discrete actions"),
        ("deepltl", benchmarks.warehouse, "takes controls or a choice"),
    ],
)
def test_a_method_that_cannot_run_says_why(method, world, reason):
    with pytest.raises(genz.InputError, match=reason):
        genz.train(world(), method=method)


def test_the_point_mass_and_purple_follow_the_description():
    env = FadingZones(1)
    env.reset(seed=1)
    env.centres[0] = [9, 9j, 1.5, -9, 3 + 0j, -9j, 9 + 9j, -9 - 9j]
    env.robot.position[0], env.robot.heading[0] = 0, 0
    names = []
    for _ in range(70):
        observation, _, terminated, _, info = env.step(np.array([[1.0, 0]]))
        names += [name for name in np.flatnonzero(info["label"][0]) if name not in names]
        if terminated[0]:
            break
    assert names == [1, 2]
    assert terminated[0]
    assert observation[0, 2] == pytest.approx(1.15, abs=0.01)
    assert not observation[0, 5 + 16 : 5 + 32].any()


def test_a_thing_is_taken_only_near_and_after_its_cooldown():
    env = Storeroom(1)
    env.reset(seed=1)
    env.robot.position[0] = env.things[0, 0, 0] + 0.21

    def holds_vase_after(choice):
        return env.step((np.zeros((1, 2)), np.array([choice])))[4]["label"][0, 3]

    assert not holds_vase_after(1)
    env.robot.position[0] -= 0.02
    assert [holds_vase_after(choice) for choice in (2, 1, 4, 3)] == [False, True, True, False]
    assert [holds_vase_after(1) for _ in range(10)] == [False] * 9 + [True]
