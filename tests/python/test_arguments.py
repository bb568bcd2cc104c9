"""What users may pass: labels, NumPy values and paths, and the errors for the rest."""

import collections
import inspect
import pathlib

import gymnasium
import numpy as np
import pandas
import pytest
from test_own_world import NAMES, Field, sense

import genz

LABELS = [[], ["a"], ["b"], ["a", "b"]]
Row = collections.namedtuple("Row", ["b", "a"])

ONLY_B = [
    "b",
    b"b",
    np.str_("b"),
    np.array("b"),
    np.array(["b"]),
    np.array([b"b"]),
    {"b"},
    {"a": False, "b": True},
    {"b": np.True_, np.str_("a"): 0},
    {"b": 1.0},
    [False, True],
    np.array([False, True]),
    np.int8([0, 1]),
    pandas.Series({"b": True, "a": False}),
    pandas.Series(["b"]),
    Row(b=True, a=False),
    np.array([(True, False)], dtype=[("b", bool), ("a", bool)])[0],
]
NOTHING = [None, [], {}, {"a": False, "b": False}, np.zeros(2, bool), np.array([])]
NOT_LABELS = [
    (1, r"env.labels\[1\]"),
    (np.uint8(0), r"env.labels\[0\]"),
    (True, "must be names"),
    (0.5, "must be names"),
    (["a", None], "must be names"),
    ([["a"]], "must be names"),
    ([0, 2], "must be names"),
    ({True, False}, "must be names"),
    (np.array([True]), r"one flag for each of \['a', 'b'\]|shape"),
    ({"a": "false"}, "'a' must be True or False"),
    ({"a": np.nan}, "'a' must be True or False"),
    ({"a": None}, "'a' must be True or False"),
    ({"z": False}, "has 'z'"),
    ({0: True}, "key must be a string"),
    (b"\xff", "UTF-8"),
]


class Labelled(Field):
    def __init__(self, label):
        self.label = label

    def reset(self, **arguments):
        return super().reset(**arguments)[0], {"label": self.label}

    def step(self, action):
        return *super().step(action)[:4], {"label": self.label}


def labelled_world(label):
    return genz.GymWorld(Labelled(label), ["a", "b"], lambda env, seen, info: (info["label"], seen))


@pytest.fixture(scope="module")
def policy():
    return genz.train(labelled_world([]), settings={"decisions": 1}, preset="quick")


@pytest.fixture(params=["Monitor", "FormulaReward", "Agent", "sense"])
def first_outcome(request, policy):
    """What each place that takes a label makes of one at position 0."""

    def sensed(formula, label):
        world = labelled_world(label)
        outcomes = genz.run(formula, world=world, policy=policy).record["outcomes"]
        return max(outcomes, key=outcomes.get)

    def rewarded(formula, label):
        return genz.FormulaReward(Labelled(label), formula, labels=LABELS).reset()[1]["outcome"]

    return {
        "Monitor": lambda formula, label: genz.Monitor(formula, labels=LABELS).step(label),
        "FormulaReward": rewarded,
        "Agent": lambda formula, label: (
            genz.Agent(formula, policy=policy).step([0] * 8, label).outcome
        ),
        "sense": sensed,
    }[request.param]


def test_every_form_of_a_label_means_the_same(first_outcome):
    for label in ONLY_B:
        assert first_outcome("b & !a", label) == "satisfied", label
    for label in NOTHING:
        assert first_outcome("!b & !a", label) == "satisfied", label


def test_what_is_not_a_label_is_refused(first_outcome):
    for label, cause in NOT_LABELS:
        with pytest.raises(genz.InputError, match=cause):
            first_outcome("F a", label)


def test_dictionaries_declare_labels_and_tables_are_not_traces():
    monitor = genz.Monitor("G !b", labels=[{"a": False, "b": False}, {"a": True, "b": False}])
    assert monitor.labels == [[], ["a"]]
    table = pandas.DataFrame({"a": [True, False], "b": [False, False]})
    assert monitor.check(table.to_dict("records")) == monitor.check(table.to_numpy()) == "satisfied"
    for trace in (table, {"a": [True]}):
        with pytest.raises(genz.InputError, match="trace must be a list of labels"):
            monitor.check(trace)


