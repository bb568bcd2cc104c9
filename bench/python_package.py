"""Times what Python steps: vector environments, a policy and the agent. ./dev bench runs it."""

import itertools
import statistics
import time
from collections.abc import Callable

import gymnasium

import genz


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def step_copies(name: str, world: str, copies: int = 1024, steps: int = 1000, **options) -> None:
    env = gymnasium.make_vec(f"genz/{name}-v0", num_envs=copies, world=world, **options)
    env.reset(seed=0)
    actions = [env.action_space.sample() for _ in range(steps)]
    rate = copies * steps / seconds_of(lambda: [env.step(action)[1] for action in actions])
    print(f"{name} environment, {copies} copies of {world}: {rate / 1e6:.1f}M steps/s; goal 2M")


class Blind:
    """Reads one part of each batch, and then acts at random, for next to no time of its own."""

    def __init__(self, world: str, part: str) -> None:
        self.part, self.rows = part, 0
        self.actions = genz.VectorWorldEnv(1024, world).action_space.sample()

    def act(self, batch: genz.Batch):
        self.rows += len(getattr(batch, self.part))
        return self.actions[: len(batch)]


def call_policy(world: str, formula: str, planner: str, part: str) -> None:
    policy = Blind(world, part)
    options = {"world": world, "policy": policy, "planner": planner, "episodes": 5000}
    each = seconds_of(lambda: genz.run(formula, **options)) / policy.rows
    print(f"Python policy in {world}, {planner}, {part}: {1e6 * each:.2f} µs a row; goal 1")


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
    for world, formula in [("letter", "F(a & F b)"), ("zones", "F(blue & F green)")]:
        step_copies("World", world)
        step_copies("Subgoal", world)
        step_copies("Formula", world, formulas=genz.sample_formulas(world=world, depth=3))
        for planner, part in itertools.product(["greedy", "lookahead"], ["reduced", "observation"]):
            call_policy(world, formula, planner, part)
    step_agent("zones", "GF blue & GF green & G !yellow")
    step_agent("letter", "GF a & GF(b | c) & G !d")


if __name__ == "__main__":
    main()
