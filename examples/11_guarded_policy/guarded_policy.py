"""A random policy drives an arm at obstacles in MuJoCo, without the guard and with it.

python guarded_policy.py [TICKS [SEED]]
"""

import collections
import dataclasses
import sys
from pathlib import Path

import mujoco
import numpy as np
from numpy.typing import NDArray

import clearway
import clearway.mujoco

State = NDArray[np.float64]

PERIOD = 0.002  # seconds, in which MuJoCo takes two steps
VELOCITY, ACCELERATION, JERK = (
    2.0,
    10.0,
    500.0,
)  # of every joint, in radians and seconds
TRACKING = 0.004  # radians that the servos may stray, which each run measures
SERVO_LAG = 0.02  # kv / kp, in seconds


def policy(robot: clearway.Robot, start: State, random: np.random.Generator) -> State:
    """A smooth move to a random state nearby, at 90% of the limits: one command a row."""
    end = random.uniform(np.maximum(start - 1.5, robot.lower), np.minimum(start + 1.5, robot.upper))
    far = np.abs(end - start).max() / 0.9
    seconds = max(1.875 * far / VELOCITY, (5.78 * far / ACCELERATION) ** 0.5, 0.5)
    t = np.linspace(0, 1, int(seconds / PERIOD) + 2)[1:, None]
    return np.asarray(start + (end - start) * t**3 * (10 - 15 * t + 6 * t**2))


@dataclasses.dataclass
class Run:
    """What MuJoCo and the guard report."""

    contacts: int = 0  # ticks in which MuJoCo finds one
    strayed: float = 0.0  # the worst tracking error
    travel: float = 0.0  # radians that the fastest joint of each tick went
    actions: collections.Counter[str] = dataclasses.field(default_factory=collections.Counter)


def servo(
    scene: clearway.mujoco.Scene,
    data: mujoco.MjData,
    last: State,
    setpoint: State,
    run: Run,
) -> None:
    """Simulates a tick. The servos go straight to the setpoint, and are told its velocity."""
    change, touches = setpoint - last, False
    for done in 0.5, 1.0:
        data.ctrl = last + change * (done + SERVO_LAG / PERIOD)
        mujoco.mj_step(scene.model, data)
        touches |= data.ncon > 0
        run.strayed = max(run.strayed, np.abs(scene.state(data) - last - change * done).max())
    run.contacts += touches
    run.travel += np.abs(change).max()


def simulate(
    scene: clearway.mujoco.Scene,
    ticks: int,
    seed: int,
    guarded: bool = True,
    only: clearway.Checker | None = None,
) -> Run:
    """With `only`, the policy makes just the moves that this checker proves free."""
    data, random, run = mujoco.MjData(scene.model), np.random.default_rng(seed), Run()
    last = scene.state(data)
    guard = clearway.Guard(
        clearway.Checker(scene.robot, scene.world),
        last,
        period=PERIOD,
        velocity=VELOCITY,
        acceleration=ACCELERATION,
        jerk=JERK,
        tracking=TRACKING,
    )
    while ticks:
        move = policy(scene.robot, last, random)
        if only is not None and not only.check(last, move[-1]):
            continue
        for setpoint in move[:ticks]:
            if guarded:
                step = guard.tick(scene.state(data), setpoint)
                setpoint = step.setpoint
                run.actions[str(step.action)] += 1
            servo(scene, data, last, setpoint, run)
            last, ticks = setpoint, ticks - 1
    return run


def compare(ticks: int = 100_000, seed: int = 1) -> dict[str, Run]:
    scene = clearway.mujoco.Scene(Path(__file__).with_name("cell.xml"))
    exact = clearway.Checker(scene.robot, scene.world)
    roomy = clearway.Checker(scene.robot.with_tracking(TRACKING), scene.world)
    return {
        "any move, without the guard": simulate(scene, ticks, seed, guarded=False),
        "any move": simulate(scene, ticks, seed),
        "moves that touch nothing": simulate(scene, ticks, seed, only=exact),
        "moves with room for the tracking errors": simulate(scene, ticks, seed, only=roomy),
    }


if __name__ == "__main__":
    for name, run in compare(*map(int, sys.argv[1:])).items():
        print(f"{name}: {run.contacts} ticks with a contact")
        print(f"    went {run.travel:.0f} rad, and strayed by {run.strayed:.4f} at most")
        for action, count in run.actions.most_common():
            print(f"    {count / run.actions.total():7.2%} {action}")
