"""The worlds as Gymnasium environments."""

import hashlib
import json
import math
import sys
from collections.abc import Mapping, Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec

from . import _engine
from .arguments import (
    as_floats,
    as_integer,
    as_json,
    as_mapping,
    as_name,
    as_seed,
)
from .common import Array, Info, Path


def as_any_seed(seed: object) -> int | None:
    """Gymnasium's seeds have no upper limit."""
    return None if seed is None else as_integer("seed", seed, 0, math.inf)


def _to_64_bits(seed: int) -> int:
    if seed < 2**64:
        return seed
    return int.from_bytes(hashlib.blake2b(hex(seed).encode(), digest_size=8).digest())


class Copies:
    """What the single and the vector environment share."""

    np_random: np.random.Generator
    np_random_seed: Any

    def __init__(
        self, world: Path, count: int, horizon: int | None, render_mode: str | None
    ) -> None:
        if render_mode not in (None, "rgb_array"):
            raise _engine.InputError(
                f"render_mode must be 'rgb_array' or None, not {render_mode!r}"
            )
        loaded = _engine.load_world(as_name("world", world))
        self._simulator = _engine.Simulator(loaded, count)
        self._horizon = None if horizon is None else as_integer("horizon", horizon)
        self.max_episode_steps: int | None = self._horizon or loaded.horizon
        """The step at which it truncates an episode, if it does."""
        self._every = np.ones(count, dtype=bool)
        self._generator: np.random.Generator | None = None
        self._follow_generator()
        self.propositions = loaded.propositions
        """In the order of the observation's channels."""
        self.labels = loaded.labels
        """Every set of names that can be true together."""

    def _spaces(self) -> tuple[gymnasium.Space[Any], gymnasium.Space[Any]]:
        shape = self._simulator.observe(self._every).shape[1:]
        if choices := self._simulator.world.choices:
            return gymnasium.spaces.Box(-1, 1, shape), gymnasium.spaces.Discrete(choices)
        world = self._simulator.world
        low, high = np.array(world.bounds, np.float32) if any(world.bounds) else (-1, 1)
        actions = gymnasium.spaces.Box(low, high, (world.action_size,))
        return gymnasium.spaces.Box(-np.inf, np.inf, shape), actions

    def _follow_generator(self) -> None:
        """Seeds the engine's streams from `np_random`, at first and whenever it is replaced."""
        if self.np_random is self._generator:
            return
        self._generator = self.np_random
        first = self.np_random_seed
        if first < 0:  # the user assigned a generator, whose seed is unknown
            first = int(self._generator.integers(2**63))
        for copy in range(len(self._every)):
            self._simulator.seed(copy, _to_64_bits(first + copy))

    def _reset_copies(
        self, mask: Array, seeds: Sequence[int | None], options: Mapping[str, Any]
    ) -> None:
        self._follow_generator()
        for copy in np.flatnonzero(mask).tolist():
            if (seed := seeds[copy]) is not None:
                self._simulator.seed(copy, _to_64_bits(seed))
        if "episode" in options:
            first = as_integer("episode", options["episode"], 0, 2**62)
            if seeds[0] is None:
                raise _engine.InputError("the option `episode` needs the seed of the run")
            for copy in np.flatnonzero(mask).tolist():
                self._simulator.seed_as_evaluation(copy, as_seed("seed", seeds[0]), first + copy)
        self._simulator.reset(mask)
        if "layout" in options:
            layout = as_json("the layout", as_mapping("the layout", options["layout"]))
            for copy in np.flatnonzero(mask).tolist():
                self._simulator.reset_to(copy, layout)

    def _step_copies(self, actions: Array, mask: Array) -> tuple[Array, Array]:
        self._simulator.step(np.ascontiguousarray(actions), mask)
        return mask & self._simulator.escaped(), mask & (
            self._simulator.steps() >= (self.max_episode_steps or math.inf)
        )

    def readings(self) -> Array:
        """A row for each copy, of what an `Agent` or an exported policy takes."""
        return self._simulator.readings()

    def layout(self, copy: int = 0) -> Info:
        """The layout as a trace has it, with the agent's present place as its start."""
        copy = as_integer("copy", copy, 0, len(self._every) - 1)
        return dict(json.loads(self._simulator.layout(copy)))


class WorldEnv(Copies, gymnasium.Env[Array, Any]):
    """One copy of a world, with no task: the reward is 0. `FormulaReward` adds one."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": 50}

    def __init__(
        self, world: Path, horizon: int | None = None, render_mode: str | None = None
    ) -> None:
        super().__init__(world, 1, horizon, render_mode)
        self.observation_space, self.action_space = self._spaces()
        self.render_mode = render_mode
        self.metadata = dict(self.metadata)  # Gymnasium's vector environments write into it
        self._spec: EnvSpec | None = None

    @property
    def spec(self) -> EnvSpec | None:
        return self._spec

    @spec.setter
    def spec(self, spec: EnvSpec | None) -> None:
        # gymnasium.make sets this, and then applies any `max_episode_steps` as a TimeLimit, which
        # must replace the world's horizon. The registry cannot hold that horizon, which varies with
        # the world, and `make` tells the environment nothing, so we read its arguments.
        caller = sys._getframe(1)
        if spec and caller.f_code is gymnasium.envs.registration.make.__code__:
            if (
                caller.f_locals["max_episode_steps"]
                or caller.f_locals["env_spec"].max_episode_steps
            ):
                self.max_episode_steps = self._horizon
            spec.max_episode_steps = self.max_episode_steps
        self._spec = spec

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Array, Info]:
        super().reset(seed=(seed := as_any_seed(seed)))
        self._reset_copies(self._every, [seed], as_mapping("options", options))
        return self._simulator.observe(self._every)[0], self._info()

    def step(self, action: Any) -> tuple[Array, float, bool, bool, Info]:
        terminated, truncated = self._step_copies(as_floats("action", action), self._every)
        return (
            self._simulator.observe(self._every)[0],
            0.0,
            bool(terminated[0]),
            bool(truncated[0]),
            self._info(),
        )

    def render(self) -> Any:
        return self._simulator.frame(0) if self.render_mode else None

    def _info(self) -> Info:
        label = tuple(self.labels[self._simulator.labels()[0]])
        escaped = bool(self._simulator.escaped()[0])
        return {"label": label, "readings": self.readings()[0], "escaped": escaped}


for _name, _world in [("Letter", "letter"), ("Zones", "zones"), ("World", None)]:
    gymnasium.register(
        f"genz/{_name}-v0",
        entry_point="genz:WorldEnv",
        vector_entry_point="genz:VectorWorldEnv",
        kwargs={"world": _world} if _world else {},
    )
