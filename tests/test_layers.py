"""A layer cannot include one that it does not use."""

import json
import shlex
import subprocess

import pytest


@pytest.mark.parametrize(
    ("source", "header", "allowed"),
    [
        ("plan/greedy.cpp", "percept/percepts.hpp", True),
        ("plan/greedy.cpp", "env/vector_env.hpp", False),
        ("plan/greedy.cpp", "nn/network.hpp", False),
        ("worlds/registry.cpp", "logic/mission.hpp", False),
        ("evaluate/episodes.cpp", "methods/policy.hpp", False),
        ("report/trace.cpp", "worlds/grid/grid.hpp", False),
        ("deploy/controller.cpp", "learn/run.hpp", False),
    ],
)
def test_a_wrong_include_fails_to_build(root, source, header, allowed):
    assert (root / "src/genz" / header).exists()
    entries = json.loads((root / "build/compile_commands.json").read_text())
    entry = next(one for one in entries if f"genz_{source.split('/')[0]}.dir/" in one["command"])
    words = shlex.split(entry["command"])
    preprocessed = subprocess.run(
        [*words[: words.index("-o")], "-E", "-xc++", "-"],
        input=f'#include "genz/{header}"',
        cwd=entry["directory"],
        capture_output=True,
        text=True,
    )
    assert (preprocessed.returncode == 0) == allowed, preprocessed.stderr
