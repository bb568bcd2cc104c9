"""Conveyor, in which the first move decides which last item can be reached."""

from typing import Any

import numpy as np
from gymnasium.spaces import Discrete

from ..arguments import as_integer
from ..common import Array, Info
from ..gym_world import GymWorld
from .copies import Copies

_ENDS = ["left_end", "right_end"]


class Belts(Copies):
    def __init__(self, k: int, copies: int) -> None:
        super().__init__(f"Conveyor-{k}", copies, 3 * k + 4, 2 * k + 1, Discrete(2))
        self.k = k
        self.cells = np.zeros(copies, int)
        """From −k to k."""

    def start(self, copy: int) -> None:
        self.cells[copy] = 0

    def advance(self, actions: Array) -> Array:
        moves = 2 * actions - 1
        self.cells = np.clip(self.cells + moves * (moves * self.cells >= 0), -self.k, self.k)
        return np.zeros(self.num_envs, bool)

    def observe(self) -> tuple[list[Array], Array]:
        cells, k = self.cells[:, None], self.k
        label = np.concatenate([np.abs(cells) == np.arange(1, k), cells == [-k, k]], 1)
        return [cells == np.arange(-k, k + 1)], label


def _sense(env: Any, observation: Array, info: Info) -> tuple[Array, Array]:
    return info["label"], observation


def _items(k: int) -> list[str]:
    return [f"item{number}" for number in range(1, as_integer("k", k, 2))]


def conveyor(k: int = 32, copies: int = 64) -> GymWorld:
    """Two belts lead away from the start, past `item1` and so on, to `left_end` and `right_end`.

    Each is `k` cells long, and has no way back. The agent observes only its cell.
    """
    names = _items(k) + _ENDS
    belts = Belts(k, copies)
    return GymWorld(belts, names, _sense, horizon=belts.horizon)


def conveyor_formulas(k: int = 32) -> list[str]:
    """Every shared item in order, and then one of the two ends."""
    order = "".join(f"F({item} & " for item in _items(k))
    return [f"{order}F {end}{')' * (k - 1)}" for end in _ENDS]
