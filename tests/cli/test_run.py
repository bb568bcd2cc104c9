import math
import xml.etree.ElementTree as ElementTree

import pytest

HEADLINE = "!yellow U (blue & F green)"
SVG = "{http://www.w3.org/2000/svg}"


def test_the_first_command_prints_and_draws_the_result(genz):
    output = genz("run", HEADLINE).stdout
    assert "!yellow U (blue & (F green))" in output
    assert "satisfied after" in output
    assert "• reach blue, avoid yellow" in output
    assert "bbb" in output


def test_json_has_the_fields_of_the_contract(genz):
    result = genz.json("run", HEADLINE, "--episodes", 200, "--seed", 5)
    assert (result["formula"], result["world"], result["episodes"]) == (HEADLINE, "zones", 200)
    assert result["success"] >= 0.98
    assert result["violation"] <= 0.02
    assert 100 < result["steps"] < 200
    assert result["visits"] is None


def test_a_recurring_formula_has_visits_and_no_success(genz):
    result = genz.json("run", "GF a & GF b", "--world", "letter", "--episodes", 20)
    assert result["success"] is None
    assert result["visits"] > 8


def test_a_grid_trace_replays(genz):
    for episode in genz.trace("run", "F(a & F b)", "--world", "letter", "--episodes", 20):
        grid, (row, column) = episode["layout"]["grid"], episode["layout"]["start"]
        symbols = [grid[row][column]]
        for action in episode["actions"]:
            down, right = [(-1, 0), (1, 0), (0, -1), (0, 1)][action]
            row, column = (row + down) % 7, (column + right) % 7
            symbols.append(grid[row][column])
        assert episode["labels"] == [[] if symbol == "." else [symbol] for symbol in symbols]
        assert episode["outcome"] == "satisfied"


def test_a_zone_trace_is_consistent(genz):
    episodes = genz.trace("run", HEADLINE, "--episodes", 20)
    assert [episode["episode"] for episode in episodes] == list(range(20))
    for episode in episodes:
        assert len(episode["states"]) == len(episode["labels"]) == len(episode["actions"]) + 1
        assert episode["states"][0] == [*episode["layout"]["start"], 0, 0, 0]
        assert all(abs(control) <= 1 for action in episode["actions"] for control in action)
        for state, label in zip(episode["states"], episode["labels"], strict=True):
            zones = episode["layout"]["zones"]
            assert label == [
                zone["name"]
                for zone in zones
                if math.dist(state[:2], (zone["x"], zone["y"])) <= zone["radius"]
            ]


def test_eval_shows_the_paper_beside_our_figures(genz):
    table = genz("eval", "paper", "--world", "letter", "--episodes", 20).stdout
    assert any(
        line.startswith("phi1–4") and line.endswith("steps 7.22") for line in table.splitlines()
    )
    tasks = genz.json("eval", "paper", "--episodes", 4)["tasks"]
    assert [task["name"] for task in tasks] == [f"phi{n}" for n in range(9, 17)] + [
        "psi4",
        "psi5",
        "psi6",
    ]
    assert tasks[-1]["horizon"] == 10_000


def test_a_suite_reads_the_same_as_windows_saves_it(genz, tmp_path):
    (tmp_path / "clean.txt").write_text("first: F blue\ngreen => F yellow\n")
    (tmp_path / "saved.txt").write_bytes(
        "\ufeff# mine\r\n\r\n first : F blue # near\r\n\u00a0\r\ngreen => F yellow".encode()
    )
    clean = genz.json("eval", "clean.txt", "--episodes", 20)
    assert [task["name"] for task in clean["tasks"]] == ["first", "2"]
    assert genz.json("eval", "saved.txt", "--episodes", 20) == clean


