"""Requests to the planners, and their answers."""

from __future__ import annotations

import dataclasses
import itertools
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypedDict

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import File, Floats, file_name, floats, refuse_unknown, rows
from ._errors import ArgumentError, NotSolvedError
from ._goals import (
    Constraint,
    Constraints,
    Goal,
    PoseGoal,
    constraint_from_fields,
    constraints_to_fields,
    goal_to_fields,
)
from ._results import Result, Word
from ._robot import Robot
from ._view import Showable


class Outcome(Word):
    """How planning or inverse kinematics ended. Only `SOLVED` is true."""

    SOLVED = "solved"
    TIMED_OUT = "timed_out"
    CANCELLED = "cancelled"
    START_NOT_FREE = "start_not_free"
    GOAL_NOT_FREE = "goal_not_free"
    NOT_PROVED = "not_proved"
    GAVE_UP = "gave_up"
    OUT_OF_REACH = "out_of_reach"
    START_BREAKS_CONSTRAINT = "start_breaks_constraint"
    GOAL_BREAKS_CONSTRAINT = "goal_breaks_constraint"
    LINE_BLOCKED = "line_blocked"
    LINE_SINGULAR = "line_singular"
    LINE_BREAKS_CONSTRAINT = "line_breaks_constraint"
    LINE_OTHER_POSTURE = "line_other_posture"

    def __bool__(self) -> bool:
        return self is Outcome.SOLVED


_SHORT = "the straight move stops {self.line_share:.0%} of the way"
_WHY = {
    "timed_out": "no path was found in {self.plan_seconds:.3g} s, though there may be one",
    "cancelled": "the callback stopped the search",
    "start_not_free": "the start is {self.obstruction}",
    "goal_not_free": "the goal is {self.obstruction}",
    "not_proved": "the planner's path is {self.obstruction}",
    "gave_up": "the planner gave up",
    "out_of_reach": "the goal is out of reach: the nearest attempt missed it by "
    "{self.position_error:.3g} m and {self.orientation_error:.3g} rad",
    "start_breaks_constraint": "the start breaks a constraint",
    "goal_breaks_constraint": "the goal breaks a constraint",
    "line_blocked": _SHORT + ", where it is {self.obstruction}",
    "line_singular": _SHORT + ", where the joints cannot follow the line",
    "line_breaks_constraint": _SHORT + ", where it would break a constraint",
    "line_other_posture": "the straight move gets to the goal's pose in another posture",
}


@dataclasses.dataclass(frozen=True)
class Progress:
    """How a search is going, for a callback."""

    #: A path is in hand.
    solved: bool
    seconds: float
    nodes: int
    checks: int
    length: float


class PlanOptions(TypedDict, total=False):
    """The keyword arguments of `Checker.plan`, which describes them."""

    planner: File | None
    parameters: Mapping[str, float] | None
    seed: int
    time_limit: float
    simplify: bool
    clearance: float | None
    volume: ArrayLike | None
    constraints: Constraints
    linear: bool
    line_link: str | None
    line_distance: float
    line_angle: float
    callback: Callable[[Progress], bool | None] | None


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Plan(Showable):
    """The answer to one request. True only if there is a path, every motion of which is proved."""

    outcome: Outcome
    _states: Floats
    #: Of the path, in the planners' metric.
    length: float
    #: Which of the goals it reaches, or None.
    goal: int | None
    #: The result for the start, goal, line or path that was not free, or None.
    obstruction: Result | None
    #: What the path is proved to keep to. Timing keeps to these too.
    constraints: tuple[Constraint, ...]
    plan_seconds: float
    simplify_seconds: float
    nodes: int
    checks: int
    #: The planner's own statistics.
    figures: dict[str, float]
    #: Out of reach: how far the nearest attempt was from the tolerances.
    position_error: float
    orientation_error: float
    #: A straight move: the length of its line, and the share of that which it got along.
    line_length: float
    line_share: float
    _joint_names: tuple[str, ...] = ()

    @property
    def solved(self) -> bool:
        """Whether there is a path."""
        return bool(self.outcome)

    @property
    def states(self) -> Floats:
        """A copy of the path, one state a row. If there is none, `NotSolvedError` says why."""
        if not self.solved:
            raise NotSolvedError(repr(self))
        return self._states.copy()

    def __bool__(self) -> bool:
        return self.solved

    def __repr__(self) -> str:
        if not self.solved:
            return "not solved: " + _WHY[self.outcome.value].format(self=self)
        milliseconds = 1e3 * (self.plan_seconds + self.simplify_seconds)
        return (
            f"solved: a proved path of {len(self._states)} states and length {self.length:.4g}, "
            f"in {milliseconds:.1f} ms"
        )


