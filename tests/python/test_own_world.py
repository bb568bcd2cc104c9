import inspect
import itertools

import gymnasium
import numpy as np
import pytest
from gymnasium.spaces import Box, Discrete
from gymnasium.vector import AsyncVectorEnv, AutoresetMode, SyncVectorEnv
from gymnasium.wrappers import RecordEpisodeStatistics, TimeLimit

import genz

NAMES = ["a", "b", "c"]


class Field(gymnasium.Env):
    """A point among three discs, in units and with controls that are nothing like ours."""

    observation_space = gymnasium.spaces.Box(-np.inf, np.inf, (4, 2))
    action_space = gymnasium.spaces.Box(np.float32([10, -400]), np.float32([30, 400]))

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        angles = self.np_random.uniform(0, 7) + self.np_random.permutation(3) * 2.1
        self.discs = 600 * np.stack([np.cos(angles), np.sin(angles)], axis=1)
        self.place, self.steps = np.zeros(2), 0
        return np.float32([self.place, *self.discs]), {}

    def step(self, action):
        assert self.action_space.contains(action)
        self.place = self.place + [(action[0] - 20) * 15, action[1] * 0.375]
        self.steps += 1
        fell = bool(np.abs(self.place).max() > 1200)
        return np.float32([self.place, *self.discs]), 0.0, fell, self.steps >= 60, {}


def sense(env, observation, info):
    offsets = observation[..., 1:, :] - observation[..., :1, :]
    distances = np.linalg.norm(offsets, axis=-1, keepdims=True)
    directions = np.maximum(np.concatenate([offsets, -offsets], axis=-1), 0) / (distances + 1)
    return (
        distances[..., 0] < 200,
        observation[..., 0, :] + 5e4,
        1e-3 * directions * 900 / (600 + distances),
    )


def vector(mode=AutoresetMode.NEXT_STEP):
    return SyncVectorEnv([Field] * 32, autoreset_mode=mode)


def train(world, decisions=12_000, **options):
    return genz.train(world, preset="quick", settings={"decisions": decisions}, **options)


@pytest.mark.parametrize("mode", [None, *AutoresetMode])
def test_it_learns_in_any_units_and_any_autoreset_mode(mode):
    world = genz.GymWorld(vector(mode) if mode else Field, NAMES, sense, copies=32)
    result = genz.run("F(a & F(b & F c))", world=world, policy=train(world), episodes=100)
    assert result.success > 0.9


def test_ppo_learns_there_too():
    world = genz.GymWorld(vector(), NAMES, sense)
    policy = genz.train(world, preset="quick", settings={"decisions": 60_000, "replays": 0})
    assert genz.run("F(a & F(b & F c))", world=world, policy=policy, episodes=100).success > 0.9


def test_channels_serve_new_names_and_flags_do_not():
    world, renamed = (genz.GymWorld(vector(), names, sense) for names in (NAMES, ["x", "y", "z"]))
    assert genz.run("F z", world=renamed, policy=train(world), episodes=50).success > 0.9

    def reordered(*arguments):
        flags, *rest = sense(*arguments)
        return np.roll(flags, 1, axis=-1), *rest

    world = genz.GymWorld(vector(), NAMES, sense, encode_subgoal=True)
    renamed = genz.GymWorld(vector(), ["x", "y", "z"], reordered, encode_subgoal=True)
    policy = train(world, 40_000)
    assert genz.run("F c", world=world, policy=policy, episodes=50).success > 0.9
    with pytest.raises(genz.InputError, match="flags for blank, a, b, c"):
        genz.run("F z", world=renamed, policy=policy)


def test_a_saved_policy_drives_an_agent_with_no_world(tmp_path):
    train(genz.GymWorld(vector(), NAMES, sense), out=tmp_path)
    agent, env = genz.Agent("F(a & F b)", policy=tmp_path), Field()
    observation, goals = env.reset(seed=1)[0], []
    for _ in range(40):
        flags, readings, channels = sense(env, observation, {})
        decision = agent.step(readings, np.array(NAMES)[flags], channels)
        goals.append(decision.goal)
        observation = env.step(decision.action)[0]
    assert decision.outcome == "satisfied"
    assert goals.index(["a"]) < goals.index(["b"]) < goals.index(None)


