"""What the package's modules share."""

import os
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _engine

Path = str | os.PathLike[str]
Array = NDArray[Any]
Info = dict[str, Any]

Label = str | Iterable[str]
"""The names that are true at one step. One name may stand alone."""

OUTCOMES = np.array(_engine.outcome_names())
"""By the engine's numbers for them."""


def names_of(label: Label) -> list[str]:
    return [label] if isinstance(label, str) else list(label)
