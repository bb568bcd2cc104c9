"""The worlds as Gymnasium environments."""

import hashlib
import json
import math
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from . import _engine
from .arguments import (
    as_flag,
    as_flags,
    as_floats,
    as_integer,
    as_json,
    as_mapping,
    as_name,
    as_text,
    refuse,
    to_builtin,
)
from .common import OUTCOMES, Array, Info, Path


def _as_seed(seed: object) -> int | None:
    """Gymnasium's seeds have no upper limit."""
    return None if seed is None else as_integer("seed", seed, 0, math.inf)


def _to_64_bits(seed: int) -> int:
    if seed < 2**64:
        return seed
    return int.from_bytes(hashlib.blake2b(hex(seed).encode(), digest_size=8).digest())


class _Copies:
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
        self._simulator = _engine.Simulator(as_name("world", world), count)
        self._horizon = None if horizon is None else as_integer("horizon", horizon)
        self.max_episode_steps: int | None = self._horizon or self._simulator.horizon()
        """The step at which it truncates an episode, if it does."""
        self._every = np.ones(count, dtype=bool)
        self._generator: np.random.Generator | None = None
        self._follow_generator()
        self.propositions = self._simulator.propositions()
        """In the order of the observation's channels."""
        self.labels = self._simulator.possible_labels()
        """Every set of names that can be true together."""

    def _spaces(self) -> tuple[gymnasium.Space[Any], gymnasium.Space[Any]]:
        shape = self._simulator.observe().shape[1:]
        if choices := self._simulator.choices():
            return gymnasium.spaces.Box(-1, 1, shape), gymnasium.spaces.Discrete(choices)
        controls = (self._simulator.action_size(),)
        return gymnasium.spaces.Box(-np.inf, np.inf, shape), gymnasium.spaces.Box(-1, 1, controls)

    def _follow_generator(self) -> None:
        """Seeds the engine's streams from `np_random`, at first and whenever it is replaced."""
        if self.np_random is self._generator:
            return
        self._generator = self.np_random
        first = self.np_random_seed
        if first < 0:  # the user assigned a generator, whose seed is unknown
            first = int(self._generator.integers(2**63))
        for lane in range(len(self._every)):
            self._simulator.seed(lane, _to_64_bits(first + lane))

    def _reset_copies(
        self, mask: Array, seeds: Sequence[int | None], options: Mapping[str, Any]
    ) -> None:
        self._follow_generator()
        for lane in np.flatnonzero(mask).tolist():
            if (seed := seeds[lane]) is not None:
                self._simulator.seed(lane, _to_64_bits(seed))
        self._simulator.reset(mask)
        if "layout" in options:
            layout = as_json("the layout", as_mapping("the layout", options["layout"]))
            for lane in np.flatnonzero(mask).tolist():
                self._simulator.reset_to(lane, layout)

    def _step_copies(self, actions: Array, mask: Array) -> tuple[Array, Array]:
        self._simulator.step(np.ascontiguousarray(actions), mask)
        return mask & (self._simulator.escaped() != 0), mask & (
            self._simulator.steps() >= (self.max_episode_steps or math.inf)
        )

    def readings(self) -> Array:
        """A row for each copy, of what an `Agent` or an exported policy takes."""
        return self._simulator.telemetry()

    def layout(self, copy: int = 0) -> Info:
        """The layout as a trace has it, with the agent's present place as its start."""
        copy = as_integer("copy", copy, 0, len(self._every) - 1)
        return dict(json.loads(self._simulator.layout(copy)))


