"""Studies that name Python code, and the budgets and protocol of any study."""

import csv
import subprocess
import sys

import pytest
from loopback import on_loopback

import genz as package

CODE = """
import genz

def belts():
    return genz.benchmarks.conveyor(2)

class Leftward:
    def act(self, batch):
        assert batch.observation.shape[1:] == (5,)
        return [0] * len(batch)
"""
STUDY = """
worlds = ["mine:belts"]
policies = { leftward = "mine:Leftward" }
methods = ["genz", "deepltl"]
budget = { steps = 8000 }
set = { rollout = 16, trunk = [16] }
suites = ["tasks.txt"]
episodes = 4
"""


@pytest.fixture(autouse=True)
def files(tmp_path):
    for name, text in [
        ("mine.py", CODE),
        ("study.toml", STUDY),
        ("tasks.txt", "F left_end\nF right_end"),
    ]:
        (tmp_path / name).write_text(text)
    yield
    sys.modules.pop("mine", None)


def command(root, folder, out, launcher=(), status=0):
    result = subprocess.run(
        [*launcher, root / "build/genz", "study", "study.toml", "--out", out],
        cwd=folder,
        env={
            "GENZ_PYTHON": sys.executable,
            "PYTHONPATH": root / "build/python",
            "UCX_TLS": "self,sm",
            "PATH": "/usr/bin",
        },
        capture_output=True,
        text=True,
    )
    assert result.returncode == status, result.stderr
    return result


def rows_of(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def test_python_the_command_and_ranks_give_the_same_results(root, tmp_path):
    tables = str(package.study(tmp_path / "study.toml", out=tmp_path / "python"))
    rows = rows_of(tmp_path / "python/results.csv")
    assert [row["success"] for row in rows if row["method"] == "leftward"] == ["1", "0"]
    assert "| 4 | lookahead | off | 8000 steps |" in tables
    assert "of one seed, and have no interval" in tables
    assert "±" not in tables

    mpiexec = [root / ".env/bin/mpiexec", "-launcher", "fork", "-hosts", "127.0.0.1", "-n", "2"]
    for out, launcher in [("alone", []), ("ranks", on_loopback(*mpiexec))]:
        assert (
            command(root, tmp_path, out, launcher).stdout.count(
                f"genz study study.toml --out {out}"
            )
            == 1
        )
        assert rows_of(tmp_path / out / "results.csv") == rows


def test_each_method_spends_its_budget_and_has_a_curve_of_the_suite(tmp_path):
    package.study(tmp_path / "study.toml", out=tmp_path / "out")
    points, results = (rows_of(tmp_path / "out" / name) for name in ("held_out.csv", "results.csv"))
    for method in ("genz", "deepltl"):
        *earlier, last = (point for point in points if point["method"] == method)
        assert len(earlier) >= 3
        assert 8000 <= int(last["world_steps"]) <= 8000 + 64 * 16
        assert 2 * float(last["success"]) == sum(
            float(row["success"]) for row in results if row["method"] == method
        )


def test_changed_code_is_trained_again(tmp_path):
    for comment in ("", "", "# changed"):
        (tmp_path / "mine.py").write_text(CODE + comment)
        package.study(tmp_path / "study.toml", out=tmp_path / "out")
    assert len(list(tmp_path.glob("out/jobs/genz-*"))) == 2


def test_a_budget_in_seconds_ends_the_run_whatever_its_decisions():
    rows = []
    package.train(
        "letter",
        preset="quick",
        settings={"second_budget": 0.2, "decisions": 1},
        callback=rows.append,
    )
    assert rows[-2]["seconds"] < 0.2 <= rows[-1]["seconds"]


def test_a_run_under_a_budget_of_steps_resumes_to_the_same_weights(tmp_path):
    def interrupt(row):
        if row["world_steps"] > 60_000:
            raise KeyboardInterrupt

    options = {"preset": "quick", "settings": {"step_budget": 100_000, "checkpoints": 4}}
    package.train("letter", out=tmp_path / "whole", **options)
    with pytest.raises(KeyboardInterrupt):
        package.train("letter", out=tmp_path / "parts", callback=interrupt, **options)
    package.train("letter", out=tmp_path / "parts", resume=True, **options)
    assert (
        len({(tmp_path / run / "policy.safetensors").read_bytes() for run in ("whole", "parts")})
        == 1
    )


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("mine:belts", "mine:belt", "cannot import mine:belt"),
        ("mine:belts", "mine:Leftward", "must be a genz.GymWorld"),
        ("steps = 8000", "steps = 1, seconds = 1", "either 'steps' or 'seconds'"),
    ],
)
def test_a_mistake_is_refused_before_anything_runs(root, tmp_path, old, new, cause):
    (tmp_path / "study.toml").write_text(STUDY.replace(old, new))
    assert cause in command(root, tmp_path, "out", status=2).stderr
    assert not (tmp_path / "out").exists()
