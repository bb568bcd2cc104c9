"""Formulas on their own: how they are read, and what they make of a trace."""

import os
from collections.abc import Iterable

from . import _engine
from .common import Label, Path, names_of


class Explanation:
    """Prints a formula's automaton and subgoals, and draws the automaton in a notebook."""

    def __init__(self, formula: _engine.Formula) -> None:
        self._formula = formula
        self.reading = formula.reading()
        """The formula with its brackets shown."""

    def __repr__(self) -> str:
        return self._formula.text().rstrip()

    def _repr_svg_(self) -> str | None:
        try:
            return self._formula.picture()
        except _engine.InputError:
            return None  # too large to draw, so the notebook shows the text


def explain(formula: str, *, world: Path = "zones") -> Explanation:
    """Shows how a formula is read, its automaton, and its subgoals state by state."""
    return Explanation(_engine.Formula(formula, os.fspath(world), None))


class Monitor:
    """Judges a trace against a formula, live or from a log.

    The labels that can occur are those of `world`, or else `labels`, where given.

    >>> Monitor("!wet U door", labels=[[], "wet", "door"]).check([[], [], "door"])
    'satisfied'
    """

    def __init__(
        self, formula: str, *, world: Path = "zones", labels: Iterable[Label] | None = None
    ) -> None:
        possible = None if labels is None else [names_of(label) for label in labels]
        self._formula = _engine.Formula(formula, os.fspath(world), possible)
        self.recurring = self._formula.is_recurring()
        """Whether the formula is judged by visits, since no trace ever holds it."""

    def reset(self) -> None:
        """Forgets the trace so far."""
        self._formula.reset()

    def step(self, label: Label) -> str:
        """Reads the next label, starting with position 0, and gives the outcome so far."""
        self._formula.step(names_of(label))
        return self.outcome

    def check(self, trace: Iterable[Label]) -> str:
        """Reads a whole trace from the start, and gives its outcome."""
        self.reset()
        for label in trace:
            self.step(label)
        return self.outcome

    @property
    def outcome(self) -> str:
        """One of "satisfied", "violated", "holding" and "pending"."""
        return self._formula.outcome()

    @property
    def visits(self) -> int | None:
        """Rounds of the GF goals in the order written, or the length of the stay for FG."""
        return self._formula.visits()
