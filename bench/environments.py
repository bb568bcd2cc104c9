"""Other people's environments as worlds, each with formulas that no training has seen.

The learner's defaults were tuned on all but those in HELD_OUT.
"""

import atexit
import shutil
import tempfile
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import gymnasium
import gymnasium_robotics
import minigrid
import numpy as np

import genz

gymnasium.register_envs(gymnasium_robotics)
gymnasium.register_envs(minigrid)

COLOURS = ["red", "green", "blue", "yellow"]
COLOUR_FORMULAS = [
    "!yellow U blue",
    "F(red & F(green & F blue))",
    "!green U (red & F green) & G !yellow",
    "FG red & G !blue",
]


@dataclass
class Case:
    world: genz.GymWorld | Path
    formulas: list[str]


class Balls(gymnasium.Wrapper):
    """Puts a disc or a ball of each colour in a new place for each episode."""

    def __init__(self, env, radius, position, draw, spacing):
        super().__init__(env)
        self.radius, self.position, self._draw, self._spacing = radius, position, draw, spacing

    def reset(self, **options):
        observation, info = self.env.reset(**options)
        points = [self.position(observation)]
        while len(points) <= len(COLOURS):
            point = self._draw(self)
            if np.linalg.norm(point - points, axis=1).min() > self._spacing:
                points.append(point)
        self.centres = np.array(points[1:])
        return observation, info

    def sense(self, observation, **options):
        return genz.lidar(self.centres - self.position(observation), self.radius, **options)


def lake(name, **options):
    def sense(env, cell, info):
        tiles = env.unwrapped.desc.ravel()
        label = {"hole": tiles[cell] == b"H", "goal": tiles[cell] == b"G", "pier": cell == 2}
        return label, np.arange(len(tiles)) == cell

    def make():
        return gymnasium.make(name, is_slippery=False, **options)

    formulas = ["!hole U goal", "F(pier & F goal)", "!pier U goal", "F goal & F pier"]
    return Case(genz.GymWorld(make, ["hole", "goal", "pier"], sense), formulas)


def taxi():
    stands = ["red", "green", "yellow", "blue"]
    states = ([], ["carrying"], ["delivered"])
    labels = [[], ["carrying"]] + [[stand, *state] for stand in stands for state in states]

    def sense(env, observation, info):
        row, column, passenger, destination = env.unwrapped.decode(observation)
        label = dict(zip(stands, (at == (row, column) for at in env.unwrapped.locs), strict=True))
        label |= {"carrying": passenger == 4, "delivered": passenger == destination}
        readings = np.zeros(19)
        readings[[row, 5 + column, 10 + passenger, 15 + destination]] = 1
        return label, readings

    name = max(name for name in gymnasium.registry if name.startswith("Taxi-"))
    names = [*stands, "carrying", "delivered"]
    formulas = [
        "F delivered",
        "!carrying U (blue & F delivered)",
        "F(red & F green) & F delivered",
        "FG(yellow & carrying)",
    ]
    return Case(genz.GymWorld(lambda: gymnasium.make(name), names, sense, labels=labels), formulas)


def maze_env(size):
    def free_cell(env):
        maze = env.unwrapped.maze
        return maze.cell_rowcol_to_xy(
            env.np_random.choice(np.argwhere(np.array(maze.maze_map) != 1))
        )

    env = gymnasium.make(f"PointMaze_{size}-v3", max_episode_steps=2000)
    return Balls(env, 0.25, lambda seen: seen["observation"][:2], free_cell, 0.5)


def maze(size):
    def sense(env, observation, info):
        flags, channels = env.sense(observation)
        return flags, observation["observation"], channels

    return Case(genz.GymWorld(lambda: maze_env(size), COLOURS, sense), COLOUR_FORMULAS)


def reacher():
    def fingertip(seen):
        tip = (seen[0] + 1j * seen[2]) * (0.1 + 0.11 * (seen[1] + 1j * seen[3]))
        return np.array([tip.real, tip.imag])

    def within_reach(env):
        angle = env.np_random.uniform(0, 2 * np.pi)
        return env.np_random.uniform(0.06, 0.19) * np.array([np.cos(angle), np.sin(angle)])

    def sense(env, seen, info):
        flags, channels = env.sense(seen, heading=np.arctan2(seen[2], seen[0]))
        return flags, seen[[1, 3, 6, 7]], channels

    def make():
        env = gymnasium.make("Reacher-v5", max_episode_steps=200)
        return Balls(env, 0.03, fingertip, within_reach, 0.075)

    return Case(genz.GymWorld(make, COLOURS, sense), COLOUR_FORMULAS)


