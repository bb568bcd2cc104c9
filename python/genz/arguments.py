"""Checks of users' arguments, so that the engine is given only the types that it takes.

Each function takes the argument's name, for its InputError.
"""

import json
import numbers
import os
import reprlib
from collections.abc import Mapping, Sequence
from typing import Any, NoReturn

import numpy as np

from ._engine import InputError
from .common import Array


def refuse(name: str, requirement: str, value: object) -> NoReturn:
    raise InputError(f"{name} must be {requirement}, not {reprlib.repr(value)}")


def to_builtin(value: Any) -> Any:
    """A NumPy scalar, or an array of any library, as Python's own numbers, strings and lists."""
    return value.tolist() if hasattr(value, "tolist") else value


def as_integer(name: str, value: object, low: int = 0, high: float = 2**31 - 1) -> int:
    """Takes a whole float too, such as 1e6."""
    number = to_builtin(value)
    if isinstance(number, bool) or not isinstance(number, numbers.Real) or number % 1 != 0:
        refuse(name, "a whole number", value)
    whole: int = int(number)  # type: ignore[call-overload]
    if not low <= whole <= high:
        refuse(name, f"at least {low}" if whole < low else f"at most {high}", whole)
    return whole


def as_seed(name: str, value: object) -> int:
    return as_integer(name, value, 0, 2**64 - 1)


def is_flag(value: object) -> bool:
    """Whether a built-in value is a Boolean, 0 or 1."""
    return isinstance(value, int | float) and value in (0, 1)


def as_flag(name: str, value: object) -> bool:
    if not is_flag(to_builtin(value)):
        refuse(name, "True or False", value)
    return bool(value)


def as_text(name: str, value: object) -> str:
    text = to_builtin(value)
    if not isinstance(text, str | bytes):
        refuse(name, "a string", value)
    try:
        return (text.encode() if isinstance(text, str) else text).decode()
    except UnicodeError:
        refuse(name, "valid UTF-8", value)


def as_path(name: str, value: object) -> str:
    if not isinstance(value, str | bytes | os.PathLike):
        refuse(name, "a string or a path", value)
    if "\0" in (path := os.fsdecode(value)):
        refuse(name, "free of null characters", path)
    return path


def as_name(name: str, value: object) -> str:
    """A built-in name or a path, which results show and which must therefore be text."""
    return as_text(name, as_path(name, value))


def as_floats(name: str, value: object) -> Array:
    try:
        array = np.asarray(value, dtype=np.float32)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{name} must be an array of numbers: {error}") from None
    if value is None:  # which NumPy takes for NaN
        refuse(name, "an array of numbers", value)
    return array


def as_flags(name: str, value: object) -> Array:
    """A Boolean array, from one that may have 0 and 1."""
    array = np.asarray(value)
    if array.dtype != bool and not all(map(is_flag, array.ravel().tolist())):
        refuse(name, "flags, each True or False", to_builtin(array))
    return array.astype(bool, copy=False)


def as_mapping(name: str, value: object) -> Mapping[Any, Any]:
    """None is an empty one."""
    if value is not None and not isinstance(value, Mapping):
        refuse(name, "a dictionary", value)
    return value or {}


def as_json(name: str, value: object) -> str:
    """For anything but a dictionary, this is TOML too."""

    def convert(item: Any) -> Any:
        item = to_builtin(item)
        if isinstance(item, str | bytes | os.PathLike):
            return as_name(name, item)
        if isinstance(item, Mapping):
            return {as_text(f"a key of {name}", key): convert(item[key]) for key in item}
        if isinstance(item, Sequence):
            return [convert(part) for part in item]
        if isinstance(item, int):
            return item
        if not isinstance(item, numbers.Real) or not np.isfinite(float(item)):
            refuse(name, "made of finite numbers, strings and lists", item)
        return float(item)

    return json.dumps(convert(value), ensure_ascii=False)
