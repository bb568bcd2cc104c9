"""The user's own Gymnasium environment, as a world to train and run in."""

import json
import weakref
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import concatenate, create_empty_array, iterate

from . import _engine
from ._engine import InputError
from .common import Array, Info, Label, names_of

Env = gymnasium.Env[Any, Any]
Vector = VectorEnv[Any, Any, Any]
Sense = Callable[[Any, Any, Info], Sequence[Any]]
"""Takes the environment, its observation and its info. See GymWorld."""

_PARTS = ("label", "readings", "channels")


class _Sensor:
    """Calls the user's function, and holds what it gives to the shapes that it gave first."""

    def __init__(self, sense: Sense, propositions: list[str], copies: tuple[int, ...]) -> None:
        self._sense = sense
        self._propositions = propositions
        self._flags = (*copies, len(propositions))
        self.shapes: list[tuple[int, ...]] = []

    def __call__(self, env: Env | Vector, observation: Any, info: Info) -> list[Array]:
        sensed = self._sense(env, observation, info)
        if not isinstance(sensed, tuple | list) or len(sensed) not in (2, 3):
            raise InputError("sense must return (label, readings, channels) or (label, readings)")
        channels = sensed[2] if len(sensed) == 3 else np.zeros((*self._flags, 0))
        parts = [self._truths(sensed[0])]
        for name, part in [("readings", sensed[1]), ("channels", channels)]:
            try:
                parts.append(np.asarray(part, dtype=np.float32))
            except (TypeError, ValueError) as error:
                raise InputError(f"the {name} are not an array of numbers: {error}") from None

        if not self.shapes:
            rank = len(self._flags)
            readings = (*self._flags[:-1], *parts[1].shape[rank - 1 :])
            self.shapes = [self._flags, readings, (*self._flags, *parts[2].shape[rank:])]
        for name, part, shape in zip(_PARTS, parts, self.shapes, strict=True):
            if part.shape != shape:
                raise InputError(f"the {name} must have the shape {shape}, not {part.shape}")
        return parts

    def _truths(self, label: Any) -> Array:
        if len(self._flags) > 1 or getattr(label, "dtype", None) == np.bool_:
            return np.asarray(label, dtype=bool)
        names = [] if label is None else names_of(label)
        if strangers := [name for name in names if name not in self._propositions]:
            raise InputError(
                f"the label has {strangers[0]!r}, which is not in {self._propositions}"
            )
        return np.array([name in names for name in self._propositions])


class _Singles:
    """Steps separate environments as one. The step after an ending is that copy's reset."""

    def __init__(self, envs: list[Env], sensor: _Sensor) -> None:
        self._envs = envs
        self._sensor = sensor
        sensed = sensor(envs[0], *envs[0].reset(seed=0))
        self._parts = [np.stack([part] * len(envs)) for part in sensed]
        self._endings = np.zeros((2, len(envs)), dtype=bool)

    def reset(self, seed: int, frame: _engine.Frame) -> None:
        self._endings[:] = False
        for copy, env in enumerate(self._envs):
            self._store(copy, *env.reset(seed=seed + copy))
        frame.set(*self._parts)

    def step(self, numbers: Array, active: list[int], frame: _engine.Frame) -> None:
        actions = _actions(self._envs[0].action_space, numbers)
        ended = np.logical_or(*self._endings).tolist()
        for copy, env in enumerate(self._envs):
            if not active[copy]:
                continue
            if ended[copy]:
                observation, info = env.reset()
                terminated = truncated = False
            else:
                observation, _, terminated, truncated, info = env.step(actions[copy])
            self._endings[:, copy] = terminated, truncated
            self._store(copy, observation, info)
        frame.set(*self._parts)
        frame.set_endings(*self._endings)

    def _store(self, copy: int, observation: Any, info: Info) -> None:
        sensed = self._sensor(self._envs[copy], observation, info)
        for rows, part in zip(self._parts, sensed, strict=True):
            rows[copy] = part


class _Vector:
    """Shows each copy's last state when it ends, whatever the autoreset mode."""

    def __init__(self, env: Vector, sensor: _Sensor) -> None:
        self._env = env
        self._sensor = sensor
        self._mode = AutoresetMode(env.metadata.get("autoreset_mode", AutoresetMode.NEXT_STEP))
        sensor(env, *env.reset(seed=0))

    def reset(self, seed: int, frame: _engine.Frame) -> None:
        frame.set(*self._sensor(self._env, *self._env.reset(seed=seed)))

    def step(self, numbers: Array, active: list[int], frame: _engine.Frame) -> None:
        actions = _actions(self._env.single_action_space, numbers)
        observation, _, terminated, truncated, info = self._env.step(actions)
        frame.set_endings(terminated, truncated)
        ended = np.logical_or(terminated, truncated)
        if self._mode is AutoresetMode.SAME_STEP and ended.any():
            observation, info = self._final(observation, info, ended)
        frame.set(*self._sensor(self._env, observation, info))
        if self._mode is AutoresetMode.DISABLED and ended.any():
            self._env.reset(options={"reset_mask": ended})

    def _final(self, observation: Any, info: Info, ended: Array) -> tuple[Any, Info]:
        each = list(iterate(self._env.observation_space, observation))
        for copy in np.flatnonzero(ended):
            each[copy] = info["final_obs"][copy]
        space = self._env.single_observation_space
        observation = concatenate(space, each, create_empty_array(space, len(each)))
        return observation, _overlay(info, info.get("final_info", {}), ended)


