"""Scores the default agent on generated worlds, family by family, where a way exists.

PYTHONPATH=build/python .env/bin/python bench/any_arena.py [WORLDS OF EACH FAMILY] [FIRST SEED]
"""

import collections
import json
import os
import sys
import tempfile
from pathlib import Path

from ways import has_way

import genz

TOUR = "F goal & F home & G !lava"


def score(family: str, seeds: range, folder: Path) -> collections.Counter:
    counts = collections.Counter()
    world, trace = folder / "world.toml", folder / "trace.jsonl"
    for seed in seeds:
        world.write_text(text := genz.generate_world(family, seed=seed))
        genz.run(TOUR, world=world, episodes=100, seed=seed, trace=trace)
        for episode in map(json.loads, trace.read_text().splitlines()):
            way = has_way(episode["layout"], wrap="wrap = true" in text)
            counts.update(
                episodes=1,
                ways=int(way),
                successes=int(way and episode["outcome"] == "holding"),
                violations=int(episode["outcome"] == "violated"),
            )
    return counts


def main(worlds: int = 5, first_seed: int = 1000) -> None:
    print("family                 with a way  success there  violation")
    families = sorted(genz.world_families().items(), key=lambda family: family[1])
    with tempfile.TemporaryDirectory() as folder:
        os.environ["GENZ_CACHE"] = folder
        for family, is_held_out in families:
            counts = score(family, range(first_seed, first_seed + worlds), Path(folder))
            print(
                f"{family + ' (held out)' * is_held_out:22} "
                f"{counts['ways'] / counts['episodes']:10.3f} "
                f"{counts['successes'] / max(counts['ways'], 1):14.3f} "
                f"{counts['violations'] / counts['episodes']:10.3f}",
                flush=True,
            )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