def fetch_env():
    def near_start(env):
        return env.unwrapped.initial_gripper_xpos + env.np_random.uniform(
            [-0.15, -0.15, -0.1], 0.15
        )

    env = gymnasium.make("FetchReach-v4", max_episode_steps=100)
    return Balls(env, 0.05, lambda seen: seen["observation"][:3], near_start, 0.125)


def fetch():
    def sense(env, observation, info):
        flags, channels = env.sense(observation)
        return flags, observation["observation"], channels

    return Case(genz.GymWorld(fetch_env, COLOURS, sense), COLOUR_FORMULAS)


def ant():
    """Gymnasium's own file, as it stands, with two discs of each colour in a 15 m arena."""
    model = Path(gymnasium.__file__).parent / "envs/mujoco/assets/ant.xml"
    regions = ", ".join(f'{{ name = "{name}", count = 2 }}' for name in COLOURS)
    atexit.register(shutil.rmtree, folder := tempfile.mkdtemp())
    world = Path(folder, "ant.toml")
    world.write_text(f'kind = "zones"\nsize = 15\nregions = [{regions}]\nrobot.model = "{model}"\n')
    return Case(world, COLOUR_FORMULAS)


def cliff():
    corners = {"west": 0, "east": 11, "goal": 47, "ledge": 30}

    def sense(env, cell, info):
        return {name: cell == at for name, at in corners.items()}, np.arange(48) == cell

    world = genz.GymWorld(lambda: gymnasium.make("CliffWalking-v1", 200), corners, sense)
    return Case(world, ["!ledge U goal", "F(east & F(west & F goal))", "FG east & G !west"])


def mountain_car():
    def sense(env, state, info):
        flags, channels = genz.lidar([[-1.05], [-0.52], [0.35]] - state[0], [0.1, 0.1, 0.07])
        return flags, state, channels

    world = genz.GymWorld(
        lambda: gymnasium.make("MountainCarContinuous-v0"), ["left", "valley", "right"], sense
    )
    return Case(world, ["F right", "F(right & F left)", "F left & FG valley"])


def pendulum():
    spots = np.array([[1, 0], [0, 1], [0, -1], [-1, 0]])

    def sense(env, seen, info):
        flags, channels = genz.lidar(spots - seen[:2], 0.3)
        return flags, seen, channels

    names = ["top", "left", "right", "bottom"]
    world = genz.GymWorld(lambda: gymnasium.make("Pendulum-v1", 400), names, sense)
    return Case(world, ["FG top", "F(left & F(right & F top))", "F top & FG bottom"])


def acrobot():
    spots = np.array([[0, -2], [-1.6, -0.5], [1.6, -0.5], [0, 1.6]])

    def sense(env, seen, info):
        upper = seen[0] + 1j * seen[1]
        tip = upper * (1 + seen[2] + 1j * seen[3])
        flags, channels = genz.lidar(spots - [tip.imag, -tip.real], 0.5)
        return flags, seen, channels

    world = genz.GymWorld(
        lambda: gymnasium.make("Acrobot-v1"), ["low", "left", "right", "high"], sense
    )
    return Case(world, ["F(left & F right)", "!left U right", "F right & FG low"])


def door_key():
    """The agent sees only its own 7 × 7 view. `key` is carrying it, and `door` that it is open."""

    def sense(env, observation, info):
        room, view = env.unwrapped, observation["image"]
        things, is_open = view[:, :, 0], view[:, :, 2] == 0
        (door,) = (cell for cell in room.grid.grid if cell and cell.type == "door")
        under = room.grid.get(*room.agent_pos)
        label = [room.carrying is not None, door.is_open, bool(under) and under.type == "goal"]
        channels = np.stack([things == 5, things == 4, things == 8]).astype(float)
        channels[np.array(label)] = 1
        return label, [things == 2, (things == 4) & ~is_open, things == 5], channels

    names = ["key", "door", "goal"]
    labels = [[name for name in one if name] for one in product(*([None, name] for name in names))]
    world = genz.GymWorld(
        lambda: gymnasium.make("MiniGrid-DoorKey-6x6-v0"), names, sense, labels=labels
    )
    return Case(world, ["F goal", "F(key & F(door & F goal))", "F(goal & !key)"])


CASES = {
    "FrozenLake": lambda: lake("FrozenLake-v1"),
    "FrozenLake8x8": lambda: lake("FrozenLake8x8-v1"),
    "Taxi": taxi,
    "PointMaze-U": lambda: maze("UMaze"),
    "PointMaze-Medium": lambda: maze("Medium"),
    "Reacher": reacher,
    "FetchReach": fetch,
    "Ant": ant,
    "Pendulum": pendulum,
    "DoorKey": door_key,
    "CliffWalking": cliff,
    "MountainCar": mountain_car,
    "Acrobot": acrobot,
}
HELD_OUT = ["CliffWalking", "MountainCar", "Acrobot"]