@pytest.mark.parametrize(
    ("spoil", "error", "cause"),
    [
        (lambda f, r, c: (f, r * np.nan, c), genz.InputError, "nan as number 0 of the readings"),
        (lambda f, r, c: (f, r, c[:, :2]), genz.InputError, r"\(32, 3, 4\), not \(32, 2, 4\)"),
        (lambda f, r, c: (f, r, -c), genz.InputError, "is negative"),
        (lambda f, r, c: (f | True, r, c), genz.InputError, "{a, b, c}, which is not among"),
        (lambda f, r, c: ("a", r, c), genz.InputError, "one for each copy"),
        (lambda f, r, c: (f * 0.5 + 0.25, r, c), genz.InputError, "each True or False"),
        (lambda f, r, c: None, genz.InputError, "sense must return"),
        (lambda f, r, c: 1 / 0, ZeroDivisionError, "division"),
    ],
)
def test_a_fault_in_the_users_code_is_named_and_the_run_resumes(tmp_path, spoil, error, cause):
    calls, limit = 0, 380

    def faulty(*arguments):
        nonlocal calls
        calls += 1
        return spoil(*sense(*arguments)) if calls > limit else sense(*arguments)

    world = genz.GymWorld(vector(), NAMES, faulty)
    settings = {"decisions": 8192, "checkpoints": 4, "replays": 2}
    with pytest.raises(error, match=cause):
        genz.train(world, settings=settings, out=tmp_path / "broken")
    assert (tmp_path / "broken/checkpoint.safetensors").exists()
    limit = np.inf
    genz.train(world, settings=settings, out=tmp_path / "broken", resume=True)
    genz.train(world, settings=settings, out=tmp_path / "whole")
    broken, whole = (tmp_path / run / "policy.safetensors" for run in ("broken", "whole"))
    assert broken.read_bytes() == whole.read_bytes()


def test_a_termination_is_a_violation_unless_it_comes_at_the_goal():
    def make():
        return gymnasium.make("CartPole-v1")

    def fallen(env, observation, info):
        return "down" if abs(
            observation[2]
        ) > env.unwrapped.theta_threshold_radians else [], observation

    world = genz.GymWorld(make, ["down", "never"], fallen, copies=4)
    policy = genz.train(world, settings={"decisions": 1, "learning_rate": 0})
    assert genz.run("F down", world=world, policy=policy, episodes=6).success == 1
    assert genz.run("F never", world=world, policy=policy, episodes=6).violation == 1


def test_what_a_custom_world_cannot_do_is_refused(tmp_path):
    world = genz.GymWorld(Field(), NAMES, sense)
    policy = train(world, 1)
    on_policy = genz.train(world, preset="quick", settings={"decisions": 1, "replays": 0})
    for call, cause in [
        (lambda: genz.run("F a", world=world), "train one"),
        (lambda: genz.run("F a", world=world, policy=on_policy, planner="lookahead"), "use greedy"),
        (
            lambda: genz.run("F a", world=world, policy=policy, picture=tmp_path / "p"),
            "no layout to draw, so its picture is a .gif",
        ),
        (lambda: genz.run("F blue", world="zones", policy=policy), "custom worlds"),
        (lambda: genz.train(Field()), "or a genz.GymWorld"),
        (lambda: genz.train(world, settings={"hold": 4, "replays": 0}), "hold = 1"),
        (lambda: genz.GymWorld(Field, ["a", "b", "a"], sense), "listed twice"),
        (lambda: genz.GymWorld(Field, NAMES, sense, labels=[[], "d"]), "unknown name 'd'"),
    ]:
        with pytest.raises(genz.InputError, match=cause):
            call()
    assert "success" in repr(genz.run("F a", world=world, policy=policy))


class Line(gymnasium.Env):
    """Cells 0 to 6, of which either end finishes the episode. Action 0 is left."""

    metadata = {"render_modes": []}
    observation_space, action_space = Box(0, 6, (1,)), Discrete(2)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.cell = int(self.np_random.integers(2, 5))
        return np.float32([self.cell]), {}

    def step(self, action):
        self.cell += 1 if action else -1
        return np.float32([self.cell]), 0.0, self.cell in (0, 6), False, {}


def sense_line(env, observation, info):
    offsets = np.float32([0, 6]) - observation[..., :1]
    sides = np.stack([offsets < 0, offsets > 0], -1)
    return offsets == 0, observation, sides * np.exp(-abs(offsets) / 6)[..., None]


def line_world(env, sense=sense_line):
    return genz.GymWorld(env, ["left", "right"], sense, copies=16)


