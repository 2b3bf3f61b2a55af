"""What a controller does before a trajectory's first point and after its last."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from ._arrays import Floats
from ._errors import UnsupportedError
from ._robot import _ROUNDING

if TYPE_CHECKING:
    from ._trajectory import Trajectory


def _speeds(trajectory: Trajectory, point: int) -> Floats:
    """By the velocities that the point gives, or else by those of the line that meets it."""
    speeds = abs(trajectory.sample(trajectory.times[point]).velocity)
    given = trajectory.velocities
    return speeds if given is None else np.maximum(speeds, abs(given[point]))


def refuse_run_up(trajectory: Trajectory) -> None:
    """Even from rest at a late first point, a controller swings away to gain that point's rates."""
    if trajectory.velocities is None:
        return
    time, given = trajectory.times[0], trajectory.accelerations
    rates = abs(trajectory.velocities[0]) + (0 if given is None else abs(given[0]) * time)
    if (rates * time > _ROUNDING).any():
        raise UnsupportedError(
            f"the first point is at {time:.10g} s and is not at rest, so the controller moves "
            "before it: give a start, or begin at time 0"
        )


def refuse_unclear_start(trajectory: Trajectory, start: Floats) -> None:
    """For a trajectory that was made to begin at rest at `start`."""
    robot = trajectory.robot
    if robot.motion != "joints":
        return
    rows = zip(
        robot.joint_names, start, trajectory.positions[0], _speeds(trajectory, 0), strict=True
    )
    for name, value, first, speed in rows:
        if abs(value - first) > math.pi and len(trajectory.times) > 1:
            raise UnsupportedError(
                f"joint '{name}' starts over half a turn from the first point, so it may go either "
                f"way round. If the controller wraps the angle, start it at {first:.10g}; "
                "if not, make the start a point at time 0"
            )
        link = robot._joints[name]
        if speed > _ROUNDING and (link.max_acceleration or link.max_jerk):
            raise UnsupportedError(
                f"joint '{name}' rests at the start, but leaves it at a speed of {speed:.6g}, "
                f"which breaks its {'acceleration' if link.max_acceleration else 'jerk'} limit: "
                "give the points velocities, of 0 at time 0"
            )


def assumptions_of(trajectory: Trajectory) -> list[str]:
    """See `Trajectory.assumptions`."""
    moving = ", and moving as the trajectory does there" * bool(
        (_speeds(trajectory, 0) > _ROUNDING).any()
    )
    sentences = [f"The robot is taken to be at the first point{moving}."]
    if (_speeds(trajectory, -1) > _ROUNDING).any():
        sentences.append("The last point is not at rest: how the robot stops is not proved.")
    robot = trajectory.robot
    if robot.motion != "joints":
        return [*sentences, "A rigid body has no velocity, acceleration or jerk limit."]
    for rate in "velocity", "acceleration", "jerk":
        names = [n for n in robot.joint_names if not getattr(robot._joints[n], f"max_{rate}")]
        if names:
            sentences.append(f"No {rate} limit is known for {', '.join(map(repr, names))}.")
    return sentences
