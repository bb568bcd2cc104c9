"""Zones-NM, in which entering purple removes green."""

from typing import Any

import numpy as np

from ..common import Array, Info
from ..gym_world import GymWorld
from .copies import Copies
from .point_mass import BINS, CONTROLS, HORIZON, PointMass, coordinates, lidar, scatter

COLOURS = ["red", "green", "purple", "yellow"]
_GREEN, _PURPLE = 1, 2
_READINGS = 5


class FadingZones(Copies):
    def __init__(self, copies: int) -> None:
        super().__init__("Zones-NM", copies, HORIZON, _READINGS + len(COLOURS) * BINS, CONTROLS)
        self.robot = PointMass(copies)
        self.centres = np.zeros((copies, 2 * len(COLOURS)), complex)
        self.has_green = np.ones(copies, bool)

    def start(self, copy: int) -> None:
        *centres, start = scatter(self.np_random, 9, (-1.95, 1.95), 1.1)
        self.centres[copy] = centres
        self.robot.place(copy, start, self.np_random)
        self.has_green[copy] = True

    def advance(self, actions: Array) -> Array:
        self.robot.step(actions)
        has_left: Array = np.abs(coordinates(self.robot.position)).max(1) > 3.3
        return has_left

    def observe(self) -> tuple[list[Array], Array]:
        robot = self.robot
        offsets = robot.offsets_of(self.centres).reshape(-1, len(COLOURS), 2)
        label = np.abs(offsets).min(2) < 0.4
        self.has_green &= ~label[:, _PURPLE]
        label[:, _GREEN] &= self.has_green
        lidars = lidar(offsets).max(2)
        lidars[~self.has_green, _GREEN] = 0
        motion = [coordinates(robot.acceleration), coordinates(robot.velocity), robot.turn_rate]
        return [*motion, lidars], label


def _sense(env: Any, observation: Array, info: Info) -> tuple[Array, Array, Array]:
    lidars = observation[:, _READINGS:].reshape(-1, len(COLOURS), BINS)
    return info["label"], observation[:, :_READINGS], lidars


def zones_nm(copies: int = 64) -> GymWorld:
    """Two discs each of `red`, `green`, `purple` and `yellow`. Entering purple removes green."""
    return GymWorld(FadingZones(copies), COLOURS, _sense, horizon=HORIZON)
