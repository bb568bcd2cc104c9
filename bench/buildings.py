"""Deliveries and patrols on other people's maps, and BARN's worlds, against an independent search.

PYTHONPATH=build/python .env-clients/bin/python bench/buildings.py MAPS [SEEDS [POLICY]]

MAPS has the ROS maps `house`, `nav2` and `building31`, and `barn/worlds.txt`.
"""

import runpy
import sys
import tempfile
import time
import timeit
from pathlib import Path

import gymnasium
import numpy as np
import yaml
from PIL import Image
from scipy import ndimage, sparse
from scipy.sparse.csgraph import dijkstra

import genz

EXAMPLES = Path(__file__).parents[1] / "examples"
MAPS = ["house/map", "nav2/depot", "nav2/warehouse", "building31/building_31"]
DELIVERY = "F(a & F(b & F c)) & G !keep_out"
PATROL = "GF a & GF b & GF c & G !keep_out"
RADIUS, SPARE, SPEED, RATE, REGION = 0.2, 0.05, 0.5, 20, 0.4
EPISODES = 10


class Floor:
    """The cells of a map at which the robot fits with 10 cm to spare."""

    def __init__(self, path):
        self.path, self.mask = path, path.with_name(path.stem + "_keepout.yaml")
        facts = yaml.safe_load(path.read_text())
        self.pitch, self.origin = facts["resolution"], np.array(facts["origin"][:2])
        free = np.pad(self.darkness(path) <= facts["free_thresh"], 1)
        self.fits = (ndimage.distance_transform_edt(free)[1:-1, 1:-1] - 0.5) * self.pitch
        self.fits = self.fits >= RADIUS + SPARE
        if self.mask.exists():
            self.fits &= ~ndimage.binary_dilation(self.darkness(self.mask) >= 0.65, iterations=2)
        self.points = (
            self.origin + (np.moveaxis(np.indices(self.fits.shape)[::-1], 0, -1) + 0.5) * self.pitch
        )

    @staticmethod
    def darkness(path):
        image = Image.open(path.with_name(yaml.safe_load(path.read_text())["image"]))
        return 1 - np.array(image.convert("L"))[::-1] / 255

    def draw(self, random):
        """A start, three stops and a keep-out, with a way between them."""
        hazard = random.choice(self.points[self.fits])
        fits = self.fits & (np.linalg.norm(self.points - hazard, axis=2) > 0.8 + SPARE)
        parts = ndimage.label(fits)[0]
        fits = parts == np.bincount(parts[fits]).argmax()
        return fits, random.choice(self.points[fits], 4), hazard

    def shortest(self, fits, start, stops):
        """Metres to touch each stop in turn, by moves in 16 directions."""
        numbers = np.where(fits, np.cumsum(fits).reshape(fits.shape) - 1, -1)
        points, edges = self.points[fits], []
        for move in [(0, 1), (1, 0), (1, 1), (1, -1), (1, 2), (2, 1), (1, -2), (2, -1)]:
            other = np.roll(numbers, move, (0, 1))
            pairs = fits & (other >= 0)
            edges.append(
                (numbers[pairs], other[pairs], np.full(pairs.sum(), np.hypot(*move) * self.pitch))
            )
        sources, targets, lengths = map(np.concatenate, zip(*edges, strict=True))
        entries, costs = np.array([np.linalg.norm(points - start, axis=1).argmin()]), np.zeros(1)
        for stop in stops:
            # One more vertex stands for having come to any point of the last stop.
            ends = np.r_[sources, np.full(len(entries), len(points))], np.r_[targets, entries]
            graph = sparse.csr_array((np.r_[lengths, costs + 1e3], ends), (len(points) + 1,) * 2)
            entries = np.flatnonzero(np.linalg.norm(points - stop, axis=1) <= REGION)
            costs = dijkstra(graph, False, len(points))[entries] - 1e3
        return costs.min()

    def world(self, start, stops, hazard, more=""):
        regions = [
            f'{{ name = "{name}", at = {at.tolist()} }}'
            for name, at in zip("abc", stops, strict=True)
        ]
        regions.append(f'{{ name = "keep_out", at = {hazard.tolist()}, radius = 0.8 }}')
        if self.mask.exists():
            regions.append(f'{{ name = "keep_out", mask = "{self.mask}" }}')
        return (
            f'kind = "zones"\nmap = "{self.path}"\nstart = {start.tolist()}\n{more}\n'
            f"regions = [{', '.join(regions)}]\n"
        )


