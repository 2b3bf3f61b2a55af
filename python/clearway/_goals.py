"""Where a link is to be, and what it keeps to on the way."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Iterable, Sequence
from typing import Any, Final, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import IDENTITY, Pose, State, choice, floats, pose_of
from ._errors import ArgumentError
from ._results import Verdict

_REGIONS = ("ellipsoid", "box", "cylinder")
_ANGLES = ("rotation_vector", "euler_xyz")
_KINDS: Final = ("axis", "orientation", "euler_angles", "rotation_vector", "line")
#: What each kind of constraint reads, besides its link and its tool.
_READS = {
    "axis": ("angle", "axis", "direction"),
    "orientation": ("angle", "orientation"),
    "euler_angles": ("orientation", "tolerances"),
    "rotation_vector": ("orientation", "tolerances"),
    "line": ("start", "end", "distance", "angle"),
}


@dataclasses.dataclass(frozen=True, eq=False)
class PoseGoal:
    """A goal that says where a link is to be, and leaves the joints open.

    Tolerances are one number, or three along and about the axes of `pose`. `math.inf` leaves an
    axis free. `left & right` is a goal that meets both in one state.
    """

    link: str
    #: Of the tool, in the world. `x y z` alone leaves the orientation free.
    pose: Pose
    _: dataclasses.KW_ONLY
    #: A frame on the link that stands for the link's own.
    tool: Pose = IDENTITY
    position_tolerance: ArrayLike = 1e-4
    orientation_tolerance: ArrayLike = 1e-3
    #: The shape that the position tolerances span.
    region: Literal["ellipsoid", "box", "cylinder"] = "ellipsoid"
    #: How the turn from the goal to the tool is split into three angles.
    angles: Literal["rotation_vector", "euler_xyz"] = "rotation_vector"
    #: A goal that must be met together with this one.
    together_with: PoseGoal | None = None

    def __post_init__(self) -> None:
        if self.pose is None:
            raise ArgumentError("the goal's pose is None")
        turn = floats(self.orientation_tolerance, "orientation_tolerance")
        usual = np.isinf(turn).all() or (turn == PoseGoal.orientation_tolerance).all()
        if not usual and floats(self.pose, "the goal's pose").shape == (3,):
            raise ArgumentError("an orientation_tolerance needs a pose with an orientation")

    def __and__(self, other: PoseGoal) -> PoseGoal:
        rest = other if self.together_with is None else self.together_with & other
        return dataclasses.replace(self, together_with=rest)


Goal: TypeAlias = State | PoseGoal


def _three(value: ArrayLike, name: str) -> Any:
    values = floats(value, name)
    return np.full(3, values) if values.ndim == 0 else values


def goal_to_fields(goal: PoseGoal) -> list[dict[str, Any]]:
    """A cw_pose_goal for the goal, and one for each that is joined to it."""
    if not isinstance(goal, PoseGoal):
        raise TypeError(f"a PoseGoal is needed, and not {goal!r}")
    turn = math.inf if np.shape(goal.pose) == (3,) else goal.orientation_tolerance
    fields = {
        "link": goal.link,
        "pose": pose_of(goal.pose, "the goal's pose"),
        "tool": pose_of(goal.tool, "the tool"),
        "position_tolerance": _three(goal.position_tolerance, "position_tolerance"),
        "orientation_tolerance": _three(turn, "orientation_tolerance"),
        "region": choice(goal.region, _REGIONS, "region"),
        "angles": choice(goal.angles, _ANGLES, "angles"),
        "with_next": goal.together_with is not None,
    }
    return [fields, *(goal_to_fields(goal.together_with) if goal.together_with else ())]


def goals_from_fields(found: list[dict[str, Any]]) -> list[PoseGoal]:
    """Alternatives, from an array of cw_pose_goal."""
    goals: list[PoseGoal] = []
    for fields in reversed(found):
        other = goals.pop() if fields.pop("with_next") else None
        words: dict[str, Any] = {
            "region": _REGIONS[fields["region"]],
            "angles": _ANGLES[fields["angles"]],
        }
        goals.append(PoseGoal(**fields | words, together_with=other))
    return goals[::-1]


@dataclasses.dataclass(frozen=True, eq=False)
class Constraint:
    """What a link keeps to at every instant. `Constraint("hand")` keeps it as upright as it starts.

    Each `kind` takes only its own fields. A vector of zeros stands for what holds at the start:

    - "axis": the link's `axis` stays within `angle` of the world's `direction`.
    - "orientation": it stays within a turn by `angle` of `orientation` (`qx qy qz qw`).
    - "euler_angles", "rotation_vector": those of that turn stay within `tolerances`, as in MoveIt.
    - "line": it stays within `distance` and `angle` of the line from the pose `start` to `end`.
    """

    link: str
    kind: Literal["axis", "orientation", "euler_angles", "rotation_vector", "line"] = "axis"
    _: dataclasses.KW_ONLY
    angle: float = 0.05
    axis: ArrayLike = (0.0, 0.0, 0.0)
    direction: ArrayLike = (0.0, 0.0, 1.0)
    orientation: ArrayLike = (0.0, 0.0, 0.0, 0.0)
    tolerances: ArrayLike = 0.0
    start: Pose = IDENTITY
    end: Pose = IDENTITY
    distance: float = 0.001
    #: A frame on the link that stands for the link's own.
    tool: Pose = IDENTITY

    def __post_init__(self) -> None:
        kind = _KINDS[choice(self.kind, _KINDS, "kind")]
        for key in _unread(kind):
            if not np.array_equal(getattr(self, key), getattr(Constraint, key)):
                raise ArgumentError(
                    f"a constraint of the kind {kind!r} takes {', '.join(_READS[kind])}, "
                    f"and not {key}: give the kind that does"
                )
        if kind in ("axis", "orientation") and floats(self.angle, "the angle") >= math.pi:
            raise ArgumentError(f"the angle is in radians, so {self.angle} would keep nothing")


def _unread(kind: str) -> list[str]:
    return [key for keys in _READS.values() for key in keys if key not in _READS[kind]]


Constraints: TypeAlias = Constraint | Iterable[Constraint] | None


def constraint_list(given: Constraints) -> Sequence[Constraint]:
    """One constraint, or several, or none."""
    if given is None:
        return []
    found = [given] if isinstance(given, Constraint) else list(given)
    if not all(isinstance(each, Constraint) for each in found):
        raise TypeError(f"each constraint must be a Constraint, and these are {given!r}")
    return found


def constraints_to_fields(given: Constraints) -> list[dict[str, Any]]:
    """A cw_constraint for each."""
    return [
        vars(each)
        | {key: pose_of(getattr(each, key), key) for key in ("start", "end", "tool")}
        | {"kind": choice(each.kind, _KINDS, "kind")}
        | {"tolerances": _three(each.tolerances, "tolerances")}
        for each in constraint_list(given)
    ]


def constraint_from_fields(fields: dict[str, Any]) -> Constraint:
    """From a cw_constraint."""
    fields = fields | {"kind": _KINDS[fields["kind"]]}
    return Constraint(**{k: v for k, v in fields.items() if k not in _unread(fields["kind"])})


@dataclasses.dataclass(frozen=True, repr=False)
class ConstraintResult:
    """Whether a motion keeps to constraints. True only if that is proved at every instant."""

    verdict: Verdict
    #: The rest apply unless the verdict is free.
    constraint: Constraint | None
    segment: int
    time: float

    def __bool__(self) -> bool:
        return bool(self.verdict)

    def __repr__(self) -> str:
        if self.constraint is None:
            return "free: every constraint is proved at every instant"
        verb = "breaks" if self.verdict is Verdict.BLOCKED else "runs too near the edge of"
        return (
            f"{self.verdict}: in segment {self.segment}, at t = {self.time:.6g}, "
            f"link '{self.constraint.link}' {verb} its {self.constraint.kind} constraint"
        )
