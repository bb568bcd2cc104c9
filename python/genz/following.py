"""Following a formula or a suite."""

import pathlib
from typing import Unpack

from . import _engine
from .arguments import as_name, as_path, as_text
from .common import Path
from .films import require_film, write_film
from .gym_world import GymWorld
from .options import Options, Request
from .results import Result, SuiteResult


def run(formula: str, **options: Unpack[Options]) -> Result:
    """Follows a formula, for one episode unless `episodes` says otherwise."""
    formula, world = as_text("formula", formula), options.get("world")
    if not isinstance(world, GymWorld) or options.get("picture") is None:
        return Result(_engine.follow_formula(formula, Request(options)))

    path = pathlib.Path(as_path("picture", options.pop("picture")))
    require_film(world, path)
    result = run(formula, **options)
    write_film(world, result.record, options, path)
    return result


def evaluate(suite: Path, **options: Unpack[Options]) -> SuiteResult:
    """Runs a built-in suite or a suite file, for 1,000 episodes a formula by default."""
    options.setdefault("episodes", 1000)
    return SuiteResult(_engine.follow_suite(as_name("suite", suite), Request(options)))
