"""The automaton, the monitor's state and the subgoals, checked against Spot and Graphviz."""

import copy
import itertools
import random
import subprocess
from xml.etree import ElementTree

import gymnasium
import pytest
from gymnasium.vector import SyncVectorEnv
from test_own_world import Line, line_world, sense_line

import genz as package
from genz import Edge, Subgoal

APART = [[], ["a"], ["b"], ["c"]]
OVERLAPPING = [list(label) for size in range(4) for label in itertools.combinations("abc", size)]
SUCCESSES = ("satisfied", "holding")
FORMULAS = [
    "true",
    "!a U b",
    "G !a",
    "GF a",
    "FG a",
    "GF a & GF b & G !c",
    "GF(a & X b) & GF c",
    "G(a -> F b) & GF a & GF c",
    "FG a | FG b",
    "F a & FG b",
    "(GF a & GF b) | (GF b & GF c & G !a)",
    "(c & F a) | (!c & GF a & GF b)",
    "FG !c & GF a & GF b",
    "GF a -> GF b",
    "G(a -> X b) & G(b -> X a) & F a",
]


@pytest.fixture
def tool(root, tmp_path):
    def run(name, *arguments, text=""):
        command = [root / ".env/bin" / name, *arguments]
        done = subprocess.run(command, cwd=tmp_path, input=text, capture_output=True, text=True)
        assert done.stderr == ""
        return done.stdout

    return run


def quoted(name):
    return '"' + name.replace("\\", "\\\\").replace('"', '\\"') + '"'


def is_equivalent(tool, automaton, formula):
    """Spot's verdict on the HOA text, against its own translation of the formula."""
    labels = " | ".join(
        " & ".join(
            [
                "1",
                *[("" if name in label else "!") + quoted(name) for name in automaton.propositions],
            ]
        )
        for label in automaton.labels
    )
    tool("ltl2tgba", "--low", "--output=reference.hoa", "-f", f"({formula}) & G({labels})")
    return (
        tool("autfilt", "--count", "--equivalent-to=reference.hoa", text=automaton.to_hoa())
        == "1\n"
    )


@pytest.mark.parametrize("labels", [APART, OVERLAPPING, APART[1:]])
def test_spot_reads_back_an_equivalent_automaton(tool, labels):
    drawn = tool("randltl", "-n", "25", "--seed=1", "--tree-size=8..16", "a", "b", "c").splitlines()
    kinds = []
    for formula in FORMULAS + drawn:
        try:
            automaton = package.explain(formula, labels=labels).automaton
        except package.InputError as error:
            if "unsatisfiable" not in str(error):
                raise
            continue
        assert is_equivalent(tool, automaton, formula), formula
        kinds.append(automaton.deterministic)
    assert len(kinds) > 30
    assert set(kinds) == {True, False}
    assert not is_equivalent(tool, package.explain("GF a", labels=labels).automaton, "FG a")


AWKWARD = [
    "loading dock",
    "back\\slash\\",
    "\\N\\l",
    "<b>&amp;",
    "é→🙂",
    "--END--",
    "/* t",
    "@l0",
    "X",
]


def test_names_stay_text(tool):
    labels = [[], *AWKWARD, 'say "hi"']
    automaton = package.explain('!"loading dock" U "--END--"', labels=labels).automaton
    header = f"AP: {len(labels) - 1} " + " ".join(map(quoted, labels[1:]))
    assert header in tool("autfilt", text=automaton.to_hoa()).splitlines()

    automaton = package.explain(
        '!"loading dock" U "é→🙂"', labels=[[], "loading dock", "é→🙂", "/* t", "--END--"]
    ).automaton
    assert is_equivalent(tool, automaton, '!"loading dock" U "é→🙂"')

    for name in labels[1:]:
        automaton = package.explain("F goal", labels=[[name], ["goal"]]).automaton
        drawing = ElementTree.fromstring(tool("dot", "-Tsvg", text=automaton.to_dot()))
        assert name in [text.text for text in drawing.findall(".//{*}text")]


def test_the_command_prints_the_same_files(genz):
    automaton = package.explain("FG blue").automaton
    assert genz("explain", "FG blue", "--format", "hoa").stdout == automaton.to_hoa()
    assert genz("explain", "FG blue", "--format", "dot").stdout == automaton.to_dot()
    assert "hoa" in genz.refusal("explain", "FG blue", "--format", "xml")


