"""genz leaves the process on the cores that it was given, and starts no more threads than fit."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

CORES = os.sched_getaffinity(0)
pytestmark = pytest.mark.skipif(len(CORES) < 2, reason="one core cannot be narrowed")
BINDINGS = [{"OMP_PLACES": "threads"}, {"OMP_PROC_BIND": "true"}]


def observe_training(root, folder, variables=None, wrapper=()):
    """The affinity of each thread of `genz train`, once it is under way."""
    command = [*wrapper, root / "build/genz", "train", "--world", "letter", "--out", folder]
    command += ["--set", "checkpoints=1000"]
    with subprocess.Popen(command, env=variables, stderr=subprocess.DEVNULL) as process:
        try:
            while not (folder / "checkpoint.safetensors").exists():
                with pytest.raises(subprocess.TimeoutExpired):
                    process.wait(0.01)
            threads = Path(f"/proc/{process.pid}/task").iterdir()
            return [os.sched_getaffinity(int(thread.name)) for thread in threads]
        finally:
            process.kill()


@pytest.mark.parametrize("binding", BINDINGS)
@pytest.mark.parametrize("load", ["import genz", "ctypes.CDLL('build/libgenz.so')"])
def test_loading_keeps_the_affinity(root, load, binding):
    script = f"import ctypes, os; {load}; assert os.sched_getaffinity(0) == {CORES}"
    variables = binding | {"PYTHONPATH": "build/python"}
    subprocess.run([sys.executable, "-c", script], cwd=root, env=variables, check=True)


def test_the_command_keeps_the_affinity(root, tmp_path):
    threads = observe_training(root, tmp_path / "run", BINDINGS[0] | BINDINGS[1])
    assert len(threads) >= 2
    assert all(cores == CORES for cores in threads)


# In a mount namespace of its own, shows a command a made-up cgroup whose cpu.max is $1.
IN_CGROUP = """
mount -t tmpfs none /proc && mkdir /proc/self /proc/group
echo 0::/ > /proc/self/cgroup
echo 1 1 0:1 / /proc/group rw - cgroup2 cgroup2 rw > /proc/self/mountinfo
echo "$1" > /proc/group/cpu.max
shift && exec "$@"
"""


def test_a_cpu_quota_limits_the_threads(root, tmp_path):
    def thread_count(quota):
        wrapper = ["unshare", "-rm", "sh", "-ec", IN_CGROUP, "sh", f"{quota} 1000"]
        # The loader needs /proc to find a library beside the command.
        variables = os.environ | {"LD_LIBRARY_PATH": str(root / "build")}
        return len(observe_training(root, tmp_path / str(quota), variables, wrapper))

    assert thread_count(1000) == thread_count(2000) - 1
