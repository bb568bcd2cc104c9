"""Environments of several kinds, with default settings or a shorter run of them."""

import gc
import json
import multiprocessing
import os
import threading

import gymnasium
import numpy as np
import pytest
from gymnasium.spaces import Box, Dict, Discrete, MultiBinary, MultiDiscrete, Tuple
from gymnasium.wrappers import TimeLimit

import genz

BRIEF = {"decisions": 3000, "replays": 2, "checkpoints": 2}


def scores(formula, world, policy, episodes=64):
    result = genz.run(formula, world=world, policy=policy, episodes=episodes)
    return result.success, result.violation


def metadata(path, key):
    data = path.read_bytes()
    return json.loads(
        json.loads(data[8 : 8 + int.from_bytes(data[:8], "little")])["__metadata__"][key]
    )


def lake(**options):
    def sense(env, cell, info):
        tile = env.unwrapped.desc.flat[cell]
        return {"hole": tile == b"H", "goal": tile == b"G", "pier": cell == 3}, np.eye(16)[cell]

    def make():
        return gymnasium.make("FrozenLake-v1", **{"is_slippery": False} | options)

    return genz.GymWorld(make, ["hole", "goal", "pier"], sense)


@pytest.fixture(scope="module")
def lake_policy():
    return genz.train(lake(), preset="quick", settings={"decisions": 40_000})


def test_a_goal_among_fatal_holes_is_found(lake_policy):
    assert scores("!hole U goal", lake(), lake_policy) == (1, 0)


def test_a_goal_that_ends_the_episode_is_left_until_last(lake_policy):
    assert scores("F goal & F pier", lake(), lake_policy) == (1, 0)
    assert scores("FG pier", lake(), lake_policy) == (1, 0)


class Courier(gymnasium.Env):
    """A parcel goes from the middle of a corridor to one end. Action 2 lifts and drops it."""

    observation_space, action_space = MultiDiscrete([7, 2, 2]), Discrete(3)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.cell, self.end, self.carrying = (
            self.np_random.integers(7),
            self.np_random.integers(2),
            0,
        )
        return np.array([self.cell, self.end, self.carrying]), {"delivered": False}

    def step(self, action):
        self.cell = np.clip(self.cell + [-1, 1, 0][action], 0, 6)
        done = bool(action == 2 and self.carrying and self.cell == 6 * self.end)
        self.carrying = int(not done and (self.carrying or (action == 2 and self.cell == 3)))
        return np.array([self.cell, self.end, self.carrying]), 0.0, done, False, {"delivered": done}


def test_a_goal_is_any_label_that_would_do():
    def sense(env, state, info):
        label = {"west": state[0] == 0, "east": state[0] == 6, "carrying": state[2]}
        return label | info, np.append(np.eye(7)[state[0]], state[1:])

    labels = [[*end, *more] for end in ([], ["west"], ["east"]) for more in ([], ["carrying"])]
    labels += [["west", "delivered"], ["east", "delivered"]]
    names = ["west", "east", "carrying", "delivered"]
    world = genz.GymWorld(lambda: TimeLimit(Courier(), 60), names, sense, labels=labels)
    policy = genz.train(world, preset="quick", settings={"decisions": 40_000})
    assert scores("!carrying U (east & F delivered)", world, policy) == (1, 0)
    # The shortest ways take under nine steps on average, and trying the wrong end first many more.
    assert genz.run("F delivered", world=world, policy=policy, episodes=64).steps < 9


class Puck(gymnasium.Env):
    """A mass on ice among two discs, in short steps. Its brake is a switch."""

    observation_space = Box(-np.inf, np.inf, (4,))
    action_space = Dict({"brake": Discrete(2), "push": Box(-1, 1, (2,))})

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        angle = self.np_random.uniform(0, 7) + np.array([0, 2])
        self.discs, self.state = np.stack([np.cos(angle), np.sin(angle)], 1), np.zeros(4)
        return self.state, {}

    def step(self, action):
        speed = self.state[2:] * (1 - 0.02 * action["brake"]) + 0.002 * action["push"]
        place = np.clip(self.state[:2] + speed, -2, 2)
        self.state = np.append(place, place - self.state[:2])
        return self.state, 0.0, False, False, {}