def _overlay(below: Any, above: Any, rows: Array) -> Any:
    """`below`, with these rows of each array taken from `above`."""
    if isinstance(above, dict):
        return below | {key: _overlay(below.get(key, own), own, rows) for key, own in above.items()}
    return np.where(rows.reshape(-1, *[1] * (above.ndim - 1)), above, below)


def _actions(space: gymnasium.Space[Any], numbers: Array) -> Array:
    if isinstance(space, gymnasium.spaces.Discrete):
        return np.asarray(numbers.astype(np.int64) + int(space.start))
    return numbers.reshape(-1, *(space.shape or ())).astype(space.dtype)


def _forward(owner: Any, method: str) -> Callable[..., None]:
    return lambda *arguments: getattr(owner, method)(*arguments)


def _describe(space: gymnasium.Space[Any]) -> Info:
    if isinstance(space, gymnasium.spaces.Discrete):
        return {"choices": int(space.n)}
    if (
        isinstance(space, gymnasium.spaces.Box)
        and space.is_bounded()
        and space.low.dtype.kind == "f"
    ):
        return {"low": space.low.ravel().tolist(), "high": space.high.ravel().tolist()}
    raise InputError(f"actions must be Discrete, or a Box of floats with bounds, not {space}")


class GymWorld:
    """A Gymnasium environment to pass as the `world` of `train`, `run`, `evaluate` or `Agent`.

    `env` is a vector environment, a function that makes a single one, which is called `copies`
    times, or a single one itself. Its reward is ignored, and its termination counts as a violation
    unless the goal is reached on that step.

    `sense(env, observation, info)` returns three things:

    - the label: the names that are true, or a Boolean array with a flag for each proposition
    - the agent's own readings, as an array of any shape
    - the channels: an array for each proposition, all of one shape, which says where it is true.
      0 means nothing there, and more means nearer.

    For a vector environment each has a first axis of copies, and the label is flags.

    With no channels, or with `encode_subgoal`, the policy sees everything and is told the subgoal
    by flags, which is slower to learn. `labels` lists what can be true together; by default,
    nothing or any one proposition. `horizon` is by default the environment's limit, or 1,000.
    """

    def __init__(
        self,
        env: Vector | Callable[[], Env] | Env,
        propositions: Iterable[str],
        sense: Sense,
        *,
        labels: Iterable[Label] | None = None,
        copies: int = 64,
        horizon: int | None = None,
        encode_subgoal: bool = False,
    ) -> None:
        self.propositions = names_of(propositions)
        possible = [[], *self.propositions] if labels is None else labels
        self.labels = [names_of(label) for label in possible]

        simulation: _Singles | _Vector
        if isinstance(env, VectorEnv):
            copies, space, spec = env.num_envs, env.single_action_space, env.spec
            sensor = _Sensor(sense, self.propositions, (copies,))
            simulation = _Vector(env, sensor)
        else:
            if copies < 1:
                raise InputError(f"copies must be at least 1, not {copies}")
            envs = [env] if isinstance(env, gymnasium.Env) else [env() for _ in range(copies)]
            if len({id(one.unwrapped) for one in envs}) < len(envs):
                raise InputError("the function must make a new environment each time it is called")
            copies, space, spec = len(envs), envs[0].action_space, envs[0].spec
            sensor = _Sensor(sense, self.propositions, ())
            simulation = _Singles(envs, sensor)

        flags, readings, channels = sensor.shapes
        channel = int(np.prod(channels[len(flags) :]))
        blueprint = _describe(space) | {
            "name": spec.id if spec else "the Gymnasium environment",
            "propositions": self.propositions,
            "labels": self.labels,
            "readings": int(np.prod(readings[len(flags) - 1 :])),
            "channel": channel,
            "encoded": encode_subgoal or channel == 0,
            "horizon": horizon or (spec and spec.max_episode_steps) or 1000,
        }
        # The garbage collector cannot see into the engine, so the engine must own none of this.
        self._simulation, lent = simulation, weakref.proxy(simulation)
        self._world = _engine.custom_world(
            json.dumps(blueprint),
            copies,
            _forward(lent, "reset"),
            _forward(lent, "step"),
        )
