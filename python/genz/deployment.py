"""An agent for the user's own control loop, and files for a loop that has no genz."""

import pathlib
from collections.abc import Mapping, Sequence
from typing import Any, Literal

import numpy as np
from gymnasium import Space
from numpy.typing import ArrayLike

from . import _engine
from .arguments import as_flag, as_floats, as_path, as_text, refuse
from .common import Array, Info, Path, require_same_version
from .external import Actor, is_actor
from .gym_world import GymWorld
from .labels import Label, names_of
from .options import Options, Planner, Request
from .policies import Policy
from .simulations import stack

_Shapes = list[tuple[list[list[float]], float]]
"""Each has its points, and a radius or 0."""

_SCAN_FIELDS = ("angle_min", "angle_increment", "range_min", "range_max", "ranges")


def _field(scan: Any, name: str) -> Any:
    try:
        return scan[name] if isinstance(scan, Mapping) else getattr(scan, name)
    except (KeyError, AttributeError):
        refuse("scan", f"a LaserScan, or a dictionary with {', '.join(_SCAN_FIELDS)}", scan)


def _numbers(name: str, given: Any, count: int) -> list[float]:
    numbers: list[float] = as_floats(name, given).ravel().tolist()
    if len(numbers) != count:
        refuse(name, f"{count} numbers" if count > 1 else "a number", given)
    return numbers


def _rows(name: str, given: ArrayLike, widths: tuple[int, ...]) -> list[list[float]]:
    array = np.atleast_2d(as_floats(name, given))
    if array.size > 0 and (array.ndim != 2 or array.shape[1] not in widths):
        refuse(name, f"rows of {' or '.join(map(str, widths))} numbers", given)
    rows: list[list[float]] = array.tolist() if array.size > 0 else []
    return rows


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
        self._regions: list[tuple[str, _Shapes]] = []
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

    def drive(
        self,
        pose: ArrayLike,
        speeds: ArrayLike,
        scan: Any,
        *,
        people: ArrayLike = (),
        label: Label | None = None,
        mount: ArrayLike = (0, 0, 0),
        age: float = 0,
    ) -> _engine.Decision:
        """Takes one tick of a robot in a building. The action is a forward speed and a turn rate.

        `pose` is x, y and heading on the map, and `speeds` are forward and turning. `scan` is a ROS
        LaserScan, or a dictionary with its fields, from a lidar whose pose on the robot is `mount`.
        `people` has a row for each: x and y, and perhaps the speed along each. `age` is that of the
        oldest input, in seconds. If any is stale or impossible, the action is to stop, and `fault`
        says why.
        """
        *limits, ranges = (_field(scan, name) for name in _SCAN_FIELDS)
        numbers = [
            *_numbers("pose", pose, 3),
            *_numbers("speeds", speeds, 2),
            *_numbers("the scan's angles and limits", limits, 4),
            *_numbers("mount", mount, 3),
            *_numbers("age", age, 1),
        ]
        rows = _rows("people", people, (2, 4))
        return self._controller.drive(
            numbers,
            as_floats("the scan's ranges", ranges),
            [[*row, 0, 0][:4] for row in rows],
            None if label is None else names_of(label, self._propositions),
        )

    @property
    def route(self) -> Array:
        """The points of the way that it is following, a row each; none if it has no way."""
        return np.array(self._controller.route()).reshape(-1, 2)

    def set_region(
        self,
        name: str,
        *,
        at: ArrayLike = (),
        radius: float = 0.4,
        polygon: ArrayLike | None = None,
    ) -> None:
        """Adds a region to a building, or moves one: discs `at` some points, or a polygon.

        The mission goes on from where it is.
        """
        size = _numbers("radius", radius, 1)[0]
        shapes = [([point], size) for point in _rows("at", at, (2,))]
        shapes += [] if polygon is None else [(_rows("polygon", polygon, (2,)), 0)]
        if not shapes:
            raise _engine.InputError("a region needs `at` or `polygon`")
        self._change_region(as_text("name", name), shapes)

    def remove_region(self, name: str) -> None:
        """Its proposition is false from then on."""
        self._change_region(as_text("name", name), [])

    def _change_region(self, name: str, shapes: _Shapes) -> None:
        self._controller.set_region(name, shapes)
        self._regions.append((name, shapes))
        self._propositions += [] if name in self._propositions else [name]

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
            "regions": self._regions,
            "world": self._request.given_world,
            "progress": self._controller.save_state(),
        }

    def __setstate__(self, state: Info) -> None:
        require_same_version(state["version"])
        vars(self).update(state["fields"])
        request = Request(self._options, self._shown)
        request.given_world = state["world"]
        self._regions = []
        self._start(request, state["regions"])
        self._controller.restore_state(state["progress"])

    def _start(self, request: Request, regions: Sequence[tuple[str, _Shapes]] = ()) -> None:
        """The formula may name a region that was added, so those come first."""
        self._request = request
        self._controller = _engine.Controller("true" if regions else self._formula, request)
        self._propositions = request.given_world.propositions
        for name, shapes in regions:
            self._change_region(name, shapes)
        if regions:
            self._controller.follow(self._formula)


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
