"""Many copies of a world as one Gymnasium vector environment."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from gymnasium import Space
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from . import _engine
from .arguments import (
    as_flag,
    as_flags,
    as_floats,
    as_integer,
    as_mapping,
    as_text,
    refuse,
    to_builtin,
)
from .common import OUTCOMES, Array, Info, Path
from .environments import Copies, WorldEnv, as_any_seed


def _final_observations(observations: Any, ended: Array) -> Array:
    """As Gymnasium has them: an object for each copy that has ended, and None for the rest."""
    rows = observations
    if isinstance(observations, dict):
        parts = zip(*observations.values(), strict=True)
        rows = (dict(zip(observations, row, strict=True)) for row in parts)
    final = np.full(len(ended), None)
    final[ended] = np.fromiter(rows, object)
    return final


class VectorWorldEnv(Copies, VectorEnv[Any, Any, Array]):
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
        world_space, self.single_action_space = self._spaces()
        self._set_observation_space(world_space)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._ended = self._none = ~self._every
        self._rewards = None
        if formula is not None:
            alphabet = _engine.Alphabet(self.propositions, self.labels)
            compiled = _engine.Formula(as_text("formula", formula), alphabet)
            self._rewards = _engine.FormulaRewards(compiled, num_envs)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Any, Info]:
        seeds: Sequence[int | None] = [None] * self.num_envs
        given = as_mapping("options", options)
        mask = as_flags("reset_mask", given.get("reset_mask", self._every))
        if mask.shape != self._every.shape:
            refuse("the shape of reset_mask", str(self._every.shape), mask.shape)
        if isinstance(seed := to_builtin(seed), Iterable):
            seeds = [as_any_seed(one) for one in seed]
        elif (first := as_any_seed(seed)) is not None:
            seeds = range(first, first + self.num_envs)
            if mask.all():
                super().reset(seed=first)
                self._generator = self.np_random
        if len(seeds) != self.num_envs:
            raise _engine.InputError(f"{self.num_envs} copies need as many seeds, not {len(seeds)}")
        self._reset_copies(mask, seeds, given)
        self._begin(mask)
        self._ended = self._ended & ~mask
        return self._observe(self._every), self._info()

    def step(self, actions: Any) -> tuple[Any, Array, Array, Array, Info]:
        if self._mode is AutoresetMode.DISABLED and self._ended.any():
            raise _engine.InputError("autoreset is disabled, so reset the copies that have ended")
        actions = np.ascontiguousarray(as_floats("actions", actions))
        rewards, terminated, truncated = self._play(actions, ~self._ended)
        self._restart(self._ended)
        self._ended = terminated | truncated

        final: Info = {}
        if self._mode is AutoresetMode.SAME_STEP and self._ended.any():
            last = _final_observations(self._observe(self._ended), self._ended)
            final = {"final_obs": last, "_final_obs": self._ended}
            final |= {"final_info": self._info(), "_final_info": self._ended}
            self._restart(self._ended)
            self._ended = self._none
        return self._observe(self._every), rewards, terminated, truncated, self._info() | final

    def render(self) -> Any:
        return tuple(map(self._simulator.frame, range(self.num_envs))) if self.render_mode else None

    def _set_observation_space(self, space: Space[Any]) -> None:
        self.single_observation_space = space
        self.observation_space = batch_space(space, self.num_envs)

    # The rest are what a task replaces.

    def _observe(self, mask: Array) -> Any:
        """A row for each copy in the mask."""
        return self._simulator.observe(mask)

    def _play(self, actions: Array, mask: Array) -> tuple[Array, Array, Array]:
        """Gives the rewards, terminations and truncations."""
        escaped, truncated = self._step_copies(actions, mask)
        if not self._rewards:
            return np.zeros(self.num_envs), escaped, truncated
        labels = self._simulator.labels()
        rewards, decided = self._rewards.step(labels, self._none, mask, escaped, escaped, truncated)
        return rewards, decided != 0, truncated

    def _restart(self, ended: Array) -> None:
        self._simulator.reset(ended)
        self._begin(ended)

    def _begin(self, mask: Array) -> None:
        if self._rewards:
            self._rewards.step(self._simulator.labels(), mask, *[self._none] * 4)

    def _info(self) -> Info:
        info: Info = {"label": self._simulator.labels(), "_label": self._every.copy()}
        if self._with_readings:
            info |= {"readings": self.readings(), "_readings": self._every.copy()}
        if self._rewards:
            info |= {
                "outcome": OUTCOMES[self._rewards.outcomes()],
                "_outcome": self._every.copy(),
            }
        return info
