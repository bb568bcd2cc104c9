"""Any Python object as the policy."""

import gc
import json
import threading
import weakref

import gymnasium
import numpy as np
import pytest
from test_own_world import NAMES, Field, sense, vector

import genz

MOVES = np.array([[-1, 0], [1, 0], [0, -1], [0, 1]])


class Walker:
    """Searches the letter world's torus, from the full observation and the labels alone."""

    def distances(self, batch):
        """From each neighbouring cell to the goal."""
        names = sorted({name for label in batch.labels for name in label})
        columns = [batch.labels.index([name]) for name in names]
        goal, barred = (
            np.einsum("nyxp,np->nyx", batch.observation, flags[:, columns]) > 0
            for flags in (batch.reach, batch.avoid)
        )
        distance = np.where(goal, 0, 99)
        for _ in range(12):
            near = np.min([np.roll(distance, move, (1, 2)) for move in MOVES], axis=0)
            distance = np.where(barred, 200, np.minimum(distance, near + 1))
        return distance[:, 3 + MOVES[:, 0], 3 + MOVES[:, 1]]

    def act(self, batch):
        return self.distances(batch).argmin(axis=1)


class Judge(Walker):
    def __init__(self, sign):
        self.sign = sign

    def value(self, batch):
        return -self.sign * self.distances(batch).min(axis=1)


class Function:
    def __init__(self, act):
        self.act = act


def at_random():
    generator = np.random.default_rng(1)
    return Function(lambda batch: generator.integers(4, size=len(batch)))


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


@pytest.mark.parametrize("planner", [None, "greedy", "lookahead", "optimal"])
def test_it_meets_the_same_layouts_under_any_planner(tmp_path, planner):
    options = {"world": "letter", "episodes": 50, "seed": 3}
    formula = "!c U (a & F b)"
    own = genz.run(formula, policy=Walker(), planner=planner, trace=tmp_path / "own", **options)
    genz.run(formula, trace=tmp_path / "ours", **options)
    assert (own.success, own.record["policy"]) == (1, "Walker")
    assert own.record["planner"] == (planner or "lookahead")
    layouts = [[line["layout"] for line in lines(tmp_path / name)] for name in ("own", "ours")]
    assert layouts[0] == layouts[1]


def test_its_values_rank_the_subgoals():
    def steps(policy):
        options = {"world": "letter", "planner": "greedy", "episodes": 200}
        return genz.run("F(a | b | c | d)", policy=policy, **options).steps

    assert steps(Judge(1)) <= steps(Walker()) < 0.7 * steps(Judge(-1))


@pytest.mark.parametrize(("world", "formula"), [("letter", "F a"), ("zones", "!green U blue")])
def test_a_batch_shows_what_the_environment_does_even_after_the_call(world, formula):
    env = gymnasium.make("genz/World-v0", world=world)
    env.action_space.seed(1)
    batches, actions = [], []

    def act(batch):
        assert threading.current_thread() is threading.main_thread()
        batches.append(batch)
        actions.append(env.action_space.sample())
        return actions[-1:]

    genz.run(formula, world=world, policy=Function(act), seed=4, horizon=20, planner="greedy")
    observation, info = env.reset(seed=4, options={"episode": 0})
    assert [batch.first[0] for batch in batches[:3]] == [True, False, False]
    for batch, action in zip(batches, actions, strict=True):
        assert np.array_equal(batch.observation, [observation])
        assert np.array_equal(batch.readings, [info["readings"]])
        assert [batch.labels[label] for label in np.flatnonzero(batch.reach)] == [
            formula.split()[-1:]
        ]
        observation, *_, info = env.step(action)


def test_the_stepped_agent_takes_the_same_actions():
    formula = "F(a & F b) & G !c"
    result = genz.run(formula, world="letter", policy=Judge(1), episodes=10)
    agent = genz.Agent(formula, world="letter", policy=Judge(1))
    env = gymnasium.make("genz/Letter-v0")
    for episode in map(result.replay, range(10)):
        agent.reset()
        info = env.reset(options={"layout": episode["layout"]})[1]
        for action in episode["actions"][:10]:
            assert agent.step(info["readings"], info["label"]).action == action
            info = env.step(action)[4]


