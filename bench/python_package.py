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


def step_agent(world: str, formula: str) -> None:
    env, agent = gymnasium.make("genz/World-v0", world=world), genz.Agent(formula, world=world)
    info, seconds = env.reset(seed=0)[1], []
    for _ in range(20_000):
        start = time.perf_counter()
        action = agent.step(info["readings"], info["label"]).action
        seconds.append(time.perf_counter() - start)
        info = env.step(action)[4]
    slow = statistics.quantiles(seconds, n=100)[-1]
    print(
        f"Python agent in {world}: {1e6 * statistics.mean(seconds):.1f} µs a tick, and "
        f"{1e6 * slow:.1f} µs at the 99th percentile; goal 20"
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        compare(
            "train",
            lambda: genz.train("zones", preset="quick", out=folder, overwrite=True),
            *["train", "--world", "zones", "--preset", "quick", "--out", folder, "--overwrite"],
        )
    compare("evaluate", lambda: genz.evaluate("paper"), "eval", "paper")
    step_copies()
    step_agent("zones", "GF blue & GF green & G !yellow")
    step_agent("letter", "GF a & GF(b | c) & G !d")


if __name__ == "__main__":
    main()
