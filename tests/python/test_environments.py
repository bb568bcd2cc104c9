import gc
import multiprocessing

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode, SyncVectorEnv

import genz as package

WORLDS = ["letter", "zones", "zones-overlap", "examples/warehouse.toml", "examples/yard.toml"]


@pytest.fixture(params=WORLDS)
def world(request, root):
    return str(root / request.param) if "/" in request.param else request.param


@pytest.mark.filterwarnings("ignore:.*infinity")
def test_gymnasiums_checker_passes(world):
    env = gymnasium.make("genz/World-v0", world=world, render_mode="rgb_array").unwrapped
    check_env(env)
    env.reset(seed=0)
    assert len(np.unique(env.render().reshape(-1, 3), axis=0)) >= 4


def test_a_frame_shows_each_thing_where_it_is():
    floor, agent = [246, 247, 249], [32, 36, 44]
    zones = gymnasium.make("genz/Zones-v0", render_mode="rgb_array").unwrapped
    zones.reset(seed=0)
    frame, layout = zones.render(), zones.layout()

    def colour_at(x, y):
        return frame[int((3.3 - y) / 6.6 * 320), int((3.3 + x) / 6.6 * 320)].tolist()

    assert colour_at(*layout["start"][:2]) == agent
    for zone in layout["zones"]:
        x, y = zone["x"], zone["y"]
        assert colour_at(x + 0.26, y - 0.26) == colour_at(x, y + 0.37) != floor
        assert colour_at(x + 0.31, y - 0.31) == colour_at(x, y + 0.43) == floor

    letter = gymnasium.make("genz/Letter-v0", render_mode="rgb_array").unwrapped
    letter.reset(seed=0)
    corners = letter.render()[3::46, 3::46]
    blank = [[symbol == "." for symbol in row] for row in letter.layout()["grid"]]
    assert (corners == floor).all(axis=2).tolist() == blank


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize(("name", "horizon"), [("genz/Letter-v0", 7), ("genz/Zones-v0", 150)])
def test_the_vector_environment_matches_gymnasiums(name, horizon, mode):
    ours = gymnasium.make_vec(name, num_envs=8, horizon=horizon, autoreset_mode=mode)
    theirs = SyncVectorEnv([lambda: gymnasium.make(name, horizon=horizon)] * 8, autoreset_mode=mode)
    assert isinstance(ours, package.VectorWorldEnv)
    np.testing.assert_array_equal(ours.reset(seed=3)[0], theirs.reset(seed=3)[0])
    ours.action_space.seed(0)
    endings = 0
    for _ in range(400):
        actions = (
            ours.action_space.sample() if "Letter" in name else np.tile(np.float32([1, 0]), (8, 1))
        )
        (*mine, info), (*expected, their_info) = ours.step(actions), theirs.step(actions)
        np.testing.assert_equal(mine, expected)
        np.testing.assert_equal(
            list(info.get("final_obs", [])), list(their_info.get("final_obs", []))
        )
        np.testing.assert_array_equal(info["readings"], their_info["readings"])
        ended = mine[2] | mine[3]
        endings += ended.sum()
        if mode is AutoresetMode.DISABLED and ended.any():
            np.testing.assert_array_equal(
                *(env.reset(options={"reset_mask": ended})[0] for env in (ours, theirs))
            )
    assert endings >= 16


def test_a_layout_comes_back_as_it_was(world):
    first, second = (gymnasium.make("genz/World-v0", world=world).unwrapped for _ in range(2))
    expected, _ = first.reset(seed=1)
    observation, _ = second.reset(seed=2, options={"layout": first.layout()})
    np.testing.assert_allclose(observation, expected, atol=0.2 if "yard" in world else 1e-4)


@pytest.mark.parametrize(
    ("name", "formula"), [("letter", "!a U (b & F c)"), ("zones", "!yellow U blue")]
)
def test_a_trace_replays_to_its_reward(genz, name, formula):
    env = package.FormulaReward(gymnasium.make("genz/World-v0", world=name), formula)
    for episode in genz.trace("run", formula, "--world", name, "--episodes", 3):
        env.reset(options={"layout": episode["layout"]})
        steps = [env.step(action) for action in episode["actions"]]
        assert [list(step[4]["label"]) for step in steps] == episode["labels"][1:]
        assert [step[1:3] for step in steps] == [(0, False)] * (len(steps) - 1) + [(1, True)]


def test_each_channel_shows_its_proposition():
    env = gymnasium.make("genz/Letter-v0").unwrapped
    observation, _ = env.reset(
        options={"layout": {"grid": [".c....."] + ["......."] * 6, "start": [0, 0]}}
    )
    assert np.argwhere(observation).tolist() == [[3, 4, env.propositions.index("c")]]