def test_the_objects_of_a_small_formula():
    monitor = package.Monitor("!a U b", labels=APART[:3])
    subgoals = (Subgoal(("b",), (("a",),)),)
    assert monitor.automaton.edges == (
        Edge(0, 0, ((),), False),
        Edge(0, 1, (("b",),), False),
        Edge(1, 1, ((), ("a",), ("b",)), True),
    )
    assert [state.subgoals for state in monitor.automaton.states] == [subgoals, ()]
    assert (
        repr(monitor.automaton) == "<deterministic Büchi automaton for !a U b: states=2, labels=3>"
    )
    assert monitor.state == package.MonitorState("pending", None, 0, subgoals, (("a",),))
    monitor.step("b")
    assert monitor.state == package.MonitorState("satisfied", None, 1, (), ())
    monitor.check(["a"])
    assert (monitor.state.automaton_state, monitor.state.subgoals) == (None, ())


@pytest.mark.parametrize("formula", FORMULAS)
def test_the_monitor_is_on_a_run_and_its_subgoals_lead_to_acceptance(formula):
    monitor, choose = package.Monitor(formula, labels=APART), random.Random(0).choice
    automaton = monitor.automaton

    def edges(state, label):
        return [edge for edge in automaton.states[state].edges if label in edge.labels]

    for _ in range(20):
        monitor.reset()
        reached = {automaton.initial}
        for _ in range(6):
            label = choose([one for one in automaton.labels if one not in monitor.state.violating])
            monitor.step(label)
            reached = {edge.target for state in reached for edge in edges(state, label)}
            assert monitor.state.automaton_state in reached
            assert copy.deepcopy(monitor).state == monitor.state

        accepted = 0
        for _ in range(30):
            state = monitor.state
            assert state.subgoals == automaton.states[state.automaton_state].subgoals
            if not state.subgoals:
                break
            label = state.subgoals[0].reach
            assert monitor.step(label) != "violated"
            accepted += any(edge.accepting for edge in edges(state.automaton_state, label))
        # With no subgoal left, staying put must do.
        assert accepted >= 3 or [monitor.step(label) for _ in range(40)][-1] in SUCCESSES


def test_a_gym_world_or_its_labels_serve_as_the_world():
    for options in ({"world": line_world(Line)}, {"labels": [[], "left", "right"]}):
        assert package.explain("F right", **options).automaton.propositions == ("left", "right")
        assert package.Monitor("!left U right", **options).check([[], "left"]) == "violated"
        assert set(package.sample_formulas(1, avoid=0, **options)) == {"F left", "F right"}


class Reporting(gymnasium.Wrapper):
    def reset(self, **arguments):
        return self.env.reset(**arguments)[0], {"label": None, "goal": {"cell": 6}}

    def step(self, action):
        cell, *rest, _ = self.env.step(action)
        label = {"left": cell[0] == 0, "right": cell[0] == 6}
        return cell, *rest, {"label": label, "goal": {"cell": 6}}


def sense_from_info(env, observation, info):
    return {
        "left": observation[:, 0] == 0,
        "right": observation[:, 0] == info["goal"]["cell"],
    }, observation


@pytest.mark.parametrize(
    "options",
    [
        lambda: {"labels": [[], "left", "right"]},
        lambda: {"world": line_world(Line, sense_line)},
        lambda: {
            "world": line_world(SyncVectorEnv([lambda: Reporting(Line())] * 3), sense_from_info)
        },
    ],
)
def test_a_formula_rewards_the_users_own_environment(options):
    env = package.FormulaReward(Reporting(Line()), "!left U right", **options())
    for action, reward in [(1, 1), (0, -1)]:
        env.reset(seed=0)
        while not (step := env.step(action))[2]:
            assert step[1] == 0
        assert step[1] == reward


def test_a_formula_reward_says_where_labels_come_from():
    with pytest.raises(package.InputError, match="no attribute `labels`"):
        package.FormulaReward(Line(), "F right")
    with pytest.raises(package.InputError, match=r'no info\["label"\]'):
        package.FormulaReward(Line(), "F right", labels=[[], "right"]).reset()
