"""VAMP's RRT-Connect for the Panda, at its default settings, for bench_arms.

Prints an empty line when ready, then reads rows of a word and numbers. `box` and
`capsule` add an obstacle at the latest `pose` and `offset`. `plan N` prints the seconds
of N runs from the latest `start` to the latest `goal`, and clears the obstacles.
"""

import math
import sys
from typing import Any

import vamp  # type: ignore[import-not-found]

SAMPLES_BETWEEN_RUNS = 10_000


def placement(rows: dict[str, list[float]]) -> tuple[list[float], list[float]]:
    """Returns the next obstacle's centre, and its roll, pitch and yaw."""
    identity = [0, 0, 0, 0, 0, 0, 1]
    if identity not in (rows["pose"], rows["offset"]):
        sys.exit("an obstacle has two poses")
    pose = rows["pose"] if rows["offset"] == identity else rows["offset"]
    x, y, z, w = pose[3:]
    roll_plus_yaw = 2 * math.atan2(z + x, w - y)
    yaw_less_roll = 2 * math.atan2(z - x, w + y)
    tilt = 2 * math.atan2(math.hypot(w + y, z - x), math.hypot(w - y, z + x))
    roll = (roll_plus_yaw - yaw_less_roll) / 2
    return pose[:3], [roll, tilt - math.pi / 2, roll + yaw_less_roll]


def seconds_to_plan(
    start: list[float], goal: list[float], world: Any, run: int
) -> float:
    """Each run takes another stretch of the Halton sequence."""
    robot, plan, settings, _ = vamp.configure_robot_and_planner_with_kwargs(
        "panda", "rrtc"
    )
    sampler = robot.halton()
    sampler.skip(run * SAMPLES_BETWEEN_RUNS)
    result = plan(start, goal, world, settings, sampler)
    return float(result.nanoseconds) / 1e9 if result.solved else math.inf


def main() -> None:
    world = vamp.Environment()
    rows: dict[str, list[float]] = {}
    print(flush=True)
    for line in sys.stdin:
        word, *numbers = line.split()
        values = rows[word] = [float(number) for number in numbers]
        if word == "box":
            halves = [size / 2 for size in values]
            world.add_cuboid(vamp.Cuboid(*placement(rows), halves))
        elif word == "capsule":
            world.add_capsule(vamp.Cylinder(*placement(rows), *values))
        elif word == "plan":
            runs = range(int(values[0]))
            times = [
                seconds_to_plan(rows["start"], rows["goal"], world, i) for i in runs
            ]
            print(*times, sep="\n", flush=True)
            world = vamp.Environment()


if __name__ == "__main__":
    main()
