#!/usr/bin/env python3
"""Times `clearway plan` on the arms' problems, with default options and one thread.

Release 0.1.0 takes turns at each problem, and stands in for VAMP by ratios that were measured once.
Unless it is given, it is built from this repository's history, which needs libexpat1-dev.
"""

import argparse
import json
import math
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
OLD_COMMIT = "b487928"

# 0.1.0 on meshes over VAMP 0.6.4 on spheres, with its k-d tree, both planning and shortening on one
# thread: the median time and the mean length, on 105 other MotionBenchMaker problems a robot.
OLD_OVER_VAMP = {"panda": (17, 5.31 / 5.17), "ur5": (65, 6.64 / 6.76)}


class Run(NamedTuple):
    milliseconds: float  # infinite if there is no path
    load_milliseconds: float
    length: float  # in joint space; NaN if there is no path


def build_old() -> Path:
    folder = ROOT / "build-0.1.0"
    program = folder / "build/bin/clearway"
    if not program.exists():
        folder.mkdir(exist_ok=True)
        options = [
            "-DCMAKE_BUILD_TYPE=Release",
            "-DCLEARWAY_CUDA=OFF",
            "-DCLEARWAY_TESTS=OFF",
        ]
        for command in (
            [
                "git",
                "-C",
                str(ROOT),
                "archive",
                "-o",
                str(folder / "source.tar"),
                OLD_COMMIT,
            ],
            ["tar", "xf", "source.tar"],
            ["cmake", "-B", "build", *options],
            ["cmake", "--build", "build"],
        ):
            subprocess.run(command, cwd=folder, stdout=sys.stderr, check=True)
    return program


def length_of(path: Path) -> float:
    lines = [line for line in path.read_text().splitlines() if not line.startswith("#")]
    rows = [[float(word) for word in line.split()] for line in lines]
    return sum(map(math.dist, rows, rows[1:]))


def run_plan(
    program: Path, robot: Path, scene: Path, options: Mapping[str, object]
) -> subprocess.CompletedProcess[str]:
    """On one thread. It exits on any failure but that of finding no path."""
    common = {
        "--robot": robot / f"{robot.name}.urdf",
        "--srdf": robot / f"{robot.name}.srdf",
        "--world": scene,
        "--threads": 1,
    }
    words = [str(word) for option in {**common, **options}.items() for word in option]
    done = subprocess.run(
        [program, "plan", "--json", *words], capture_output=True, text=True, check=False
    )
    if done.returncode not in (0, 1):
        sys.exit(f"{program} failed on {scene}: {done.stderr.strip()}")
    return done


def plan(program: Path, robot: Path, scene: Path) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "plan.path"
        options = {
            "--request": scene.with_name(scene.name.replace("scene", "request")),
            "-o": path,
        }
        done = run_plan(program, robot, scene, options)
        answer = json.loads(done.stdout)
        load = 1e3 * answer["load_seconds"]
        if not answer["solved"]:
            return Run(math.inf, load, math.nan)
        return Run(
            1e3 * (answer["plan_seconds"] + answer["simplify_seconds"]),
            load,
            length_of(path),
        )


def print_rows(robot: str, new: list[Run], old: list[Run]) -> None:
    time_ratio, length_ratio = OLD_OVER_VAMP[robot]
    vamp_time = statistics.median(run.milliseconds for run in old) / time_ratio
    both = [i for i in range(len(new)) if math.isfinite(new[i].length + old[i].length)]
    vamp_length = sum(old[i].length for i in both) / length_ratio or math.nan
    for version, runs in (("now", new), ("0.1.0", old)):
        times = sorted(run.milliseconds for run in runs)
        median = statistics.median(times)
        print(
            f"| {robot:5} | {version:7} | {sum(map(math.isfinite, times)):3} of {len(runs):3} "
            f"| {median:6.2f} | {times[math.ceil(0.95 * len(times)) - 1]:7.2f} | {times[-1]:7.2f} "
            f"| {median / vamp_time:11.2f} | {sum(runs[i].length for i in both) / vamp_length:13.3f} "
            f"| {statistics.median(run.load_milliseconds for run in runs):7.1f} |",
            flush=True,
        )


def make_parser(description: str) -> argparse.ArgumentParser:
    """With the arguments of every comparison against release 0.1.0."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("program", type=Path, help="the clearway command to measure")
    parser.add_argument("data", type=Path, help="the folder that holds panda/ and ur5/")
    parser.add_argument(
        "--old", type=Path, help="the clearway command of release 0.1.0"
    )
    return parser


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument(
        "--problem", default="", help="only the problems whose name holds this"
    )
    given = parser.parse_args()
    old = given.old or build_old()
    print(
        "\n## Arms against VAMP\n\n"
        "Milliseconds to plan, shorten and prove. Lengths are of the problems that both solve.\n\n"
        "| Robot | Version |     Solved | Median |    95th |   Worst | Time / VAMP | Length / VAMP "
        "| Loading |\n"
        "|-------|---------|------------|--------|---------|---------|-------------|---------------"
        "|---------|"
    )
    for name in OLD_OVER_VAMP:
        robot = given.data / name
        found = sorted(robot.glob("problems/*/scene*.yaml"))
        scenes = [
            scene
            for scene in found
            if given.problem in f"{scene.parent.name}/{scene.name}"
        ]
        if not scenes:
            sys.exit(f"{robot} has no problem whose name holds '{given.problem}'")
        runs = [
            (plan(given.program, robot, scene), plan(old, robot, scene))
            for scene in scenes
        ]
        print_rows(name, [pair[0] for pair in runs], [pair[1] for pair in runs])


if __name__ == "__main__":
    main()
