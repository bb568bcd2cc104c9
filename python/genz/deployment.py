"""An agent for the user's own control loop, and files for a loop that has no genz."""

import pathlib

import numpy as np
from numpy.typing import ArrayLike

from . import _engine
from .arguments import as_flag, as_floats, as_path, as_text
from .common import Path
from .following import request_for
from .gym_world import GymWorld
from .labels import Label, names_of
from .policies import Policy


class Agent:
    """Follows a formula with the greedy planner, one tick at a time.

    The world is by default the policy's own, and the policy the one that fits the world.

    >>> import gymnasium
    >>> _, info = gymnasium.make("genz/Zones-v0").reset(seed=1)
    >>> Agent("!yellow U blue").step(info["readings"], info["label"]).avoid
    [['yellow']]
    """

    def __init__(
        self,
        formula: str,
        *,
        policy: Policy | Path | None = None,
        world: GymWorld | Path | None = None,
        allow_misfit: bool = False,
    ) -> None:
        request = request_for({"policy": policy, "world": world, "allow_misfit": allow_misfit})
        self._controller = _engine.Controller(as_text("formula", formula), request)
        self._propositions = request.propositions()

    def step(
        self,
        readings: ArrayLike,
        label: Label,
        channels: ArrayLike | None = None,
        *,
        terminated: bool = False,
    ) -> _engine.Decision:
        """Takes one tick, starting with position 0.

        Only a GymWorld's policy has `channels`, and needs to be told when it has `terminated`.
        """
        readings = as_floats("readings", readings)
        if channels is not None:
            readings = np.concatenate([readings, as_floats("channels", channels)], axis=None)
        return self._controller.step(
            readings, names_of(label, self._propositions), bool(terminated)
        )

    def follow(self, formula: str) -> None:
        """Replaces the formula. The next step is position 0 of its trace."""
        self._controller.follow(as_text("formula", formula))

    def reset(self) -> None:
        """Starts the same formula again."""
        self._controller.reset()


def export(
    formula: str | None = None,
    *,
    out: Path,
    policy: Policy | Path | None = None,
    world: GymWorld | Path | None = None,
    allow_misfit: bool = False,
    overwrite: bool = False,
) -> list[pathlib.Path]:
    """Writes policy.onnx and, given a formula, mission.json. Gives their paths."""
    request = request_for({"policy": policy, "world": world, "allow_misfit": allow_misfit})
    formula = None if formula is None else as_text("formula", formula)
    return _engine.export(formula, request, as_path("out", out), as_flag("overwrite", overwrite))
