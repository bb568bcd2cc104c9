"""Any Python object as the policy."""

import weakref
from collections.abc import Callable
from functools import cached_property
from typing import Any, Protocol

from numpy.typing import ArrayLike

from . import _engine
from ._engine import InputError
from .arguments import as_floats, as_integer, refuse
from .common import Array, forward

Observations = Callable[[Array], Any]
"""Gives what the user's own environment last showed, in these copies."""


class Batch:
    """The rows that a policy is asked about. Each array has a first axis of rows."""

    def __init__(self, rows: _engine.PolicyBatch, observations: Observations | None) -> None:
        self._rows = rows
        self._observations = observations
        self._length = len(rows)

    def __len__(self) -> int:
        return self._length

    # Each is made when it is first read, so a policy pays only for what it uses.

    @cached_property
    def observation(self) -> Any:
        """What the world's Gymnasium environment shows."""
        return self._observations(self.copy) if self._observations else self._rows.observation()

    @cached_property
    def reduced(self) -> Array:
        """GenZ-LTL's reduced observation, which also shows any waypoint."""
        return self._rows.reduced()

    @cached_property
    def readings(self) -> Array:
        """What `Agent.step` takes."""
        return self._rows.readings()

    @property
    def reach(self) -> Array:
        """A flag for each of the world's labels. With none set, the job is to stay safe."""
        return self._subgoals[0]

    @property
    def avoid(self) -> Array:
        """A flag for each of the world's labels."""
        return self._subgoals[1]

    @cached_property
    def labels(self) -> list[list[str]]:
        """The names in the label of each column of `reach` and `avoid`."""
        return self._rows.labels()

    @cached_property
    def copy(self) -> Array:
        """Which copy of the world the row is from, for a policy that keeps a memory of each."""
        return self._rows.envs()

    @cached_property
    def first(self) -> Array:
        """Whether the copy has yet to act in its present episode."""
        return self._rows.starts().astype(bool)

    @cached_property
    def _subgoals(self) -> tuple[Array, Array]:
        return self._rows.subgoals()

    def _settle(self) -> None:
        """Reads all that is left, since the engine's rows last for only one call."""
        try:
            for name in ("reduced", "readings", "labels", "copy", "first", "_subgoals"):
                getattr(self, name)
            self.observation  # noqa: B018
        except InputError:
            pass  # the agent was given no observation, and a later reader is told so
        finally:
            del self._rows


class Actor(Protocol):
    """A policy of your own. It may also have `value(batch)` and `action_repeat`."""

    def act(self, batch: Batch, /) -> ArrayLike:
        """An action for each row."""


def is_actor(policy: object) -> bool:
    return not isinstance(policy, type) and callable(getattr(policy, "act", None))


class Adapter:
    """Lends an Actor to the engine for as long as this object lives."""

    def __init__(self, actor: Actor, observations: Observations | None = None) -> None:
        if not is_actor(actor):
            refuse("policy", "a file, a genz.Policy, or an object with a method act(batch)", actor)
        self._actor = actor
        self._observations = observations
        self._name = type(actor).__name__
        lent = weakref.proxy(self)
        self.policy = _engine.ExternalPolicy(
            self._name,
            as_integer("action_repeat", getattr(actor, "action_repeat", 1), 1),
            forward(lent, "ask", "act"),
            forward(lent, "ask", "value") if callable(getattr(actor, "value", None)) else None,
        )

    def ask(self, method: str, rows: _engine.PolicyBatch, width: int) -> Array:
        name, count = f"{self._name}.{method}", len(rows)
        batch = Batch(rows, self._observations)
        kept = weakref.ref(batch)
        try:
            given = getattr(self._actor, method)(batch)
        except Exception as error:
            error.add_note(f"genz had called {name} with a batch of {count} rows")
            raise
        finally:
            del batch
            if (survivor := kept()) is not None:
                survivor._settle()
        answers = as_floats(f"what {name} returns", given)
        if answers.shape[:1] != (count,) or answers.size != count * width:
            wanted = (count, width) if width > 1 else (count,)
            raise InputError(f"{name} must return the shape {wanted}, not {answers.shape}")
        return answers.ravel()
