"""The `genz` command of an installed package. It stands apart, since importing genz is slow."""

import os
import signal
import sys


def main() -> None:
    # Python ignores these signals, and the program would inherit that.
    for ignored in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored, signal.SIG_DFL)
    program = os.path.join(os.path.dirname(__file__), "genz", "engine", "genz")
    os.environ["GENZ_PYTHON"] = sys.executable  # for a study that names Python code
    os.execv(program, [program, *sys.argv[1:]])
