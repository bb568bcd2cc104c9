"""Times each feature at a usual size and at ten times that. ./dev bench runs it.

Neither time nor memory should grow faster than the job, which is tenfold unless a row says so.
"""

import os
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path.cwd()
COMMAND = ROOT / "build/genz"
PATROL = "GF blue & GF green & G !yellow"


def measure(arguments):
    start = time.perf_counter()
    process = subprocess.Popen(
        [COMMAND, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise subprocess.CalledProcessError(status, arguments)
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def file_with(name, text):
    Path(name).write_text(text)
    return name


def zones(names, each):
    regions = ",".join(f'{{name = "p{index}", count = {each}}}' for index in range(names))
    side = 6.6 * max(1, names * each / 8) ** 0.5
    world = file_with(
        "zones.toml", f'kind = "zones"\nsize = {side}\nhorizon = 1000\nregions = [{regions}]'
    )
    return [
        "--world",
        world,
        "--policy",
        ROOT / "policies/genz/zones.safetensors",
        "--allow-misfit",
    ]


def grid(side):
    regions = '[{name = "a", count = 2}, {name = "b", count = 2}]'
    return [
        "--world",
        file_with("grid.toml", f'kind = "grid"\nsize = {side}\nwrap = true\nregions = {regions}'),
    ]


def chain(goals):
    letters = "abcdefghijkl"
    return "".join(f"F({letters[goal * 5 % 12]} & " for goal in range(goals)) + "true" + ")" * goals


def study(seeds):
    text = f'worlds = "letter"\nseeds = {seeds}\nsuites = "paper"\nepisodes = 20\n'
    text += 'preset = "quick"\nset.decisions = 1e5'
    return ["study", file_with("study.toml", text), "--out", f"study{seeds}"]


def cases(k):
    """Each feature's name and command, at k times the usual size."""
    planners = ["--planner=greedy", "--planner=lookahead"]
    methods = [f"--method={name}" for name in ("ltl2action", "gcrl", "deepltl", "rad")]
    long = [chain(4 * k), "--world=letter"]
    for agent in planners + methods:
        run = ["run", agent, f"--episodes={1000 * k}"]
        yield f"episodes, letter, {agent}", [*run, "!a U (b & F c)", "--world=letter"]
        yield f"episodes, zones, {agent}", [*run, "!yellow U (blue & F green)"]
        yield f"formula length, {agent}", ["run", agent, *long, "--episodes=200", "--horizon=400"]
    for planner in planners:
        run = ["run", planner, "--episodes=200"]
        yield f"horizon, {planner}", [*run, PATROL, f"--horizon={1000 * k}"]
        yield f"propositions, {planner}", [*run, "GF p0 & GF p1 & G !p2", *zones(4 * k, 2)]
        yield f"regions, {planner}", [*run, "GF p0 & GF p1 & G !p2", *zones(4, 2 * k)]
    search = ["run", "F(a & F b)", "--planner=optimal", "--episodes=200"]
    yield "grid side (100 times the cells)", [*search, *grid(7 * k)]
    for world in ("letter", "zones"):
        train = ["train", f"--world={world}", f"--out={world}{k}", f"--set=decisions={k}e6"]
        yield f"training decisions, {world} (goal 300 MB)", train
    yield "trace", ["run", PATROL, f"--episodes={100 * k}", "--trace", os.devnull]
    yield "picture", ["run", PATROL, f"--horizon={1000 * k}", "--picture", os.devnull]
    yield "explain", ["explain", *long]
    yield "export", ["export", *long, f"--out=files{k}"]
    yield "study seeds", study(k)


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    usual = [measure(command) for _, command in cases(1)]
    for (name, command), (seconds, megabytes) in zip(cases(10), usual, strict=True):
        more_seconds, more_megabytes = measure(command)
        print(f"{name:42} {seconds:6.3f} → {more_seconds:6.3f} s", end="")
        print(f"{megabytes:6.0f} → {more_megabytes:4.0f} MB", flush=True)