class Plans(tuple[Plan, ...]):
    """A `Plan` for each query of a batch. True only if all are solved."""

    __slots__ = ()

    @property
    def solved(self) -> np.typing.NDArray[np.bool_]:
        """Which are solved."""
        return np.array([plan.solved for plan in self], bool)

    def __bool__(self) -> bool:
        return all(self)

    def __getitem__(self, index: Any) -> Any:
        found = super().__getitem__(index)
        return Plans(found) if isinstance(index, slice) else found

    def __add__(self, other: Any) -> Plans:
        return Plans(super().__add__(other))

    def __repr__(self) -> str:
        return f"{self.solved.sum()} of {len(self)} solved"


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class IkResult:
    """Solutions of inverse kinematics, each within the limits and proved free. True if any."""

    outcome: Outcome
    _states: Floats
    #: For each solution, which of the goals it meets.
    goals: list[int]
    #: If all that were found are blocked, the pair that blocked the most; or None.
    obstruction: Result | None
    #: Out of reach: how far the nearest attempt was from the tolerances.
    position_error: float
    orientation_error: float

    @property
    def states(self) -> Floats:
        """One solution a row, the nearest first. If there is none, `NotSolvedError` says why."""
        if not self:
            raise NotSolvedError(repr(self))
        return self._states.copy()

    @property
    def state(self) -> Floats:
        """The first of `states`."""
        return np.asarray(self.states[0])

    def __bool__(self) -> bool:
        return bool(self.outcome)

    def __repr__(self) -> str:
        if not self:
            return "not solved: " + _WHY[self.outcome.value].format(self=self)
        return f"solved: {len(self._states)} free state{'s' * (len(self._states) > 1)}"


class Goals:
    """The alternatives of one query, as the library takes them: states, and then poses."""

    def __init__(self, robot: Robot, goal: Goal | Sequence[Goal]) -> None:
        given: list[Any] = [goal]
        if isinstance(goal, Sequence) and any(isinstance(each, PoseGoal) for each in goal):
            given = list(goal)
        elif not isinstance(goal, PoseGoal):
            given = list(robot._one_or_more(goal))  # type: ignore[arg-type]
        if not given:
            raise ArgumentError("there is no goal")
        self.states: list[float] = []
        self.poses: list[dict[str, Any]] = []
        states_at, poses_at = [], []
        for index, each in enumerate(given):
            if isinstance(each, PoseGoal):
                self.poses += (joined := goal_to_fields(each))
                poses_at += [index] * len(joined)
            else:
                self.states += robot.state(each).tolist()
                states_at.append(index)
        #: From the library's index of a goal to the user's.
        self.indices = states_at + poses_at


def request_of(starts: Floats, goals: Sequence[Goals], options: PlanOptions) -> dict[str, Any]:
    """A cw_plan_request, as the binding reads it."""
    refuse_unknown(options, PlanOptions.__annotations__, "planning")
    if len({(len(each.states), len(each.poses)) for each in goals}) > 1:
        raise ArgumentError("each query of a batch needs as many goal states, and as many poses")
    parameters = options.get("parameters") or {}
    fields: dict[str, Any] = {
        **options,
        **volume_fields(options.get("volume")),
        "starts": starts.ravel().tolist(),
        "goals": list(itertools.chain.from_iterable(each.states for each in goals)),
        "goal_poses": list(itertools.chain.from_iterable(each.poses for each in goals)),
        "constraints": constraints_to_fields(options.get("constraints", ())),
        "parameters": [{"name": k, "value": v} for k, v in parameters.items()],
    }
    if (planner := options.get("planner")) is not None:
        fields["planner"] = file_name(planner)
    if (callback := options.get("callback")) is not None:
        fields["callback"] = lambda info: _goes_on(callback(_progress_of(info)))
    return fields


def _goes_on(answer: object) -> bool:
    return answer is None or bool(answer)


def _progress_of(info: dict[str, Any]) -> Progress:
    seconds = info["plan_seconds"] + info["simplify_seconds"]
    solved = info["outcome"] == "solved"
    return Progress(solved, seconds, info["nodes"], info["checks"], info["length"])


def volume_fields(volume: ArrayLike | None) -> dict[str, Any]:
    """From a lower and an upper corner, which for a planar body need no z."""
    if volume is None:
        return {}
    corners = floats(volume, "the volume", 2, -1)
    lower, upper = np.pad(corners, ((0, 0), (0, int(corners.shape[1] == 2))))
    return {"volume_lower": lower, "volume_upper": upper}


def _obstruction(found: dict[str, Any], robot: Robot) -> Result | None:
    result = Result(found["obstruction"], robot._names)
    obstructed = found["outcome"].endswith(("not_free", "not_proved", "blocked"))
    return result if obstructed else None


def plan_from_fields(found: dict[str, Any], robot: Robot, goals: Goals) -> Plan:
    """From what the binding writes."""
    outcome, states = Outcome(found["outcome"]), rows(found.pop("states"), robot.dof)
    converted: dict[str, Any] = {
        "outcome": outcome,
        "goal": goals.indices[found["goal"]] if outcome else None,
        "obstruction": _obstruction(found, robot),
        "constraints": tuple(map(constraint_from_fields, found["constraints"])),
    }
    return Plan(_states=states, _joint_names=robot.joint_names, **found | converted)


def ik_from_fields(found: dict[str, Any], robot: Robot, goals: Goals) -> IkResult:
    """From what the binding writes."""
    found["outcome"] = ("out_of_reach", "solved", "goal_not_free")[found["outcome"]]
    states = rows(found.pop("states"), robot.dof)
    converted: dict[str, Any] = {
        "outcome": Outcome(found["outcome"]),
        "goals": [goals.indices[index] for index in np.frombuffer(found["goals"], np.uintp)],
        "obstruction": _obstruction(found, robot),
    }
    return IkResult(_states=states, **found | converted)


def planners() -> dict[str, dict[str, float]]:
    """The built-in planners, the default first, each with the defaults of its parameters."""
    return _core.planners()
