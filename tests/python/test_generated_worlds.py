"""The world generator, and the independent check of which layouts have a way through."""

import numpy as np
import pytest

import genz as package

FAMILIES = [name for name in package.world_families() if name not in ("flat", "hall")]


@pytest.fixture
def ways(root, monkeypatch):
    monkeypatch.syspath_prepend(root / "bench")
    return __import__("ways")


def layouts(family, folder, seeds):
    for seed in seeds:
        (folder / "world.toml").write_text(text := package.generate_world(family, seed=seed))
        env = package.WorldEnv(folder / "world.toml")
        assert {"goal", "home", "lava"} <= set(env.propositions)
        env.reset(seed=seed)
        yield env.layout(), "wrap = true" in text


@pytest.mark.parametrize("family", FAMILIES)
def test_a_family_gives_varied_worlds_that_mostly_have_a_way(ways, tmp_path, family):
    drawn = list(layouts(family, tmp_path, range(20)))
    assert len({str(layout) for layout, _ in drawn}) == 20
    assert sum(ways.has_way(*one) for one in drawn) >= 14


def test_the_command_prints_the_same_file(genz):
    assert genz("generate", "door", "--seed", 3).stdout == package.generate_world("door", seed=3)
    assert "did you mean 'door'" in genz.refusal("generate", "dor")


@pytest.mark.parametrize("family", ["plain", "rubble", "one-way", "grid-maze"])
def test_on_grids_the_check_agrees_with_the_optimal_planner(ways, tmp_path, family):
    for seed in range(5):
        (world := tmp_path / "world.toml").write_text(package.generate_world(family, seed=seed))
        options = {"world": world, "planner": "optimal", "episodes": 20, "horizon": 1000}
        result = package.run("F goal & F home & G !lava", **options)
        for episode in map(result.replay, range(20)):
            way = ways.has_way(episode["layout"], "wrap = true" in world.read_text())
            assert way == (episode["outcome"] == "holding")


def test_among_discs_the_check_agrees_with_a_flood_of_pixels(ways):
    def floods(start, end, discs, slack):
        axis = np.linspace(-1.9 + slack, 1.9 - slack, 153)
        points = axis[:, None] + 1j * axis
        free = np.all([abs(points - centre) > radius + slack for centre, radius in discs], axis=0)
        wet, before = free & (abs(points - start) < 0.03), None
        while not np.array_equal(wet, before):
            before, padded = wet, np.pad(wet, 1)
            near = padded[2:, 1:-1] | padded[:-2, 1:-1] | padded[1:-1, 2:] | padded[1:-1, :-2]
            wet = free & (wet | near)
        return wet[abs(points - end) < 0.03].any()

    random, verdicts = np.random.default_rng(1), []
    for _ in range(60):
        start, end, *centres = random.uniform(-1.8, 1.8, (42, 2)) @ [1, 1j]
        discs = [(one, 0.4) for one in centres if min(abs(one - start), abs(one - end)) > 0.5]
        verdicts.append(ways.are_joined(start, end, discs, [4, 4]))
        # Pixels blur a gap, so they are given the benefit of the doubt.
        assert floods(start, end, discs, -0.04 if verdicts[-1] else 0.04) == verdicts[-1]
    assert 10 < sum(verdicts) < 50
