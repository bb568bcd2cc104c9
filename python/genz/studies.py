"""Studies over methods, worlds, seeds and settings."""

import pathlib
from typing import TYPE_CHECKING

from . import _engine
from .arguments import as_integer, as_name, as_path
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
    out = as_path("out", out)
    threads = 0 if threads is None else as_integer("threads", threads)
    return StudyResult(out, *_engine.study(as_name("file", file), out, threads))
