"""Following a formula or a suite, and the results."""

import json
from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Literal, TypedDict, Unpack

from . import _engine
from .arguments import as_flag, as_integer, as_name, as_seed, as_text
from .common import Info, Path
from .gym_world import GymWorld, world_name
from .policies import Policy

if TYPE_CHECKING:
    import pandas


class Options(TypedDict, total=False):
    """The options of `run` and `evaluate`, which are those of the command line."""

    world: GymWorld | Path | None
    """A built-in name, a world file or your own environment; "zones" by default."""
    policy: Policy | Path | None
    """By default the bundled one that fits, or else one that is trained for the world."""
    method: str | None
    """One of "genz", "ltl2action", "gcrl", "deepltl" or "rad"."""
    allow_misfit: bool
    planner: Literal["greedy", "lookahead", "optimal"]
    written_order: bool
    switching: bool
    episodes: int
    horizon: int | None
    seed: int
    threads: int | None
    trace: Path | None
    """A file for every episode, as JSON lines."""
    picture: Path | None
    """A file for the first episodes, as an animated SVG."""


_CHECKS: dict[str, Callable[[str, Any], object]] = {
    "world": lambda _, world: world_name(world),
    "policy": as_name,
    "method": as_text,
    "allow_misfit": as_flag,
    "planner": as_text,
    "written_order": as_flag,
    "switching": as_flag,
    "episodes": partial(as_integer, low=1),
    "horizon": as_integer,
    "seed": as_seed,
    "threads": as_integer,
    "trace": as_name,
    "picture": as_name,
}


def request_for(options: Options) -> _engine.Request:
    request = _engine.Request()
    for name, value in options.items():
        if name not in _CHECKS:
            raise TypeError(f"unknown option {name!r}; choose from {', '.join(_CHECKS)}")
        if name == "policy" and isinstance(value, Policy):
            request.trained = value._policy
        elif name == "world" and isinstance(value, GymWorld):
            request.given_world = value._world
        elif value is not None:
            setattr(request, name, _CHECKS[name](name, value))
    return request


class _Reported:
    """Prints as the command line does, and draws itself in a notebook."""

    def __init__(self, report: _engine.Report, records: list[dict[str, Any]]) -> None:
        self._report = report
        self._records = records

    @cached_property
    def _text(self) -> str:
        return self._report.text().rstrip()

    @cached_property
    def _picture(self) -> str | None:
        return self._report.picture() if self._report.can_draw() else None

    def __repr__(self) -> str:
        return self._text

    def _repr_svg_(self) -> str | None:
        return self._picture

    def __getstate__(self) -> Info:
        """A copy cannot replay episodes, so it takes the text and the picture ready-made."""
        return vars(self) | {"_report": None, "_text": self._text, "_picture": self._picture}

    def to_pandas(self) -> "pandas.DataFrame":
        """A row for each formula, with the fields of the command line's JSON."""
        import pandas

        return pandas.json_normalize(self._records, sep="_")


class Result(_Reported):
    """The results of one formula. A figure is None where it has no meaning."""

    def __init__(self, report: _engine.Report) -> None:
        record = json.loads(report.json())
        super().__init__(report, [record])
        self.record: dict[str, Any] = record
        """Every field of the command line's JSON."""
        self.success: float | None = record["success"]
        self.violation: float = record["violation"]
        self.steps: float | None = record["steps"]
        self.visits: float | None = record["visits"]


class SuiteResult(_Reported):
    """The results of a suite."""

    def __init__(self, report: _engine.Report) -> None:
        self.tasks: list[dict[str, Any]] = json.loads(report.json())["tasks"]
        """For each task, every field of the command line's JSON."""
        super().__init__(report, self.tasks)


def run(formula: str, **options: Unpack[Options]) -> Result:
    """Follows a formula, for one episode unless `episodes` says otherwise."""
    if options.get("world") is None:
        options["world"] = "zones"
    return Result(_engine.follow_formula(as_text("formula", formula), request_for(options)))


def evaluate(suite: Path, **options: Unpack[Options]) -> SuiteResult:
    """Runs a built-in suite or a suite file, for 1,000 episodes a formula by default."""
    if options.get("world") is None:
        options["world"] = "zones"
    options.setdefault("episodes", 1000)
    return SuiteResult(_engine.follow_suite(as_name("suite", suite), request_for(options)))
