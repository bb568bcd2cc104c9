"""A formula's automaton and subgoals, as values to inspect and export."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from . import _engine

Names = tuple[str, ...]
"""A label, as the propositions that are true in it. All the others are false."""


@dataclass(frozen=True)
class Subgoal:
    """A reach-avoid task: get to one label, and meet none of some others on the way."""

    reach: Names
    avoid: tuple[Names, ...]


@dataclass(frozen=True)
class Edge:
    """A move between two states, on reading any one of `labels`."""

    source: int
    target: int
    labels: tuple[Names, ...]
    accepting: bool


@dataclass(frozen=True)
class State:
    """A state of an automaton. A label that none of its edges takes ends the run."""

    index: int
    edges: tuple[Edge, ...]
    subgoals: tuple[Subgoal, ...]
    """Alternatives, of which each is a step toward acceptance."""


class Automaton:
    """A Büchi automaton for a formula, over a world's labels. `explain` and `Monitor` give one.

    A trace satisfies the formula if some run from state `initial` takes accepting edges infinitely
    often. The states that `explain` lists come first, with the same numbers.
    """

    initial = 0
    acceptance = "Inf(0)"
    """The acceptance condition, as HOA writes it. Set 0 is the accepting edges."""

    def __init__(self, formula: _engine.Formula) -> None:
        self._formula = formula
        self.propositions: Names = tuple(formula.alphabet.propositions)
        self.labels: tuple[Names, ...] = tuple(map(tuple, formula.alphabet.labels))
        """The alphabet: every set of propositions that can be true together."""
        self.deterministic = formula.is_deterministic()
        """Whether no state has two edges for one label."""

    @cached_property
    def states(self) -> tuple[State, ...]:
        """By their indices."""
        return tuple(map(self._state, range(self._formula.states())))

    @property
    def edges(self) -> tuple[Edge, ...]:
        """Those of every state."""
        return tuple(edge for state in self.states for edge in state.edges)

    def to_hoa(self) -> str:
        """The text of a Hanoi Omega-Automata file, which Spot reads."""
        return self._formula.hoa()

    def to_dot(self) -> str:
        """The text of a Graphviz file."""
        return self._formula.dot()

    def __repr__(self) -> str:
        kind = "deterministic" if self.deterministic else "nondeterministic"
        return (
            f"<{kind} Büchi automaton for {self._formula.reading()}: "
            f"states={self._formula.states()}, labels={len(self.labels)}>"
        )

    def _state(self, index: int) -> State:
        edges = tuple(
            Edge(index, target, self._named(labels), accepting)
            for target, accepting, labels in self._formula.edges(index)
        )
        return State(index, edges, self._subgoals(index))

    def _subgoals(self, index: int) -> tuple[Subgoal, ...]:
        reach, avoid = map(self._named, self._formula.subgoals(index))
        return tuple(Subgoal(label, avoid) for label in reach)

    def _named(self, labels: Iterable[int]) -> tuple[Names, ...]:
        return tuple(self.labels[label] for label in labels)
