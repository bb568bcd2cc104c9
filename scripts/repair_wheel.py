"""Makes a wheel self-contained: repair_wheel.py WHEEL ENVIRONMENT DESTINATION. ./dev wheel runs it.

auditwheel copies in the libraries of the conda environment. They need a newer C++ runtime than most
systems have, so that goes in too, and is then hidden from the rest of the user's process.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import auditwheel.main
import auditwheel.policy
from auditwheel.libc import Libc
from auditwheel.wheeltools import InWheel

# The glibc that conda-forge's compiler links against.
PLATFORM = "manylinux_2_34_x86_64"

# The C++ runtime's libraries, each with the prefixes of its symbol versions.
RUNTIME = {"libstdc++.so.6": ["GLIBCXX", "CXXABI"], "libgcc_s.so.1": ["GCC"]}

# The symbols that are looked up by name.
ENTRY_POINTS = {"PyInit__engine", "genz_write_onnx", "genz_share_jobs", "genz_launchers"}

# Where in the environment auditwheel finds libraries.
LIBRARY_FOLDERS = {"lib", "bin/mujoco_plugin"}

# The packages that the build itself puts into the wheel, unseen by auditwheel.
BUILT_IN = ["cli11", "indicators", "nanobind", "nlohmann_json", "onednn", "tomlplusplus"]


def bundle_libraries(wheel: Path, folder: Path) -> Path:
    """Runs `auditwheel repair`, with policies that do not expect the system to have the runtime."""
    policy_files = auditwheel.policy._POLICY_JSON_MAP  # there is no option for this
    policies = json.loads(policy_files[Libc.GLIBC].read_text())
    for policy in policies:
        policy["lib_whitelist"] = [name for name in policy["lib_whitelist"] if name not in RUNTIME]
        for versions in policy["symbol_versions"].values():
            for prefix in sum(RUNTIME.values(), []):
                del versions[prefix]
    policy_files[Libc.GLIBC] = folder / "policies.json"
    policy_files[Libc.GLIBC].write_text(json.dumps(policies))

    options = ["--plat", PLATFORM, "--only-plat", "--zip-compression-level", "0"]
    # MPI must be that of the launcher, so the wheel takes any with MPICH's binary interface.
    options += ["--exclude", "libmpi.so.12"]
    # The start-up code of that glibc marks the command as x86-64-v2, which no wheel tag can say.
    options.append("--disable-isa-ext-check")
    sys.argv = ["auditwheel", "repair", *options, "--wheel-dir", str(folder), str(wheel)]
    auditwheel.main.main()
    (repaired,) = folder.glob("*.whl")
    return repaired


def hide_symbols(root: Path, folder: Path) -> None:
    """Appends ".genz" to every symbol that the wheel's libraries define, wherever it is used.

    The loader matches symbols by name, whatever their files are called. Two C++ runtimes would
    otherwise share their STB_GNU_UNIQUE objects, and anything loaded with RTLD_GLOBAL would replace
    a part of ours. Debuggers demangle such a name as they do a compiler's clone of a function.
    """
    libraries = [path for path in root.rglob("*.so*") if path.is_file()]
    listing = subprocess.check_output(
        ["x86_64-conda-linux-gnu-nm", "--dynamic", "--defined-only", *libraries], text=True
    )
    # Lines are "address type name@version". Type A is the name of a version, not of a symbol.
    names = set(re.findall(r"^[0-9a-f]+ [^A] ([^@\n]+)", listing, re.MULTILINE)) - ENTRY_POINTS
    renaming = folder / "renaming.txt"
    renaming.write_text("".join(f"{name} {name}.genz\n" for name in sorted(names)))
    subprocess.check_call(
        ["patchelf", "--rename-dynamic-symbols", renaming, root / "genz/engine/genz", *libraries]
    )


def add_licences(root: Path, environment: Path) -> None:
    """Copies the licences of each conda package that has code in the wheel."""
    records = [json.loads(path.read_text()) for path in environment.glob("conda-meta/*.json")]
    packages = {record["name"]: Path(record["extracted_package_dir"]) for record in records}
    owners = {
        file.name: record["name"]
        for record in records
        for file in map(Path, record["files"])
        if str(file.parent) in LIBRARY_FOLDERS
    }
    # auditwheel has put a hash into each library's name.
    files = [re.sub(r"-[0-9a-f]{8}\.", ".", path.name) for path in root.glob("genz.libs/*")]

    (metadata,) = root.glob("*.dist-info")
    for name in {*BUILT_IN, *(owners[file] for file in files)}:
        folders = list(packages[name].glob("*/licenses"))  # in info/ or share/
        if not folders:
            sys.exit(
                f"{packages[name]} has no licence. If conda's cache has been cleaned, delete "
                f"{environment} and try again."
            )
        for folder in folders:
            shutil.copytree(folder, metadata / "licenses" / name, dirs_exist_ok=True)


def main(wheel: Path, environment: Path, destination: Path) -> None:
    destination.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        bundled = bundle_libraries(wheel, Path(folder))
        with InWheel(bundled, destination / bundled.name) as root:
            hide_symbols(root, Path(folder))
            add_licences(root, environment)
            # Where `pip install mpich` puts its library: the environment's own lib folder.
            module = root / "genz/engine/libgenz_mpi.so"
            subprocess.check_call(["patchelf", "--add-rpath", "$ORIGIN/../../../..", module])
    print(destination / bundled.name)


if __name__ == "__main__":
    main(*(Path(argument).resolve() for argument in sys.argv[1:]))
