"""Studies over methods, worlds, seeds and settings."""

import pathlib
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from . import _engine
from .arguments import as_integer, as_mapping, as_name, as_path, as_text
from .common import Path
from .external import Actor, Adapter, is_actor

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


def _lender(given: Any) -> Callable[[str, int], _engine.ExternalPolicy]:
    """A function is asked only once for each world and seed, since it may train."""
    fixed = Adapter(given) if is_actor(given) or not callable(given) else None
    adapters: dict[tuple[str, int], Adapter] = {}

    def lend(world: str, seed: int) -> _engine.ExternalPolicy:
        if (world, seed) not in adapters:
            adapters[world, seed] = fixed or Adapter(given(world, seed))
        return adapters[world, seed].policy

    return lend


def study(
    file: Path,
    *,
    out: Path,
    threads: int | None = None,
    policies: Mapping[str, Actor | Callable[[str, int], Actor]] | None = None,
) -> StudyResult:
    """Runs a built-in study or a file, doing only what the folder `out` lacks.

    `policies` are your own, by name, to be evaluated beside its methods. Each is an object, or a
    function that makes one from a world's name and a seed.
    """
    out = as_path("out", out)
    threads = 0 if threads is None else as_integer("threads", threads)
    lenders = {
        as_text("a key of policies", name): _lender(given)
        for name, given in as_mapping("policies", policies).items()
    }
    return StudyResult(out, *_engine.study(as_name("file", file), out, threads, lenders))
