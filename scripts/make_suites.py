"""Writes the `patterns` and `random` suites with Spot's generators.

Run it from the project's root, after a build: .env/bin/python scripts/make_suites.py
"""

import re
import subprocess
from pathlib import Path

NAMES = {
    "grid": ("letter", list("abcdefghijkl")),
    "zones": ("zones", ["blue", "green", "magenta", "yellow"]),
}
PATTERNS = {
    "dac": "Dwyer, Avrunin and Corbett",
    "eh": "Etessami and Holzmann",
    "sb": "Somenzi and Bloem",
}
NOTE = "# Written by scripts/make_suites.py. Formulas that the world cannot satisfy are left out.\n"


def generate(tool: str, *options: str) -> list[str]:
    output = subprocess.run(
        [f".env/bin/{tool}", *options], check=True, capture_output=True, text=True
    )
    return output.stdout.splitlines()


def lines_for(kind: str, prefix: str, formulas: list[str]) -> str:
    """Renames p0, p1 and so on, and keeps the formulas that the world can satisfy."""
    world, names = NAMES[kind]
    lines = []
    for number, formula in enumerate(formulas, 1):
        if any(int(index) >= len(names) for index in re.findall(r"p(\d+)", formula)):
            continue
        spaced = re.sub(r"([FGX])p", r"\1 p", formula)
        renamed = re.sub(r"p(\d+)", lambda match: names[int(match[1])], spaced)
        check = subprocess.run(
            ["build/genz", "explain", renamed, "--world", world],
            check=False,
            capture_output=True,
            text=True,
        )
        if "unsatisfiable" not in check.stderr:
            check.check_returncode()
            lines.append(f"{prefix}{number}: {renamed}\n")
    return "".join(lines)


def main() -> None:
    for kind in NAMES:
        text = f"# The specification patterns that Spot's genltl ships.\n{NOTE}"
        for prefix, authors in PATTERNS.items():
            formulas = generate("genltl", f"--{prefix}-patterns")
            text += f"\ngroup = {authors}\n{lines_for(kind, prefix, formulas)}"
        Path(f"suites/patterns-{kind}.txt").write_text(text)

        formulas = generate(
            "randltl",
            "4",
            "-n100",
            "--seed=1",
            "--tree-size=8..20",
            "--ltl-priorities=true=0,false=0",
        )
        text = f"# Random formulas from Spot's randltl, with seed 1.\n{NOTE}\n"
        Path(f"suites/random-{kind}.txt").write_text(text + lines_for(kind, "random", formulas))


if __name__ == "__main__":
    main()
