"""Maps in other people's formats."""

import struct
import zlib
from pathlib import Path

import numpy as np
import pytest

import genz

SHARED = Path(__file__).resolve().parents[3] / "shared/maps"
YAML = """image: map.pgm
resolution: 0.05
origin: [1.0, 2.0, 0.0]
negate: 0
occupied_thresh: 0.65
free_thresh: 0.196
"""
WORLD = """kind = "zones"
map = "map.yaml"
start = [2, 3, 0]
regions = [{ name = "dock", at = [1.5, 2.5] }]
robot.lidar = { beams = 9, field_of_view = 270 }
"""


def greys():
    """4 × 3 m. A wall is 1.5 m east of the start, and unknown space 1 m north of it."""
    pixels = np.full((60, 80), 254, np.uint8)
    pixels[:, 50] = 0
    pixels[:20, :40] = 205
    return pixels


def pgm(pixels, header=b"P5\n# a comment\n80 60\n255\n"):
    return header + pixels.tobytes()


def png(pixels):
    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    colour = {1: 0, 2: 4, 3: 2, 4: 6}[pixels.size // 4800]
    rows = b"".join(b"\0" + row.tobytes() for row in pixels)
    header = struct.pack(">IIBBBBB", 80, 60, 8, colour, 0, 0, 0)
    return (
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR", header)
        + chunk(b"IDAT", zlib.compress(rows))
        + chunk(b"IEND", b"")
    )


def east_and_north(folder, image, yaml=YAML, world=WORLD):
    for name, content in [
        ("map.pgm", image),
        ("map.yaml", yaml.encode()),
        ("world.toml", world.encode()),
    ]:
        (folder / name).write_bytes(content)
    return genz.WorldEnv(folder / "world.toml").reset(seed=0)[1]["readings"][[5 + 4, 5 + 7]]


def with_alpha():
    return np.stack([np.where(greys() == 205, 254, greys()), 255 * (greys() != 205)], -1).astype(
        np.uint8
    )


@pytest.mark.parametrize(
    ("image", "old", "new"),
    [
        (pgm(greys()), "", ""),
        (pgm(greys()), "\n", " # as saved on Windows\r\n"),
        (pgm(greys()), "image", "\ufeffmode: trinary\nimage"),
        (pgm(255 - greys()), "negate: 0", "negate: true"),
        (pgm(255 - greys()), "negate: 0", "negate: 1"),
        (pgm((greys().astype(int) * 257).astype(">u2"), b"P5 80 60 65535\n"), "", ""),
        (b"P2 80 60 255\n" + " ".join(map(str, greys().ravel())).encode(), "", ""),
        (pgm(np.repeat(greys(), 3), b"P6 80 60 255\n"), "", ""),
        (
            pgm(np.select([greys() == 0, greys() == 205], [100, 255]).astype(np.uint8)),
            "negate",
            "mode: raw\nnegate",
        ),
        (png(greys()), "", ""),
        (png(np.repeat(greys()[..., None], 3, 2)), "", ""),
        (png(with_alpha()), "", ""),
        (pgm(greys()[::2, ::2].copy(), b"P5 40 30 255\n"), "0.05", "0.1"),
        (
            pgm(np.rot90(greys(), -1).copy(), b"P5 60 80 255\n"),
            "1.0, 2.0, 0.0",
            "5.0, 2.0, 1.5707963",
        ),
    ],
    ids=range(14),
)
def test_every_form_of_a_map_gives_the_same_walls(tmp_path, image, old, new):
    assert east_and_north(tmp_path, image, YAML.replace(old, new)) == pytest.approx(
        [1.5, 1], abs=0.002
    )


@pytest.mark.parametrize(("old", "new"), [("0.196", "0.25"), ("negate", "mode: scale\nnegate")])
def test_the_usual_grey_can_be_free(tmp_path, old, new):
    assert east_and_north(tmp_path, pgm(greys()), YAML.replace(old, new))[1] > 1.9


@pytest.mark.parametrize(
    ("image", "old", "new", "cause"),
    [
        (pgm(greys())[:-9], "", "", "map.pgm: it is cut off"),
        (png(greys())[:-30], "", "", "map.pgm: it is damaged or cut off"),
        (b"P5 90000 90000 255\n", "", "", "map.pgm: it has 90000 × 90000 pixels"),
        (b"GIF89a", "", "", "map.pgm: it is not a PGM, PPM or PNG file"),
        (pgm(greys()), "map.pgm", "lost.pgm", "lost.pgm"),
        (pgm(greys()), "resolution", "resolutoin", "map.yaml: it has no 'resolution'"),
        (pgm(greys()), "0.05", "0,05", "'resolution' must be a number"),
        (pgm(greys()), "0.05", "10", "and the limits are"),
        (pgm(greys()), ", 0.0]", "", "map.yaml"),
        (pgm(greys()), "1.0, 2.0", "10, 20", "off the map"),
    ],
    ids=range(10),
)
def test_a_bad_map_is_refused_by_name(tmp_path, image, old, new, cause):
    with pytest.raises(genz.InputError, match=cause):
        east_and_north(tmp_path, image, YAML.replace(old, new))


def test_a_mask_is_a_region_and_a_policy_carries_the_map(tmp_path):
    mask = np.full((60, 80), 254, np.uint8)
    mask[46:, 18:22] = 0
    (tmp_path / "mask.pgm").write_bytes(pgm(mask))
    (tmp_path / "mask.yaml").write_text(YAML.replace("map.pgm", "mask.pgm"))
    world = WORLD.replace("}]", '}, { name = "wet", mask = "mask.yaml" }]').replace(
        "2, 3, 0", "3, 2.4"
    )
    east_and_north(tmp_path, pgm(greys()), world=world.replace("beams = 9", "beams = 90"))
    labels = [
        genz.run(formula, world=tmp_path / "world.toml").replay(0)["labels"]
        for formula in ("F dock", "!wet U dock")
    ]
    assert [(["wet"] in one, one[-1]) for one in labels] == [(True, ["dock"]), (False, ["dock"])]

    policy = genz.train(tmp_path / "world.toml", settings={"decisions": 1, "worlds": 32})
    for file in tmp_path.iterdir():
        file.unlink()
    assert genz.run("!wet U dock", policy=policy).success == 1


def test_a_moving_ai_map_is_read_as_it_stands(tmp_path):
    rows = ["..@..", "G.T..", ".SW.O", "....."]
    (tmp_path / "rooms.map").write_text(
        "\r\n".join(["type octile", "height 4", "width 5", "map", *rows])
    )
    text = 'kind = "grid"\nmap = "rooms.map"\nstart = [0, 0]\n'
    text += 'regions = [{ name = "goal", at = [0, 4] }]'
    (world := tmp_path / "world.toml").write_text(text)
    assert genz.run("F goal", world=world, planner="optimal").steps == 10
    (tmp_path / "rooms.map").write_text("type octile\nheight 4\nwidth 5\nmap\n.....")
    with pytest.raises(genz.InputError, match="row 2 of .*rooms.map"):
        genz.run("F goal", world=world)


@pytest.mark.skipif(not SHARED.exists(), reason="../shared/maps is absent")
def test_the_robot_crosses_a_depot_that_a_robot_mapped(tmp_path):
    (world := tmp_path / "depot.toml").write_text(f"""kind = "zones"
        map = "{SHARED}/nav2/depot.yaml"
        start = [2, 2]
        regions = [
          {{ name = "far", at = [28, 8], radius = 1 }},
          {{ name = "keep_out", mask = "{SHARED}/nav2/depot_keepout.yaml" }},
        ]""")
    assert genz.run("!keep_out U far", world=world, episodes=4).success == 1