@pytest.fixture(scope="module")
def line_policy():
    return train(line_world(Line), 8000)


@pytest.mark.parametrize("wrap", [lambda env: env, gymnasium.vector.VectorWrapper])
@pytest.mark.parametrize(("mode", "later"), list(itertools.permutations(AutoresetMode, 2)))
def test_a_later_vector_environment_does_not_change_the_mode(line_policy, wrap, mode, later):
    env = SyncVectorEnv([Line] * 4, autoreset_mode=mode)
    SyncVectorEnv([Line] * 4, autoreset_mode=later)
    world = line_world(wrap(env))
    assert genz.run("F right", world=world, policy=line_policy, episodes=32).success == 1
    train(world, 500)


def test_an_observation_wrapper_is_refused_under_same_step_autoreset():
    env = SyncVectorEnv([Line] * 4, autoreset_mode=AutoresetMode.SAME_STEP)
    SyncVectorEnv([Line] * 4)
    # From 1.4, Gymnasium refuses it first.
    with pytest.raises(ValueError, match="autoreset"):
        line_world(gymnasium.wrappers.vector.TransformObservation(env, lambda seen: 6 - seen))


@pytest.mark.parametrize(
    "reform",
    [
        lambda flags: {"right": flags[:, 1], "_right": np.ones(4, bool), "left": flags[:, 0]},
        lambda flags: [{"left": left, "right": right} for left, right in flags],
        lambda flags: [np.array(["left", "right"])[row] for row in flags],
        lambda flags: flags.astype(np.float32),
    ],
)
def test_a_vector_environments_label_may_have_any_form(line_policy, reform):
    def reformed(*arguments):
        flags, *rest = sense_line(*arguments)
        return reform(flags), *rest

    world = line_world(SyncVectorEnv([Line] * 4), reformed)
    assert genz.run("F right", world=world, policy=line_policy, episodes=8).success == 1


class Endless(Line):
    def step(self, action):
        return np.float32([3]), 0.0, False, False, {}


@pytest.mark.parametrize(
    ("make", "horizon"),
    [
        (Endless, 1000),
        (lambda: TimeLimit(Endless(), 1500), 1500),
        (lambda: RecordEpisodeStatistics(TimeLimit(TimeLimit(Endless(), 30), 1500)), 30),
        (lambda: SyncVectorEnv([lambda: TimeLimit(Endless(), 1500)] * 2), 1500),
        (lambda: AsyncVectorEnv([lambda: TimeLimit(Endless(), 1500)]), 1500),
        (lambda: AsyncVectorEnv([Endless]), 1000),
        (lambda: gymnasium.make_vec("CartPole-v1", 2), 500),
        (lambda: gymnasium.make_vec("CartPole-v1", 2, max_episode_steps=1500), 1500),
        (lambda: gymnasium.make_vec("CartPole-v1", 2, "sync", max_episode_steps=1500), 1500),
        (lambda: gymnasium.make_vec("CartPole-v1", 2, "sync", max_episode_steps=-1), 1000),
        (lambda: gymnasium.vector.VectorWrapper(gymnasium.make_vec("CartPole-v1", 2)), 500),
    ],
)
def test_the_horizon_is_the_environments_time_limit(make, horizon):
    class Leftward:
        def act(self, batch):
            return np.zeros(len(batch))

    env = make()
    world = line_world(env)
    result = genz.run("G !right", world=world, policy=Leftward())
    env.close()
    assert result.record["horizon"] == horizon


SPACES = [
    Box(-0.1, 0.1, (2,), np.float64),
    Box(np.float16(-0.1), np.float16(0.3), (2, 2), np.float16),
    Discrete(3, start=-5),
]
if "dtype" in inspect.signature(Discrete).parameters:
    SPACES += [Discrete(3, dtype=np.int32), Discrete(200, start=50, dtype=np.uint8)]


@pytest.mark.parametrize("vectorised", [False, True])
@pytest.mark.parametrize("space", SPACES, ids=str)
def test_actions_stay_inside_their_space(space, vectorised):
    actions = []

    class Strict(Endless):
        action_space = space

        def step(self, action):
            actions.append(action)
            return super().step(action)

    train(line_world(SyncVectorEnv([Strict] * 4) if vectorised else Strict), 1)
    assert len(np.unique(actions)) > 1
    assert all(space.contains(action) for action in actions)
