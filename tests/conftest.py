import json
import subprocess
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]


class Genz:
    """Runs the command in a folder and with a policy cache of its own."""

    def __init__(self, folder):
        self.folder = folder

    def start(self, *arguments):
        return subprocess.Popen(
            [ROOT / "build/genz", *map(str, arguments)],
            cwd=self.folder,
            env={"GENZ_CACHE": str(self.folder / "cache")},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def wait_for(self, pattern, process):
        """Returns once the running process has written a file that matches."""
        while not list(self.folder.glob(pattern)):
            assert process.poll() is None
            time.sleep(0.002)

    def __call__(self, *arguments, status=0):
        process = self.start(*arguments)
        stdout, stderr = process.communicate()
        assert process.returncode == status, stderr
        return subprocess.CompletedProcess(arguments, status, stdout, stderr)

    def json(self, *arguments):
        return json.loads(self(*arguments, "--json").stdout)

    def trace(self, *arguments):
        self(*arguments, "--trace", "trace.jsonl")
        return [json.loads(line) for line in (self.folder / "trace.jsonl").read_text().splitlines()]

    def refusal(self, *arguments):
        result = self(*arguments, status=2)
        assert result.stdout == ""
        return result.stderr


@pytest.fixture
def genz(tmp_path):
    return Genz(tmp_path)


@pytest.fixture
def root():
    return ROOT
