"""What the package's modules share."""

import os
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _engine

Path = str | os.PathLike[str]
Array = NDArray[Any]
Info = dict[str, Any]

OUTCOMES = np.array(_engine.outcome_names())
"""By the engine's numbers for them."""


def restore(version: str, kind: Any, arguments: tuple[Any, ...], saved: bytes) -> Any:
    """Unpickles an object of the engine's that is part of the way through a trace."""
    if version != _engine.version:
        raise _engine.InputError(
            f"genz {version} pickled this, and genz {_engine.version} cannot carry it on"
        )
    restored = kind(*arguments)
    restored.restore(saved)
    return restored
