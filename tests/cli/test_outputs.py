"""What a command writes never destroys a file that it was not asked to replace."""

import json
import os
import shutil
import struct
import subprocess

import pytest

import genz as package

TRAIN = ["train", "--world", "letter", "--preset", "quick", "--set", "decisions=1"]


def files_below(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def foreign_weights():
    header = json.dumps({"w": {"dtype": "F32", "shape": [1], "data_offsets": [0, 4]}}).encode()
    return struct.pack("<Q", len(header)) + header + bytes(4)


@pytest.mark.parametrize(
    "target",
    [
        "/dev/stdout",
        "/dev/stderr 2>&1",
        "/dev/fd/3 3>&1",
        "/proc/self/fd/7 7>&1",
        "/proc/thread-self/fd/1",
        "link",
        "log",
    ],
)
@pytest.mark.parametrize("redirection", [">>", ">"])
def test_a_trace_to_an_open_stream_keeps_all_else_in_it(root, tmp_path, target, redirection):
    (tmp_path / "link").symlink_to("/dev/stdout")
    script = f'{{ echo 1; "$0" run "F blue" --json --trace {target}; echo 2; }} {redirection} log'
    subprocess.run(["bash", "-ec", script, root / "build/genz"], cwd=tmp_path, check=True)
    first, episode, result, last = map(json.loads, (tmp_path / "log").read_text().splitlines())
    assert (first, episode["outcome"], result["success"], last) == (1, "satisfied", 1, 2)


@pytest.fixture
def inputs(root, tmp_path):
    (tmp_path / "robot.xml").write_text('<mujoco><include file="part.xml"/></mujoco>')
    shutil.copy(root / "robots/point.xml", tmp_path / "part.xml")
    (tmp_path / "world.toml").write_text(
        'kind = "zones"\nregions = [{name = "a"}]\n'
        'robot = {model = "robot.xml", body = "point", point_like = true}'
    )
    (tmp_path / "suite.txt").write_text("F a")
    (tmp_path / "run").mkdir()
    (tmp_path / "run/metrics.csv").write_text("decisions")
    shutil.copy(root / "policies/genz/zones.safetensors", tmp_path / "run/policy.safetensors")


@pytest.mark.parametrize(
    "name",
    [
        "world.toml",
        "robot.xml",
        "part.xml",
        "suite.txt",
        "run/policy.safetensors",
        "run/metrics.csv",
    ],
)
def test_no_output_replaces_an_input(genz, tmp_path, inputs, name):
    (tmp_path / "soft.svg").symlink_to(name)
    (tmp_path / "hard.svg").hardlink_to(tmp_path / name)
    before = files_below(tmp_path)
    command = ["eval", "suite.txt", "--world", "world.toml", "--policy", "run", "--episodes", 1]
    for output in [
        ["--trace", f"run/../{name}"],
        ["--trace", "hard.svg"],
        ["--picture", "soft.svg"],
    ]:
        assert "choose another name" in genz.refusal(*command, *output)
    assert files_below(tmp_path) == before


def test_nor_does_explain_or_python(genz, tmp_path, inputs):
    (tmp_path / "link.svg").symlink_to("world.toml")
    before = files_below(tmp_path)
    command = ["explain", "F a", "--world", "world.toml", "--picture", "link.svg"]
    assert "destroy the input world.toml" in genz.refusal(*command)
    policy = package.Policy.load(tmp_path / "run")
    with pytest.raises(package.InputError, match="holds trained weights"):
        package.run("F blue", policy=policy, trace=tmp_path / "run/policy.safetensors")
    assert files_below(tmp_path) == before


def test_a_trace_and_a_picture_cannot_meet_through_a_link(genz, tmp_path):
    (tmp_path / "link.svg").symlink_to("out")
    assert "same file" in genz.refusal("run", "F blue", "--trace", "out", "--picture", "link.svg")


def test_a_picture_to_a_closed_descriptor_never_lands_in_the_trace(genz):
    assert "not open" in genz.refusal("run", "F blue", "--trace", "out", "--picture", "/dev/fd/3")


@pytest.mark.parametrize("command", ["run", "explain"])
def test_a_picture_is_never_svg_under_another_formats_name(genz, tmp_path, command):
    assert "name it x.svg" in genz.refusal(command, "F blue", "--picture", "x.png")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["metrics.csv", "checkpoint.safetensors", "policy.safetensors"])
def test_training_replaces_no_file_of_another_program(genz, tmp_path, name):
    (tmp_path / name).write_bytes(b"epoch,loss\n" if name == "metrics.csv" else foreign_weights())
    before = files_below(tmp_path)
    for flags in ([], ["--resume"], ["--overwrite"]):
        assert name in genz.refusal(*TRAIN, "--out", ".", *flags)
    assert files_below(tmp_path) == before


def test_an_earlier_runs_metrics_are_replaced_only_when_asked(genz, root, tmp_path):
    (metrics,) = root.glob("tests/fixtures/version1/jobs/*/run/metrics.csv")
    shutil.copy(metrics, tmp_path)
    assert "--overwrite" in genz.refusal(*TRAIN, "--out", ".", "--resume")
    genz(*TRAIN, "--out", ".", "--overwrite")


def test_a_saved_policy_never_replaces_the_weights_of_another_program(root, tmp_path):
    (tmp_path / "theirs.safetensors").write_bytes(foreign_weights())
    policy = package.Policy.load(root / "policies/genz/zones.safetensors")
    with pytest.raises(package.InputError, match="genz did not write"):
        policy.save(tmp_path / "theirs.safetensors", overwrite=True)
    assert (tmp_path / "theirs.safetensors").read_bytes() == foreign_weights()


def test_replaced_files_keep_their_permissions(genz, tmp_path):
    def write():
        genz(*TRAIN, "--out", ".", "--overwrite")
        genz("run", "F blue", "--trace", "trace.jsonl", "--picture", "picture.svg")
        genz("export", "F blue", "--out", ".", "--overwrite")

    write()
    modes = dict(zip(tmp_path.iterdir(), [0o600, 0o664, 0o640] * 2 + [0o666], strict=True))
    for path, mode in modes.items():
        os.chmod(path, mode)
    write()
    assert {path: path.stat().st_mode & 0o777 for path in tmp_path.iterdir()} == modes


def test_an_export_leaves_no_table_of_an_earlier_one(genz, tmp_path):
    genz("export", "F blue", "--out", ".")
    genz("export", "--world", "letter", "--out", ".", "--overwrite")
    assert [path.name for path in tmp_path.iterdir()] == ["policy.onnx"]

    genz("export", "F blue", "--out", ".", "--overwrite")
    (tmp_path / "policy.onnx").unlink()
    assert "mission.json exists" in genz.refusal("export", "--world", "letter", "--out", ".")

    (tmp_path / "mission.json").write_text("mine")
    genz("export", "--out", ".", "--overwrite")
    assert (tmp_path / "mission.json").read_text() == "mine"