def test_bad_actions_and_layouts_are_refused():
    letter, zones = (gymnasium.make(f"genz/{name}-v0").unwrapped for name in ("Letter", "Zones"))
    crowded = zones.layout()
    crowded["zones"][1] = crowded["zones"][0]
    for call, cause in [
        (lambda: letter.step(4), "from 0 to 3"),
        (lambda: zones.step([0.0]), "2 numbers"),
        (lambda: zones.step([np.nan, 0]), "not a number"),
        (lambda: letter.reset(options={"layout": zones.layout()}), "not that of a grid"),
        (lambda: letter.reset(options={"layout": {"grid": ["a"], "start": [0, 0]}}), "7 rows"),
        (lambda: zones.reset(options={"layout": crowded}), "meets another"),
    ]:
        with pytest.raises(package.InputError, match=cause):
            call()


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_a_vector_environments_formula_rules_as_the_wrapper_does(mode):
    formula, options = "!b U (a | c)", {"world": "letter", "horizon": 10}
    ours = gymnasium.make_vec("genz/World-v0", 4, formula=formula, autoreset_mode=mode, **options)
    theirs = gymnasium.vector.SyncVectorEnv(
        [lambda: package.FormulaReward(gymnasium.make("genz/World-v0", **options), formula)] * 4,
        autoreset_mode=mode,
    )
    ours.reset(seed=1)
    theirs.reset(seed=1)
    rewards = set()
    for actions in np.random.default_rng(0).integers(4, size=(200, 4)):
        *own, info = ours.step(actions)
        *other, other_info = theirs.step(actions)
        np.testing.assert_equal(own, other)
        assert info["outcome"].tolist() == other_info["outcome"].tolist()
        rewards.update(own[1])
    assert rewards == {-1, 0, 1}


@pytest.mark.parametrize("steps", [0, 3])
def test_a_forked_child_can_use_and_delete_a_mujoco_vector_environment(steps):
    held = [gymnasium.make_vec("genz/World-v0", 4, world="zones-car")]
    held[0].reset(seed=1)

    def use_and_delete():
        for _ in range(steps):
            held[0].step(np.ones((4, 2), np.float32))
        held.clear()
        gc.collect()

    child = multiprocessing.get_context("fork").Process(target=use_and_delete, daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 0


def first_truncation(env, limit=200):
    env.reset(seed=0)
    action = np.zeros(env.action_space.shape, int)
    return next((step for step in range(1, limit) if np.all(env.step(action)[3])), None)


@pytest.mark.parametrize("mode", [None, "vector_entry_point", "sync"])
@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, 75),
        ({"max_episode_steps": 120}, 120),
        ({"max_episode_steps": 9}, 9),
        ({"max_episode_steps": -1}, None),
        ({"horizon": np.int64(120)}, 120),
        ({"horizon": 9, "max_episode_steps": 120}, 9),
    ],
)
def test_max_episode_steps_replaces_the_worlds_horizon(mode, options, expected):
    if mode:
        env = gymnasium.make_vec("genz/World-v0", 2, mode, world="letter", **options)
        assert first_truncation(gymnasium.make_vec(env.spec)) == expected
    else:
        env = gymnasium.make("genz/World-v0", world="letter", **options)
    assert first_truncation(env) == expected


def test_the_spec_has_the_time_limit_and_makes_it_again():
    for options, expected in [({}, 75), ({"max_episode_steps": 120}, 120)]:
        spec = gymnasium.make("genz/Letter-v0", **options).spec
        assert spec.max_episode_steps == first_truncation(gymnasium.make(spec)) == expected


@pytest.fixture(params=[gymnasium.make, lambda name: gymnasium.make_vec(name, np.int64(3))])
def zones(request):
    return request.param("genz/Zones-v0")


def layouts(env, seed=None):
    return [env.reset(seed=seed)[0].tolist(), env.reset()[0].tolist()]


def test_the_environments_own_seed_replays_it(zones):
    first = layouts(zones)
    seed = zones.np_random_seed
    assert seed >= 2**64
    assert layouts(zones, seed) == first != layouts(zones, seed + 2**64)
    assert layouts(zones, np.uint8(7)) == layouts(zones, 7)
    assert zones.np_random_seed == 7


def test_an_assigned_generator_decides_the_layouts(zones):
    seen = []
    for seed in (1, 1, 2):
        zones.np_random = np.random.default_rng(seed)
        seen.append(layouts(zones))
    assert seen[0] == seen[1] != seen[2]


def test_small_seeds_keep_their_layouts():
    env = gymnasium.make("genz/Letter-v0").unwrapped
    env.reset(seed=5)
    rows = [env.layout()["grid"][0]]
    env.reset()
    assert [*rows, env.layout()["grid"][0]] == ["..dji.a", "..l..f."]  # as in 0.2.1


def test_a_vector_environment_takes_arrays_and_lists():
    env = gymnasium.make_vec("genz/Letter-v0", 2)
    expected = env.reset(seed=4)[0]
    np.testing.assert_array_equal(env.reset(seed=np.arange(4, 6))[0], expected)
    observation = env.reset(options={"reset_mask": [0, 1]})[0]
    assert (observation == expected).all(axis=(1, 2, 3)).tolist() == [True, False]
    assert env.layout(np.int64(1)) != env.layout()
    assert "readings" not in gymnasium.make_vec("genz/Letter-v0", 2, readings=False).reset()[1]
