"""Studies over methods, worlds, seeds and settings."""

import pathlib
import sys
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from . import _engine
from .arguments import as_flag, as_integer, as_mapping, as_name, as_path, as_text
from .common import Path
from .external import Actor
from .user_code import UserCode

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


def study(
    file: Path,
    *,
    out: Path,
    threads: int | None = None,
    policies: Mapping[str, Actor | Callable[[str, int], Actor]] | None = None,
    ranks: bool = False,
) -> StudyResult:
    """Runs a built-in study or a file, doing only what the folder `out` lacks.

    `policies` are your own, by name, to be evaluated beside its methods. Each is an object, or a
    function that makes one from a world's name and a seed. With `ranks`, the processes that an MPI
    launcher started share the jobs, and only the first gets the tables.
    """
    out = as_path("out", out)
    threads = 0 if threads is None else as_integer("threads", threads)
    named = as_mapping("policies", policies).items()
    code = UserCode().for_engine({as_text("a key of policies", name): one for name, one in named})
    name, ranks = as_name("file", file), as_flag("ranks", ranks)
    return StudyResult(out, *_engine.study(name, out, threads, code, ranks, is_command=False))


def main() -> None:
    """The rest of `genz study`, for a file that names Python code."""
    name, out, threads = sys.argv[1:]
    try:
        _engine.study(name, out, int(threads), UserCode().for_engine({}), True, is_command=True)
    except _engine.InputError as error:
        print(f"genz: {error}", file=sys.stderr)
        sys.exit(2)
    except RuntimeError as error:
        sys.exit(f"genz: {error}")
