"""The guard between an arm and a policy, a joystick or a servo loop."""

from __future__ import annotations

import numpy as np

from . import _core
from ._arrays import Floats, State
from ._checker import Checker
from ._errors import ArgumentError
from ._records import RESULT, Names
from ._results import Result, Word
from ._robot import PerJoint, Robot

# Where the fields of a StepRecord lie: see binding/guards.cpp.
_ACTION: int = RESULT.itemsize
_AT_REST, _TOO_NEAR, _WORK, _SETPOINT = (_ACTION + offset for offset in (1, 2, 8, 16))


class Action(Word):
    """Where a guard's setpoint comes from. Only `UNPROVED` is false."""

    UNPROVED = "unproved"
    STOPPED = "stopped"
    SLOWED = "slowed"
    LIMITED = "limited"
    PASSED = "passed"

    def __bool__(self) -> bool:
        return self is not Action.UNPROVED


_ACTIONS = tuple(Action)  # by cw_guard_action


class Step:
    """What a tick of a `Guard` gives. Send its `setpoint`, whatever else it says.

    It is true only if that setpoint and a stop after it are proved free. The command need not be:
    `action == "passed"` tells that the two are the same.
    """

    __slots__ = ("_dof", "_names", "_record")

    def __init__(self, record: bytes, names: Names, dof: int) -> None:
        self._record = record
        self._names = names
        self._dof = dof

    @property
    def setpoint(self) -> Floats:
        """The state for the arm to reach one period from now."""
        return np.frombuffer(self._record, np.float64, self._dof, _SETPOINT).copy()

    @property
    def action(self) -> Action:
        """Where the setpoint comes from. It equals its word, such as "passed"."""
        return _ACTIONS[self._record[_ACTION]]

    @property
    def at_rest(self) -> bool:
        """Whether the stop has ended, at this setpoint."""
        return bool(self._record[_AT_REST])

    @property
    def too_near(self) -> bool:
        """Whether the arm was found within a margin, so that this step keeps a smaller one."""
        return bool(self._record[_TOO_NEAR])

    @property
    def work(self) -> int:
        """The tree and leaf steps that the tick took."""
        return int(np.frombuffer(self._record, np.uint64, 1, _WORK)[0])

    @property
    def result(self) -> Result:
        """Why the command or the stop was refused, or else `free`."""
        name = self._record[_SETPOINT + 8 * self._dof :]
        return Result(self._record[: RESULT.itemsize] + name, self._names, {"time": 0.0})

    def __bool__(self) -> bool:
        return self._record[_ACTION] != 0

    def __repr__(self) -> str:
        result = self.result
        what = _DOING[self.action].format("stands" if self.at_rest else "brakes")
        if not result:
            what += f", since {_cause(result)}"
        return f"{self.action}: {what}" + "; it is within a margin" * self.too_near


_DOING = {
    Action.UNPROVED: "the arm {} with no proof",
    Action.STOPPED: "the arm {} on a proved stop",
    Action.SLOWED: "the arm goes less far than its limits allow",
    Action.LIMITED: "the arm heads for the command as fast as its limits allow",
    Action.PASSED: "the arm goes to the command",
}


def _cause(result: Result) -> str:
    if result.reason in ("bad_state", "tracking") or not result.link:
        return result._what()
    return f"on the way {result._what()}"


class Guard:
    """Passes a command only if the motion to it, and a stop after it, are proved free.

    Otherwise it slows the arm, or follows the stop that it last proved. It is no certified safety
    device. It has the robot, world and margins of `checker`, and sees each change of that world.

    Args:
        state: Where the arm is at rest, which is the first setpoint.
        period: Seconds from tick to tick.
        velocity, acceleration, jerk: Limits in place of the robot's, as for `Robot.with_limits`.
            Every joint needs one on its acceleration.
        tracking: How far each joint may be from its setpoint, as for `Robot.with_tracking`.
        work_limit: Steps for all the proofs of a tick; by default, what fits in the period.
        manual_refresh: A tick sees a change of the world only after `refresh`, and so never waits
            for a thread that changes it.
    """

    def __init__(
        self,
        checker: Checker,
        state: State,
        *,
        period: float,
        velocity: PerJoint | None = None,
        acceleration: PerJoint | None = None,
        jerk: PerJoint | None = None,
        tracking: PerJoint | None = None,
        work_limit: int | None = None,
        manual_refresh: bool = False,
    ) -> None:
        if not isinstance(checker, Checker):
            raise TypeError(f"a Checker is needed, such as Checker(robot, world), not {checker!r}")
        robot = checker.robot
        if robot.motion != "joints":
            raise ArgumentError("a guard needs an arm, and this robot is rigid")
        robot = robot.with_limits(velocity=velocity, acceleration=acceleration, jerk=jerk)
        for joint in robot.joint_names:
            if not robot._joints[joint].max_acceleration:
                raise ArgumentError(
                    f"joint {joint!r} has no limit on its acceleration, so no stop can be proved: "
                    "give `acceleration`, or load the robot with `limits`"
                )
        robot = robot if tracking is None else robot.with_tracking(tracking)
        self._checker = Checker(robot, checker.world, **checker._options)
        self._names, self._dof, self._period = robot._names, robot.dof, period
        options = {"period": period, "work_limit": work_limit, "manual_refresh": manual_refresh}
        self._handle = _core.Guard.create(self._checker._handle, robot.state(state), options)

    @property
    def checker(self) -> Checker:
        """One with the guard's limits and tracking errors, to plan motions that it will pass."""
        return self._checker

    @property
    def robot(self) -> Robot:
        """The robot, with the guard's limits and tracking errors."""
        return self._checker.robot

    @property
    def period(self) -> float:
        """Seconds from tick to tick."""
        return self._period

    @property
    def setpoint(self) -> Floats:
        """The last one. To command a velocity, give this plus that velocity times the period."""
        return np.array(self._handle.setpoint())

    def tick(self, state: State | None, command: State | None) -> Step:
        """Gives the setpoint for the arm to reach one period from now. Send every one.

        A NaN stops the arm, and raises nothing. After an exception, send `Guard.setpoint`.

        Args:
            state: Where the arm is measured to be, or None to take it that it has followed.
            command: The state that is wanted, near or far, or None to stop.
        """
        record = self._handle.tick(state, command)
        if record is not None:
            return Step(record, self._names, self._dof)
        try:
            plain = [None if q is None else self.robot.state(q).tolist() for q in (state, command)]
        except Exception:
            self._handle.tick(None, None)  # so that `setpoint` is the next of the stop
            raise
        return self.tick(*plain)

    def reset(self, state: State) -> None:
        """Starts again with the arm at rest at `state`, as after it was moved by hand."""
        self._handle.reset(self.robot.state(state))

    def refresh(self) -> None:
        """With `manual_refresh`, prepares the world for the next tick. Any thread may call it."""
        self._handle.refresh()

    def __repr__(self) -> str:
        return f"<Guard of {self.robot!r}, every {self._period:g} s>"

    def __getstate__(self) -> None:
        raise TypeError("a guard follows one arm, and is not pickled or copied; its checker can be")
