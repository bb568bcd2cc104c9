"""Every reader says what is wrong with its JSON in words of its own."""

import json
import shutil
import struct

import gymnasium
import pytest

import genz as package


def edit_header(path, change):
    data = path.read_bytes()
    (length,) = struct.unpack("<Q", data[:8])
    header = json.loads(data[8 : 8 + length])
    change(header)
    text = json.dumps(header).encode()
    path.write_bytes(struct.pack("<Q", len(text)) + text + data[8 + length :])


@pytest.fixture(autouse=True)
def stored(root, tmp_path):
    shutil.copytree(root / "tests/fixtures/version1", tmp_path, dirs_exist_ok=True)


RUN = ["run", "F goal", "--world", "world.toml", "--policy", "."]
RESUME = ["train", "--world", "world.toml", "--preset", "recipe.toml", "--out", ".", "--resume"]


@pytest.mark.parametrize(
    ("name", "key", "command"),
    [
        ("policy", "observes", RUN),
        ("policy", "network", RESUME),
        ("checkpoint", "progress", RESUME),
        ("rad-policy", "acts", ["run", "F blue", "--policy", "rad-policy.safetensors"]),
        (
            "custom-policy",
            "world",
            ["export", "--policy", "custom-policy.safetensors", "--out", "x"],
        ),
    ],
)
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "the JSON is not valid at byte 2"),
        ("{}", "' is missing"),
        ("1e999", "a number is too large"),
        ("[]", "a value is of the wrong type"),
        (7, "a value is not of the type string"),
    ],
)
def test_damaged_metadata(genz, tmp_path, name, key, command, text, cause):
    path = tmp_path / f"{name}.safetensors"
    edit_header(path, lambda header: header["__metadata__"].update({key: text}))
    assert genz.refusal(*command).endswith(cause + "\n")


def test_null_metadata_is_no_metadata(genz, tmp_path):
    edit_header(tmp_path / "policy.safetensors", lambda header: header.update(__metadata__=None))
    assert "it is not a genz policy" in genz.refusal(*RUN)


def test_a_damaged_result_of_a_study(genz, tmp_path):
    genz("study", "study.toml", "--out", ".")
    (result,) = tmp_path.glob("jobs/*/*-*.json")
    result.write_text('{"tasks": []}')
    assert genz.refusal("study", "study.toml", "--out", ".").endswith("(a list is too short)\n")


def test_a_damaged_layout():
    with pytest.raises(package.InputError, match="traces have: 'start' is missing$"):
        gymnasium.make("genz/Zones-v0").reset(options={"layout": {"zones": []}})
