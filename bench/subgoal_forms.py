"""Compares channels with the encoded subgoal, on the MiniGrid example. ./dev bench runs it."""

import statistics
import sys

import genz

sys.path.append("examples")
from minigrid_missions import COLOURS, FORMULAS, make, sense  # noqa: E402


def success(world, decisions, seed):
    settings = {"decisions": decisions, "early_stop": False}
    policy = genz.train(world, settings=settings, seed=seed)
    return statistics.mean(
        genz.run(formula, world=world, policy=policy, episodes=500).success for formula in FORMULAS
    )


for decisions in (30_000, 120_000):
    for encoded in (False, True):
        world = genz.GymWorld(make, COLOURS, sense, horizon=100, encode_subgoal=encoded)
        successes = [f"{success(world, decisions, seed):.3f}" for seed in (1, 2, 3)]
        form = "encoded subgoal" if encoded else "channels"
        print(f"MiniGrid, {form}, {decisions:,} steps: success", *successes, flush=True)
