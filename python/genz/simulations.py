"""The user's environments, as the engine steps and senses them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, Protocol

import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import concatenate, create_empty_array, iterate

from ._engine import InputError
from .actions import batch_of, row_of
from .arguments import as_floats
from .common import Array, Info
from .introspection import Env, Vector, autoreset_mode_of
from .labels import flag_rows_of, flags_of
from .workers import Workers, shared_copy

Sense = Callable[[Any, Any, Info], Sequence[Any]]
"""Takes the environment, its observation and its info. See GymWorld."""

Order = int | tuple[bytes, list[int]]
"""A seed to reset from; or the actions' 32-bit floats, and a flag for each copy that is to step."""

_PARTS = ("label", "readings", "channels")


class Frame(Protocol):
    """Where a simulation puts what it senses, with a row for each copy."""

    def set(self, truths: Array, readings: Array, channels: Array, /) -> None: ...

    def set_endings(self, terminated: Array, truncated: Array, /) -> None: ...


class Sensor:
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
        parts = [
            flag_rows_of(sensed[0], self._propositions, self._flags[0])
            if len(self._flags) > 1
            else flags_of(sensed[0], self._propositions),
            as_floats("the readings", sensed[1]),
            as_floats("the channels", channels),
        ]

        if not self.shapes:
            rank = len(self._flags)
            readings = (*self._flags[:-1], *parts[1].shape[rank - 1 :])
            self.shapes = [self._flags, readings, (*self._flags, *parts[2].shape[rank:])]
        for name, part, shape in zip(_PARTS, parts, self.shapes, strict=True):
            if part.shape != shape:
                raise InputError(f"the {name} must have the shape {shape}, not {part.shape}")
        return parts

    def for_one_copy(self) -> "Sensor":
        return Sensor(self._sense, self._propositions, (1,))


class SingleSimulations:
    """Steps separate environments as one. The step after an ending is that copy's reset."""

    def __init__(self, envs: list[Env], sensor: Sensor, may_fork: bool) -> None:
        self._envs = envs
        self.observation_space = envs[0].observation_space
        self.action_space = envs[0].action_space
        self.render_mode = envs[0].render_mode
        self.metadata = envs[0].metadata
        self._sensor = sensor
        self._may_fork = may_fork
        self._workers: Workers | None = None
        sensed = sensor(envs[0], *envs[0].reset(seed=0))
        self._parts = [np.stack([part] * len(envs)) for part in sensed]
        self._observations: list[Any] = [None] * len(envs)
        self._endings = np.zeros((2, len(envs)), dtype=bool)

    @contextmanager
    def in_processes(self, count: int) -> Iterator[None]:
        """Shares the copies out until the block ends. Each must then be reset."""
        private = self._parts, self._endings
        self._parts = [shared_copy(part) for part in self._parts]
        self._endings = shared_copy(self._endings)
        try:
            with Workers(self._advance, len(self._envs), count if self._may_fork else 1) as workers:
                self._workers = workers
                yield
        finally:
            self._workers = None
            self._parts, self._endings = private

    def reset(self, seed: int, frame: Frame) -> None:
        self._advance_all(seed)
        frame.set(*self._parts)

    def step(self, numbers: Array, active: list[int], frame: Frame) -> None:
        self._advance_all((numbers.tobytes(), active))
        frame.set(*self._parts)
        frame.set_endings(*self._endings)

    def render(self, count: int) -> list[Any]:
        return [env.render() for env in self._envs[:count]]

    def label_of(self, env: Env, observation: Any, info: Info) -> Array:
        """The flags for a step of some other environment."""
        return self._sensor(env, observation, info)[0]

    def observations(self, copies: Array) -> Any:
        return stack(self.observation_space, [self._observations[one] for one in copies])

    def _advance_all(self, order: Order) -> None:
        if self._workers:
            self._workers.run(order)
        else:
            self._advance(range(len(self._envs)), order)

    def _advance(self, copies: range, order: Order) -> None:
        if isinstance(order, int):
            for copy in copies:
                self._endings[:, copy] = False
                self._store(copy, *self._envs[copy].reset(seed=order + copy))
            return
        numbers, active = order
        rows = np.frombuffer(numbers, np.float32).reshape(len(self._envs), -1)
        actions = batch_of(self.action_space, rows)
        terminations, truncations = self._endings
        ended = (terminations | truncations).tolist()
        for copy in copies:
            if not active[copy]:
                continue
            env = self._envs[copy]
            if ended[copy]:
                observation, info = env.reset()
                terminated = truncated = False
            else:
                observation, _, terminated, truncated, info = env.step(row_of(actions, copy))
            terminations[copy], truncations[copy] = terminated, truncated
            self._store(copy, observation, info)

    def _store(self, copy: int, observation: Any, info: Info) -> None:
        self._observations[copy] = observation
        sensed = self._sensor(self._envs[copy], observation, info)
        for rows, part in zip(self._parts, sensed, strict=True):
            rows[copy] = part


