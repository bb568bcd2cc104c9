import importlib.util
import json

import gymnasium
import numpy as np
import onnx
import onnx.reference
import pytest
from genz.benchmarks import storeroom

import genz as package

BRIEF = {"decisions": 100_000}


@pytest.fixture
def fly(root):
    spec = importlib.util.spec_from_file_location("fly_onnx", root / "examples/fly_onnx.py")
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return module


def assert_same_decisions(pilot, agent, senses):
    """`senses` is a generator that is sent each action, and yields readings and a label."""
    readings, label = next(senses)
    compared = differing = 0
    for _ in range(300):
        decision = agent.step(readings, label)
        action = pilot.step(np.float32(readings), label)
        # A table has no clock, so it cannot tell whether the agent has settled.
        undecided = {"holding": "pending"}
        outcomes = pilot.state["outcome"], decision.outcome
        assert len({undecided.get(outcome, outcome) for outcome in outcomes}) == 1
        assert [pilot.labels[goal] for goal in pilot.reach[:1]] == [
            set(goal) for goal in [decision.goal] if goal is not None
        ]
        # An agent that has stalled on the way to a goal draws its actions, and a model cannot.
        if decision.status != "stuck" and (decision.outcome != "holding" or not decision.goal):
            compared += 1
            differing += not np.allclose(action, decision.action, atol=2e-3)
        try:
            readings, label = senses.send(decision.action)
        except StopIteration:
            break
    assert compared >= 10
    assert differing == 0


def play(env, seed):
    """Until the robot leaves the arena, which a table cannot tell."""
    info, has_left = env.reset(seed=seed)[1], False
    while not has_left:
        _, _, has_left, _, info = env.step((yield info["readings"], info["label"]))


@pytest.mark.parametrize(
    ("world", "preset", "formulas"),
    [
        ("letter", None, ["F a & F b & (!c U d)", "GF a & GF(b & F c) & G !e", "FG a", "G a"]),
        (
            "zones",
            None,
            ["GF blue & GF green & G !yellow", "FG blue", "F(blue & F !blue) & G !green"],
        ),
        (
            "zones-overlap",
            None,
            ["!(blue & !green) U (blue & yellow)", "FG(blue & green)", "FG blue"],
        ),
        ("zones-car", None, ["!yellow U (blue & F green)"]),
        ("zones-quadruped", None, ["!yellow U (blue & F green)"]),
        ("hard-crowd", None, ["F goal & F home & G !lava", "FG goal", "G !lava"]),
        ("examples/office.toml", None, ["F(coffee & F desk) & G !furniture"]),
        ("examples/warehouse.toml", None, None),
        ("letter", "paper", ["!a U b"]),
        ("zones", "paper", ["!yellow U blue", "FG blue"]),
        ("examples/office.toml", "quick", ["F(coffee & F desk) & G !furniture"]),
        ("examples/warehouse.toml", "quick", None),
        ("examples/corridor.toml", "quick", None),
        ("examples/yard.toml", "quick", None),
    ],
)
def test_the_exported_files_decide_as_the_engine_does(fly, root, tmp_path, world, preset, formulas):
    world = root / world if "." in world else world
    settings = BRIEF if preset == "quick" else {"decisions": 1, "epochs": 2}
    policy = preset and package.train(world, preset=preset, settings=settings)
    env = gymnasium.make("genz/World-v0", world=world)
    first, *_, last = env.unwrapped.propositions
    for seed, formula in enumerate(formulas or [f"!{first} U {last}"]):
        options = {"world": world, "policy": policy, "planner": "greedy"}
        package.export(formula, out=tmp_path, overwrite=True, **options)
        agent = package.Agent(formula, **options)
        assert_same_decisions(fly.Pilot(tmp_path), agent, play(env, seed))
    onnx.checker.check_model(tmp_path / "policy.onnx", full_check=True)

    flags = np.eye(len(env.unwrapped.labels), dtype=np.float32)
    inputs = {"reach": flags[1], "avoid": flags[2], "memory": np.zeros(3, np.float32)}
    inputs["readings"] = env.reset(seed=0)[1]["readings"]
    reference = onnx.reference.ReferenceEvaluator(str(tmp_path / "policy.onnx")).run(None, inputs)
    for ours, theirs in zip(fly.Pilot(tmp_path).model.run(None, inputs), reference, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-4)


def test_the_example_passes_no_bad_reading_to_the_motors(fly, tmp_path):
    package.export("F blue", out=tmp_path)
    for bad in (np.nan, np.inf, 1e30):
        with pytest.raises(ValueError, match="finite"):
            fly.Pilot(tmp_path).step(np.full(24, bad), [])


