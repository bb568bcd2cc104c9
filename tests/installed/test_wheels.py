"""The wheels, installed in clean environments among packages from PyPI."""

import os
import re
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest
from loopback import on_loopback

ROOT = Path(__file__).resolve().parents[2]
UV = ROOT / ".env-newest/bin/uv"
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
(OLDEST_GYMNASIUM,) = [
    re.sub(r">=([\d.]+).*", r"==\1", need)
    for need in PROJECT["dependencies"]
    if "gymnasium" in need
]
NEIGHBOURS = ["matplotlib.pyplot", "scipy.optimize", "torch", "onnxruntime", "mujoco"]

# For each Python: the conda environment that has it, its wheel, its Gymnasium and its neighbours.
# onnxruntime has no wheel for the newest, so 3.12 tries it beside the stable ABI's.
PYTHONS = {
    "3.11": (".env", "cp311-cp311", OLDEST_GYMNASIUM, NEIGHBOURS),
    "3.12": (".env-wheel", "cp312-abi3", "gymnasium", ["onnxruntime"]),
    "newest": (".env-newest", "cp312-abi3", "gymnasium", NEIGHBOURS[:3] + ["mujoco"]),
}
on_each_python = pytest.mark.parametrize("python", PYTHONS)
on_each_wheel = pytest.mark.parametrize("python", ["3.11", "newest"])


def output_of(*command, **options):
    return subprocess.check_output(command, text=True, **options)


@pytest.fixture(scope="module")
def environments(tmp_path_factory):
    wheels = output_of(ROOT / "dev", "wheel").splitlines()
    folder = tmp_path_factory.mktemp("environments")
    for python, (source, tag, gymnasium, neighbours) in PYTHONS.items():
        (wheel,) = [path for path in wheels if path.endswith(f"{tag}-manylinux_2_34_x86_64.whl")]
        packages = [wheel, gymnasium, "pytest", *(name.split(".")[0] for name in neighbours)]
        output_of(UV, "venv", "--quiet", "--python", ROOT / source / "bin/python", folder / python)
        output_of(UV, "pip", "install", "--quiet", "--python", folder / python, *packages)
    yield folder
    shutil.rmtree(folder)  # PyTorch is gigabytes


@pytest.fixture
def run(environments, python, tmp_path):
    """Runs one of the environment's programs, with nothing that leads to the checkout."""

    def run(program, *arguments, **variables):
        command = [environments / python / "bin" / program, *arguments]
        return output_of(*command, cwd=tmp_path, env={"HOME": environments, **variables})

    return run


@pytest.fixture
def packages(environments, python):
    (folder,) = (environments / python).glob("lib/python*/site-packages")
    return folder


@pytest.fixture
def binaries(packages):
    return [packages / "genz/engine/genz", *packages.glob("genz*/**/*.so*")]


@on_each_wheel
def test_the_command_works(run):
    assert "satisfied" in run("genz", "run", "F blue", "--world", "zones-car")
    assert run("genz", "export", "--out", "first") == "first/policy.onnx\n"


@on_each_python
@pytest.mark.parametrize("genz_first", [True, False])
def test_genz_and_its_neighbours_work_in_either_order(run, python, genz_first):
    *_, neighbours = PYTHONS[python]
    order = ["genz", *neighbours] if genz_first else [*neighbours, "genz"]
    run("python", Path(__file__).with_name("beside_neighbours.py"), *order)


@on_each_wheel
def test_the_environments_work_on_the_oldest_and_newest_gymnasium(run):
    files = [ROOT / "tests/python" / name for name in ("test_environments.py", "test_own_world.py")]
    run("pytest", "-q", "-p", "no:cacheprovider", "--basetemp", "pytest", *files)


@on_each_wheel
def test_importing_keeps_the_affinity(run):
    script = f"import genz, os; assert os.sched_getaffinity(0) == {os.sched_getaffinity(0)}"
    run("python", "-c", script, OMP_PLACES="threads", OMP_PROC_BIND="true")


@on_each_wheel
def test_no_symbol_can_meet_another_packages(binaries):
    nm = [ROOT / ".env/bin/x86_64-conda-linux-gnu-nm", "--dynamic"]
    listing = output_of(*nm, *(path for path in binaries if path.name != "genz"))
    symbols = re.findall(r"^.{16} ([^A]) (\S+)$", listing, re.MULTILINE)
    public = {(kind, name) for kind, name in symbols if ".genz" not in name}
    assert {name for kind, name in public if kind not in "Uwv"} == {
        "PyInit__engine",
        "genz_write_onnx",
        "genz_share_jobs",
        "genz_launchers",
    }
    # Nor does the wheel take any C++ from outside. Its weak references are hooks that stay empty.
    assert [name for kind, name in public if kind == "U" and name.startswith("_Z")] == []


@on_each_wheel
def test_only_the_c_library_zlib_and_mpi_come_from_outside(binaries, packages):
    found = re.findall(r"(\S+) => (\S+)", output_of("ldd", *binaries))
    outside = {name.split(".")[0] for name, path in found if not path.startswith(str(packages))}
    assert "libc" in outside
    assert outside <= {"libc", "libdl", "libm", "libpthread", "librt", "libz", "libmpi"}


@on_each_wheel
def test_the_licences_are_included(packages):
    (licences,) = packages.glob("genz-*.dist-info/licenses")
    assert "GNU GENERAL PUBLIC LICENSE" in (licences / "LICENSE").read_text()
    for name in (
        "libabseil",
        "libmujoco",
        "libstdcxx",
        "nanobind",
        "onednn",
        "qhull",
        "spot",
        "yaml-cpp",
    ):
        assert any(path.is_file() for path in (licences / name).rglob("*")), name


@on_each_wheel
def test_a_launcher_is_told_where_to_get_mpi(run, capfd):
    with pytest.raises(subprocess.CalledProcessError, match="exit status 2"):
        run("genz", "study", "smoke", "--out", "out", SLURM_STEP_NUM_TASKS="2")
    assert "finds no MPI. Run it without a launcher" in capfd.readouterr().err


@pytest.mark.parametrize("python", ["3.12"])
def test_the_command_runs_a_study_of_python_code_on_ranks(environments, python, tmp_path):
    output_of(UV, "pip", "install", "--quiet", "--python", environments / python, "mpich")
    (tmp_path / "mine.py").write_text("import genz\nbelts = genz.benchmarks.conveyor(2)")
    (tmp_path / "tasks.txt").write_text("F item1")
    (tmp_path / "study.toml").write_text(
        'worlds = "mine:belts"\nseeds = 2\nbudget.steps = 2000\nsuites = "tasks.txt"\nepisodes = 1'
    )
    programs = environments / python / "bin"
    launcher = [programs / "mpiexec", "-launcher", "fork", "-hosts", "127.0.0.1", "-n", "2"]
    command = [*on_loopback(*launcher), programs / "genz", "study", "study.toml", "--out", "out"]
    tables = output_of(*command, cwd=tmp_path, env={"PATH": "/usr/bin", "UCX_TLS": "self,sm"})
    assert tables.count("| GenZ-LTL | 2 | 1.000 ± 0.000 |") == 1
