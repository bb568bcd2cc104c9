"""Studies over methods, worlds, seeds and settings, and random formulas to try them on."""

import os
import pathlib
from typing import TYPE_CHECKING

from . import _engine
from .common import Path

if TYPE_CHECKING:
    import pandas


class StudyResult:
    """Prints a study's tables, and shows them in a notebook."""

    def __init__(self, folder: Path, tables: str, failures: list[str]) -> None:
        self.folder = pathlib.Path(folder)
        self.failures = failures
        """A line for each job that failed."""
        self._tables = tables

    def __repr__(self) -> str:
        return self._tables.rstrip()

    def _repr_markdown_(self) -> str:
        return self._tables

    def to_pandas(self) -> "pandas.DataFrame":
        """results.csv: a row for each task and seed."""
        import pandas

        return pandas.read_csv(self.folder / "results.csv", keep_default_na=False, na_values=[""])


def study(file: Path, *, out: Path, threads: int | None = None) -> StudyResult:
    """Runs a built-in study or a file, doing only what the folder `out` lacks."""
    return StudyResult(out, *_engine.study(os.fspath(file), out, threads or 0))


def sample_formulas(
    depth: int, *, world: Path = "zones", count: int = 10, avoid: int = 2, seed: int = 0
) -> list[str]:
    """Random formulas with `depth` goals in a row, and up to `avoid` hazards before each."""
    return _engine.sample_formulas(os.fspath(world), depth, avoid, count, seed)
