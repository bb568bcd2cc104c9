import csv

import pytest

SHORT = ["train", "--world", "letter", "--preset", "quick", "--set", "decisions=4e5"]

STUCK_ROBOT = """
<mujoco>
  <option timestep="0.02"/>
  <worldbody>
    <body name="puck">
      <joint type="slide" axis="1 0 0"/><joint type="slide" axis="0 1 0"/><joint name="turn"/>
      <geom size="0.1"/>
    </body>
  </worldbody>
  <actuator><motor joint="turn" gear="0" ctrlrange="-1 1"/></actuator>
</mujoco>
"""


def reversed_car(root, folder):
    """The `robot` table of a car whose wheels turn the other way."""
    model = (root / "robots/car.xml").read_text()
    (folder / "car.xml").write_text(model.replace('axis="0 1 0"', 'axis="0 -1 0"'))
    return "robot = {model = 'car.xml', body = 'car', sensors = ['left_speed', 'right_speed']}"


def test_training_writes_a_run_and_never_overwrites_it_unasked(genz, tmp_path):
    assert "success" in genz(*SHORT, "--out", "run").stderr
    rows = list(csv.DictReader((tmp_path / "run/metrics.csv").read_text().splitlines()))
    assert float(rows[-1]["success"]) > 0.95 > float(rows[0]["success"])
    assert (
        genz.json("run", "F a", "--world", "letter", "--policy", "run", "--episodes", 50)["success"]
        == 1
    )

    files = {path: path.read_bytes() for path in (tmp_path / "run").iterdir()}
    assert sorted(path.name for path in files) == [
        "checkpoint.safetensors",
        "metrics.csv",
        "policy.safetensors",
    ]
    assert "--overwrite" in genz.refusal(*SHORT, "--out", "run")
    assert "another world, recipe or seed" in genz.refusal(
        *SHORT, "--out", "run", "--resume", "--seed", 2
    )
    genz(*SHORT, "--out", "run", "--resume")
    assert {path: path.read_bytes() for path in files} == files

    genz(*SHORT, "--out", "run", "--overwrite", "--seed", 2)
    assert all(path.read_bytes() != content for path, content in files.items())


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: b"", "not a safetensors file"),
        (lambda data: data[: len(data) // 2], "ends before"),
        (lambda data: data[:-9] + bytes([data[-9] ^ 1]) + data[-8:], "checksum"),
        (lambda data: data[:8] + b"[" + data[9:], "header is damaged"),
        (lambda data: data.replace(b'"format_version":"1"', b'"format_version":"7"'), "version 7"),
    ],
)
def test_a_damaged_policy_is_refused(genz, root, tmp_path, damage, cause):
    (tmp_path / "bad").write_bytes(damage((root / "policies/genz/zones.safetensors").read_bytes()))
    assert cause in genz.refusal("run", "F blue", "--policy", "bad")


def test_a_policy_is_never_silently_used_where_it_does_not_fit(genz, root, tmp_path):
    assert "for grid worlds" in genz.refusal(
        "run", "F blue", "--world=zones", "--policy", root / "policies/genz/letter.safetensors"
    )
    world = "kind = 'zones'\nregions = [{name = 'a'}, {name = 'b', count = 3}]\n"
    (tmp_path / "late.toml").write_text(world + "delay = 3")
    (tmp_path / "reversed.toml").write_text(world + reversed_car(root, tmp_path))
    zones, car = (root / f"policies/genz/{name}.safetensors" for name in ("zones", "zones-car"))
    assert genz("run", "F a", "--world", "late.toml", "--policy", zones).stderr == ""
    command = ["run", "F a", "--world", "reversed.toml", "--policy", car]
    assert "another robot, and there it has success 0." in genz.refusal(*command)
    assert "does not fit" in genz(*command, "--allow-misfit").stderr


def test_a_new_world_needs_no_training(genz, root, tmp_path):
    command = ["run", "F(key & F door)", "--episodes", 1000, "--world"]
    command.append(root / "examples/corridor.toml")
    assert genz(*command).stderr == ""
    assert {"success": 1, "policy": "bundled, general"}.items() <= genz.json(*command).items()
    assert genz.json(*command, "--planner", "greedy")["success"] == pytest.approx(0.5, abs=0.05)
    assert not (tmp_path / "cache").exists()


