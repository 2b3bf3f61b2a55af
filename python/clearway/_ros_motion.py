"""States and trajectories as ROS messages."""

from __future__ import annotations

import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from ._arrays import Floats, State, floats
from ._errors import ArgumentError, FormatError, UnsupportedError
from ._messages import M, Text, build, field_names, fields_of, plain
from ._robot import Robot, robot_of
from ._trajectory import Trajectory


def joint_values(message: Any, robot: Robot) -> dict[str, float]:
    """The positions that a JointState gives to joints of the robot, whether or not they move."""
    fields = fields_of(message)
    if "name" not in fields or "position" not in fields:
        raise TypeError(f"a JointState is needed, and not a {type(message).__name__}")
    names, values = list(fields["name"]), floats(fields["position"], "the positions", -1).tolist()
    if len(names) != len(values) and values:
        raise FormatError(f"the JointState has {len(names)} names and {len(values)} positions")
    if len(set(names)) < len(names):
        raise FormatError(f"the JointState names {max(names, key=names.count)!r} twice")
    ours = {*robot.joint_names, *(n for n, link in robot._joints.items() if link.kind != "fixed")}
    return {name: value for name, value in zip(names, values, strict=False) if name in ours}


def read_state(message: Any, robot: Robot, default: State | None = None) -> Floats:
    """A JointState's positions, matched by name. Joints that it lacks come from `default`.

    Joints that the robot lacks are ignored. One that is held or a mimic must have its value.
    """
    return robot.state(joint_values(message, robot_of(robot)), default)


def write_state(state: State, robot: Robot, kind: type[M], typestore: Any = None) -> M:
    """A JointState of the joints that move."""
    values = {"name": list(robot.joint_names), "position": robot.state(state).tolist()}
    return build(kind, values, typestore)


def read_trajectory(message: Any, robot: Robot, *, start: State | None = None) -> Trajectory:
    """Reads a message as `Trajectory.load` does a file: as the curve that the controller runs.

    It is a JointTrajectory, a RobotTrajectory, a DisplayTrajectory or a FollowJointTrajectory goal.
    With a `start`, it has the controller's first segment, as if the header had no stamp.
    """
    text = Text(f"the {type(message).__name__}", plain(fields_of(message)))
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "message.json")
        file.write_bytes(text.data)
        with text.naming_fields(str(file)):
            return Trajectory.load(file, robot, start=start)


def write_trajectory(trajectory: Trajectory, kind: type[M], typestore: Any = None) -> M:
    """A JointTrajectory, a RobotTrajectory or a FollowJointTrajectory goal, with no stamp.

    The controller then runs the very curve. If a message cannot hold that, see `for_controller`.
    """
    nanoseconds = np.round(trajectory.times * 1e9)
    if trajectory.degree > 1 or not np.array_equal(nanoseconds / 1e9, trajectory.times):
        fault = "control points" if trajectory.degree > 1 else "times between whole nanoseconds"
        raise UnsupportedError(
            f"a JointTrajectory cannot hold {fault}: make one that it can with "
            "ros.for_controller(trajectory), and check that"
        )
    given = trajectory._handle.points()["derivatives"] or [2] * len(nanoseconds)
    arrays = {key: getattr(trajectory, key) for key in ("positions", "velocities", "accelerations")}
    points = []
    for i, time in enumerate(nanoseconds):
        rows = list(arrays.items())[: given[i] + 1]
        seconds, rest = divmod(int(time), 10**9)
        point = {key: array[i].tolist() for key, array in rows if array is not None}
        points.append(point | {"time_from_start": {"sec": seconds, "nanosec": rest}})
    values: dict[str, Any] = {"joint_names": list(trajectory.robot.joint_names), "points": points}
    for wrapper in {"joint_trajectory", "trajectory"}.intersection(field_names(kind)):
        values = {wrapper: values}
    return build(kind, values, typestore)


def for_controller(trajectory: Trajectory) -> Trajectory:
    """A nearby trajectory that a message can hold. It is another curve, so check it and send it.

    Its points are at whole nanoseconds. In place of control points they have velocities, and above
    degree 3 accelerations too.
    """
    if not isinstance(trajectory, Trajectory):
        raise ArgumentError(f"a Trajectory is needed, and not {trajectory!r}")
    times = np.unique(np.round(trajectory.times * 1e9)) / 1e9
    quintic = trajectory.degree > 3 or trajectory.accelerations is not None
    cubic = trajectory.degree > 1 or trajectory.velocities is not None
    position, velocity, acceleration = trajectory.sample(times)
    rates = velocity if cubic else None, acceleration if quintic else None
    return Trajectory(trajectory.robot, times, position, *rates)
