"""A user's action space, as the row of numbers that the engine takes for an action.

The row has every control of a Box of floats, and then one number for all the discrete parts.
"""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from gymnasium import Space
from gymnasium.spaces import Box, Dict, Discrete, MultiBinary, MultiDiscrete, Tuple

from ._engine import InputError
from .common import Array, Info

_CHOICE_LIMIT = 1024


def _parts(space: Space[Any]) -> Iterator[Any]:
    if isinstance(space, Dict | Tuple):
        for part in space.values() if isinstance(space, Dict) else space:
            yield from _parts(part)
    elif isinstance(space, Discrete | MultiDiscrete | MultiBinary) or (
        isinstance(space, Box) and space.is_bounded() and space.low.dtype.kind == "f"
    ):
        yield space
    else:
        raise InputError(
            "actions must be Discrete, MultiDiscrete, MultiBinary, a Box of floats with bounds, "
            f"or a Tuple or Dict of those, not {space}"
        )


def _counts(part: Any) -> Array:
    """The number of choices for each element of a discrete part."""
    counts = 2 if isinstance(part, MultiBinary) else getattr(part, "nvec", None)
    return np.broadcast_to(part.n if counts is None else counts, part.shape).astype(int)


def describe(space: Space[Any]) -> Info:
    """The part of a world's blueprint that says what its actions are."""
    if isinstance(space, Discrete):
        return {"choices": int(space.n), "first_choice": int(space.start)}
    low: list[float] = []
    high: list[float] = []
    counts: list[int] = []
    for part in _parts(space):
        if isinstance(part, Box):
            low += part.low.astype(float).ravel().tolist()
            high += part.high.astype(float).ravel().tolist()
        else:
            counts += _counts(part).ravel().tolist()
    if max(map(abs, low + high), default=0) > float(np.finfo(np.float32).max):
        raise InputError(f"the bounds of the actions must fit 32-bit floats, unlike {space}")
    if (choices := math.prod(counts)) > _CHOICE_LIMIT:
        raise InputError(
            f"an action's discrete parts can combine in at most {_CHOICE_LIMIT} ways, not {choices}"
        )
    return {"low": low, "high": high} | ({"choices": choices} if counts else {})


def batch_of(space: Space[Any], rows: Array) -> Any:
    """The actions that these rows stand for, as a vector environment takes them."""
    if isinstance(space, Discrete):
        return rows[:, 0].astype(space.dtype)
    controls, choice = rows, rows[:, -1]

    def build(part: Any) -> Any:
        nonlocal controls, choice
        if isinstance(part, Dict):
            return {key: build(own) for key, own in part.items()}
        if isinstance(part, Tuple):
            return tuple(build(own) for own in part)
        if isinstance(part, Box):
            values, controls = controls[:, : part.low.size], controls[:, part.low.size :]
            return values.reshape(-1, *part.shape).astype(part.dtype)
        counts = _counts(part)
        choice, own = np.divmod(choice.astype(int), counts.prod())
        values = np.stack(np.unravel_index(own, tuple(counts.flat)), 1).reshape(-1, *part.shape)
        return (values + getattr(part, "start", 0)).astype(part.dtype)

    return build(space)


def row_of(batch: Any, row: int) -> Any:
    """One action of such a batch."""
    if isinstance(batch, dict):
        return {key: row_of(part, row) for key, part in batch.items()}
    return tuple(row_of(part, row) for part in batch) if isinstance(batch, tuple) else batch[row]
