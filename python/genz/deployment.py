"""An agent for the user's own control loop, and files for a loop that has no genz."""

import pathlib
from typing import Any, Literal

import numpy as np
from gymnasium import Space
from numpy.typing import ArrayLike

from . import _engine
from .arguments import as_flag, as_floats, as_path, as_text
from .common import Array, Info, Path, require_same_version
from .external import Actor, is_actor
from .gym_world import GymWorld
from .labels import Label, names_of
from .options import Options, Planner, Request
from .policies import Policy
from .simulations import stack


class _Shown:
    """What the user's environment shows at this tick, for a policy of their own."""

    def __init__(self, space: Space[Any]) -> None:
        self.space = space
        self.observation: Any = None

    def __call__(self, copies: Array) -> Any:
        if self.observation is None:
            raise _engine.InputError("the policy reads batch.observation; pass it to step too")
        return stack(self.space, [self.observation] * len(copies))


class Agent:
    """The agent that `run` evaluates, one tick at a time, for as long as it is stepped.

    The options are those of `run`, with the same defaults.

    >>> import gymnasium
    >>> _, info = gymnasium.make("genz/Zones-v0").reset(seed=1)
    >>> Agent("!yellow U blue").step(info["readings"], info["label"]).goal
    ['blue']
    """

    def __init__(
        self,
        formula: str,
        *,
        policy: Policy | Actor | Path | None = None,
        world: GymWorld | Path | None = None,
        allow_misfit: bool = False,
        method: str | None = None,
        planner: Planner | None = None,
        written_order: bool = False,
        switching: bool = True,
        shield: bool = True,
    ) -> None:
        self._formula = as_text("formula", formula)
        self._options: Options = {
            "policy": policy,
            "allow_misfit": allow_misfit,
            "method": method,
            "planner": planner,
            "written_order": written_order,
            "switching": switching,
            "shield": shield,
        }
        self._shown = None
        if isinstance(world, GymWorld) and is_actor(policy):
            self._shown = _Shown(world._simulation.observation_space)
        self._start(Request(self._options | {"world": world}, self._shown))

    def step(
        self,
        readings: ArrayLike,
        label: Label,
        channels: ArrayLike | None = None,
        *,
        terminated: bool = False,
        observation: Any = None,
    ) -> _engine.Decision:
        """Takes one tick, starting with position 0.

        The last three are for a GymWorld: its `channels`, whether it has `terminated`, and its
        `observation` if a policy of your own reads that.
        """
        readings = as_floats("readings", readings)
        if channels is not None:
            readings = np.concatenate([readings, as_floats("channels", channels)], axis=None)
        if self._shown:
            self._shown.observation = observation
        return self._controller.step(
            readings, names_of(label, self._propositions), bool(terminated)
        )

    def follow(self, formula: str) -> None:
        """Replaces the formula. The next step is position 0 of its trace."""
        formula = as_text("formula", formula)
        self._controller.follow(formula)
        self._formula = formula

    def reset(self) -> None:
        """Starts the same formula again."""
        self._controller.reset()

    def __getstate__(self) -> Info:
        """It holds the world and the policy themselves, and depends on no file."""
        options = self._options.copy()
        if self._request.trained is not None:
            options["policy"] = Policy(self._request.trained)
        return {
            "version": _engine.version,
            "fields": {"_formula": self._formula, "_options": options, "_shown": self._shown},
            "world": self._request.given_world,
            "progress": self._controller.save_state(),
        }

    def __setstate__(self, state: Info) -> None:
        require_same_version(state["version"])
        vars(self).update(state["fields"])
        request = Request(self._options, self._shown)
        request.given_world = state["world"]
        self._start(request)
        self._controller.restore_state(state["progress"])

    def _start(self, request: Request) -> None:
        self._request = request
        self._controller = _engine.Controller(self._formula, request)
        self._propositions = request.given_world.propositions


def export(
    formula: str | None = None,
    *,
    out: Path,
    policy: Policy | Path | None = None,
    world: GymWorld | Path | None = None,
    allow_misfit: bool = False,
    overwrite: bool = False,
    planner: Literal["greedy"] | None = None,
) -> list[pathlib.Path]:
    """Writes policy.onnx and, given a formula, mission.json. Gives their paths.

    The files fly the greedy planner. Unless that is named, a mission on which it falls well short
    of the default planner is refused.
    """
    request = Request(
        {"policy": policy, "world": world, "allow_misfit": allow_misfit, "planner": planner}
    )
    formula = None if formula is None else as_text("formula", formula)
    return _engine.export(formula, request, as_path("out", out), as_flag("overwrite", overwrite))
