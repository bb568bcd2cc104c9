"""What users stored with a released format version must go on opening."""

import shutil

import pytest

import genz as package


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
    genz("train", *world, "--preset", fixtures / "recipe.toml", "--out", "run", "--resume")
    assert (tmp_path / "run/policy.safetensors").read_bytes() == (
        fixtures / "policy.safetensors"
    ).read_bytes()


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


def test_a_study_of_version_1_opens_with_nothing_done_again(genz, root, tmp_path):
    shutil.copytree(root / "tests/fixtures/version1", tmp_path, dirs_exist_ok=True)
    stored = (tmp_path / "results.csv").read_text()
    (tmp_path / "results.csv").unlink()
    assert "job" not in genz("study", "study.toml", "--out", ".").stderr
    assert (tmp_path / "results.csv").read_text() == stored


def test_a_custom_policy_of_version_1_still_acts_the_same(root):
    agent = package.Agent("F up", policy=root / "tests/fixtures/version1/custom-policy.safetensors")
    assert agent.step([0, 1, 2], [], [[0]]).action == pytest.approx([0.03428674], abs=1e-5)
