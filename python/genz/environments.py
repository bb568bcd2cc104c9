"""The worlds as Gymnasium environments."""

import json
import os
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from . import _engine
from .common import OUTCOMES, Array, Info, Path


class _Copies:
    """What the single and the vector environment share."""

    def __init__(
        self, world: Path, count: int, horizon: int | None, render_mode: str | None
    ) -> None:
        if render_mode not in (None, "rgb_array"):
            raise _engine.InputError(
                f"render_mode must be 'rgb_array' or None, not {render_mode!r}"
            )
        self._simulator = _engine.Simulator(os.fspath(world), count)
        self._horizon = horizon or self._simulator.horizon()
        self._every = np.ones(count, dtype=bool)
        for lane in range(count):
            self._simulator.seed(lane, int.from_bytes(os.urandom(8)))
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

    def _reset_copies(self, mask: Array, seeds: Sequence[int | None], options: Info) -> None:
        for lane in np.flatnonzero(mask).tolist():
            if (seed := seeds[lane]) is not None:
                self._simulator.seed(lane, seed)
        self._simulator.reset(mask)
        if "layout" in options:
            layout = json.dumps(options["layout"], default=lambda value: value.tolist())
            for lane in np.flatnonzero(mask).tolist():
                self._simulator.reset_to(lane, layout)

    def _step_copies(self, actions: Any, mask: Array) -> tuple[Array, Array]:
        self._simulator.step(np.ascontiguousarray(actions, dtype=np.float32), mask)
        return mask & (self._simulator.escaped() != 0), mask & (
            self._simulator.steps() >= self._horizon
        )

    def readings(self) -> Array:
        """A row for each copy, of what an `Agent` or an exported policy takes."""
        return self._simulator.telemetry()

    def layout(self, copy: int = 0) -> Info:
        """The layout as a trace has it, with the agent's present place as its start."""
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

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Array, Info]:
        super().reset(seed=seed)
        self._reset_copies(self._every, [seed], options or {})
        return self._simulator.observe()[0], self._info()

    def step(self, action: Any) -> tuple[Array, float, bool, bool, Info]:
        terminated, truncated = self._step_copies(action, self._every)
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
    """Many copies of a world, stepped in one call. A `formula` does what `FormulaReward` does."""

    def __init__(
        self,
        num_envs: int,
        world: Path,
        horizon: int | None = None,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        formula: str | None = None,
    ) -> None:
        super().__init__(world, num_envs, horizon, render_mode)
        self.num_envs = num_envs
        self.render_mode = render_mode
        self._mode = AutoresetMode(autoreset_mode)
        self.metadata = {**WorldEnv.metadata, "autoreset_mode": self._mode}
        self.single_observation_space, self.single_action_space = self._spaces()
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._ended = self._none = ~self._every
        self._referees = None
        if formula is not None:
            self._referees = _engine.Referees(_engine.Formula(formula, "", self.labels), num_envs)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Array, Info]:
        if isinstance(seed, int):
            seed = range(seed, seed + self.num_envs)
        seeds = [None] * self.num_envs if seed is None else seed
        if len(seeds) != self.num_envs:
            raise _engine.InputError(f"{self.num_envs} copies need as many seeds, not {len(seeds)}")
        mask = (options or {}).get("reset_mask", self._every)
        self._reset_copies(mask, seeds, options or {})
        self._begin(mask)
        self._ended = self._ended & ~mask
        return self._simulator.observe(), self._info()

    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, Info]:
        if self._mode is AutoresetMode.DISABLED and self._ended.any():
            raise _engine.InputError("autoreset is disabled, so reset the copies that have ended")
        terminated, truncated = self._step_copies(actions, ~self._ended)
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
