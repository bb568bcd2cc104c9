"""Times the Python package beside the command line. ./dev bench runs it."""

import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable

import gymnasium

import genz


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def compare(name: str, call: Callable[[], object], *arguments: str) -> None:
    def command() -> None:
        subprocess.run(["build/genz", *arguments], check=True, capture_output=True)

    pairs = [(seconds_of(call), seconds_of(command)) for _ in range(3)]
    ours, theirs = (statistics.median(times) for times in zip(*pairs, strict=True))
    print(f"Python {name}: {ours:.2f} s; the command line {theirs:.2f} s; goal within 5%")


def step_copies(copies: int = 1024, steps: int = 2000) -> None:
    env = gymnasium.make_vec("genz/Zones-v0", num_envs=copies)
    env.reset(seed=0)
    actions = env.action_space.sample()

    def play() -> None:
        for _ in range(steps):
            env.step(actions)

    rate = copies * steps / seconds_of(play)
    print(f"Python vector environment, {copies} zones: {rate / 1e6:.1f}M steps/s; goal 2M")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        compare(
            "train",
            lambda: genz.train("zones", preset="quick", out=folder, overwrite=True),
            *["train", "--world", "zones", "--preset", "quick", "--out", folder, "--overwrite"],
        )
    compare("evaluate", lambda: genz.evaluate("paper"), "eval", "paper")
    step_copies()


if __name__ == "__main__":
    main()
