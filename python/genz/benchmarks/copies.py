"""What the benchmarks' vector environments share."""

from typing import Any

import numpy as np
from gymnasium import Space
from gymnasium.envs.registration import EnvSpec
from gymnasium.spaces import Box
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from ..arguments import as_integer
from ..common import Array, Info


class Copies(VectorEnv[Array, Any, Array]):
    """Copies of a world that are stepped as arrays. An info has each copy's `label`, as flags."""

    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self, name: str, copies: int, horizon: int, size: int, actions: Space[Any]
    ) -> None:
        self.num_envs = as_integer("copies", copies, 1)
        self.spec = EnvSpec(name, max_episode_steps=horizon)
        self.single_observation_space = Box(-np.inf, np.inf, (size,))
        self.single_action_space = actions
        self.observation_space = batch_space(self.single_observation_space, copies)
        self.action_space = batch_space(actions, copies)
        self.horizon = horizon
        self._steps = np.zeros(copies, int)
        self._ended = np.zeros(copies, bool)

    def start(self, copy: int) -> None:
        raise NotImplementedError

    def advance(self, actions: Any) -> Array:
        """Says which copies have terminated."""
        raise NotImplementedError

    def observe(self) -> tuple[list[Array], Array]:
        """The parts of the observation, and the label."""
        raise NotImplementedError

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Array, Info]:
        super().reset(seed=seed)
        self._ended[:] = True
        return self._restart_and_observe()

    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, Info]:
        terminated = self.advance(actions) & ~self._ended
        self._steps += 1
        observation, info = self._restart_and_observe()
        truncated = self._steps >= self.horizon
        self._ended = terminated | truncated
        return observation, np.zeros(self.num_envs), terminated, truncated, info

    def _restart_and_observe(self) -> tuple[Array, Info]:
        for copy in np.flatnonzero(self._ended).tolist():
            self.start(copy)
            self._steps[copy] = 0
        self._ended[:] = False
        parts, label = self.observe()
        rows = [part.reshape(self.num_envs, -1) for part in parts]
        return np.concatenate(rows, 1, dtype=np.float32), {"label": label}
