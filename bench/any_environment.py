"""Trains with default settings in other people's environments, and scores unseen formulas.

PYTHONPATH=build/python .env-clients/bin/python bench/any_environment.py [SEEDS [NAME ...]]
"""

import statistics
import sys
import time

from environments import CASES, HELD_OUT

import genz

EPISODES = 128


def measure(name, seed):
    """Seconds, decisions, and the mean success and violation over the formulas."""
    case, rows, start = CASES[name](), [], time.perf_counter()
    policy = genz.train(case.world, seed=seed, callback=rows.append)
    seconds = time.perf_counter() - start
    results = [
        genz.run(formula, world=case.world, policy=policy, episodes=EPISODES, seed=100)
        for formula in case.formulas
    ]
    each = "  ".join(f"{one.success:.3f} / {one.violation:.3f}" for one in results)
    print(
        f"  seed {seed}: {seconds:.0f} s, {rows[-1]['decisions']:,.0f} decisions: {each}",
        flush=True,
    )
    means = (
        statistics.mean(getattr(one, key) for one in results) for key in ("success", "violation")
    )
    return seconds, *means


def main(seeds="3", *names):
    for name in names or CASES:
        print(name + " (held out)" * (name in HELD_OUT), flush=True)
        seconds, success, violation = zip(
            *(measure(name, seed) for seed in range(1, int(seeds) + 1)), strict=True
        )
        print(
            f"  worst: {max(seconds):.0f} s, {min(success):.3f} / {max(violation):.3f}", flush=True
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
