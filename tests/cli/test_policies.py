import csv

import pytest

SHORT = ["train", "--world", "letter", "--preset", "quick", "--set", "decisions=4e5"]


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
    (tmp_path / "late.toml").write_text("kind = 'zones'\ndelay = 3\nregions = [{name = 'a'}]")
    command = [
        "run",
        "F a",
        "--world",
        "late.toml",
        "--policy",
        root / "policies/genz/zones.safetensors",
    ]
    assert "delay 0 where the world has 3" in genz.refusal(*command)
    assert "does not fit" in genz(*command, "--allow-misfit").stderr


def test_a_new_world_is_trained_once_and_cached_by_content(genz, root, tmp_path):
    text = (root / "examples/corridor.toml").read_text()
    (tmp_path / "first.toml").write_text(text)
    (tmp_path / "second.toml").write_bytes(
        ("\ufeff# a copy\n" + text).replace("\n", "\r\n").encode()
    )
    command = ["run", "F(key & F door)", "--episodes", 1000, "--world"]
    assert "no bundled policy fits" in genz(*command, "first.toml").stderr
    assert genz(*command, "second.toml").stderr == ""
    assert (
        genz.json(*command, "second.toml")["policy_version"] == genz("--version").stdout.split()[1]
    )
    assert genz.json(*command, "first.toml", "--planner", "lookahead")["success"] == 1
    assert genz.json(*command, "first.toml", "--planner", "greedy")["success"] == pytest.approx(
        0.5, abs=0.05
    )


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
