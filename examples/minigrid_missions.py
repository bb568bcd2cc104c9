"""Trains on MiniGrid, and then follows formulas that training never saw."""

from typing import Any

import gymnasium
import numpy as np
from minigrid.core.world_object import Floor

import genz

COLOURS = ["red", "green", "blue", "yellow"]
FORMULAS = [
    "!red U (green & F blue)",
    "F(yellow & F(red & F green)) & G !blue",
    "(!yellow U (red | blue)) & G(red -> F green)",
]


class Tiles(gymnasium.Wrapper[Any, Any, Any, Any]):
    """Paints two floor tiles of each colour. MiniGrid's own goal square ends the episode."""

    def reset(self, **options: Any) -> Any:
        observation, info = self.env.reset(**options)
        room: Any = self.unwrapped
        self.tiles = np.array([room.place_obj(Floor(colour)) for colour in COLOURS * 2] + [(6, 6)])
        return observation, info


def make() -> Tiles:
    env = gymnasium.make("MiniGrid-Empty-8x8-v0", agent_start_pos=None, agent_view_size=3)
    env.action_space = gymnasium.spaces.Discrete(3)  # left, right and forward
    return Tiles(env)


def sense(env: Any, observation: Any, info: Any) -> tuple[Any, Any, Any]:
    """A channel is a colour's tiles, on a map that is centred on the agent and turns with it."""
    room = env.unwrapped
    ahead, right = (env.tiles - room.agent_pos).dot(np.array([room.dir_vec, room.right_vec]).T).T
    maps = np.zeros((5, 11, 11))
    maps[[0, 1, 2, 3, 0, 1, 2, 3, 4], ahead + 5, right + 5] = 1
    walls = observation["image"][:, :, 0] == 2
    return maps[:4, 5, 5] > 0, np.append(walls, maps[4, 4:7, 4:7]), maps[:4]


if __name__ == "__main__":
    world = genz.GymWorld(make, COLOURS, sense, horizon=100)
    policy = genz.train(world, preset="quick")
    for formula in FORMULAS:
        print(genz.run(formula, world=world, policy=policy, episodes=500).success, formula)