def run(formula, text, **options):
    with tempfile.TemporaryDirectory() as folder:
        (world := Path(folder, "world.toml")).write_text(text)
        return genz.run(formula, world=world, **options)


def on_map(path, seeds, policy):
    floor, rows = Floor(path), []
    for seed in range(seeds):
        fits, (start, *stops), hazard = floor.draw(np.random.default_rng(seed))
        least = floor.shortest(fits, start, stops) / SPEED * RATE
        options = {"episodes": EPISODES, "horizon": int(3 * least) + 1000, "policy": policy}
        empty = floor.world(start, stops, hazard)
        busy = floor.world(start, stops, hazard, "people = 6\nboxes = 10")
        alone, patrol = run(DELIVERY, empty, **options), run(PATROL, empty, **options)
        among = run(DELIVERY, busy, **options)
        rows.append(
            [
                alone.success,
                alone.violation + patrol.violation,
                (alone.steps or np.nan) / least,
                patrol.visits,
            ]
        )
        rows[-1] += [
            among.success,
            among.violation,
            among.record["bumps"] / EPISODES,
            (among.steps or np.nan) / least,
        ]
    words = "success {:.3f}, violation {:.3f}, {:.2f} times the shortest, {:.1f} rounds; "
    words += "among people {:.3f}, {:.3f}, {:.2f} bumps, {:.2f} times"
    print(f"{path.stem}: " + words.format(*np.nanmean(rows, 0)), flush=True)


def barn(path, policy):
    results = []
    for block in path.read_text().split("world ")[1:]:
        rows = block.split()[:0:-1]
        posts = [
            [-4.425 + 0.15 * i, 0.075 + 0.15 * j]
            for j, row in enumerate(rows)
            for i, symbol in enumerate(row)
            if symbol == "o"
        ]
        text = f"""kind = "zones"
            size = [12, 30]
            start = [-2.25, 3, 1.5708]
            regions = [{{ name = "goal", at = [-2.25, 13], radius = 1 }}]
            unmapped = [{{ at = {posts}, radius = 0.075 }}]
            robot = {{ drive = "differential", radius = {RADIUS}, top_speed = 2 }}"""
        results.append(run("F goal", text, horizon=100 * RATE, policy=policy))
    seconds = np.mean([one.steps / RATE for one in results if one.success])
    success, violation = np.mean([(one.success, one.violation) for one in results], 0)
    print(f"BARN: success {success:.2f}, contact {violation:.2f}, {seconds:.1f} s on average")


def speed(path):
    floor = Floor(path)
    _, (start, *stops), hazard = floor.draw(np.random.default_rng(0))
    with tempfile.TemporaryDirectory() as folder:
        (world := Path(folder, "world.toml")).write_text(
            floor.world(start, stops, hazard, "people = 6\nboxes = 30")
        )
        env = genz.WorldEnv(world)
        info, began = env.reset(seed=0)[1], time.perf_counter()
        agent, ticks, steps = genz.Agent(PATROL, world=world), [], []
    for _ in range(20_000):
        before = time.perf_counter()
        action = agent.step(info["readings"], info["label"]).action
        ticks.append((after := time.perf_counter()) - before)
        steps = steps or [after - began]
        info = env.step(action)[4]
    print(
        f"{path.stem}: first action {steps[0]:.2f} s; a tick {1e6 * np.mean(ticks[1:]):.0f} µs, "
        f"and the slowest {1e3 * max(ticks[1:]):.1f} ms"
    )


def simulators():
    """Both in the example's house, on one core, with 120 beams and random commands."""
    random = np.random.default_rng(0)
    envs = gymnasium.make_vec("genz/World-v0", 256, world=EXAMPLES / "house.toml", readings=False)
    envs.reset(seed=0)
    peer = runpy.run_path(EXAMPLES / "ir_sim.py")["simulator"]([1, 1, 0])
    ours = timeit.timeit(lambda: envs.step(random.uniform(-0.5, 0.5, (256, 2))), number=500)
    theirs = timeit.timeit(lambda: peer.step(random.uniform(-0.1, 0.1, (2, 1))), number=500)
    print(f"steps a second: {256 * 500 / ours:,.0f}; IR-SIM, with no people, {500 / theirs:,.0f}")


def main(maps, seeds="10", policy=None):
    folder = Path(maps).resolve()
    barn(folder / "barn/worlds.txt", policy)
    for name in MAPS:
        on_map(folder / f"{name}.yaml", int(seeds), policy)
    speed(folder / "nav2/warehouse.yaml")
    simulators()


if __name__ == "__main__":
    main(*sys.argv[1:])