def test_what_is_replayed_is_what_was_scored_though_the_policy_is_random(tmp_path):
    options = {"world": "letter", "episodes": 40, "trace": tmp_path / "trace"}
    result = genz.run("!b U a", policy=at_random(), **options)
    assert 0 < len(result.failed) < 40
    assert [result.replay(row) for row in range(40)] == lines(tmp_path / "trace")
    assert f"episode {result.failed[0]}," in result.draw().svg


def test_calls_are_batched_and_an_action_may_be_kept():
    def sizes(repeat):
        seen = []
        policy = Function(lambda batch: seen.append(len(batch)) or np.zeros((len(batch), 2)))
        policy.action_repeat = repeat
        genz.run("F blue", policy=policy, episodes=500, horizon=12)
        return seen

    assert sizes(1) == [500] * 12
    assert sizes(4) == [500] * 3


@pytest.mark.parametrize("env", [Field, vector])
def test_it_sees_and_drives_the_users_own_environment(env):
    def act(batch):
        disc = batch.observation[np.arange(len(batch)), batch.reach.argmax(axis=1)]
        offset = disc - batch.observation[:, 0]
        return [20, 0] + offset / [15, 0.375]

    world = genz.GymWorld(env if env is Field else env(), NAMES, sense, copies=8)
    assert genz.run("F(c & F a)", world=world, policy=Function(act), episodes=40).success == 1

    agent, field = genz.Agent("F c", world=world, policy=Function(act)), Field()
    observation = field.reset(seed=1)[0]
    label, readings, channels = sense(field, observation, {})
    assert (
        agent.step(readings, label, channels, observation=observation).action in field.action_space
    )
    with pytest.raises(genz.InputError, match="pass it to step"):
        agent.step(readings, label, channels)


@pytest.mark.parametrize(
    ("world", "act", "cause"),
    [
        ("zones", lambda batch: np.zeros(len(batch)), r"shape \(3, 2\), not \(3,\)"),
        ("zones", lambda batch: np.zeros((2, len(batch))), r"shape \(3, 2\), not \(2, 3\)"),
        ("zones", lambda batch: np.full((len(batch), 2), np.nan), "Function.act.*not a number"),
        ("zones", lambda batch: None, "what Function.act returns must be an array"),
        ("letter", lambda batch: [4] * len(batch), "from 0 to 3, not 4"),
        ("letter", lambda batch: [0.5] * len(batch), "from 0 to 3, not 0.5"),
        ("letter", None, "an object with a method act"),
    ],
)
def test_a_bad_answer_is_named(world, act, cause):
    formula = "F a" if world == "letter" else "F blue"
    with pytest.raises(genz.InputError, match=cause):
        genz.run(formula, world=world, policy=Function(act), episodes=3)


def test_its_own_exception_comes_back_and_nothing_is_written(tmp_path):
    with pytest.raises(ZeroDivisionError) as raised:
        genz.run("F blue", policy=Function(lambda batch: 1 / 0), trace=tmp_path / "trace")
    assert "Function.act" in raised.value.__notes__[0]
    assert list(tmp_path.iterdir()) == []


def test_a_policy_that_holds_its_agent_and_result_is_collected():
    policy = Walker()
    policy.agent = genz.Agent("F a", world="letter", policy=policy)
    policy.result = genz.run("F a", world="letter", policy=policy)
    watched = weakref.ref(policy)
    del policy
    gc.collect()
    assert watched() is None


def test_a_study_evaluates_it_afresh_beside_the_methods(tmp_path):
    (tmp_path / "suite.txt").write_text("!b U a\n")
    (file := tmp_path / "study.toml").write_text(
        "worlds = ['letter']\nsuites = ['suite.txt']\nseeds = 2\nepisodes = 50\n"
        "planner = 'greedy'\npreset = 'quick'\nset = {decisions = 1}"
    )
    asked = []

    def success(policy):
        result = genz.study(file, out=tmp_path / "out", policies={"mine <b>": policy})
        assert result.failures == []
        return result.to_pandas().groupby("method").success.mean()

    assert success(lambda *where: asked.append(where) or Walker())["mine <b>"] == 1
    assert asked == [("letter", 1), ("letter", 2)]
    assert "mine &#60;b&#62;" in (tmp_path / "out/report.html").read_text()
    assert (success(at_random()) < 0.9).to_dict() == {"genz": True, "mine <b>": True}
    with pytest.raises(genz.InputError, match="a method's name"):
        genz.study(file, out=tmp_path / "out", policies={"rad": Walker()})