def sense_puck(env, state, info):
    flags, channels = genz.lidar(env.unwrapped.discs - state[:2], 0.3)
    return flags, state, channels


def puck(make=Puck, sense=sense_puck):
    return genz.GymWorld(lambda: TimeLimit(make(), 400), ["a", "b"], sense, copies=32)


def test_a_body_with_momentum_and_a_mixed_action_learns_to_stay(tmp_path):
    world = puck()
    policy = genz.train(world, preset="quick", settings={"decisions": 40_000}, out=tmp_path)
    assert metadata(tmp_path / "policy.safetensors", "acts")["hold"] > 1
    assert scores("F a & FG b", world, policy)[0] > 0.9

    env = Puck()
    label, readings, channels = sense_puck(env, *env.reset(seed=0))
    decision = genz.Agent("F a", policy=policy).step(readings, label, channels)
    assert env.action_space.contains(world.action_of(decision.action))


def test_a_body_that_cannot_brake_arrives_slowly_where_it_is_to_stay():
    def sense(env, seen, info):
        flags, channels = genz.lidar([[1, 0]] - seen[:2], 0.3)
        return flags, seen, channels

    world = genz.GymWorld(lambda: gymnasium.make("Pendulum-v1", 400), ["top"], sense)
    policy = genz.train(world, preset="quick")
    assert scores("FG top", world, policy)[0] > 0.9


@pytest.mark.parametrize("vectorised", [False, True])
@pytest.mark.parametrize(
    "space",
    [
        MultiDiscrete([[2, 3]], start=[[5, -1]]),
        MultiBinary(2),
        Tuple([Discrete(2, start=7), Dict({"a": Box(1, 2, (2, 1)), "b": MultiBinary([1, 2])})]),
    ],
    ids=str,
)
def test_every_discrete_part_of_an_action_takes_all_its_values(space, vectorised):
    actions = []

    class Still(gymnasium.Env):
        observation_space, action_space = Discrete(1), space

        def reset(self, *, seed=None, options=None):
            return 0, {}

        def step(self, action):
            assert space.contains(action)
            actions.append(gymnasium.spaces.flatten(space, action))
            return 0, 0.0, False, False, {}

    def sense(env, observation, info):
        return np.zeros((*np.shape(observation), 1), bool), np.array(observation)[..., None]

    env = gymnasium.vector.SyncVectorEnv([Still] * 2) if vectorised else Still()
    genz.train(genz.GymWorld(env, ["never"], sense, horizon=20), settings={"decisions": 1})
    assert (np.ptp(actions, axis=0) > 0).all()


def test_the_weights_do_not_depend_on_the_number_of_processes(tmp_path):
    def sense(*arguments):
        (tmp_path / str(os.getpid())).touch()
        return sense_puck(*arguments)

    one, three = (genz.train(puck(sense=sense), settings=BRIEF, threads=count) for count in (1, 3))
    assert one.__getstate__() == three.__getstate__()
    assert len(list(tmp_path.iterdir())) == 3
    assert multiprocessing.active_children() == []


@pytest.mark.parametrize(
    ("fault", "error", "cause"),
    [(lambda: {}["lost"], KeyError, "lost"), (lambda: os._exit(3), RuntimeError, "status 3")],
)
def test_a_fault_in_a_worker_comes_through(fault, error, cause):
    parent = os.getpid()

    def sense(*arguments):
        return sense_puck(*arguments) if os.getpid() == parent else fault()

    world = puck(sense=sense)
    with pytest.raises(error, match=cause):
        genz.train(world, settings=BRIEF, threads=2)
    assert multiprocessing.active_children() == []
    genz.train(world, settings=BRIEF, threads=1)


def test_a_worker_leaves_its_parents_garbage_alone(tmp_path):
    parent = os.getpid()

    class Litter:
        def __del__(self):
            (tmp_path / str(os.getpid())).touch()

    def sense(env, *arguments):
        if os.getpid() != parent and not hasattr(sense, "has_collected"):
            sense.has_collected = gc.collect()
        return sense_puck(env, *arguments)

    world, litter = puck(sense=sense), Litter()
    litter.cycle = litter
    del litter
    genz.train(world, settings={"decisions": 1}, threads=2)
    gc.collect()
    assert [path.name for path in tmp_path.iterdir()] == [str(parent)]


