import doctest
import os
import signal
import subprocess
import sys
import threading

import pytest

import genz as package

SHORT = {"preset": "quick", "settings": {"decisions": 4e5}}


def test_run_gives_what_the_command_gives(genz):
    result = package.run("F blue", world="zones", episodes=500, seed=5)
    assert result.record == genz.json("run", "F blue", "--episodes", 500, "--seed", 5)
    assert result.success == result.record["success"] > 0.99
    assert repr(result) == genz("run", "F blue", "--episodes", 500, "--seed", 5).stdout.rstrip()
    assert result._repr_svg_().count("satisfied after") == 6


def test_a_suite_converts_to_pandas():
    frame = package.evaluate("paper", world="letter", episodes=20).to_pandas()
    assert list(frame["name"])[:2] == ["phi1", "phi2"]
    assert frame["outcomes_satisfied"][0] == 20
    assert frame["success"].isna().sum() == 3


def test_train_gives_the_commands_bits_and_a_policy_that_runs(genz, tmp_path):
    rows = []
    policy = package.train("letter", **SHORT, callback=rows.append)
    assert rows[-1]["success"] > 0.95 > rows[0]["success"]
    assert package.run("F a", world="letter", policy=policy, episodes=50).success == 1

    genz(
        "train", "--world", "letter", "--preset", "quick", "--set", "decisions=4e5", "--out", "run"
    )
    assert (
        policy.save(tmp_path / "mine").read_bytes()
        == (tmp_path / "run/policy.safetensors").read_bytes()
    )
    with pytest.raises(package.InputError, match="exists already"):
        policy.save(tmp_path / "mine")


def test_an_exception_in_a_callback_stops_training_and_the_checkpoint_survives(tmp_path):
    def fail_late(metrics):
        if metrics["decisions"] > 2e5:
            raise ZeroDivisionError

    arguments = {"preset": "quick", "settings": {"decisions": 4e5, "checkpoints": 10}}
    with pytest.raises(ZeroDivisionError):
        package.train("letter", **arguments, out=tmp_path, callback=fail_late)
    rows = []
    package.train("letter", **arguments, out=tmp_path, resume=True, callback=rows.append)
    assert rows[0]["decisions"] > 1.5e5


def test_tensorboard_gets_the_metrics(tmp_path):
    with package.TensorBoard(tmp_path) as log:
        package.train("letter", **SHORT, callback=log)
    (events,) = tmp_path.iterdir()
    assert events.read_bytes().count(b"approximate_kl") > 50


@pytest.mark.parametrize(
    "endless",
    [
        lambda: package.run("GF blue & GF green", episodes=10**9),
        lambda: package.train("zones", settings={"decisions": 1e12}),
    ],
)
def test_long_calls_let_other_threads_run_and_stop_on_ctrl_c(endless):
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        endless()


def test_errors_carry_the_command_lines_messages(genz):
    with pytest.raises(package.InputError) as caught:
        package.run("F bleu")
    assert f"genz: {caught.value}\n" == genz.refusal("run", "F bleu")
    for options, cause in [
        ({"episodes": 0}, "episodes"),
        ({"seed": -1}, "seed"),
        ({"planner": "gredy"}, "'greedy'"),
    ]:
        with pytest.raises(package.InputError, match=cause):
            package.run("F blue", **options)
    with pytest.raises(TypeError, match="unknown option 'episode'"):
        package.run("F blue", episode=3)


def test_the_monitor_agrees_with_a_logged_trace(genz):
    formula = "GF a & GF b & G !c"
    monitor = package.Monitor(formula, world="letter")
    for episode in genz.trace("run", formula, "--world", "letter", "--episodes", 5):
        assert monitor.check(episode["labels"]) == episode["outcome"]
        assert monitor.visits == episode["visits"] > 0
    assert monitor.step("c") == "violated"
    with pytest.raises(package.InputError, match="not one that can occur"):
        monitor.step({"a", "b"})


def test_explain_prints_and_draws(genz):
    explanation = package.explain("!yellow U blue")
    assert repr(explanation) == genz("explain", "!yellow U blue").stdout.rstrip()
    assert explanation._repr_svg_().startswith("<svg")


@pytest.mark.parametrize("module", [package, package.formulas, package.deployment])
def test_the_docstrings_examples_hold(module):
    outcome = doctest.testmod(module)
    assert outcome.attempted > 0
    assert outcome.failed == 0


def test_a_study_and_the_comparison_methods_run_from_python(tmp_path):
    formulas = package.sample_formulas(2, world="letter", count=3)
    (tmp_path / "tasks.txt").write_text("\n".join(formulas))
    (tmp_path / "study.toml").write_text(
        'worlds = "letter"\nsuites = "tasks.txt"\npreset = "quick"'
    )
    result = package.study(tmp_path / "study.toml", out=tmp_path / "out")
    assert result.failures == []
    assert result.to_pandas()["formula"].tolist() == formulas

    policy = package.train("letter", method="deepltl", preset="quick")
    assert policy.method == "deepltl"
    assert package.run("!a U b", world="letter", policy=policy, episodes=100).success > 0.9
    assert package.run("F blue", method="gcrl").record["method"] == "gcrl"


@pytest.mark.parametrize("episodes", [1, 10**7])
def test_python_can_exit_while_a_daemon_thread_is_running(episodes):
    script = f"""
import threading, time, genz
def work():
    while True:
        genz.run("F blue", episodes={episodes})
threading.Thread(target=work, daemon=True).start()
time.sleep(0.2)
"""
    for _ in range(3):
        assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0
