import random
import re
import signal
import subprocess
import time

import pytest

TRAIN = ["train", "--world", "letter", "--preset", "quick", "--set", "trunk=[32]"]


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_hundred_kills_at_random_moments_change_nothing(genz, tmp_path):
    command = [*TRAIN, "--set", "decisions=6e5", "--set", "checkpoints=40", "--resume", "--out"]
    start = time.monotonic()
    genz(*command, "whole")
    seconds = time.monotonic() - start
    whole = files_in(tmp_path / "whole")

    chance, kills, runs = random.Random(1), 0, 0
    while kills < 100:
        runs += 1
        status = None
        while status != 0:
            process = genz.start(*command, f"run{runs}", "--threads", chance.choice([1, 2]))
            time.sleep(chance.uniform(0, seconds / 2))
            sent = chance.choice([signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
            process.send_signal(sent)
            stderr = process.communicate()[1]
            status = process.returncode
            assert status in (0, -sent), stderr
            kills += status != 0
        resumed = files_in(tmp_path / f"run{runs}")
        assert resumed.keys() == whole.keys()
        assert resumed["policy.safetensors"] == whole["policy.safetensors"]
        assert resumed["metrics.csv"].count(b"\n") == whole["metrics.csv"].count(b"\n")


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_trace_leaves_the_old_one_and_nothing_else(genz, tmp_path, sent):
    (tmp_path / "trace.jsonl").write_text("old")
    process = genz.start("run", "F blue", "--episodes", 10**9, "--trace", "trace.jsonl")
    try:
        genz.wait_for("*.partial", process)
    finally:
        process.send_signal(sent)
        process.communicate()
    assert process.returncode == -sent
    assert files_in(tmp_path) == {"trace.jsonl": b"old"}


def test_two_runs_aimed_at_one_folder_do_not_mix(genz):
    first = genz.start(*TRAIN, "--set", "decisions=1e9", "--set", "checkpoints=1e4", "--out", "run")
    try:
        genz.wait_for("run/checkpoint.safetensors", first)
        assert "another run is writing" in genz.refusal(*TRAIN, "--out", "run", "--overwrite")
        assert first.poll() is None
    finally:
        first.kill()
        first.communicate()


def test_two_processes_fill_the_cache_once(genz, root):
    world = root / "examples/corridor.toml"
    command = ["run", "F key", "--world", world, "--method", "gcrl", "--json"]
    outputs = [process.communicate() for process in [genz.start(*command), genz.start(*command)]]
    assert outputs[0][0] == outputs[1][0] != ""
    assert sum("training one" in stderr for _, stderr in outputs) == 1


@pytest.mark.parametrize(
    ("mishap", "status", "cause"),
    [
        ("! cat /dev/zero > disk/filler", 1, "No space left on device"),
        ("mount -o remount,ro,bind disk", 2, "Read-only file system"),
    ],
)
def test_a_full_or_unwritable_disk_damages_nothing(genz, root, tmp_path, mishap, status, cause):
    genz(*TRAIN, "--set", "decisions=1e5", "--out", "before")
    # The small disk is mounted where only this script sees it.
    script = f"""
        mkdir disk && mount -t tmpfs -o size=1m none disk || exit 99
        cp -r before disk/run && {mishap} || exit 99
        "$@" --resume || exit 98
        "$@" --overwrite --seed 2
        status=$?
        cp -r disk/run after
        exit $status
    """
    command = [root / "build/genz", *TRAIN, "--set", "decisions=1e5", "--out", "disk/run"]
    result = subprocess.run(
        ["unshare", "-rm", "bash", "-c", script, "bash", *command],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert result.returncode == status, result.stderr
    assert re.search(rf"(checkpoint\.safetensors|metrics\.csv): {cause}", result.stderr)
    assert files_in(tmp_path / "after") == files_in(tmp_path / "before")


def test_a_diverged_run_never_saves_its_ruined_weights(genz, tmp_path):
    genz(*TRAIN, "--set", "decisions=1e5", "--out", "run")
    good = files_in(tmp_path / "run")
    # One update a checkpoint, so that no later gradient gives the blow-up away.
    settings = ["learning_rate=1e20", "epochs=1", "minibatch=4096", "checkpoints=1000"]
    wild = [word for setting in settings for word in ("--set", setting)]
    assert "diverged" in genz(*TRAIN, *wild, "--out", "run", "--overwrite", status=1).stderr
    assert files_in(tmp_path / "run") == good


def test_a_refused_resume_names_the_settings_that_the_run_had(genz):
    genz(*TRAIN, "--set", "decisions=1e5", "--out", "run")
    refusal = genz.refusal(*TRAIN, "--set", "decisions=1e4", "--out", "run", "--resume")
    assert refusal.splitlines()[1:] == ["  it had decisions = 100000"]
