"""Types that the package's modules share."""

import os
from collections.abc import Iterable
from typing import Any

from numpy.typing import NDArray

Path = str | os.PathLike[str]
Array = NDArray[Any]
Info = dict[str, Any]

Label = str | Iterable[str]
"""The names that are true at one step. One name may stand alone."""


def names_of(label: Label) -> list[str]:
    return [label] if isinstance(label, str) else list(label)
