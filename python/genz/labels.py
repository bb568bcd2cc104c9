"""The forms in which users may give a label: the set of propositions that are true at one step."""

from collections.abc import Iterable, Mapping, Sequence, Set
from typing import Any

import numpy as np

from ._engine import InputError
from .arguments import as_flag, as_flags, as_text, is_flag, refuse, to_builtin
from .common import Array

Label = str | bytes | Iterable[str] | Mapping[str, Any] | Iterable[bool] | Array | None
"""The names that are true, one name, a dictionary of flags, or a flag for each proposition.

None says that nothing is true.
"""

_FORMS = "names, a dictionary of flags, or a flag for each proposition"


def names_of(label: Any, propositions: Sequence[str] | None = None) -> list[str]:
    """The names that are true in a label. Flags in a row need `propositions`, for their order."""
    # The usual form, which a control loop gives at every tick, needs none of the checks below.
    if type(label) in (list, tuple) and all(
        type(name) is str and name in (propositions or ()) for name in label
    ):
        return list(label)
    if (flags := _flags_by_name(label)) is not None:
        _require_known(flags, propositions)
        return [name for name in flags if as_flag(f"the label's {name!r}", flags[name])]

    label = to_builtin(label)
    if label is None:
        return []
    if isinstance(label, str | bytes):
        return [as_text("a label", label)]
    if type(label) is int:
        raise InputError(
            f"a label must be {_FORMS}, not the number {label}; "
            f"if that is an index from a vector environment, pass env.labels[{label}]"
        )
    if not isinstance(label, Iterable):
        refuse("a label", _FORMS, label)
    items = [to_builtin(item) for item in label]
    if all(isinstance(item, str | bytes) for item in items):
        return [as_text("a label's name", item) for item in items]
    if isinstance(label, Set) or not all(map(is_flag, items)):
        refuse("a label", _FORMS, items)
    if propositions is None:
        refuse("a label", "names or a dictionary here, since flags have no order yet", items)
    if len(items) != len(propositions):
        refuse("a label of flags", f"one flag for each of {list(propositions)}", items)
    return [name for name, flag in zip(propositions, items, strict=True) if flag]


def flags_of(label: Any, propositions: Sequence[str]) -> Array:
    """A flag for each proposition."""
    if isinstance(label, np.ndarray) and label.dtype == bool:
        return label
    names = names_of(label, propositions)
    _require_known(names, propositions)
    return np.array([name in names for name in propositions])


def flag_rows_of(labels: Any, propositions: Sequence[str], copies: int) -> Array:
    """The same for a vector environment: from a label a copy, or a dictionary of flag arrays."""
    if (columns := _flags_by_name(labels)) is None:
        if getattr(labels, "ndim", 0) == 2 and np.asarray(labels).dtype.kind in "biuf":
            return as_flags("the label", labels)
        if isinstance(labels, str | bytes):
            refuse("a vector environment's label", "one for each copy", labels)
        each = each_label("a vector environment's label", labels)
        return np.array([flags_of(label, propositions) for label in each])

    # In a vector environment's info, Gymnasium puts a mask "_key" beside each key.
    masks = {f"_{name}" for name in columns}.difference(propositions)
    _require_known([name for name in columns if name not in masks], propositions)
    rows = np.zeros((copies, len(propositions)), dtype=bool)
    for index, name in enumerate(propositions):
        if name in columns:
            column = as_flags(f"the label's {name!r}", columns[name])
            if column.shape != (copies,):
                refuse(f"the shape of the label's {name!r}", str((copies,)), column.shape)
            rows[:, index] = column
    return rows


def each_label(name: str, labels: Any) -> Iterable[Any]:
    """Refuses a dictionary or a DataFrame, since iterating over one gives its keys."""
    if isinstance(labels, Mapping) or hasattr(labels, "columns"):
        raise InputError(
            f"{name} must be a list of labels, not a {type(labels).__name__}; "
            'a table of flags gives one with to_dict("records")'
        )
    if not isinstance(labels, Iterable) or getattr(labels, "ndim", 1) == 0:
        refuse(name, "a list of labels", labels)
    return labels


def propositions_in(label: Any) -> list[str]:
    """Every name that a label mentions, true or false."""
    flags = _flags_by_name(label)
    return names_of(label) if flags is None else list(flags)


def _flags_by_name(label: Any) -> dict[str, Any] | None:
    """The fields of a dictionary, or of a table's row; None for a label of any other form."""
    if isinstance(label, np.void | np.ndarray):
        return {name: label[name] for name in label.dtype.names} if label.dtype.names else None
    if hasattr(label, "_asdict"):
        label = label._asdict()
    # A pandas Series is a row if its index has names, and otherwise a list.
    if isinstance(label, Mapping) or (
        hasattr(label, "items") and any(isinstance(key, str) for key, _ in label.items())
    ):
        return {as_text("a label's key", key): flag for key, flag in label.items()}
    return None


def _require_known(names: Iterable[str], propositions: Sequence[str] | None) -> None:
    for name in names:
        if propositions is not None and name not in propositions:
            raise InputError(f"the label has {name!r}, which is not in {list(propositions)}")
