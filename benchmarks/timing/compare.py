"""Times an arm's planned paths with Clearway and with the usual tools, and compares them.

It needs, from PyPI: matplotlib numpy pin pyyaml ruckig scipy toppra.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np  # type: ignore
from oracle import Arm, Scene, read_yaml
from picture import draw
from tools import PEERS, Limits, Motion, read_trajectory

STEP = 0.004  # seconds between the oracle's samples
ROUNDING = 1e-5  # by which a limit may be passed
REPEATS = 3  # a time is the least of this many


@dataclass
class Outcome:
    collides: bool
    breaks_limit: bool
    peak: float  # the greatest share of a velocity or acceleration limit
    duration: float
    seconds: float  # taken to make it


def read_limits(arm: Arm, file: Path) -> Limits:
    given = read_yaml(file)["joint_limits"]
    rates = [
        np.array([given[joint][f"max_{rate}"] for joint in arm.model.names[1:]], float)
        for rate in ("velocity", "acceleration", "jerk")
    ]
    return Limits(arm.model.lowerPositionLimit, arm.model.upperPositionLimit, *rates)


def judge(motion: Motion, seconds: float, scene: Scene, limits: Limits) -> Outcome:
    times = np.linspace(0, motion.duration, int(motion.duration / STEP) + 2)
    states, velocities, accelerations = (motion.at(times, order) for order in range(3))
    jerks = np.diff(accelerations, axis=0) / times[1]
    peak = max(
        (np.abs(velocities) / limits.velocity).max(),
        (np.abs(accelerations) / limits.acceleration).max(),
    )
    excess = max(
        (limits.lower - states).max(),
        (states - limits.upper).max(),
        (np.abs(jerks) / limits.jerk).max() - 1,
        peak - 1,
    )
    return Outcome(
        any(scene.collides(state) for state in states),
        excess > ROUNDING,
        peak,
        motion.duration,
        seconds,
    )


class Comparison:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options = options
        self.arm = Arm(options.arm.resolve())
        self.joints = list(self.arm.model.names[1:])
        self.limits_file = options.arm / "joint_limits.yaml"
        self.limits = read_limits(self.arm, self.limits_file)
        self.path, self.points = scratch / "planned.path", scratch / "points.path"
        self.trajectory = scratch / "timed.csv"
        self.outcomes: dict[str, list[Outcome]] = defaultdict(list)
        self.figures: dict[str, list[float]] = defaultdict(list)

    def run(self, program: Path, command: str, *arguments: object) -> Any:
        """Returns the report, even of a verdict other than `free`."""
        line = [program, command, "--robot", self.arm.urdf, "--srdf", self.arm.srdf]
        line += ["--backend", "cpu", "--threads", 1, "--json", *arguments]
        done = subprocess.run(list(map(str, line)), capture_output=True, check=False)
        if done.returncode not in ((0, 1) if command == "check" else (0,)):
            sys.exit(done.stderr.decode())
        return json.loads(done.stdout)

    def seconds(self, command: str, key: str, *arguments: object) -> float:
        reports = [
            self.run(self.options.program, command, *arguments) for _ in range(REPEATS)
        ]
        return float(min(report[key] for report in reports))

    def compare_proofs(self, world: Path) -> None:
        table = np.genfromtxt(self.trajectory, delimiter=",", names=True)
        points = np.column_stack([table[joint] for joint in self.joints])
        np.savetxt(self.points, points, header=" ".join(self.joints))
        scene = ("--world", world, "--limits", self.limits_file)
        curved = self.seconds("check", "check_seconds", *scene, self.trajectory)
        straight = self.seconds("check", "check_seconds", *scene, self.points)
        self.figures["proving the curves, against chords"].append(curved / straight)

    def time_by_clearway(self, world: Path, scene: Scene) -> Motion:
        arguments = ("--world", world, "--limits", self.limits_file, self.path)
        took = self.seconds("time", "timing_seconds", *arguments, "-o", self.trajectory)
        motion = read_trajectory(self.trajectory, self.joints)
        self.outcomes["Clearway"].append(judge(motion, took, scene, self.limits))
        return motion

    def time_by_peer(self, name: str, scene: Scene) -> Motion:
        path, took = np.loadtxt(self.path), []
        for _ in range(REPEATS):
            began = time.process_time()
            motion = PEERS[name](path, self.limits)
            took.append(time.process_time() - began)
        self.outcomes[name].append(judge(motion, min(took), scene, self.limits))
        return motion

    def add(self, world: Path) -> None:
        request = ("--request", world.with_name(world.name.replace("scene", "request")))
        planner = self.options.planner or self.options.program
        plan = self.run(planner, "plan", "--world", world, *request, "-o", self.path)
        self.figures["shortening the path, ms"].append(1e3 * plan["simplify_seconds"])

        scene = Scene(self.arm, world)
        ours = self.time_by_clearway(world, scene)
        theirs = {name: self.time_by_peer(name, scene) for name in PEERS}
        self.compare_proofs(world)

        timed = ("--limits", self.limits_file, "-o", self.trajectory)
        alone = self.run(self.options.program, "plan", *request, *timed)
        self.figures["duration with no obstacles, s"].append(alone["duration"])

        if self.options.picture and self.outcomes["toppra"][-1].collides:
            title = (
                f"One proved path, timed in two ways ({world.parent.name}/{world.stem})"
            )
            motions = {"Clearway": ours, "toppra": theirs["toppra"]}
            draw(scene, motions, title, self.options.picture)
            self.options.picture = None

    def report(self) -> None:
        print("| Timed by | Collide | Break a limit | Peak | Duration, s | Took, ms |")
        print("|---|---|---|---|---|---|")
        for name, found in self.outcomes.items():
            cells = (
                name,
                share([each.collides for each in found]),
                share([each.breaks_limit for each in found]),
                spread([each.peak for each in found]),
                spread([each.duration for each in found]),
                spread([1e3 * each.seconds for each in found]),
            )
            print(f"| {' | '.join(cells)} |")
        print("\nMedians, with the worst in brackets.")
        for name, values in self.figures.items():
            print(f"{name}: {spread(values)}")


def share(flags: list[bool]) -> str:
    return f"{sum(flags)} ({sum(flags) / len(flags):.0%})"


def spread(values: list[float]) -> str:
    return f"{median(values):.3g} ({max(values):.3g})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the clearway command")
    parser.add_argument(
        "arm", type=Path, help="an arm's folder, with joint_limits.yaml and problems/"
    )
    parser.add_argument("--planner", type=Path, help="another clearway, to plan with")
    parser.add_argument("--problem", default="", help="only names that hold this")
    parser.add_argument("--picture", type=Path, help="plot toppra's first collision")
    options = parser.parse_args()
    worlds = sorted(options.arm.glob("problems/*/scene*.yaml"))
    worlds = [world for world in worlds if options.problem in str(world)]
    if not worlds:
        parser.error("there is no such problem")
    with tempfile.TemporaryDirectory() as scratch:
        comparison = Comparison(options, Path(scratch))
        for world in worlds:
            comparison.add(world)
    comparison.report()


if __name__ == "__main__":
    main()
