import csv
import os
import re
import signal
import statistics
import subprocess
from pathlib import Path

import pytest
from loopback import on_loopback

STUDY = """
methods = ["genz", "deepltl"]
worlds = ["letter"]
seeds = 3
preset = "quick"
set = { decisions = 2e5 }
suites = ["tasks.txt"]
episodes = 40
"""


@pytest.fixture(autouse=True)
def files(tmp_path):
    (tmp_path / "study.toml").write_text(STUDY)
    (tmp_path / "tasks.txt").write_text("group = errands\nF a\n!b U c\n")


def rows_of(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def stamps(folder):
    return {path: path.stat().st_mtime_ns for path in folder.glob("jobs/**/*.*")}


def test_the_tables_hold_the_means_of_what_run_gives(genz, tmp_path):
    tables = genz("study", "study.toml", "--out", "out").stdout
    assert tables == (tmp_path / "out/tables.md").read_text()
    rows = [row for row in rows_of(tmp_path / "out/results.csv") if row["method"] == "genz"]

    train = ["train", "--world", "letter", "--preset", "quick", "--set", "decisions=2e5"]
    genz(*train, "--seed", 2, "--out", "run")
    alone = genz.json(
        "run", "!b U c", "--world", "letter", "--policy", "run", "--seed", 2, "--episodes", 40
    )
    assert float(rows[3]["steps"]) == alone["steps"]

    means = [
        statistics.mean(float(row["steps"]) for row in rows[first : first + 2])
        for first in (0, 2, 4)
    ]
    cell = f"{statistics.mean(means):.2f} ± {4.303 * statistics.stdev(means) / 3**0.5:.2f}"
    for name in ("tables.md", "tables.tex", "report.html"):
        assert cell in (tmp_path / "out" / name).read_text()


def test_only_what_is_missing_or_changed_is_done(genz, tmp_path):
    study = ["study", "study.toml", "--out", "out"]
    genz(*study)
    kept = stamps(tmp_path / "out")
    assert "job" not in genz(*study).stderr

    for change, trainings in [
        (lambda: (tmp_path / "tasks.txt").write_text("F d"), 0),
        (lambda: (tmp_path / "study.toml").write_text(STUDY.replace("= 40", "= 41")), 0),
        (lambda: (tmp_path / "study.toml").write_text(STUDY.replace("2e5", "1e5")), 6),
    ]:
        before = (tmp_path / "out/results.csv").read_text()
        change()
        genz(*study)
        added = [path.name for path in stamps(tmp_path / "out").keys() - kept.keys()]
        assert added.count("policy.safetensors") == trainings
        assert sum(name.endswith(".json") for name in added) == 6
        assert kept.items() <= stamps(tmp_path / "out").items()
        assert (tmp_path / "out/results.csv").read_text() != before
        kept = stamps(tmp_path / "out")


def test_a_failed_job_is_reported_and_the_rest_go_on(genz, tmp_path):
    settings = (
        '[[settings]]\nname = "wild"\nset = {learning_rate = 1e30}\n[[settings]]\nname = "tame"'
    )
    (tmp_path / "study.toml").write_text(STUDY.replace("= 3", "= 1") + settings)
    result = genz("study", "study.toml", "--out", "out", status=1)
    assert "2 of 4 jobs failed" in result.stderr
    assert "GenZ-LTL in letter, seed 1 (wild): training diverged" in result.stdout
    assert {row["setting"] for row in rows_of(tmp_path / "out/results.csv")} == {"tame"}


def test_names_stay_text_in_the_csv_and_the_tables(genz, tmp_path):
    name = '=1+1, "x" | <b> 50% \\input{y}'
    (tmp_path / "study.toml").write_text(
        STUDY.replace("= 3", "= 1") + f"[[settings]]\nname = '{name}'"
    )
    tables = genz("study", "study.toml", "--out", "out").stdout
    for file in ("results.csv", "curves.csv"):
        assert {row["setting"] for row in rows_of(tmp_path / "out" / file)} == {"'" + name}
    assert r"\| \<b\> 50% \\input" in tables
    assert r"50\% \textbackslash{}input\{y\}" in (tmp_path / "out/tables.tex").read_text()


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"deepltl"', '"deeplt"', "did you mean 'deepltl'"),
        ("episodes", "episode", "did you mean 'episodes'"),
        ("decisions", "decision", "did you mean 'decisions'"),
        ('["letter"]', '["zones"]', "tasks.txt:2"),
        ("seeds = 3", "seeds = [1, 1]", "listed twice"),
        ("seeds = 3", "version = 2", "upgrade genz"),
    ],
)
def test_a_mistake_is_refused_before_anything_runs(genz, tmp_path, old, new, cause):
    (tmp_path / "study.toml").write_text(STUDY.replace(old, new))
    assert cause in genz.refusal("study", "study.toml", "--out", "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("name", ["results.csv", "curves.csv", "tables.md", "report.html"])
def test_the_users_own_files_are_not_replaced(genz, tmp_path, name):
    (tmp_path / name).write_text("mine")
    assert "would be replaced" in genz.refusal("study", "study.toml", "--out", ".")
    (tmp_path / "jobs").mkdir()
    assert "would be replaced" in genz.refusal("study", "study.toml", "--out", ".")


def test_eval_and_study_average_a_group_alike(genz, tmp_path):
    (tmp_path / "tasks.txt").write_text(
        "group = mixed\nF a\nGF b & GF c\ngroup = hopeless\nF a\nhorizon = 1\nF(b & F(c & F d))"
    )
    (tmp_path / "study.toml").write_text(STUDY.replace("= 3", "= 1").replace(', "deepltl"', ""))
    study = genz("study", "study.toml", "--out", "out").stdout
    (run,) = tmp_path.glob("out/jobs/*/run")
    options = ["--world", "letter", "--policy", run, "--seed", 1, "--episodes", 40]
    table = genz("eval", "tasks.txt", *options).stdout
    reaching = f"{genz.json('run', 'F a', *options)['steps']:.2f}"
    for group, steps in [("mixed", reaching), ("hopeless", "–")]:
        assert re.search(rf"\| {group} \|.* \| {steps} \|\n", study)
        assert re.search(rf"\n{group} [^]]*][^]]*] +{steps}", table)


def test_sampled_formulas_have_their_depth_and_follow_the_seed(genz, tmp_path):
    def sample(seed):
        return genz(
            "sample", "--world", "letter", "--depth", 1, 9, "--count", 4, "--seed", seed
        ).stdout

    assert sample(1) == sample(1) != sample(2)
    (tmp_path / "deep.txt").write_text(sample(1))
    tasks = genz.json("eval", "deep.txt", "--world", "letter", "--episodes", 20)["tasks"]
    depths = [task["formula"].count("U") + task["formula"].count("F") for task in tasks]
    assert depths == [1] * 4 + [9] * 4
    assert min(task["success"] for task in tasks) == 1


def start_ranks(root, folder):
    launcher = [root / ".env/bin/mpiexec", "-launcher", "fork", "-hosts", "127.0.0.1", "-n", "3"]
    return subprocess.Popen(
        on_loopback(*launcher, root / "build/genz", "study", "study.toml", "--out", "shared"),
        cwd=folder,
        env=os.environ | {"UCX_TLS": "self,sm"},
        stdout=subprocess.PIPE,
        text=True,
    )


def leaves_below(pid):
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    return [leaf for child in children for leaf in leaves_below(int(child))] or [pid]


def test_ranks_give_the_local_results_even_after_one_is_killed(genz, root, tmp_path):
    (tmp_path / "study.toml").write_text(STUDY.replace("= 3", "= 6"))
    local = genz("study", "study.toml", "--out", "local").stdout

    launcher = start_ranks(root, tmp_path)
    genz.wait_for("shared/jobs/*/*.json", launcher)
    ranks = leaves_below(launcher.pid)
    assert len(ranks) == 3
    os.kill(ranks[1], signal.SIGKILL)
    launcher.communicate()
    assert launcher.returncode != 0
    finished = {path: path.stat().st_mtime_ns for path in tmp_path.glob("shared/jobs/*/*.json")}
    assert len(finished) < 12

    launcher = start_ranks(root, tmp_path)
    assert launcher.communicate()[0] == local.replace("--out local", "--out shared")
    assert launcher.returncode == 0
    assert finished.items() <= stamps(tmp_path / "shared").items()
    for policy in tmp_path.glob("local/jobs/*/run/policy.safetensors"):
        assert (
            policy.read_bytes()
            == (tmp_path / "shared" / policy.relative_to(tmp_path / "local")).read_bytes()
        )
    assert rows_of(tmp_path / "shared/results.csv") == rows_of(tmp_path / "local/results.csv")
