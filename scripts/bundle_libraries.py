"""Copies the conda libraries that a wheel needs into it. ./dev wheel runs it.

auditwheel would leave out libstdc++, and Spot needs a newer one than most systems have.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

# The glibc that conda-forge's compiler links against.
PLATFORM = "manylinux_2_34_x86_64"


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def bundle(root: Path) -> None:
    programs = [path for path in root.rglob("*") if path.is_file()]
    programs = [path for path in programs if path.read_bytes().startswith(b"\x7fELF")]
    needed = {
        name: Path(place)
        for program in programs
        for name, place in re.findall(r"(\S+) => (\S+)", output_of("ldd", program))
        if Path(place).resolve().is_relative_to(Path(sys.prefix).resolve())
    }
    # New names keep them apart from any copies that the process has loaded already.
    renamed = {name: name.replace(".so", "-genz.so", 1) for name in needed}
    replacements = [word for pair in renamed.items() for word in ("--replace-needed", *pair)]
    for name, place in needed.items():
        programs.append(root / "genz/engine" / renamed[name])
        shutil.copy(place, programs[-1])
        output_of("patchelf", "--set-soname", renamed[name], programs[-1])
    for program in programs:
        output_of("patchelf", *replacements, program)
        output_of("patchelf", "--force-rpath", "--set-rpath", "$ORIGIN:$ORIGIN/engine", program)


def main(wheel: str, destination: str) -> None:
    tool = [sys.executable, "-m", "wheel"]
    with tempfile.TemporaryDirectory() as folder:
        output_of(*tool, "unpack", wheel, "--dest", folder)
        (root,) = Path(folder).iterdir()
        bundle(root)
        output_of(*tool, "pack", root, "--dest-dir", folder)
        (packed,) = Path(folder).glob("*.whl")
        name = output_of(*tool, "tags", "--platform-tag", PLATFORM, packed).strip()
        Path(destination).mkdir(exist_ok=True)
        print(shutil.move(Path(folder, name), Path(destination, name)))


if __name__ == "__main__":
    main(*sys.argv[1:])
