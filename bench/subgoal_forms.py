"""Compares channels with the encoded subgoal, on the MiniGrid example. ./dev bench runs it."""

import statistics
import sys

import genz

sys.path.append("examples")
from minigrid_missions import COLOURS, FORMULAS, make, sense  # noqa: E402

for decisions in (150_000, 600_000):
    for encoded in (False, True):
        world = genz.GymWorld(make, COLOURS, sense, horizon=100, encode_subgoal=encoded)
        settings = {"decisions": decisions, "discount": 0.9, "patience": 40}
        policy = genz.train(world, settings=settings)
        results = [genz.run(one, world=world, policy=policy, episodes=500) for one in FORMULAS]
        print(
            f"MiniGrid, {'encoded subgoal' if encoded else 'channels'}, {decisions:,} steps: "
            f"success {statistics.mean(result.success for result in results):.3f}, "
            f"violation {statistics.mean(result.violation for result in results):.3f}"
        )