class WorldEnv(_Copies, gymnasium.Env[Array, Any]):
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
        super().reset(seed=_as_seed(seed))
        self._reset_copies(self._every, [None], as_mapping("options", options))
        return self._simulator.observe()[0], self._info()

    def step(self, action: Any) -> tuple[Array, float, bool, bool, Info]:
        terminated, truncated = self._step_copies(as_floats("action", action), self._every)
        return (
            self._simulator.observe()[0],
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


class VectorWorldEnv(_Copies, VectorEnv[Array, Any, Array]):
    """Many copies of a world, stepped in one call. A `formula` does what `FormulaReward` does.

    `readings=False` leaves them out of the info, which makes a step quicker.
    """

    def __init__(
        self,
        num_envs: int,
        world: Path,
        horizon: int | None = None,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        formula: str | None = None,
        max_episode_steps: int | None = None,
        readings: bool = True,
    ) -> None:
        num_envs = as_integer("num_envs", num_envs, 1)
        super().__init__(world, num_envs, horizon, render_mode)
        if max_episode_steps == -1:  # as in gymnasium.make, for no limit
            self.max_episode_steps = self._horizon
        elif max_episode_steps is not None:
            limit = as_integer("max_episode_steps", max_episode_steps, 1, math.inf)
            self.max_episode_steps = min(limit, self._horizon or limit)
        self.num_envs = num_envs
        self._with_readings = as_flag("readings", readings)
        self.render_mode = render_mode
        try:
            self._mode = AutoresetMode(autoreset_mode)
        except ValueError:
            refuse("autoreset_mode", f"in {[mode.value for mode in AutoresetMode]}", autoreset_mode)
        self.metadata = {**WorldEnv.metadata, "autoreset_mode": self._mode}
        self.single_observation_space, self.single_action_space = self._spaces()
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._ended = self._none = ~self._every
        self._referees = None
        if formula is not None:
            alphabet = _engine.Alphabet(self.propositions, self.labels)
            compiled = _engine.Formula(as_text("formula", formula), alphabet)
            self._referees = _engine.Referees(compiled, num_envs)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Array, Info]:
        seeds: Sequence[int | None] = [None] * self.num_envs
        given = as_mapping("options", options)
        mask = as_flags("reset_mask", given.get("reset_mask", self._every))
        if mask.shape != self._every.shape:
            refuse("the shape of reset_mask", str(self._every.shape), mask.shape)
        if isinstance(seed := to_builtin(seed), Iterable):
            seeds = [_as_seed(one) for one in seed]
        elif (first := _as_seed(seed)) is not None:
            seeds = range(first, first + self.num_envs)
            if mask.all():
                super().reset(seed=first)
                self._generator = self.np_random
        if len(seeds) != self.num_envs:
            raise _engine.InputError(f"{self.num_envs} copies need as many seeds, not {len(seeds)}")
        self._reset_copies(mask, seeds, given)
        self._begin(mask)
        self._ended = self._ended & ~mask
        return self._simulator.observe(), self._info()

    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, Info]:
        if self._mode is AutoresetMode.DISABLED and self._ended.any():
            raise _engine.InputError("autoreset is disabled, so reset the copies that have ended")
        terminated, truncated = self._step_copies(as_floats("actions", actions), ~self._ended)
        self._simulator.reset(self._ended)
        rewards = np.zeros(self.num_envs)
        if self._referees:
            labels = self._simulator.labels()
            rewards, decided = self._referees.rule(
                labels, self._ended, ~self._ended, terminated, terminated, truncated
            )
            terminated = decided != 0
        self._ended = terminated | truncated

        final: Info = {}
        if self._mode is AutoresetMode.SAME_STEP and self._ended.any():
            last = np.full(self.num_envs, None)
            observations = self._simulator.observe()
            for lane in np.flatnonzero(self._ended):
                last[lane] = observations[lane]
            final = {"final_obs": last, "_final_obs": self._ended}
            final |= {"final_info": self._info(), "_final_info": self._ended}
            self._simulator.reset(self._ended)
            self._begin(self._ended)
            self._ended = self._none
        return self._simulator.observe(), rewards, terminated, truncated, self._info() | final

    def render(self) -> Any:
        return tuple(map(self._simulator.frame, range(self.num_envs))) if self.render_mode else None

    def _begin(self, mask: Array) -> None:
        if self._referees:
            self._referees.rule(self._simulator.labels(), mask, *[self._none] * 4)

    def _info(self) -> Info:
        info: Info = {"label": self._simulator.labels(), "_label": self._every.copy()}
        if self._with_readings:
            info |= {"readings": self.readings(), "_readings": self._every.copy()}
        if self._referees:
            info |= {
                "outcome": OUTCOMES[self._referees.outcomes()],
                "_outcome": self._every.copy(),
            }
        return info


for _name, _world in [("Letter", "letter"), ("Zones", "zones"), ("World", None)]:
    gymnasium.register(
        f"genz/{_name}-v0",
        entry_point="genz:WorldEnv",
        vector_entry_point="genz:VectorWorldEnv",
        kwargs={"world": _world} if _world else {},
    )
