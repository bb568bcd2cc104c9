"""Drives the robot of house.toml in IR-SIM, which has walls, a lidar and physics of its own."""

import json
import sys
import tempfile
import tomllib
from itertools import count, islice, pairwise
from math import dist
from pathlib import Path
from typing import Any

import irsim
import numpy as np

import genz

WORLD = Path(__file__).with_name("house.toml")
BOXES = [(5, 4.9), (2.2, 2.2), (7, 3)]  # genz is not told of these


def wall(start: complex, end: complex) -> dict[str, Any]:
    shape = {"name": "rectangle", "length": abs(end - start) + 0.1, "width": 0.1}
    middle = (start + end) / 2
    return {"shape": shape, "state": [middle.real, middle.imag, np.angle(end - start)]}


def simulator(start: list[float]) -> Any:
    lines = [[complex(*at) for at in line] for line in tomllib.loads(WORLD.read_text())["walls"]]
    things = [wall(*ends) for line in lines for ends in pairwise(line)]
    things += [{"shape": {"name": "circle", "radius": 0.2}, "state": [x, y, 0]} for x, y in BOXES]
    lidar = {"name": "lidar2d", "range_max": 8, "angle_range": 4.7, "number": 120}
    robot = {"kinematics": {"name": "diff"}, "shape": {"name": "circle", "radius": 0.2}}
    limits = {"vel_min": [-0.5, -1.5], "vel_max": [0.5, 1.5], "acce": [1, 3]}
    with tempfile.NamedTemporaryFile("w", suffix=".yaml") as file:
        robots = [robot | limits | {"state": start, "goal": [-9, -9, 0], "sensors": [lidar]}]
        world = {"width": 12, "height": 9, "step_time": 0.05}
        print(
            json.dumps({"world": world, "robot": robots, "obstacle": things}), file=file, flush=True
        )
        return irsim.make(file.name, disable_all_plot=True, display=False, log_level="ERROR")


def deliver(start: list[float]) -> str:
    env = simulator(start)
    agent = genz.Agent("F(kitchen & F(bedroom & F dock)) & G !keep_out", world=WORLD)
    for _ in range(3000):
        decision = agent.drive(env.robot.state[:3], env.robot.velocity, env.get_lidar_scan())
        if env.robot.collision or decision.outcome != "pending":
            break
        env.step(np.reshape(decision.action, (2, 1)))
    return "collision" if env.robot.collision else decision.outcome


if __name__ == "__main__":
    starts = (genz.WorldEnv(WORLD).reset(seed=seed)[1]["readings"][:3].tolist() for seed in count())
    clear = (at for at in starts if all(dist(at[:2], box) > 0.45 for box in BOXES))
    for start in islice(clear, int(sys.argv[1]) if sys.argv[1:] else 1):
        print(deliver(start), flush=True)
