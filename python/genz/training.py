"""Training a policy, and watching it learn."""

import warnings
from collections.abc import Callable, Mapping
from contextlib import nullcontext

from numpy.typing import ArrayLike

from . import _engine
from .arguments import (
    as_flag,
    as_integer,
    as_json,
    as_mapping,
    as_name,
    as_path,
    as_seed,
    as_text,
    refuse,
)
from .common import Path
from .gym_world import GymWorld, engine_world
from .policies import Policy

Metrics = Mapping[str, float]
"""A row of metrics.csv."""


class FailedCheck(UserWarning):
    """A policy did poorly on the held-out episodes that end its training."""


def train(
    world: GymWorld | Path,
    *,
    method: str = "genz",
    preset: Path = "default",
    settings: Mapping[str, ArrayLike | Path] | None = None,
    start: Policy | Path | None = None,
    seed: int = 1,
    threads: int | None = None,
    out: Path | None = None,
    resume: bool = False,
    overwrite: bool = False,
    callback: Callable[[Metrics], None] | None = None,
) -> Policy:
    """Trains a policy: GenZ-LTL's, or that of "ltl2action", "gcrl", "deepltl" or "rad".

    `settings` change the preset, as --set does. `start` is a policy whose weights it starts from.
    With `out`, the run is kept in that folder, and `resume` with more decisions extends it.
    `callback` gets the metrics up to 200 times; an exception from it stops the run. A
    GenZ-LTL policy is then checked on held-out episodes, and `FailedCheck` is issued if it is poor.
    """
    if callback is not None and not callable(callback):
        refuse("callback", "a function", callback)
    overrides = [
        as_text("a key of settings", key) + "=" + as_json(f"the setting {key!r}", value)
        for key, value in as_mapping("settings", settings).items()
    ]
    if start is not None and not isinstance(start, Policy):
        start = Policy.load(as_path("start", start))
    cores = (0 if threads is None else as_integer("threads", threads)) or _engine.core_count()
    with world._simulation.in_processes(cores) if isinstance(world, GymWorld) else nullcontext():
        policy, failure = _engine.train(
            engine_world(world),
            as_text("method", method),
            as_name("preset", preset),
            overrides,
            None if start is None else start._policy,
            as_seed("seed", seed),
            cores,
            "" if out is None else as_name("out", out),
            as_flag("resume", resume),
            as_flag("overwrite", overwrite),
            callback,
        )
    if failure:
        warnings.warn(f"the policy {failure}", FailedCheck, stacklevel=2)
    return Policy(policy)


class TensorBoard:
    """A training callback that logs every metric through tensorboardX.

    Use it in a `with` block, so that the log is complete when the block ends.
    """

    def __init__(self, folder: Path) -> None:
        from tensorboardX import SummaryWriter

        self._writer = SummaryWriter(as_path("folder", folder))

    def __call__(self, metrics: Metrics) -> None:
        for name, value in metrics.items():
            self._writer.add_scalar(name, value, int(metrics["decisions"]))

    def __enter__(self) -> "TensorBoard":
        return self

    def __exit__(self, *exception: object) -> None:
        self._writer.close()
