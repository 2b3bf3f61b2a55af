#!/usr/bin/env python3
"""Times `clearway plan` on the arms' problems, with each goal given only as the hand's pose.

Pinocchio turns each request's goal into that pose, and says where the result puts the hand. The
Panda gets a timed trajectory. Release 0.1.0 takes turns at each problem, with the joint goal.
It needs `pip install pin pyyaml`.
"""

import json
import math
import statistics
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

import arm_plans
import numpy as np  # type: ignore
import pinocchio  # type: ignore
import yaml  # type: ignore

HANDS = {"panda": "panda_hand", "ur5": "ee_link"}
MOST_ERRORS = (1e-4, 1e-3)  # metres and radians
TIME_LIMIT = 1  # second


class Run(NamedTuple):
    milliseconds: (
        float  # infinite unless it is solved in time, and the pose is confirmed
    )
    distance: float  # from the pose
    angle: float


def hand_pose(model: Any, hand: str, joints: dict[str, float]) -> Any:
    data = model.createData()
    state = np.array([joints[name] for name in model.names[1:]])
    pinocchio.framesForwardKinematics(model, data, state)
    return data.oMf[model.getFrameId(hand)].copy()


def ends_of(scene: Path) -> tuple[dict[str, float], dict[str, float]]:
    file = scene.with_name(scene.name.replace("scene", "request"))
    request = yaml.safe_load(file.read_text())
    start = request["start_state"]["joint_state"]
    goal = request["goal_constraints"][0]["joint_constraints"]
    return (
        dict(zip(start["name"], map(float, start["position"]))),
        {joint["joint_name"]: float(joint["position"]) for joint in goal},
    )


def last_row(table: Path) -> dict[str, float]:
    lines = table.read_text().replace(",", " ").splitlines()
    return dict(zip(lines[0].lstrip("#").split(), map(float, lines[-1].split())))


def plan(program: Path, robot: Path, model: Any, scene: Path, seed: int) -> Run:
    hand = HANDS[robot.name]
    start, goal = ends_of(scene)
    wanted = hand_pose(model, hand, goal)
    pose = " ".join(map(str, pinocchio.SE3ToXYZQUAT(wanted).tolist()))
    limits = robot / "joint_limits.yaml"
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / ("plan.csv" if limits.exists() else "plan.path")
        options = {
            "--start": " ".join(f"{name}={start[name]}" for name in model.names[1:]),
            "--goal-pose": f"{hand}: {pose}",
            "--time": TIME_LIMIT,
            "--seed": seed,
            "-o": output,
        } | ({"--limits": limits} if limits.exists() else {})
        done = arm_plans.run_plan(program, robot, scene, options)
        if done.returncode == 1:
            print(f"{scene}: {done.stderr.strip()}", file=sys.stderr)
            return Run(math.inf, 0, 0)
        offset = wanted.actInv(hand_pose(model, hand, last_row(output)))
    answer = json.loads(done.stdout)
    stages = ("plan", "simplify", "timing")
    seconds = sum(answer.get(f"{stage}_seconds", 0) for stage in stages)
    distance = float(np.linalg.norm(offset.translation))
    angle = float(np.linalg.norm(pinocchio.log3(offset.rotation)))
    counts = (
        seconds <= TIME_LIMIT and distance <= MOST_ERRORS[0] and angle <= MOST_ERRORS[1]
    )
    return Run(1e3 * seconds if counts else math.inf, distance, angle)


def print_row(robot: str, runs: list[Run], old: list[arm_plans.Run]) -> None:
    times = sorted(run.milliseconds for run in runs)
    median = statistics.median(times)
    old_median = statistics.median(run.milliseconds for run in old)
    print(
        f"| {robot} | {sum(map(math.isfinite, times))} of {len(runs)} | {median:.2f} "
        f"| {times[-1]:.1f} | {old_median:.2f} | {median / old_median:.2f} "
        f"| {max(run.distance for run in runs):.0e}, {max(run.angle for run in runs):.0e} |",
        flush=True,
    )


def main() -> None:
    parser = arm_plans.make_parser(__doc__)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    old = given.old or arm_plans.build_old()
    print(
        "\n## Pose goals\n\n"
        "| Robot | Solved within 1 s | Median, ms | Worst, ms | 0.1.0 to a joint goal: median, ms "
        "| Ratio | Worst error: m, rad |\n|---|---|---|---|---|---|---|"
    )
    for name in HANDS:
        robot = given.data / name
        model = pinocchio.buildModelFromUrdf(str(robot / f"{name}.urdf"))
        scenes = sorted(robot.glob("problems/*/scene*.yaml"))
        if not scenes:
            sys.exit(f"{robot} has no problems")
        runs = [
            (
                plan(given.program, robot, model, scene, given.seed),
                arm_plans.plan(old, robot, scene),
            )
            for scene in scenes
        ]
        print_row(name, [pair[0] for pair in runs], [pair[1] for pair in runs])


if __name__ == "__main__":
    main()