def test_numpy_values_and_paths_give_what_plain_ones_give(tmp_path):
    plain = {"decisions": 8192, "trunk": [16, 16], "anneal": False, "discount": 0.875}
    expected = genz.train("letter", preset="quick", settings=plain, seed=2).save(tmp_path / "plain")
    for trunk in (np.array([16, 16]), (np.int32(16), 16.0)):
        policy = genz.train(
            np.str_("letter"),
            preset=pathlib.Path("quick"),
            settings={
                "decisions": np.int64(8192),
                "trunk": trunk,
                np.str_("anneal"): np.False_,
                "discount": np.float32(0.875),
            },
            seed=np.uint8(2),
            threads=np.int64(1),
            resume=np.False_,
        )
        saved = policy.save(tmp_path / "numpy", overwrite=np.True_)
        assert saved.read_bytes() == expected.read_bytes()

    numpy = {"episodes": np.int16(5), "seed": np.array(3), "horizon": 2e2, "switching": np.True_}
    assert (
        genz.run(np.str_("F blue"), **numpy).record
        == genz.run("F blue", episodes=5, seed=3, horizon=200).record
    )
    assert genz.sample_formulas(np.int8(2), count=np.int64(3)) == genz.sample_formulas(2, count=3)


def calls(tmp_path, policy):
    """Each public function, with arguments that it accepts."""
    env = gymnasium.make("genz/Letter-v0").unwrapped
    many = gymnasium.make_vec("genz/Letter-v0", 2)
    agent, monitor = genz.Agent("F blue"), genz.Monitor("F blue")
    return [
        (genz.run, {"formula": "F blue"}),
        (genz.evaluate, {"suite": "paper"}),
        (genz.train, {"world": "letter"}),
        (genz.study, {"file": "smoke", "out": tmp_path}),
        (genz.sample_formulas, {"depth": 2}),
        (genz.explain, {"formula": "F blue"}),
        (genz.export, {"out": tmp_path}),
        (genz.Agent, {"formula": "F blue"}),
        (genz.Monitor, {"formula": "F blue"}),
        (genz.FormulaReward, {"env": env, "formula": "F a"}),
        (genz.GymWorld, {"env": Field, "propositions": NAMES, "sense": sense}),
        (genz.WorldEnv, {"world": "letter"}),
        (genz.VectorWorldEnv, {"num_envs": 2, "world": "letter"}),
        (genz.Policy.load, {}),
        (genz.Policy.import_weights, {}),
        (genz.TensorBoard, {}),
        (policy.save, {"path": tmp_path}),
        (agent.follow, {}),
        (agent.step, {"readings": [0] * 24, "label": []}),
        (monitor.step, {}),
        (monitor.check, {}),
        (env.reset, {}),
        (env.step, {}),
        (env.layout, {}),
        (many.reset, {}),
        (many.step, {}),
    ]


@pytest.mark.parametrize("wrong", [object(), 1j])
def test_every_argument_of_the_wrong_type_is_named(tmp_path, policy, wrong):
    for function, accepted in calls(tmp_path, policy):
        names = list(inspect.signature(function).parameters)
        if function in (genz.run, genz.evaluate):
            names[1:] = genz.following.Options.__annotations__
        for name in set(names) - {"terminated", "observation"}:
            with pytest.raises(genz.InputError, match=f"{name} must be"):
                function(**accepted | {name: wrong})


def test_values_that_the_engine_cannot_hold_are_named(tmp_path):
    (tmp_path / "binary.toml").write_bytes(b'kind = "\xff\xfe"')
    env = gymnasium.make("genz/Letter-v0").unwrapped
    for call, cause in [
        (lambda: genz.run("F blue", episodes=2**70), "episodes must be at most"),
        (lambda: genz.run("F blue", episodes=1.5), "episodes must be a whole number"),
        (lambda: genz.run("F blue", episodes=True), "episodes must be a whole number"),
        (lambda: genz.run("F blue", horizon=np.inf), "horizon must be a whole number"),
        (lambda: genz.run("F \ud800"), "formula must be valid UTF-8"),
        (lambda: genz.run("F blue", trace="a\0b"), "trace must be free of null"),
        (lambda: genz.run("F blue", world=tmp_path / "binary.toml"), "binary.toml:1"),
        (lambda: genz.train("letter", seed=-1), "seed must be at least 0"),
        (lambda: genz.train("letter", settings={"clip": np.nan}), "'clip' must be made of finite"),
        (lambda: genz.train("letter", settings={"clip": None}), "'clip' must be made of finite"),
        (lambda: genz.train("letter", settings={"clip": tmp_path}), "'clip' must be a number"),
        (lambda: env.reset(options={"layout": {"start": object()}}), "layout must be made of"),
        (lambda: env.reset(options={"layout": "grid"}), "layout must be a dictionary"),
    ]:
        with pytest.raises(genz.InputError, match=cause):
            call()
