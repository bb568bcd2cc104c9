"""The user's own Gymnasium environment, as a world to train and run in."""

import json
import weakref
from collections.abc import Callable, Iterable
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import VectorEnv

from . import _engine
from ._engine import InputError
from .common import Info, Label, names_of
from .simulations import Env, Sense, Sensor, SingleSimulations, Vector, VectorSimulation


def _forward(owner: Any, method: str) -> Callable[..., None]:
    return lambda *arguments: getattr(owner, method)(*arguments)


def _describe(space: gymnasium.Space[Any]) -> Info:
    if isinstance(space, gymnasium.spaces.Discrete):
        return {"choices": int(space.n)}
    if (
        isinstance(space, gymnasium.spaces.Box)
        and space.is_bounded()
        and space.low.dtype.kind == "f"
    ):
        return {"low": space.low.ravel().tolist(), "high": space.high.ravel().tolist()}
    raise InputError(f"actions must be Discrete, or a Box of floats with bounds, not {space}")


class GymWorld:
    """A Gymnasium environment to pass as the `world` of `train`, `run`, `evaluate` or `Agent`.

    `env` is a vector environment, a function that makes a single one, which is called `copies`
    times, or a single one itself. Its reward is ignored, and its termination counts as a violation
    unless the goal is reached on that step.

    `sense(env, observation, info)` returns three things:

    - the label: the names that are true, or a Boolean array with a flag for each proposition
    - the agent's own readings, as an array of any shape
    - the channels: an array for each proposition, all of one shape, which says where it is true.
      0 means nothing there, and more means nearer.

    For a vector environment each has a first axis of copies, and the label is flags.

    With no channels, or with `encode_subgoal`, the policy sees everything and is told the subgoal
    by flags, which is slower to learn. `labels` lists what can be true together; by default,
    nothing or any one proposition. `horizon` is by default the environment's limit, or 1,000.
    """

    def __init__(
        self,
        env: Vector | Callable[[], Env] | Env,
        propositions: Iterable[str],
        sense: Sense,
        *,
        labels: Iterable[Label] | None = None,
        copies: int = 64,
        horizon: int | None = None,
        encode_subgoal: bool = False,
    ) -> None:
        self.propositions = names_of(propositions)
        possible = [[], *self.propositions] if labels is None else labels
        self.labels = [names_of(label) for label in possible]

        simulation: SingleSimulations | VectorSimulation
        if isinstance(env, VectorEnv):
            copies, space, spec = env.num_envs, env.single_action_space, env.spec
            sensor = Sensor(sense, self.propositions, (copies,))
            simulation = VectorSimulation(env, sensor)
        else:
            if copies < 1:
                raise InputError(f"copies must be at least 1, not {copies}")
            envs = [env] if isinstance(env, gymnasium.Env) else [env() for _ in range(copies)]
            if len({id(one.unwrapped) for one in envs}) < len(envs):
                raise InputError("the function must make a new environment each time it is called")
            copies, space, spec = len(envs), envs[0].action_space, envs[0].spec
            sensor = Sensor(sense, self.propositions, ())
            simulation = SingleSimulations(envs, sensor)

        flags, readings, channels = sensor.shapes
        channel = int(np.prod(channels[len(flags) :]))
        blueprint = _describe(space) | {
            "name": spec.id if spec else "the Gymnasium environment",
            "propositions": self.propositions,
            "labels": self.labels,
            "readings": int(np.prod(readings[len(flags) - 1 :])),
            "channel": channel,
            "encoded": encode_subgoal or channel == 0,
            "horizon": horizon or (spec and spec.max_episode_steps) or 1000,
        }
        # The garbage collector cannot see into the engine, so the engine must own none of this.
        self._simulation, lent = simulation, weakref.proxy(simulation)
        self._world = _engine.custom_world(
            json.dumps(blueprint),
            copies,
            _forward(lent, "reset"),
            _forward(lent, "step"),
        )
