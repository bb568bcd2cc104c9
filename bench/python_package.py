"""Times what Python steps: the vector environment and the agent. ./dev bench runs it."""

import statistics
import time
from collections.abc import Callable

import gymnasium

import genz


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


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
    step_copies()
    step_agent("zones", "GF blue & GF green & G !yellow")
    step_agent("letter", "GF a & GF(b | c) & G !d")


if __name__ == "__main__":
    main()
