"""Following a formula or a suite, and the results."""

import json
import os
from typing import TYPE_CHECKING, Any, Literal, TypedDict, Unpack

from . import _engine
from .common import Path
from .gym_world import GymWorld

if TYPE_CHECKING:
    import pandas


class Options(TypedDict, total=False):
    """The options of `run` and `evaluate`, which are those of the command line."""

    world: GymWorld | Path | None
    """A built-in name, a world file or your own environment; "zones" by default."""
    policy: _engine.Policy | Path | None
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


def request_for(options: Options) -> _engine.Request:
    request = _engine.Request()
    for name, value in options.items():
        if name not in Options.__annotations__:
            raise TypeError(
                f"unknown option {name!r}; choose from {', '.join(Options.__annotations__)}"
            )
        if isinstance(value, _engine.Policy):
            request.trained = value
        elif isinstance(value, GymWorld):
            request.given_world = value._world
        elif value is not None:
            try:
                setattr(
                    request, name, os.fspath(value) if isinstance(value, os.PathLike) else value
                )
            except TypeError:
                raise _engine.InputError(f"{name} cannot be {value!r}") from None
    return request


class _Reported:
    """Prints as the command line does, and draws itself in a notebook."""

    def __init__(self, report: _engine.Report, records: list[dict[str, Any]]) -> None:
        self._report = report
        self._records = records

    def __repr__(self) -> str:
        return self._report.text().rstrip()

    def _repr_svg_(self) -> str | None:
        return self._report.picture() if self._report.can_draw() else None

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
    options["world"] = options.get("world") or "zones"
    return Result(_engine.follow_formula(formula, request_for(options)))


def evaluate(suite: Path, **options: Unpack[Options]) -> SuiteResult:
    """Runs a built-in suite or a suite file, for 1,000 episodes a formula by default."""
    options["world"] = options.get("world") or "zones"
    options.setdefault("episodes", 1000)
    return SuiteResult(_engine.follow_suite(os.fspath(suite), request_for(options)))
