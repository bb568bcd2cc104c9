"""Scores the default agent on generated worlds, family by family, where a way exists.

PYTHONPATH=build/python .env/bin/python bench/any_arena.py [WORLDS OF EACH FAMILY] [FIRST SEED]
"""

import json
import math
import sys
import tempfile
from collections import Counter
from pathlib import Path

from ways import has_way, shortest_length

import genz

TASKS = {
    "tour": "F goal & F home & G !lava",
    "parking": "FG goal & G !lava",
    "patrol": "GF goal & GF home & G !lava",
}
EPISODES = 100
TOP_SPEED = 0.03
LONG_LEG = 5
"""In metres. On a shorter one, getting up to speed is much of the time."""


def layouts_of(world: Path, seed: int) -> list[dict]:
    trace = world.with_suffix(".jsonl")
    genz.run("F goal", world=world, episodes=EPISODES, seed=seed, horizon=1, trace=trace)
    return [json.loads(line)["layout"] for line in trace.read_text().splitlines()]


def wins(formula: str, world: Path, seed: int, **options) -> tuple[set[int], genz.Result]:
    """A patrol wins if it is still under way at the end."""
    result = genz.run(formula, world=world, episodes=EPISODES, seed=seed, **options)
    return set(range(EPISODES)) - set(result.failed), result


def score(world: Path, seed: int) -> Counter:
    """On a grid, the episodes that count are those that `optimal` wins."""
    counts, layouts = Counter(), layouts_of(world, seed)
    is_grid = "grid" in layouts[0]
    ways = {number for number, layout in enumerate(layouts) if is_grid or has_way(layout)}
    for task, formula in TASKS.items():
        possible = wins(formula, world, seed, planner="optimal")[0] if is_grid else ways
        won, result = wins(formula, world, seed)
        counts[task] += len(won & possible)
        counts["possible " + task] += len(possible)
        counts["violations"] += result.record["outcomes"]["violated"]
        counts["interventions"] += result.record["interventions"] / len(TASKS)
    if is_grid or any("motion" in zone for zone in layouts[0]["zones"]):
        return counts
    result = genz.run("!lava U goal", world=world, episodes=3, seed=seed)
    for number in ways & set(range(3)) - set(result.failed):
        if (length := shortest_length(layouts[number])) >= LONG_LEG:
            counts["steps"] += len(result.replay(number)["actions"])
            counts["least steps"] += length / TOP_SPEED
    return counts


def main(worlds: int = 20, first_seed: int = 1000) -> None:
    print("family                    tour  parking   patrol  violations  shield  steps ÷ least")
    for family, is_held_out in sorted(genz.world_families().items(), key=lambda one: one[1]):
        counts = Counter()
        with tempfile.TemporaryDirectory() as folder:
            for seed in range(first_seed, first_seed + worlds):
                (world := Path(folder, "world.toml")).write_text(
                    genz.generate_world(family, seed=seed)
                )
                counts.update(score(world, seed))
        shares = (counts[task] / (counts["possible " + task] or math.nan) for task in TASKS)
        print(
            f"{family + ' (held out)' * is_held_out:21}",
            *(f"{share:8.4f}" for share in shares),
            f"{counts['violations']:11} {counts['interventions'] / worlds:7.1%}",
            f"{counts['steps'] / (counts['least steps'] or math.nan):14.2f}",
            flush=True,
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
