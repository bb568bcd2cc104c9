"""The robot of Zones-NM and Warehouse. A vector in the plane is a complex number."""

from collections.abc import Callable

import numpy as np
from gymnasium.spaces import Box

from ..common import Array

BINS = 16
HORIZON = 1000
CONTROLS = Box(-1, 1, (2,))

_SECONDS = 0.05
_BIN_MIDDLES = np.arange(BINS, dtype=np.float32) + 0.5


class PointMass:
    def __init__(self, copies: int) -> None:
        self.position, self.velocity, self.acceleration = np.zeros((3, copies), complex)
        self.heading, self.turn_rate = np.zeros((2, copies))

    def place(self, copy: int, position: complex, random: np.random.Generator) -> None:
        self.position[copy] = position
        self.heading[copy] = random.uniform(-np.pi, np.pi)
        self.velocity[copy] = self.acceleration[copy] = self.turn_rate[copy] = 0

    def step(self, controls: Array) -> None:
        thrust, turn = np.clip(controls, -1, 1).T
        self.acceleration = 2 * thrust * np.exp(1j * self.heading)
        self.turn_rate = 3 * turn
        self.velocity = 0.92 * (self.velocity + _SECONDS * self.acceleration)
        self.position += _SECONDS * self.velocity
        self.heading += _SECONDS * self.turn_rate

    def in_own_frame(self, vectors: Array) -> Array:
        """`vectors` has a row for each copy."""
        turned: Array = vectors * np.exp(-1j * self.heading)[:, None]
        return turned

    def offsets_of(self, points: Array) -> Array:
        return self.in_own_frame(points - self.position[:, None])


def lidar(offsets: Array) -> Array:
    """Adds an axis of bins. A point fills its own, and its neighbours as far as it is near them."""
    offsets = offsets.astype(np.complex64)[..., None]
    turns = np.abs(np.angle(offsets) % (2 * np.pi) * (BINS / (2 * np.pi)) - _BIN_MIDDLES)
    shares = np.clip(1.5 - np.minimum(turns, BINS - turns), 0, 1)
    readings: Array = shares * np.exp(-0.5 * np.abs(offsets))
    return readings


def scatter(
    random: np.random.Generator,
    count: int,
    bounds: tuple[float, float],
    spacing: float,
    allows: Callable[[Array], Array] = np.isfinite,
) -> list[complex]:
    """Draws points in a square, each at least `spacing` from those before it."""
    while True:
        candidates = random.uniform(*bounds, (400, 2)).view(complex)[:, 0]
        candidates = candidates[allows(candidates)]
        points: list[complex] = []
        while len(candidates) > 0:
            points.append(candidates[0])
            if len(points) == count:
                return points
            candidates = candidates[np.abs(candidates - points[-1]) >= spacing]


def coordinates(vectors: Array) -> Array:
    return np.stack([vectors.real, vectors.imag], -1)
