"""Paths with times."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import (
    IDENTITY,
    File,
    Floats,
    Pose,
    State,
    States,
    check_version,
    file_name,
    floats,
    rows,
    versioned,
)
from ._ends import assumptions_of, refuse_run_up, refuse_unclear_start
from ._errors import ArgumentError
from ._robot import Robot, robot_of
from ._splines import control_points
from ._view import Showable


class Sample(NamedTuple):
    """A trajectory at one time, or with a row for each of several."""

    position: Floats
    velocity: Floats
    acceleration: Floats


class Trajectory(Showable):
    """A path with times, in seconds. It never changes.

    Between two points it follows the curve of ros2_control's trajectory controller: a line if they
    give positions, the cubic if also velocities, and the quintic if also accelerations.

    With a `degree` from 2 to 7 it follows Bezier curves instead, and `positions` also has
    `degree - 1` control points between each two points.

    Attributes:
        robot: The robot that it was made for. It suits any with the same joints.
        times: One for each point, from 0 or later, and rising.
        positions, velocities, accelerations: Read-only arrays, or None if they are not given.
    """

    def __init__(
        self,
        robot: Robot,
        times: ArrayLike,
        positions: States,
        velocities: States | None = None,
        accelerations: States | None = None,
        *,
        degree: int = 0,
    ) -> None:
        robot, seconds = robot_of(robot), floats(times, "the times", -1)
        if degree not in range(8):
            raise ArgumentError(f"the degree must be a whole number up to 7, not {degree}")
        given = {"positions": positions, "velocities": velocities, "accelerations": accelerations}
        arrays = [None if each is None else robot.states(each) for each in given.values()]
        for name, array in zip(given, arrays, strict=True):
            wanted = max(0, (len(seconds) - 1) * max(degree, 1) + 1)
            if array is not None and len(array) != wanted:
                raise ArgumentError(
                    f"{len(seconds)} times need {wanted} rows of {name}, not {len(array)}"
                )
        self._take(robot, _core.Trajectory.create(robot._handle, seconds, *arrays, None, degree))

    def _take(self, robot: Robot, handle: _core.Trajectory) -> None:
        self.robot, self._handle = robot, handle
        points = handle.points()
        self.degree: int = points["degree"]
        self.times: Floats = np.frombuffer(points["times"])
        self.positions = rows(points["positions"], robot.dof)
        self.velocities: Floats | None = _rows_or_none(points["velocities"], robot.dof)
        self.accelerations: Floats | None = _rows_or_none(points["accelerations"], robot.dof)

    @staticmethod
    def _wrap(robot: Robot, handle: _core.Trajectory) -> Trajectory:
        trajectory = Trajectory.__new__(Trajectory)
        trajectory._take(robot, handle)
        return trajectory

    def _handle_for(self, robot: Robot) -> _core.Trajectory:
        """The same curve for a robot with the same joints, whose links may lie elsewhere."""
        if robot is self.robot:
            return self._handle
        if robot.joint_names != self.robot.joint_names:
            raise ArgumentError("the trajectory was made for a robot with other coordinates")
        return _created(robot, self._handle.points())

    @staticmethod
    def load(file: File, robot: Robot, *, start: State | None = None) -> Trajectory:
        """Reads ROS's JointTrajectory (.yaml, .json), or a table with a `time` column (.csv).

        With a `start` it begins there, as in `from_start`, and joints that a message leaves out
        stay there.
        """
        name, handle = file_name(file), robot_of(robot)._handle
        if start is None:
            loaded = Trajectory._wrap(robot, _core.Trajectory.load(handle, name))
            refuse_run_up(loaded)
        else:
            state = robot.state(start)
            loaded = Trajectory._wrap(robot, _core.Trajectory.load_from(handle, name, state))
            refuse_unclear_start(loaded, state)
        return loaded

    @staticmethod
    def from_spline(
        spline: object, robot: Robot, *, joint_names: Sequence[str] | None = None
    ) -> Trajectory:
        """The very curve of a spline of scipy, toppra or Ruckig, whose parameter is seconds.

        It is not sampled: each piece becomes a Bezier curve, exact but for the rounding of doubles.
        What cannot be, such as a jump or a degree over 7, is an `UnsupportedError`.

        Args:
            spline: scipy's PPoly (so also CubicSpline, PchipInterpolator and the like), BPoly,
                BSpline or UnivariateSpline; a path or trajectory of toppra; a ruckig.Trajectory; or
                a list with a spline for each joint.
            joint_names: Those of its columns; by default, the robot's.
        """
        times, points, degree = control_points(spline)
        if joint_names is None:
            return Trajectory(robot, times, points, degree=degree)
        if not len(set(joint_names)) == len(joint_names) == points.shape[1]:
            raise ArgumentError(f"the spline needs {points.shape[1]} different joint_names")
        named = dict(zip(joint_names, points.T, strict=True))
        return Trajectory(robot, times, named, degree=degree)

    def save(self, file: File) -> None:
        """Writes a JointTrajectory (.yaml) or a table (.csv), which reads back the same."""
        self._handle.save(file_name(file))

    def from_start(self, start: State) -> Trajectory:
        """With the controller's own first segment: from rest at `start` to the first point."""
        state = self.robot.state(start)
        started = Trajectory._wrap(self.robot, self._handle.from_start(state))
        refuse_unclear_start(started, state)
        return started

    @property
    def assumptions(self) -> list[str]:
        """What a verdict on it leaves out, besides `Checker.assumptions`: its ends, and limits."""
        return assumptions_of(self)

    @property
    def duration(self) -> float:
        """The time of the last point."""
        return float(self.times[-1])

    def sample(self, time: ArrayLike) -> Sample:
        """The state and its derivatives at one time or several. Outside, the nearer end."""
        times = floats(time, "the time")
        if np.isnan(times).any():
            raise ArgumentError("a time is NaN")
        found = np.frombuffer(self._handle.sample(times.reshape(-1)))
        found = found.reshape(*times.shape, 3, self.robot.dof)
        return Sample(*(found[..., k, :].copy() for k in range(3)))

    def __repr__(self) -> str:
        return f"a trajectory of {len(self.times)} points over {self.duration:.6g} s"

    def __getstate__(self) -> dict[str, Any]:
        return versioned(robot=self.robot, **self._handle.points())

    def __setstate__(self, state: dict[str, Any]) -> None:
        check_version(state)
        self._take(state["robot"], _created(state["robot"], state))


def _created(robot: Robot, points: dict[str, Any]) -> _core.Trajectory:
    keys = "times", "positions", "velocities", "accelerations", "derivatives", "degree"
    return _core.Trajectory.create(robot._handle, *(points[key] for key in keys))


def _rows_or_none(data: bytes | None, width: int) -> Floats | None:
    return None if data is None else rows(data, width)


@dataclasses.dataclass(frozen=True)
class Mover:
    """Another arm or a rigid object that follows a trajectory, for `Checker.check`.

    All clocks start together. Before its first point and after its last, each body stands still.
    """

    #: An object's name, to the robot's allowed pairs and rests.
    name: str
    #: What moves is the robot that this was made for.
    trajectory: Trajectory
    #: The pose in the world of the frame that it moves in.
    base: Pose = IDENTITY
