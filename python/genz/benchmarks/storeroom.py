"""Warehouse, in which a robot carries vases and crates between regions."""

from itertools import product
from typing import Any

import numpy as np
from gymnasium.spaces import Discrete, Tuple

from ..common import Array, Info
from ..gym_world import GymWorld
from .copies import Copies
from .point_mass import BINS, CONTROLS, HORIZON, PointMass, coordinates, lidar, scatter

REGIONS = ["region_a", "region_b", "door"]
THINGS = ["vase", "crate"]

_SIDE = 6.6
_LOW_CORNERS = np.array([[0, 1.5], [3.7, 0], [5, 5.8]])
_HIGH_CORNERS = np.array([[2.2, 3.7], [6.6, 1.5], [6.6, 6.6]])
_CENTRES = ((_LOW_CORNERS + _HIGH_CORNERS) / 2).view(complex)[:, 0]
_TAKE, _DROP = np.array([1, 2]), np.array([3, 4])
_READINGS = 15
_REGION_VECTORS = slice(7, 13)


def _within_regions(points: Array, margin: float = 0) -> Array:
    places = coordinates(points)[:, None]
    inside = (places >= _LOW_CORNERS - margin) & (places <= _HIGH_CORNERS + margin)
    return np.asarray(inside.all(2))


class Storeroom(Copies):
    def __init__(self, copies: int) -> None:
        actions = Tuple([CONTROLS, Discrete(5)])
        super().__init__("Warehouse", copies, HORIZON, _READINGS + len(THINGS) * BINS, actions)
        self.robot = PointMass(copies)
        self.things = np.zeros((copies, len(THINGS), 4), complex)
        self.carried = np.full((copies, len(THINGS)), -1)
        """Which one of each kind is in hand, or −1."""
        self._cooldowns = np.zeros_like(self.carried)

    def start(self, copy: int) -> None:
        start, *things = scatter(
            self.np_random, 9, (0.3, 6.3), 0.4, lambda at: _within_regions(at, 0.2).sum(1) == 0
        )
        self.robot.place(copy, start, self.np_random)
        self.things[copy].flat = things
        self.carried[copy], self._cooldowns[copy] = -1, 0

    def advance(self, actions: tuple[Array, Array]) -> Array:
        self._cooldowns = np.maximum(self._cooldowns - 1, 0)
        self.robot.step(actions[0])
        position, choices = self.robot.position, np.asarray(actions[1])[:, None]

        distances = np.abs(self.things - position[:, None, None])
        is_ready = (self.carried < 0) & (self._cooldowns == 0) & (distances.min(2) <= 0.2)
        copies, kinds = np.nonzero((choices == _DROP) & (self.carried >= 0))
        self.things[copies, kinds, self.carried[copies, kinds]] = position[copies]
        self.carried[copies, kinds], self._cooldowns[copies, kinds] = -1, 10
        self.carried = np.where((choices == _TAKE) & is_ready, distances.argmin(2), self.carried)

        has_left: Array = np.abs(coordinates(position) - _SIDE / 2).max(1) > _SIDE / 2
        return has_left

    def observe(self) -> tuple[list[Array], Array]:
        robot, in_hand = self.robot, self.carried >= 0
        lidars = lidar(robot.offsets_of(self.things.reshape(self.num_envs, -1)))
        lidars = lidars.reshape(*self.things.shape, BINS).max(2)
        lidars[in_hand] = 1
        motion = robot.in_own_frame(np.stack([robot.acceleration, robot.velocity], 1))
        parts = [coordinates(motion), robot.turn_rate, coordinates(robot.position)]
        parts += [coordinates(robot.offsets_of(_CENTRES)), in_hand, lidars]
        return parts, np.concatenate([_within_regions(robot.position), in_hand], 1)


def _sense(env: Any, observation: Array, info: Info) -> tuple[Array, Array, Array]:
    """A region's channel shows the observed vector to its centre, as a lidar would."""
    regions = lidar(observation[:, _REGION_VECTORS].copy().view(np.complex64))
    things = observation[:, _READINGS:].reshape(-1, len(THINGS), BINS)
    return info["label"], observation[:, :_READINGS], np.concatenate([regions, things], 1)


def warehouse(copies: int = 64) -> GymWorld:
    """The regions `region_a`, `region_b` and `door`. `vase` and `crate` hold while one is carried.

    An action is two controls and a choice: nothing, take a vase, take a crate, drop the vase, or
    drop the crate.
    """
    parts = product([None, *REGIONS], [None, "vase"], [None, "crate"])
    labels = [[name for name in names if name] for names in parts]
    return GymWorld(Storeroom(copies), REGIONS + THINGS, _sense, labels=labels, horizon=HORIZON)