def test_copies_that_own_threads_are_not_forked():
    finished = threading.Event()

    class Served(Puck):
        def __init__(self):
            self.server = threading.Thread(target=finished.wait, daemon=True)
            self.server.start()

        def step(self, action):
            assert self.server.is_alive()
            return super().step(action)

    genz.train(puck(Served), settings=BRIEF, threads=2)
    finished.set()


@pytest.mark.parametrize(("make", "brief"), [(lake, BRIEF), (lambda: "letter", {"decisions": 2e4})])
def test_a_finished_run_is_extended_and_keeps_its_policy_meanwhile(tmp_path, make, brief):
    options = {"preset": "quick", "out": tmp_path, "resume": True}
    genz.train(make(), settings=brief, **options)
    policy, metrics = (
        (tmp_path / name).read_bytes() for name in ("policy.safetensors", "metrics.csv")
    )
    longer = brief | {"decisions": 4 * brief["decisions"], "checkpoints": 4}
    with pytest.raises(genz.InputError, match="it had checkpoints"):
        genz.train(make(), settings=longer, **options)

    def interrupt(row):
        if row["decisions"] > 3 * brief["decisions"]:
            raise KeyboardInterrupt

    longer = brief | {"decisions": 4 * brief["decisions"]}
    with pytest.raises(KeyboardInterrupt):
        genz.train(make(), settings=longer, callback=interrupt, **options)
    assert (tmp_path / "policy.safetensors").read_bytes() == policy
    genz.train(make(), settings=longer, **options)
    assert (tmp_path / "policy.safetensors").read_bytes() != policy
    extended = (tmp_path / "metrics.csv").read_bytes()
    assert extended.startswith(metrics)
    assert float(extended.splitlines()[-1].split(b",")[0]) >= longer["decisions"]


def test_a_run_starts_from_a_policy(lake_policy, root):
    assert scores("F goal", lake(), genz.train(lake(), settings=BRIEF, start=lake_policy)) == (1, 0)
    start = root / "policies/genz/zones.safetensors"
    policy = genz.train("zones", settings={"decisions": 1, "learning_rate": 1e-5}, start=start)
    assert genz.run("F blue", policy=policy, planner="greedy", episodes=50).success == 1
    with pytest.raises(genz.InputError, match="cannot start from that policy"):
        genz.train("letter", start=start)
    with pytest.raises(genz.InputError, match="another network"):
        genz.train("zones", settings={"trunk": [8]}, start=start)


def test_a_lidar_shows_direction_and_distance():
    offsets = np.random.default_rng(0).normal(size=(50, 4, 3))
    for dimensions in (1, 2, 3):
        distances = np.linalg.norm(offsets[..., :dimensions], axis=-1)
        radii = np.array([0.2, 0.5, 1, 2])
        flags, channels = genz.lidar(offsets[..., :dimensions], radii, falloff=3)
        assert (flags == (distances <= radii)).all()
        np.testing.assert_allclose(channels.sum(-1), np.exp((radii - distances) / 3), 1e-5)
    assert genz.lidar([[0, 0, -2], [0, 2, 0]], 1)[1].argmax(1).tolist() == [5, 2]
    turned = genz.lidar([[[0, 2]], [[0, 2]]], 1, heading=[np.pi / 2, np.pi])[1]
    assert turned.argmax(-1).tolist() == [[0], [12]]
    assert genz.lidar([0, 0], 1)[0]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"offsets": [[1, 2, 3, 4]]}, "1, 2 or 3 coordinates"),
        ({"offsets": [[np.nan, 0]]}, "finite"),
        ({"radius": 0}, "more than 0"),
        ({"radius": [1, 2, 3]}, "radius must be one number"),
        ({"heading": [1, 2, 3]}, "one angle for each agent"),
        ({"falloff": -1}, "falloff"),
    ],
)
def test_a_lidar_refuses_bad_input(arguments, cause):
    with pytest.raises(genz.InputError, match=cause):
        genz.lidar(**{"offsets": [[1, 2], [3, 4]], "radius": 1} | arguments)
