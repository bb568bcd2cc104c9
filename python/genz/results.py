"""The results of a formula or a suite, down to their episodes."""

import json
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _engine
from ._engine import InputError
from .arguments import as_integer, as_path, to_builtin
from .common import OUTCOMES, Array, Info, Path

if TYPE_CHECKING:
    import pandas

_COLUMNS = ("task", "episode", "outcome", "status", "failed", "escaped", "steps", "visits")
_STATUSES = np.array([*_engine.status_names(), None])


class Picture:
    """An animated SVG, which a notebook shows."""

    def __init__(self, svg: str) -> None:
        self.svg = svg

    def save(self, path: Path) -> None:
        _engine.write_picture(as_path("path", path), self.svg)

    def _repr_svg_(self) -> str:
        return self.svg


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

    @cached_property
    def _summaries(self) -> Array:
        return self._report.summaries()

    def __repr__(self) -> str:
        return self._text

    def _repr_svg_(self) -> str | None:
        return self._picture

    def __getstate__(self) -> Info:
        """A copy cannot replay episodes, so it takes the rest ready-made."""
        made = {name: getattr(self, name) for name in ("_text", "_picture", "_summaries")}
        return vars(self) | made | {"_report": None}

    def to_pandas(self) -> "pandas.DataFrame":
        """A row for each formula, with the fields of the command line's JSON."""
        import pandas

        return pandas.json_normalize(self._records, sep="_")

    def episodes(self) -> "pandas.DataFrame":
        """A row for each episode. Its index is what `draw` and `replay` take."""
        import pandas

        columns = self._columns()
        tasks = columns.pop("task")
        described = {
            key: np.array([record[key] for record in self._records], object)[tasks]
            for key in ("name", "formula")
            if key in self._records[0]
        }
        columns["outcome"] = OUTCOMES[columns["outcome"]]
        columns["status"] = _STATUSES[columns["status"]]
        columns["visits"] = np.where(columns["visits"] < 0, np.nan, columns["visits"])
        return pandas.DataFrame(described | columns).astype({"failed": bool, "escaped": bool})

    @property
    def failed(self) -> list[int]:
        """The rows of `episodes()` that did not succeed, or whose recurring goals were given up."""
        return list(np.flatnonzero(self._columns()["failed"]).tolist())

    def replay(self, row: int) -> Info:
        """One row of `episodes()`, played again, as its line of a trace."""
        task, episode = self._find(row)
        return dict(json.loads(self._report.trace_line(task, episode)))

    def draw(self, rows: "Iterable[int] | int | pandas.DataFrame | None" = None) -> Picture:
        """Draws up to 24 rows of `episodes()`, by default the failed ones."""
        chosen: Any = self.failed if rows is None else rows
        chosen = to_builtin(chosen.index if hasattr(chosen, "columns") else chosen)
        episodes = [
            self._find(row) for row in (chosen if isinstance(chosen, Iterable) else [chosen])
        ]
        if not episodes:
            raise InputError("no episode failed" if rows is None else "no episode was chosen")
        return Picture(self._report.picture_of(episodes))

    def _columns(self) -> dict[str, Array]:
        if len(self._summaries) == 0 and any(record["episodes"] for record in self._records):
            limit = _engine.summary_limit
            raise InputError(f"a result keeps its episodes only if there are at most {limit:,}")
        return dict(zip(_COLUMNS, self._summaries.T, strict=True))

    def _find(self, row: object) -> tuple[int, int]:
        if self._report is None:
            raise InputError("a copy of a result cannot play its episodes again")
        columns = self._columns()
        index = as_integer("each row", row, 0, len(self._summaries) - 1)
        return int(columns["task"][index]), int(columns["episode"][index])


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
