"""Training a policy, and watching it learn."""

import json
import os
from collections.abc import Callable, Mapping

from . import _engine
from .common import Path
from .gym_world import GymWorld

Metrics = Mapping[str, float]
"""A row of metrics.csv."""


def train(
    world: GymWorld | Path,
    *,
    method: str = "genz",
    preset: Path = "default",
    settings: Mapping[str, float | str | list[int]] | None = None,
    seed: int = 1,
    threads: int | None = None,
    out: Path | None = None,
    resume: bool = False,
    overwrite: bool = False,
    callback: Callable[[Metrics], None] | None = None,
) -> _engine.Policy:
    """Trains a policy: GenZ-LTL's, or that of "ltl2action", "gcrl", "deepltl" or "rad".

    `settings` change the preset, as --set does. With `out`, the run is kept in that folder.
    `callback` gets the metrics up to 200 times; an exception from it stops the run.
    """
    if not isinstance(world, GymWorld | str | os.PathLike):
        raise _engine.InputError(f"world must be a name, a file or a genz.GymWorld, not {world!r}")
    overrides = [f"{key}={json.dumps(value)}" for key, value in (settings or {}).items()]
    folder = "" if out is None else os.fspath(out)
    return _engine.train(
        world._world if isinstance(world, GymWorld) else _engine.load_world(os.fspath(world)),
        method,
        os.fspath(preset),
        overrides,
        seed,
        threads or 0,
        folder,
        resume,
        overwrite,
        callback,
    )


class TensorBoard:
    """A training callback that logs every metric through tensorboardX.

    Use it in a `with` block, so that the log is complete when the block ends.
    """

    def __init__(self, folder: Path) -> None:
        from tensorboardX import SummaryWriter

        self._writer = SummaryWriter(os.fspath(folder))

    def __call__(self, metrics: Metrics) -> None:
        for name, value in metrics.items():
            self._writer.add_scalar(name, value, int(metrics["decisions"]))

    def __enter__(self) -> "TensorBoard":
        return self

    def __exit__(self, *exception: object) -> None:
        self._writer.close()
