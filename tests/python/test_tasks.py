"""The vector environments on which users train their own agents."""

import itertools
import json

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode
from test_own_policy import Function, Walker

import genz

KINDS = [
    ("genz/Subgoal-v0", {}),
    ("genz/Subgoal-v0", {"reduced": False, "action_repeat": 3}),
    ("genz/Formula-v0", {"formulas": "paper"}),
]


def play(env, seed, steps=150):
    env.action_space.seed(1)
    results = [env.reset(seed=seed)]
    for _ in range(steps):
        results.append(env.step(env.action_space.sample()))
        ended = results[-1][2] | results[-1][3]
        if env.metadata["autoreset_mode"] is AutoresetMode.DISABLED and ended.any():
            env.reset(options={"reset_mask": ended})
    return results


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize("world", ["letter", "zones"])
@pytest.mark.parametrize(("name", "options"), KINDS)
def test_they_keep_to_their_spaces_and_their_seeds(name, options, world, mode):
    env = gymnasium.make_vec(
        name, 4, world=world, autoreset_mode=mode, max_episode_steps=40, **options
    )
    first = play(env, 5)
    assert all(result[0] in env.observation_space for result in first)
    assert any(result[3].any() for result in first[1:])
    finals = [one for *_, info in first for one in info.get("final_obs", []) if one is not None]
    assert bool(finals) == (mode is AutoresetMode.SAME_STEP)
    assert all(one in env.single_observation_space for one in finals)
    assert not data_equivalence(play(env, 6)[0], first[0], True)
    assert data_equivalence(play(env, 5), first, True)


def test_a_subgoal_pays_for_its_goal_and_costs_for_its_hazards():
    env = genz.SubgoalEnv(64, "letter", reduced=False)
    results, rows = play(env, 1), np.arange(64)
    ended = np.zeros(64, bool)
    totals = np.zeros(2)
    for (before, *_), (_, reward, terminated, truncated, info) in itertools.pairwise(results):
        reached, harmed = (
            (before[key][rows, info["label"]] == 1) & ~ended for key in ("reach", "avoid")
        )
        assert np.array_equal(reward == 1, reached)
        assert np.array_equal(info["cost"] == 1, harmed)
        assert np.array_equal(terminated, reached | harmed)
        assert np.array_equal(info["outcome"] == "violated", harmed)
        ended = terminated | truncated
        totals += reached.sum(), harmed.sum()
    assert totals.min() > 100


def test_the_subgoal_task_shows_what_a_batch_does():
    env = genz.SubgoalEnv(1, "zones")
    seen = []
    policy = Function(lambda batch: seen.append(batch) or [[0, 0]])
    observation = env.reset(seed=2, options={"episode": 0})[0]
    for colour in env.propositions:
        genz.run(f"F {colour}", policy=policy, seed=2, horizon=1, planner="greedy")
    goal_lidar = slice(16, 32)
    nearest = np.max([batch.reduced[0, goal_lidar] for batch in seen], axis=0)
    assert observation.shape == seen[0].reduced.shape
    assert np.isin(
        observation[0, goal_lidar].max(), [batch.reduced[0, goal_lidar] for batch in seen]
    )
    assert np.all(observation[0, goal_lidar] <= nearest)


def test_following_the_formula_tasks_observation_satisfies_its_formulas():
    formulas = genz.sample_formulas(world="letter", depth=3, count=6)
    env = genz.FormulaEnv(32, "letter", formulas=formulas)
    observation = env.reset(seed=1)[0]
    monitor = genz.Monitor(formulas[observation["formula"][0]], world="letter")
    monitor.step([])
    rewards, met = [], set()
    for _ in range(100):
        assert monitor.state.automaton_state == observation["state"][0]
        batch = Function(None)
        vars(batch).update(observation, labels=env.labels)
        restarts = monitor.outcome != "pending"
        observation, reward, terminated, _, info = env.step(Walker().act(batch))
        if restarts:
            monitor = genz.Monitor(formulas[observation["formula"][0]], world="letter")
        monitor.step(env.labels[info["label"][0]])
        rewards.extend(reward[terminated])
        met.update(observation["formula"])
    assert (len(rewards) > 200, set(rewards), met) == (True, {1}, set(range(6)))


def test_a_grids_layout_serves_several_episodes_unless_that_is_turned_off():
    def layouts(**options):
        env = genz.FormulaEnv(1, "letter", formulas=["X X a"], **options)
        env.reset(seed=1)
        return {str(env.layout()["grid"]) for _ in range(900) if env.step([0])}

    assert len(layouts()) == 1 < 200 < len(layouts(layout_steps=0))


def test_a_violation_is_a_state_and_a_cost():
    env = genz.FormulaEnv(16, "letter", formulas=["G !(a | b | c)"])
    for observation, reward, _, _, info in play(env, 1, 30)[1:]:
        last = observation["state"] == env.single_observation_space["state"].n - 1
        assert np.array_equal(last, reward == -1)
        assert np.array_equal(last, info["cost"] == 1)


@pytest.mark.parametrize(("world", "formula"), [("letter", "F a"), ("zones", "F blue")])
def test_a_reset_can_give_the_layouts_of_a_run(tmp_path, world, formula):
    genz.run(formula, world=world, seed=9, episodes=8, trace=tmp_path / "trace")
    wanted = [json.loads(line)["layout"] for line in (tmp_path / "trace").read_text().splitlines()]
    single = genz.WorldEnv(world)
    for episode, layout in enumerate(wanted):
        single.reset(**({} if episode else {"seed": 9, "options": {"episode": 0}}))
        assert single.layout() == layout
    for env in (genz.SubgoalEnv(3, world), genz.FormulaEnv(3, world, formulas=[formula])):
        env.reset(seed=9, options={"episode": 2})
        assert list(map(env.layout, range(3))) == wanted[2:5]
        env.reset()
        assert list(map(env.layout, range(3))) == wanted[5:]
    with pytest.raises(genz.InputError, match="needs the seed"):
        single.reset(options={"episode": 0})


@pytest.mark.parametrize(
    ("formulas", "cause"), [([], "at least one"), (["F z"], "'z'"), ("papr", "paper"), (3, "suite")]
)
def test_bad_formulas_are_refused(formulas, cause):
    with pytest.raises(genz.InputError, match=cause):
        genz.FormulaEnv(2, "letter", formulas=formulas)
