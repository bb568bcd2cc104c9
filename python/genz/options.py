"""The options of `run`, `evaluate` and `Agent`, and the engine's form of them."""

import os
from collections.abc import Callable
from functools import partial
from typing import Any, Literal, TypedDict

from . import _engine
from .arguments import as_flag, as_integer, as_name, as_seed, as_text
from .common import Path
from .external import Actor, Adapter, Observations
from .gym_world import GymWorld, world_name
from .policies import Policy

Planner = Literal["greedy", "lookahead", "optimal"]


class Options(TypedDict, total=False):
    """The options of `run` and `evaluate`, which are those of the command line."""

    world: GymWorld | Path | None
    """A built-in name, a file or your own environment. By default the policy's, or "zones"."""
    policy: Policy | Actor | Path | None
    """By default the bundled one that fits, or else one that is trained for the world."""
    method: str | None
    """One of "genz", "ltl2action", "gcrl", "deepltl" or "rad"."""
    allow_misfit: bool
    planner: Planner | None
    written_order: bool
    switching: bool
    shield: bool
    episodes: int
    horizon: int | None
    seed: int
    threads: int | None
    trace: Path | None
    """A file for every episode, as JSON lines."""
    picture: Path | None
    """A file for the first episodes, as an animated SVG; or a GIF, for a GymWorld that renders."""


_CHECKS: dict[str, Callable[[str, Any], object]] = {
    "world": lambda _, world: world_name(world),
    "policy": as_name,
    "method": as_text,
    "allow_misfit": as_flag,
    "planner": as_text,
    "written_order": as_flag,
    "switching": as_flag,
    "shield": as_flag,
    "episodes": partial(as_integer, low=1),
    "horizon": as_integer,
    "seed": as_seed,
    "threads": as_integer,
    "trace": as_name,
    "picture": as_name,
}


class Request(_engine.Request):
    """Options, as the engine takes them. It must outlive any use of a policy of the user's."""

    def __init__(self, options: Options, observations: Observations | None = None) -> None:
        super().__init__()
        self.keeps_summaries = True
        if isinstance(world := options.get("world"), GymWorld):
            observations = observations or world._simulation.observations
        given: dict[str, Any] = dict(options)
        for name, value in given.items():
            if name not in _CHECKS:
                raise TypeError(f"unknown option {name!r}; choose from {', '.join(_CHECKS)}")
            if value is None:
                continue
            if name == "policy" and isinstance(value, Policy):
                self.trained = value._policy
            elif name == "policy" and not isinstance(value, str | bytes | os.PathLike):
                self._adapter = Adapter(value, observations)
                self.external = self._adapter.policy
            elif name == "world" and isinstance(value, GymWorld):
                self.given_world = value._world
            else:
                setattr(self, name, _CHECKS[name](name, value))
