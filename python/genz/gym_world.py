"""The user's own Gymnasium environment, as a world to train and run in."""

import json
import os
import weakref
from collections.abc import Callable, Iterable
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import VectorEnv
from numpy.typing import ArrayLike

from . import _engine
from ._engine import InputError
from .actions import batch_of, describe, row_of
from .arguments import as_flag, as_floats, as_integer, as_name, as_text, refuse
from .common import Info, Path, forward
from .introspection import Env, Vector, longest_time_limit
from .labels import Label, each_label, names_of
from .simulations import Sense, Sensor, SingleSimulations, VectorSimulation


def _make_copies(env: Callable[[], Env] | Env, copies: int) -> tuple[list[Env], bool]:
    """Also says whether they would work in a forked process, which loses any threads of theirs."""
    if isinstance(env, gymnasium.Env):
        return [env], False
    if not callable(env):
        refuse("env", "a Gymnasium environment, or a function that makes one", env)
    envs = [env()]
    if not isinstance(envs[0], gymnasium.Env):
        refuse("what the function `env` makes", "a single Gymnasium environment", envs[0])
    threads = len(os.listdir("/proc/self/task"))
    envs += [env() for _ in range(copies - 1)]
    if len({id(one.unwrapped) for one in envs}) < len(envs):
        raise InputError("the function must make a new environment each time it is called")
    return envs, len(os.listdir("/proc/self/task")) <= threads


class GymWorld:
    """A Gymnasium environment to pass as the `world` of `train`, `run`, `evaluate` or `Agent`.

    `env` is a vector environment, a function that makes a single one, which is called `copies`
    times, or a single one itself. Its reward is ignored, and its termination counts as a violation
    unless the goal is reached on that step. Training shares a function's copies among processes.

    `sense(env, observation, info)` returns three things:

    - the label: the names that are true, a dictionary of flags, or a flag for each proposition
    - the agent's own readings, as an array of any shape
    - the channels: an array for each proposition, all of one shape, which says where it is true.
      0 means nothing there, and more means nearer.

    For a vector environment each has a first axis of copies; in a dictionary, each value has.

    With no channels, or with `encode_subgoal`, the policy sees everything and is told the subgoal
    by flags, which is slower to learn. `labels` lists what can be true together; by default,
    nothing or any one proposition. `horizon` is by default the environment's time limit, or
    1,000.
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
        if not isinstance(propositions, Iterable):
            refuse("propositions", "a list of names", propositions)
        names = [propositions] if isinstance(propositions, str | bytes) else propositions
        self.propositions = [as_text("each of the propositions", name) for name in names]
        possible = [[], *self.propositions] if labels is None else each_label("labels", labels)
        self.labels = [names_of(label, self.propositions) for label in possible]
        if not callable(sense):
            refuse("sense", "a function", sense)

        self._simulation: SingleSimulations | VectorSimulation
        envs: list[Any]
        if isinstance(env, VectorEnv):
            envs = [env]
            self._copies, space = int(env.num_envs), env.single_action_space
            sensor = Sensor(sense, self.propositions, (self._copies,))
            self._simulation = VectorSimulation(env, sensor)
        else:
            envs, may_fork = _make_copies(env, as_integer("copies", copies, 1))
            self._copies, space = len(envs), envs[0].action_space
            sensor = Sensor(sense, self.propositions, ())
            self._simulation = SingleSimulations(envs, sensor, may_fork)
        horizon = horizon or min(longest_time_limit(envs) or 1000, _engine.horizon_limit)

        flags, readings, channels = sensor.shapes
        channel = int(np.prod(channels[len(flags) :]))
        self._blueprint = describe(space) | {
            "name": envs[0].spec.id if envs[0].spec else "the Gymnasium environment",
            "propositions": self.propositions,
            "labels": self.labels,
            "readings": int(np.prod(readings[len(flags) - 1 :])),
            "channel": channel,
            "encoded": as_flag("encode_subgoal", encode_subgoal) or channel == 0,
            "horizon": as_integer("horizon", horizon, 1),
        }
        self._connect()

    def action_of(self, numbers: ArrayLike) -> Any:
        """The member of the action space that an Agent's action, or a trace's, stands for."""
        row = as_floats("an action", numbers).reshape(1, -1)
        if row.size != self._world.action_size:
            refuse("an action", f"{self._world.action_size} numbers", numbers)
        return row_of(batch_of(self._simulation.action_space, row), 0)

    def __getstate__(self) -> Info:
        return {name: value for name, value in vars(self).items() if name != "_world"}

    def __setstate__(self, state: Info) -> None:
        vars(self).update(state)
        self._connect()

    def _connect(self) -> None:
        lent = weakref.proxy(self._simulation)
        self._world = _engine.custom_world(
            json.dumps(self._blueprint),
            self._copies,
            forward(lent, "reset"),
            forward(lent, "step"),
        )


def world_name(world: object) -> str:
    """Checks a `world` argument that is not a GymWorld."""
    if not isinstance(world, str | bytes | os.PathLike):
        refuse("world", "a name, a file or a genz.GymWorld", world)
    return as_name("world", world)


def engine_world(world: GymWorld | Path) -> _engine.World:
    return world._world if isinstance(world, GymWorld) else _engine.load_world(world_name(world))
