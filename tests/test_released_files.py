"""What users stored with a released format version must go on opening."""

import csv
import json
import shutil

import pytest

import genz as package


def parts_of(path):
    data = path.read_bytes()
    end = 8 + int.from_bytes(data[:8], "little")
    return json.loads(data[8:end]), data[end:]


def test_files_of_format_version_1_still_open(genz, root, tmp_path):
    fixtures = root / "tests/fixtures/version1"
    world = ["--world", fixtures / "world.toml"]
    assert (
        genz.json("run", "F goal", *world, "--policy", fixtures, "--episodes", 50)["success"] == 1
    )
    (tmp_path / "run").mkdir()
    (tmp_path / "run/checkpoint.safetensors").write_bytes(
        (fixtures / "checkpoint.safetensors").read_bytes()
    )
    genz("train", *world, "--out", "run", "--resume")  # with its own recipe, whatever the presets
    weights = parts_of(fixtures / "policy.safetensors")[1]
    world_file = (fixtures / "world.toml").read_bytes()
    assert parts_of(tmp_path / "run/policy.safetensors")[1] == weights + world_file
    checkpoint = tmp_path / "new/checkpoint.safetensors"
    genz("train", *world, "--preset", fixtures / "recipe.toml", "--out", "new")
    assert parts_of(checkpoint)[0]["__metadata__"]["engine_version"] == package.__version__


@pytest.mark.parametrize(
    ("method", "action"),
    [
        ("ltl2action", [-0.00217901, -0.01749986]),
        ("gcrl", [0.1, -1]),
        ("deepltl", [0.00320867, 0.03025046]),
        ("rad", [-0.00473502, 0.04416946]),
    ],
)
def test_the_other_methods_policies_of_version_1_still_act_the_same(genz, root, method, action):
    policy = root / f"tests/fixtures/version1/{method}-policy.safetensors"
    (episode,) = genz.trace("run", "!blue U green", "--policy", policy, "--horizon", 1)
    assert episode["actions"] == [pytest.approx(action, abs=1e-5)]


@pytest.mark.parametrize("checkpoint", [True, False])
def test_an_older_study_keeps_its_jobs_and_is_evaluated_again(genz, root, tmp_path, checkpoint):
    shutil.copytree(root / "tests/fixtures/version1", tmp_path, dirs_exist_ok=True)
    if not checkpoint:
        next(tmp_path.glob("jobs/*/run/checkpoint.safetensors")).unlink()
    stored = {path: path.read_bytes() for path in tmp_path.glob("jobs/**/*.*")}
    (old,) = csv.DictReader((tmp_path / "results.csv").read_text().splitlines())

    assert "job 1 of 1" in genz("study", "study.toml", "--out", ".").stderr
    assert {path: path.read_bytes() for path in stored} == stored
    (added,) = set(tmp_path.glob("jobs/**/*.*")) - stored.keys()
    versions = {"engine_version": package.__version__, "policy_version": None}
    assert versions.items() <= json.loads(added.read_text())["tasks"][0].items()
    (new,) = csv.DictReader((tmp_path / "results.csv").read_text().splitlines())
    assert new == old | versions | {"policy_version": ""}
    for name in ("report.html", "tables.md", "tables.tex"):
        words = f"by genz {package.__version__}, with policies trained by a genz before 0.3.0."
        assert words in (tmp_path / name).read_text()
    assert "job" not in genz("study", "study.toml", "--out", ".").stderr


def test_a_policy_that_the_last_release_cached_still_runs(genz, root):
    fixtures = root / "tests/fixtures/version1"
    (cached,) = (fixtures / "cache").iterdir()
    options = ["--world", fixtures / "world.toml", "--policy", cached, "--episodes", 50]
    assert genz.json("run", "F goal", *options)["success"] == 1


def test_a_custom_policy_of_version_1_still_acts_the_same(root):
    agent = package.Agent("F up", policy=root / "tests/fixtures/version1/custom-policy.safetensors")
    assert agent.step([0, 1, 2], [], [[0]]).action == pytest.approx([0.03428674], abs=1e-5)