class VectorSimulation:
    """Shows each copy's last state when it ends, whatever the autoreset mode."""

    def __init__(self, env: Vector, sensor: Sensor) -> None:
        self._env = env
        self.observation_space = env.single_observation_space
        self.action_space = env.single_action_space
        self.render_mode = env.render_mode
        self.metadata = env.metadata
        self._sensor = sensor
        self._mode = autoreset_mode_of(env)
        self._sense(*env.reset(seed=0))

    def in_processes(self, count: int) -> AbstractContextManager[None]:
        """A vector environment sees to its own cores."""
        return nullcontext()

    def render(self, count: int) -> list[Any]:
        return list(self._env.render() or [])[:count]

    def reset(self, seed: int, frame: Frame) -> None:
        frame.set(*self._sense(*self._env.reset(seed=seed)))

    def step(self, numbers: Array, active: list[int], frame: Frame) -> None:
        actions = batch_of(self.action_space, numbers.reshape(len(active), -1))
        observation, _, terminated, truncated, info = self._env.step(actions)
        frame.set_endings(np.asarray(terminated, bool), np.asarray(truncated, bool))
        ended = np.logical_or(terminated, truncated)
        if self._mode is AutoresetMode.SAME_STEP and ended.any():
            observation, info = self._final(observation, info, ended)
        frame.set(*self._sense(observation, info))
        if self._mode is AutoresetMode.DISABLED and ended.any():
            self._env.reset(options={"reset_mask": ended})

    def label_of(self, env: Env, observation: Any, info: Info) -> Array:
        """The flags for a step of a single environment, which `sense` sees as a vector of one."""
        observation = stack(env.observation_space, [observation])
        flags: Array = self._sensor.for_one_copy()(env, observation, _as_vector_info(info))[0][0]
        return flags

    def observations(self, copies: Array) -> Any:
        if isinstance(self._observation, np.ndarray):
            return self._observation[copies]
        each = list(iterate(self._env.observation_space, self._observation))
        return stack(self.observation_space, [each[copy] for copy in copies])

    def _sense(self, observation: Any, info: Info) -> list[Array]:
        self._observation = observation
        return self._sensor(self._env, observation, info)

    def _final(self, observation: Any, info: Info, ended: Array) -> tuple[Any, Info]:
        each = list(iterate(self._env.observation_space, observation))
        for copy in np.flatnonzero(ended):
            each[copy] = info["final_obs"][copy]
        observation = stack(self.observation_space, each)
        return observation, _overlay(info, info.get("final_info", {}), ended)


def stack(space: Any, observations: list[Any]) -> Any:
    """Members of a space, as Gymnasium's vector environments batch them."""
    return concatenate(space, observations, create_empty_array(space, len(observations)))


def _as_vector_info(info: Info) -> Info:
    """One copy's info as Gymnasium's vector environments give it, with a mask beside each key."""
    batched: Info = {}
    for key, value in info.items():
        if isinstance(value, dict):
            batched[key] = _as_vector_info(value)
        elif isinstance(value, int | float | np.number | np.bool_ | np.ndarray):
            batched[key] = np.array([value])
        else:
            batched[key] = np.fromiter([value], object)
        batched[f"_{key}"] = np.ones(1, bool)
    return batched


def _overlay(below: Any, above: Any, rows: Array) -> Any:
    """`below`, with these rows of each array taken from `above`."""
    if isinstance(above, dict):
        return below | {key: _overlay(below.get(key, own), own, rows) for key, own in above.items()}
    return np.where(rows.reshape(-1, *[1] * (above.ndim - 1)), above, below)