def test_a_mission_that_greedy_cannot_fly_is_refused_unless_greedy_is_asked_for(genz, tmp_path):
    export = ("export", "F a & G(a -> X b)", "--world", "letter", "--out", "files")
    message = genz.refusal(*export)
    assert "would be 0.17 where lookahead has 0.38" in message
    assert "genz::Controller" in message
    assert "only the greedy" in genz.refusal(*export, "--planner", "lookahead")
    assert not (tmp_path / "files").exists()
    genz(*export, "--planner", "greedy")
    assert (tmp_path / "files/mission.json").exists()


@pytest.mark.parametrize("encoded", [False, True])
def test_a_users_world_is_exported_with_its_scaling(fly, genz, tmp_path, encoded):
    def sense(env, observation, info):
        label = [name for name, value in zip("xy", observation, strict=False) if value > 0.5]
        return label, 1000 * observation, np.abs(np.outer(observation[:2], [1, 20]))

    def swing(env):
        observation = env.reset(seed=0)[0]
        while True:
            label, readings, channels = sense(env, observation, {})
            observation = env.step((yield np.append(readings, channels), label))[0]

    def make():
        return gymnasium.make("Pendulum-v1")

    labels = [[], "x", "y", ["x", "y"]]
    world = package.GymWorld(
        make, ["x", "y"], sense, labels=labels, copies=8, encode_subgoal=encoded
    )
    package.train(world, settings={"decisions": 8000}, out=tmp_path / "run")
    for formula in ("GF(x & y) & GF !x", "F y & FG x"):
        genz("export", formula, "--policy", "run", "--out", "files", "--overwrite")
        agent = package.Agent(formula, policy=tmp_path / "run", planner="greedy")
        assert_same_decisions(fly.Pilot(tmp_path / "files"), agent, swing(make()))


def test_a_policy_that_carries_things_is_exported_with_its_flags(fly, tmp_path):
    world = package.benchmarks.warehouse(8)

    def carry(env):
        observation, info = env.reset(seed=0)
        env.carried[0, 0] = 0
        while True:
            label, readings, channels = storeroom._sense(env, observation, info)
            action = yield (
                np.append(readings, channels),
                np.array(world.propositions)[label[0]].tolist(),
            )
            observation, *_, info = env.step((np.array([action[:2]]), np.array([action[2]], int)))

    options = {
        "world": world,
        "policy": package.train(world, settings={"decisions": 4000}),
        "planner": "greedy",
    }
    for formula in ("F(crate & door) & G(door -> crate)", "F(vase & F !vase) & G !region_a"):
        package.export(formula, out=tmp_path, overwrite=True, **options)
        assert_same_decisions(
            fly.Pilot(tmp_path), package.Agent(formula, **options), carry(storeroom.Storeroom(1))
        )


@pytest.mark.parametrize(
    ("world", "formula", "tolerance"),
    [("letter", "F(a & (!b U c)) & F d", 0), ("zones", "!yellow U (blue & F green)", 0.02)],
)
def test_the_example_matches_the_greedy_planners_results(
    fly, genz, tmp_path, world, formula, tolerance
):
    genz("export", formula, "--world", world, "--out", "files")
    pilot, env = fly.Pilot(tmp_path / "files"), gymnasium.make("genz/World-v0", world=world)
    episodes = genz.trace("run", formula, "--world", world, "--planner", "greedy", "--episodes", 50)
    steps = 0
    for episode in episodes:
        pilot.reset()
        info, truncated = env.reset(options={"layout": episode["layout"]})[1], False
        action = pilot.step(info["readings"], info["label"])
        while pilot.state["outcome"] == "pending" and not truncated:
            *_, truncated, info = env.step(action)
            action = pilot.step(info["readings"], info["label"])
            steps += 1
        assert pilot.state["outcome"] == episode["outcome"]
    assert steps == pytest.approx(sum(len(one["actions"]) for one in episodes), rel=tolerance)


def test_other_files_are_replaced_only_when_asked(genz, tmp_path):
    genz("export", "F blue", "--out", "files")
    assert "--overwrite" in genz.refusal("export", "F green", "--out", "files")
    assert json.loads((tmp_path / "files/mission.json").read_text())["formula"] == "F blue"
    genz("export", "F green", "--out", "files", "--overwrite")
    assert json.loads((tmp_path / "files/mission.json").read_text())["formula"] == "F green"