def test_a_picture_is_animated_and_keeps_names_as_text(genz, tmp_path):
    name = "<script>&é"
    (tmp_path / "odd.toml").write_text(f"kind = 'zones'\nregions = [{{name = '{name}'}}]")
    for command in ["run", "explain"]:
        genz(command, f'F "{name}"', "--world", "odd.toml", "--picture", f"{command}.svg")
        picture = ElementTree.parse(tmp_path / f"{command}.svg")
        assert name in [text.text for text in picture.iter(SVG + "text")]
        assert not list(picture.iter(SVG + "script"))
    assert list(ElementTree.parse(tmp_path / "run.svg").iter(SVG + "animateTransform"))


def test_a_picture_shows_routes_hazards_and_the_scale(genz, tmp_path):
    genz("run", "!lava U goal", "--world", "hard-cup", "--episodes", 6, "--picture", "cup.svg")
    picture = ElementTree.parse(tmp_path / "cup.svg")
    words = [text.text for text in picture.iter(SVG + "text")]
    assert {"route", "lava"} <= set(words)
    assert any(word.endswith(" m") for word in words)
    assert list(picture.iter(SVG + "polyline"))
    assert {circle.get("fill") for circle in picture.iter(SVG + "circle")} >= {"url(#hazard)"}


def test_the_shield_reports_its_steps_and_can_be_turned_off(genz):
    command = ["run", "GF goal & GF home & G !lava", "--world", "hard-walkers", "--episodes", 200]
    shielded, bare = genz.json(*command), genz.json(*command, "--no-shield")
    assert (shielded["violation"], bare["interventions"]) == (0, 0)
    assert shielded["interventions"] > 0
    assert bare["violation"] > 0
    assert any(episode.get("shielded") for episode in genz.trace(*command[:-1], 5))


def test_explain_lists_the_subgoals(genz):
    output = genz("explain", "(!yellow U (green | blue)) & G(green => F magenta)").stdout
    assert "reach green, avoid yellow" in output
    assert "reach blue, avoid yellow" in output


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run", "F (blue"], "never closed"),
        (["run", "F bleu"], "did you mean 'blue'?"),
        (["run", "F(blue & green)"], "unsatisfiable"),
        (["run", "F blue", "--world", "zone"], "did you mean 'zones'?"),
        (["run", "F blue", "--planner", "optimal"], "searches grids"),
        (["run", "F blue", "--episodes", "0"], "--episodes"),
        (["run", "F blue", "--seed", "-1"], "--seed"),
        (["run", "F blue", "--policy", "missing"], "cannot read missing"),
        (["run", "F blue", "--trace", "no/such/folder"], "cannot write"),
        (["eval", "missing.txt"], "neither a file nor a built-in suite"),
        (
            ["train", "--world", "zones", "--out", "run", "--set", "epoch=3"],
            "did you mean 'epochs'?",
        ),
        (["train", "--world", "zones", "--out", "run", "--set", "worlds=6"], "a multiple of"),
        (["walk"], "walk"),
    ],
)
def test_bad_input_exits_2_and_names_the_cause(genz, arguments, cause):
    assert cause in genz.refusal(*arguments)


def test_a_mistake_in_a_suite_gives_its_line_and_spares_the_old_trace(genz, tmp_path):
    (tmp_path / "suite.txt").write_text("F blue\n\nF gren\n")
    (tmp_path / "old.jsonl").write_text("kept")
    message = genz.refusal("eval", "suite.txt", "--trace", "old.jsonl")
    assert "suite.txt:3:" in message
    assert "  F gren\n    ^^^^" in message
    assert (tmp_path / "old.jsonl").read_text() == "kept"


@pytest.mark.parametrize("option", ["--policy", "--world", "--trace", "--picture", "--seed"])
def test_an_unset_variable_does_not_mean_the_default(genz, option):
    assert option in genz.refusal("run", "F blue", option, "")


def test_a_trace_and_a_picture_cannot_share_a_file(genz):
    assert "same file" in genz.refusal("run", "F blue", "--trace", "out", "--picture", "./out")
