"""Formulas on their own: how they are read, what they make of a trace, and random ones."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from . import _engine
from .arguments import as_integer, as_seed, as_text
from .automata import Automaton, Names, Subgoal
from .common import Path
from .gym_world import GymWorld, engine_world
from .labels import Label, each_label, names_of, propositions_in


def alphabet_of(world: GymWorld | Path, labels: Iterable[Label] | None) -> _engine.Alphabet:
    """The labels that can occur: `labels` if given, or else the world's."""
    if labels is None:
        return _engine.Alphabet.of(engine_world(world))
    # An iterator can be read only once, and each label is needed twice.
    each = [list(one) if isinstance(one, Iterator) else one for one in each_label("labels", labels)]
    if isinstance(world, GymWorld):
        propositions = world.propositions
    else:
        propositions = list(dict.fromkeys(name for one in each for name in propositions_in(one)))
    return _engine.Alphabet(propositions, [names_of(one, propositions) for one in each])


class Explanation:
    """Prints a formula's automaton and subgoals, and draws the automaton in a notebook."""

    def __init__(self, formula: _engine.Formula) -> None:
        self._formula = formula
        self.reading = formula.reading()
        """The formula with its brackets shown."""

    @cached_property
    def automaton(self) -> Automaton:
        """The states, edges and subgoals as objects, which export as HOA and DOT."""
        return Automaton(self._formula)

    def __repr__(self) -> str:
        return self._formula.text().rstrip()

    def _repr_svg_(self) -> str | None:
        try:
            return self._formula.picture()
        except _engine.InputError:
            return None  # too large to draw, so the notebook shows the text


def explain(
    formula: str, *, world: GymWorld | Path = "zones", labels: Iterable[Label] | None = None
) -> Explanation:
    """Shows how a formula is read, its automaton, and its subgoals state by state.

    The labels that can occur are those of `world`, or else `labels`, where given.
    """
    return Explanation(_engine.Formula(as_text("formula", formula), alphabet_of(world, labels)))


@dataclass(frozen=True)
class MonitorState:
    """Where a trace stands. Later steps do not change it."""

    outcome: str
    visits: int | None
    automaton_state: int | None
    """An index into the automaton's `states`; None once the formula is violated."""
    subgoals: tuple[Subgoal, ...]
    """Those of that state."""
    violating: tuple[Names, ...]
    """The labels that would violate the formula at the next step."""


class Monitor:
    """Judges a trace against a formula, live or from a log.

    The labels that can occur are those of `world`, or else `labels`, where given.

    >>> monitor = Monitor("!wet U door", labels=[[], "wet", "door"])
    >>> monitor.state.subgoals
    (Subgoal(reach=('door',), avoid=(('wet',),)),)
    >>> monitor.check([[], [], "door"])
    'satisfied'
    """

    def __init__(
        self,
        formula: str,
        *,
        world: GymWorld | Path = "zones",
        labels: Iterable[Label] | None = None,
    ) -> None:
        self._formula = _engine.Formula(as_text("formula", formula), alphabet_of(world, labels))
        self.propositions = self._formula.alphabet.propositions
        """In the order that a label of flags must have."""
        self.labels = self._formula.alphabet.labels
        """Every set of names that can be true together."""
        self.recurring = self._formula.is_recurring()
        """Whether the formula is judged by visits, since no trace ever holds it."""
        self.reset()

    def reset(self) -> None:
        """Forgets the trace so far."""
        self._trace = _engine.Trace(self._formula)

    def step(self, label: Label) -> str:
        """Reads the next label, starting with position 0, and gives the outcome so far."""
        self._trace.step(names_of(label, self.propositions))
        return self.outcome

    def check(self, trace: Iterable[Label]) -> str:
        """Reads a whole trace from the start, and gives its outcome."""
        labels = each_label("trace", trace)
        self.reset()
        for label in labels:
            self.step(label)
        return self.outcome

    @property
    def outcome(self) -> str:
        """One of "satisfied", "violated", "holding" and "pending"."""
        return self._trace.outcome()

    @property
    def visits(self) -> int | None:
        """Rounds of the GF goals in the order written, or the length of the stay for FG."""
        return self._trace.visits()

    @cached_property
    def automaton(self) -> Automaton:
        """The formula's automaton, of which the monitor follows one run."""
        return Automaton(self._formula)

    @property
    def state(self) -> MonitorState:
        """The outcome so far, the automaton's state, and the subgoals that lead on from it."""
        index = self._trace.state()
        subgoals = () if index is None else self.automaton._subgoals(index)
        violating = self.automaton._named(self._trace.violating())
        return MonitorState(self.outcome, self.visits, index, subgoals, violating)

    def __repr__(self) -> str:
        return f"<Monitor of {self._formula.reading()}: {self.outcome}>"


def sample_formulas(
    depth: int,
    *,
    world: GymWorld | Path = "zones",
    labels: Iterable[Label] | None = None,
    count: int = 10,
    avoid: int = 2,
    seed: int = 0,
) -> list[str]:
    """Random formulas with `depth` goals in a row, and up to `avoid` hazards before each.

    They are over the propositions of `world`, or else of `labels`, where given.
    """
    return _engine.sample_formulas(
        alphabet_of(world, labels),
        as_integer("depth", depth, 1),
        as_integer("avoid", avoid),
        as_integer("count", count, 1),
        as_seed("seed", seed),
    )
