"""A policy file carries its world."""

import shutil
import struct

import pytest

QUICK = ("--preset", "quick", "--set", "decisions=1")


@pytest.mark.parametrize(("world", "formula"), [("office", "F coffee"), ("yard", "true")])
def test_the_policy_alone_is_enough(genz, root, tmp_path, world, formula):
    file = shutil.copy(root / f"examples/{world}.toml", tmp_path)
    genz("train", "--world", file, *QUICK, "--out", "run")
    named = genz.trace("run", formula, "--world", file, "--policy", "run", "--episodes", 3)
    (tmp_path / f"{world}.toml").unlink()
    assert genz.trace("run", formula, "--policy", "run", "--episodes", 3) == named
    assert genz.json("run", formula, "--policy", "run")["world"] == f"{world}.toml"


def test_it_carries_a_robots_model_with_its_includes_and_meshes(genz, root, tmp_path):
    for folder in ("project/worlds", "project/robot/meshes"):
        (tmp_path / folder).mkdir(parents=True)
    corners = [(0, 0, 0), (0.1, 0, 0), (0, 0.1, 0), (0, 0, 0.1)]
    faces = [(0, 2, 1), (0, 1, 3), (0, 3, 2), (1, 2, 3)]
    facets = [[number for corner in face for number in corners[corner]] for face in faces]
    (tmp_path / "project/robot/meshes/hull.stl").write_bytes(
        struct.pack("<80xI", 4) + b"".join(struct.pack("<12x9f2x", *one) for one in facets)
    )
    shutil.copy(root / "robots/car.xml", tmp_path / "project/robot")
    (tmp_path / "project/robot/main.xml").write_text(
        '<mujoco><compiler meshdir="meshes"/><include file="car.xml"/>'
        '<asset><mesh file="hull.stl"/></asset></mujoco>'
    )
    text = (root / "worlds/zones-car.toml").read_text()
    world = tmp_path / "project/worlds/world.toml"
    world.write_text(text.replace('model = "car"', 'model = "../robot/main.xml"'))
    genz("train", "--world", world, *QUICK, "--out", "run")
    options = ("run", "F blue", "--policy", "run", "--horizon", 20)
    named = genz.trace(*options, "--world", world)
    shutil.rmtree(tmp_path / "project")
    assert genz.trace(*options) == named


def test_a_built_in_world_is_found_by_its_name(genz):
    genz("train", "--world", "letter", *QUICK, "--out", "run")
    assert genz.json("run", "F a", "--policy", "run")["world"] == "letter"


def test_a_policy_of_the_last_release_asks_for_its_world(genz, root):
    policy = root / "tests/fixtures/version1/policy.safetensors"
    assert "name that file as the world" in genz.refusal("run", "F goal", "--policy", policy)


def test_a_path_that_leads_out_of_the_policy_is_refused(genz, root, tmp_path):
    shutil.copy(root / "examples/office.toml", tmp_path / "abcdef.toml")
    genz("train", "--world", "abcdef.toml", *QUICK, "--out", "run")
    policy = tmp_path / "run/policy.safetensors"
    policy.write_bytes(policy.read_bytes().replace(b"world/abcdef", b"world/../def"))
    assert "bad path" in genz.refusal("run", "F coffee", "--policy", policy)
