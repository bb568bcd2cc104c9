"""What the package's modules share."""

import os
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _engine

Path = str | os.PathLike[str]
Array = NDArray[Any]
Info = dict[str, Any]

OUTCOMES = np.array(_engine.outcome_names())
"""By the engine's numbers for them."""


def forward(proxy: Any, method: str, *first: Any) -> Callable[..., Any]:
    """A callback that owns nothing, since the garbage collector cannot see into the engine."""
    return lambda *arguments: getattr(proxy, method)(*first, *arguments)


def require_same_version(version: str) -> None:
    if version != _engine.version:
        raise _engine.InputError(
            f"genz {version} pickled this, and genz {_engine.version} cannot carry it on"
        )


def restore(version: str, kind: Any, arguments: tuple[Any, ...], saved: bytes) -> Any:
    """Unpickles an object of the engine's that is part of the way through a trace."""
    require_same_version(version)
    restored = kind(*arguments)
    restored.restore(saved)
    return restored
