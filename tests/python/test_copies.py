"""Pickles and deep copies carry on as their originals do."""

import copy
import gc
import pickle
import shutil
import subprocess
import sys

import gymnasium
import pytest
from gymnasium.utils.env_checker import data_equivalence
from test_own_world import NAMES, Field, sense, train, vector

import genz


@pytest.fixture(params=[copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))])
def duplicate(request):
    return request.param


@pytest.mark.parametrize("method", ["genz", "deepltl"])
def test_a_policy_keeps_every_byte(duplicate, tmp_path, method):
    policy = genz.train("letter", method=method, preset="quick", settings={"decisions": 1})
    saved = duplicate(policy).save(tmp_path / "copy")
    assert saved.read_bytes() == policy.save(tmp_path / "original").read_bytes()


def test_results_keep_their_figures_text_and_picture(duplicate):
    for result in (genz.run("F blue"), genz.evaluate("paper", world="letter", episodes=2)):
        other = duplicate(duplicate(result))
        assert repr(other) == repr(result)
        assert other._repr_svg_() == result._repr_svg_() is not None
        assert other.to_pandas().equals(result.to_pandas())


def test_small_values_come_back(duplicate, tmp_path):
    info = gymnasium.make("genz/Zones-v0").reset(seed=1)[1]
    for value in (
        genz.Agent("!yellow U blue").step(info["readings"], info["label"]),
        genz.explain("!yellow U blue"),
        genz.StudyResult(tmp_path, "tables", ["a failure"]),
        genz.InputError("a cause"),
    ):
        other = duplicate(value)
        assert (type(other), repr(other)) == (type(value), repr(value))


@pytest.mark.parametrize("formula", ["GF a & GF b & G !c", "FG a", "F(a & X X b)"])
def test_a_monitor_carries_on_apart_from_its_original(duplicate, formula):
    trace = ["a", [], "b", "a", "a", "b", "a", "c"]
    monitor = genz.Monitor(formula, world="letter")
    for done in range(len(trace)):
        monitor.check(trace[:done])
        other = duplicate(monitor)
        expected = [(monitor.step(label), monitor.visits) for label in trace[done:]]
        assert [(other.step(label), other.visits) for label in trace[done:]] == expected


def test_a_monitor_needs_no_world_file_in_another_process(tmp_path, root):
    world = tmp_path / "office.toml"
    world.write_text((root / "examples/office.toml").read_text())
    monitor = genz.Monitor("F(coffee & F desk)", world=world)
    monitor.step("coffee")
    world.unlink()
    code = "import pickle, sys; print(pickle.load(sys.stdin.buffer).step('desk'))"
    output = subprocess.check_output([sys.executable, "-c", code], input=pickle.dumps(monitor))
    assert output == b"satisfied\n"


class Listed(gymnasium.Env):
    """Its label is the one that the action names."""

    observation_space = action_space = gymnasium.spaces.Discrete(3)
    labels = [[], ["a"], ["b"]]

    def reset(self, *, seed=None, options=None):
        return 0, {"label": []}

    def step(self, action):
        return action, 0.0, False, False, {"label": self.labels[action]}


def test_a_formula_reward_remembers_its_progress(duplicate):
    env = genz.FormulaReward(Listed(), "F(a & F b)")
    env.reset()
    before = duplicate(env)
    env.step(1)
    after = duplicate(env)
    del env
    gc.collect()
    assert (before.step(2)[1], after.step(2)[1]) == (0, 1)


@pytest.mark.parametrize("make", [lambda: Field, vector])
def test_a_gym_world_outlives_its_original(duplicate, make):
    world = genz.GymWorld(make(), NAMES, sense, copies=4)
    options = {"policy": train(world, 2000), "episodes": 8}
    result, other = genz.run("F a", world=world, **options), duplicate(world)
    del world
    gc.collect()
    assert genz.run("F a", world=other, **options).record == duplicate(result).record


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("genz/World-v0", {"world": "letter", "formula": "!b U a"}),
        ("genz/World-v0", {"world": "zones-car"}),
        ("genz/Subgoal-v0", {"world": "zones", "action_repeat": 4, "max_episode_steps": 30}),
        ("genz/Formula-v0", {"world": "letter", "formulas": "kinds"}),
    ],
)
def test_a_vector_environment_carries_on_apart_from_its_original(duplicate, name, options):
    env = gymnasium.make_vec(name, 3, **options)
    env.reset(seed=1)
    actions = [env.action_space.sample() for _ in range(100)]
    for action in actions[:20]:
        env.step(action)
    other = duplicate(env)
    assert data_equivalence(*([one.step(step) for step in actions] for one in (env, other)), True)


@pytest.mark.parametrize(
    "options", [{}, {"planner": "greedy"}, {"method": "gcrl"}, {"method": "deepltl"}]
)
@pytest.mark.parametrize(
    ("world", "formula"), [("letter", "GF a & GF b & GF c"), ("zones", "GF blue & GF green")]
)
def test_an_agent_and_its_environment_carry_on(duplicate, world, formula, options):
    def fly(agent, env, info):
        actions = []
        for _ in range(210):
            actions.append(agent.step(info["readings"], info["label"]).action)
            info = env.step(actions[-1])[4]
        return actions, info

    env = gymnasium.make("genz/World-v0", world=world)
    agent = genz.Agent("true", world=world, **options)
    agent.follow(formula)
    flight = agent, env, fly(agent, env, env.reset(seed=1)[1])[1]
    other = duplicate(flight)
    assert data_equivalence(fly(*flight), fly(*other), True)


def test_a_copy_needs_none_of_its_originals_files(root, tmp_path):
    world = shutil.copy(root / "examples/office.toml", tmp_path)
    genz.train(world, preset="quick", settings={"decisions": 1}, out=tmp_path / "run")
    env = gymnasium.make("genz/World-v0", world=world)
    agent = genz.Agent("F coffee", policy=tmp_path / "run")
    pickled = pickle.dumps((env, agent))
    shutil.rmtree(tmp_path)
    env, agent = pickle.loads(pickled)
    info = env.reset(seed=1)[1]
    assert agent.step(info["readings"], info["label"]).goal == ["coffee"]
