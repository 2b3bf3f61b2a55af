"""Starts the `clearway` command of a wheel. It is outside the package, so NumPy is not loaded."""

import os
import signal
import sys


def main() -> None:
    """Becomes the command."""
    program = os.path.join(os.path.dirname(__file__), "clearway", "bin", "clearway")
    for ignored_by_python in signal.SIGPIPE, signal.SIGXFSZ:
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execv(program, ["clearway", *sys.argv[1:]])
