"""Times calls from Python against the same calls in C, in the thread's own CPU time.

    scripts/test-python && PYTHONPATH=build/python build/venv/bin/python benchmarks/python_calls.py

A loop in C is compiled against the libraries that the module has loaded, and runs in this process.
"""

import ctypes
import itertools
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import clearway
import numpy as np

ROOT = Path(__file__).resolve().parent.parent
URDF = ROOT / "examples/cell/arm.urdf"
SCENE = ROOT / "examples/cell/cell.yaml"
CALLS, ROUNDS = 2000, 40


def load_peer(folder: str) -> ctypes.CDLL:
    """Compiles and loads python_calls.c."""
    lines = Path("/proc/self/maps").read_text().splitlines()
    libraries = sorted({line.split()[-1] for line in lines if "/libclearway" in line})
    source, peer = Path(__file__).with_suffix(".c"), f"{folder}/peer.so"
    options = ["-O2", "-shared", "-fPIC", f"-I{ROOT}/include", "-o", peer]
    subprocess.run(["cc", *options, str(source), *libraries], check=True)
    return ctypes.CDLL(peer)


def microseconds(*loops: Callable[[], object]) -> list[float]:
    """For one call of each loop, in the quickest of the rounds, which alternate."""
    best = [np.inf] * len(loops)
    for _, (index, loop) in itertools.product(range(ROUNDS), enumerate(loops)):
        began = time.thread_time()
        loop()
        best[index] = min(best[index], (time.thread_time() - began) / CALLS * 1e6)
    return best


def main() -> None:
    """Prints a row for each kind of call."""
    checker = clearway.Checker(clearway.Robot.load(URDF), clearway.World.load(SCENE))
    with tempfile.TemporaryDirectory() as folder:
        peer = load_peer(folder)
    if not peer.open_scene(bytes(URDF), bytes(SCENE)):
        raise SystemExit("the scene does not load")

    def row(name: str, kind: int, start: list[float]) -> None:
        a, b, calls = np.array(start), np.add(start, 0.01), range(CALLS)

        def states() -> None:
            for _ in calls:
                checker.check_state(a)

        def motions() -> None:
            for _ in calls:
                checker.check_motion(a, b)

        def distances() -> None:
            for _ in calls:
                checker.distance(a)

        in_c, in_python = microseconds(
            lambda: peer.repeat(kind, CALLS, a.ctypes, b.ctypes),
            (states, motions, distances)[kind],
        )
        print(f"{name:24} {in_c:8.2f} {in_python:8.2f} {in_python - in_c:8.2f}")

    free, blocked = [-1, 0, 0.5, 0, 0.5, 0], [0.8, 0.5, 0.5, 0, 0.5, 0]
    assert checker.check_state(free) and not checker.check_state(blocked)
    print(f"{'microseconds':24} {'C':>8} {'Python':>8} {'more':>8}")
    for kind, name in enumerate(("check_state", "check_motion")):
        row(f"{name}, free", kind, free)
        row(f"{name}, blocked", kind, blocked)
    row("distance", 2, free)


if __name__ == "__main__":
    main()
