"""Holds the outcomes in traces to an evaluator that shares nothing with the engine."""

import random
import re

import pytest

# From the loosest to the tightest, as in Spot. All but the last level are Boolean.
LEVELS = [("->", "<->"), ("xor",), ("|",), ("&",), ("U", "W", "R", "M")]

# Each takes the operands' truth now and the formula's own at the next position.
MEANINGS = {
    "!": lambda a, b, later: not a,
    "&": lambda a, b, later: a and b,
    "|": lambda a, b, later: a or b,
    "->": lambda a, b, later: b or not a,
    "<->": lambda a, b, later: a == b,
    "xor": lambda a, b, later: a != b,
    "F": lambda a, b, later: a or later,
    "G": lambda a, b, later: a and later,
    "U": lambda a, b, later: b or (a and later),
    "W": lambda a, b, later: b or (a and later),
    "R": lambda a, b, later: b and (a or later),
    "M": lambda a, b, later: b and (a or later),
}


def parse(tokens, level=0):
    if level < len(LEVELS):
        left = parse(tokens, level + 1)
        if tokens and tokens[0] in LEVELS[level]:
            return (tokens.pop(0), left, parse(tokens, level))
        return left
    token = tokens.pop(0)
    if token == "(":
        inner = parse(tokens)
        assert tokens.pop(0) == ")"
        return inner
    return (token, parse(tokens, level)) if token in ("!", "F", "G", "X") else (token,)


def truth(formula, trace, loop):
    """At each position of a trace whose end is followed by position `loop`."""
    symbol, *operands = formula
    if not operands:
        return [symbol in label or symbol == "1" for label in trace]
    values = [truth(operand, trace, loop) for operand in operands]
    following = [*range(1, len(trace)), loop]
    if symbol == "X":
        return [values[0][position] for position in following]
    result = [symbol in ("G", "R", "W")] * len(trace)
    for now in [*reversed(range(loop, len(trace))), *reversed(range(len(trace)))]:
        result[now] = MEANINGS[symbol](values[0][now], values[-1][now], result[following[now]])
    return result


@pytest.mark.parametrize("planner", ["greedy", "lookahead"])
@pytest.mark.parametrize("suite", ["kinds", "patterns", "random"])
@pytest.mark.parametrize(
    ("world", "names"), [("letter", "a b c d e f"), ("zones", "blue green magenta yellow")]
)
def test_no_outcome_is_wrong(genz, world, names, suite, planner):
    generator = random.Random(1)
    labels = [[], *([name] for name in names.split())]
    episodes = genz.trace("eval", suite, "--world", world, "--planner", planner, "--episodes", 4)
    assert len(episodes) > 200
    for episode in episodes:
        formula = parse(re.findall(r"<->|->|[a-z]+|\S", episode["formula"]))
        trace, outcome = episode["labels"], episode["outcome"]
        if episode["escaped"]:
            assert outcome == "violated"
            continue
        held = truth(formula, trace, len(trace) - 1)[0]
        stretch = (len(trace) - 1) * 9 // 10
        if outcome in ("satisfied", "violated") or trace[stretch:-1] == trace[stretch + 1 :]:
            assert held == (outcome in ("satisfied", "holding")), episode["formula"]
        elif outcome == "holding":
            loops = range(stretch, len(trace))
            assert any(truth(formula, trace, loop)[0] for loop in loops), episode["formula"]
        for _ in range(10 if outcome in ("satisfied", "violated") else 0):
            longer = trace + generator.choices(labels, k=6)
            assert truth(formula, longer, len(trace) + generator.randrange(6))[0] == held, episode[
                "formula"
            ]