def test_beyond_its_training_a_policy_is_tried_first(genz, tmp_path):
    (tmp_path / "vast.toml").write_text("kind = 'zones'\nsize = 60\nregions = [{name = 'a'}]")
    result = genz.json("run", "F a", "--world", "vast.toml", "--episodes", 20)
    assert (result["policy"], result["success"]) == ("bundled, general, and checked here", 1)


def test_a_policy_for_a_new_world_is_trained_once_and_cached_by_content(genz, root, tmp_path):
    text = (root / "examples/corridor.toml").read_text()
    (tmp_path / "first.toml").write_text(text)
    (tmp_path / "second.toml").write_bytes(
        ("\ufeff# a copy\n" + text).replace("\n", "\r\n").encode()
    )
    command = ["run", "F key", "--method", "gcrl", "--world"]
    assert "no bundled policy fits" in genz(*command, "first.toml").stderr
    assert genz(*command, "second.toml").stderr == ""
    assert (
        genz.json(*command, "second.toml")["policy_version"] == genz("--version").stdout.split()[1]
    )


def test_a_policy_that_fails_its_check_is_reported_and_never_taken_for_good(genz, tmp_path):
    untrained = genz("train", "--world", "zones", "--set", "decisions=1", "--out", "run")
    assert "failed its check" in untrained.stdout + untrained.stderr

    (tmp_path / "stuck.xml").write_text(STUCK_ROBOT)
    (tmp_path / "stuck.toml").write_text(
        "kind = 'zones'\nhorizon = 50\nregions = [{name = 'a'}]\n"
        "robot = {model = 'stuck.xml', body = 'puck', top_speed = 100}"
    )
    command = ["run", "F a", "--world", "stuck.toml"]
    first, second = genz.refusal(*command), genz.refusal(*command)
    assert "training one" in first
    assert "training one" not in second
    assert "failed its check, with success 0.00" in second
    assert "failed its check" in genz(*command, "--allow-misfit").stderr


def test_import_gives_a_policy_that_runs(genz, root):
    weights = root.parent / "shared/reference/zones_policy.safetensors"
    if not weights.exists():
        pytest.skip(f"the authors' weights are not at {weights}")
    assert "genz import" in genz.refusal("run", "F blue", "--policy", weights)
    genz("import", weights, "--out", "authors")
    assert genz.json("run", "F blue", "--policy", "authors", "--episodes", 50)["success"] > 0.9
    assert "exists already" in genz.refusal("import", weights, "--out", "authors")


def test_the_bundled_policies_drive_the_mujoco_robots(genz):
    for world in ("zones-car", "zones-mujoco"):
        result = genz.json("run", "!yellow U (blue & F green)", "--world", world, "--episodes", 100)
        assert result["success"] >= 0.97
        assert result["policy"] == "bundled for " + world.removesuffix("-mujoco")


def test_a_diverged_robot_stops_training(genz, root, tmp_path):
    model = (root / "robots/point.xml").read_text().replace('gear="0.3 0', 'gear="1e14 0')
    (tmp_path / "robots").mkdir()
    (tmp_path / "robots/rocket.xml").write_text(model)
    (tmp_path / "robots/world.toml").write_text(
        'kind = "zones"\nregions = [{name = "a"}]\nrobot = {model = "rocket.xml", body = "point"}'
    )
    result = genz("train", "--world", "robots/world.toml", "--out", "run", status=1)
    assert "'rocket.xml' diverged" in result.stderr
    assert list((tmp_path / "run").iterdir()) == []
    assert not (tmp_path / "MUJOCO_LOG.TXT").exists()


def test_an_encoded_policy_fits_only_labels_that_combine_as_its_own_did(genz, tmp_path):
    grid = 'kind = "grid"\nsize = 5\nregions = [{name = "a"}, {name = "b"}, {name = %s}]'
    (tmp_path / "first.toml").write_text(grid % '["a", "c"]')
    (tmp_path / "second.toml").write_text(grid % '["b", "c"]')
    settings = ["--set", "sensors=encoded", "--set", "decisions=1"]
    genz("train", "--world", "first.toml", *settings, "--out", "run")
    genz("run", "F a", "--policy", "run", "--world", "first.toml")
    assert "combine" in genz.refusal("run", "F a", "--policy", "run", "--world", "second.toml")
