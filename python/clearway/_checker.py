"""Checkers: all that is asked about one robot in one world."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np

from . import _core
from ._arrays import IDENTITY, Floats, State, States, check_version, choice, versioned
from ._batch import Batch, check_batch, check_path, check_trajectory, distances
from ._distance import Distance, Distances
from ._errors import ArgumentError, DeviceError, NotFreeError
from ._goals import (
    ConstraintResult,
    Constraints,
    Goal,
    PoseGoal,
    constraint_list,
    constraints_to_fields,
    goal_to_fields,
)
from ._plan import (
    Goals,
    IkResult,
    Plan,
    PlanOptions,
    Plans,
    ik_from_fields,
    plan_from_fields,
    request_of,
)
from ._proof import Proof, Verification, verify
from ._results import FREE, VERDICTS, Result, Verdicts
from ._robot import Robot, robot_of
from ._tensors import DeviceQueue
from ._trajectory import Mover, Trajectory
from ._view import View, given_by, view_of
from ._world import World

if TYPE_CHECKING:
    from typing_extensions import Unpack

Backend: TypeAlias = Literal["auto", "cpu", "cuda", "scalar"]
BACKENDS = ("auto", "cpu", "cuda", "scalar")
#: A state, a path with one state a row, a solved plan, or a trajectory.
AnyMotion: TypeAlias = State | States | Plan | Trajectory


class _Omitted:
    """An `end` that was left out. None is refused, since it is what a failed `follow` gives."""

    def __repr__(self) -> str:
        return "<none>"


_OMITTED: Any = _Omitted()


def cuda_available() -> bool:
    """Whether the CUDA back end can run. This starts the driver, which does not survive a fork."""
    try:
        _core.probe_backend(BACKENDS.index("cuda"))
    except DeviceError:
        return False
    return True


class Checker:
    """Proves that a robot stays clear of a world, and an arm of itself, and plans for it.

    A motion is never `free` if its least clearance is at most `margin`, and always is if that is
    over `margin + tolerance`, unless a limit is reached. Threads may share a checker, and then take
    turns: give each its own to run them side by side.

    Args:
        world: None is an empty one. Each query sees it as it then is.
        margin: The length to keep from obstacles.
        self_margin: That between an arm's own links; by default `margin`.
        tolerance: By default, 1e-4 of `robot.reach`.
        backend: "auto" uses a GPU where it is the faster.
        threads: For a batch on the CPU; by default, one for each core.
        work_limit: Steps for one motion, after which it is undecided; by default 2**24.

    Attributes:
        robot: The robot that is checked. If the world came from a MoveIt scene, it has that scene's
            attached objects, padding and allowed pairs.
    """

    def __init__(
        self,
        robot: Robot,
        world: World | None = None,
        *,
        margin: float = 0.0,
        self_margin: float | None = None,
        tolerance: float | None = None,
        backend: Backend = "auto",
        threads: int | None = None,
        work_limit: int | None = None,
    ) -> None:
        if world is not None and not isinstance(world, World):
            raise TypeError(f"a World is needed, such as World.load(...), and not {world!r}")
        if tolerance is not None and not tolerance > 0:
            raise ArgumentError(f"the tolerance must be above 0, not {tolerance}")
        if self_margin is not None and not self_margin >= 0:
            raise ArgumentError(f"self_margin must be 0 or more, not {self_margin}")
        self._world = World() if world is None else world
        self._robot = self._world._fit(robot_of(robot))
        self._names = self._robot._names
        self._options: dict[str, Any] = {
            "margin": margin,
            "self_margin": self_margin,
            "tolerance": tolerance,
            "backend": backend,
            "threads": threads,
            "work_limit": work_limit,
        }
        fields = self._options | {"backend": choice(backend, BACKENDS, "backend")}
        self._handle = _core.Checker.create(self._robot._handle, self._world._handle, fields)
        self._queue = DeviceQueue(self._handle)

    @property
    def robot(self) -> Robot:
        """The robot that is checked."""
        return self._robot

    @property
    def world(self) -> World:
        """The world, whose changes each later query sees."""
        return self._world

    @property
    def margin(self) -> float:
        """The length that is kept from obstacles."""
        return float(self._options["margin"])

    @property
    def tolerance(self) -> float:
        """The one in force."""
        return float(self._handle.info()["tolerance"])

    @property
    def backend(self) -> str:
        """What ran the latest query: "cpu", "cuda" or "scalar"."""
        return BACKENDS[int(self._handle.info()["backend"])]

    @property
    def assumptions(self) -> list[str]:
        """What verdicts leave out or take on trust, such as exempt pairs, a sentence for each."""
        return [*self._handle.assumptions(), *self._world._assumptions]

    def check(
        self, motion: AnyMotion, end: State = _OMITTED, *, movers: Iterable[Mover] = ()
    ) -> Result:
        """Proves what a machine will follow free, and within its limits, at every instant.

        Args:
            motion: A state, a path with one state a row, a `Plan` or a `Trajectory`.
            end: With it, the path runs from the state `motion` to this one.
            movers: What else moves meanwhile. They need a trajectory.
        """
        if isinstance(motion, Trajectory) and end is _OMITTED:
            result = check_trajectory(self._handle, self._names, motion, others := list(movers))
            return result if others else given_by(self, result, motion)
        if list(movers):
            raise ArgumentError("among movers, a motion needs times: give a Trajectory")
        path = self._path(motion, end).copy()
        return given_by(self, check_path(self._handle, self._names, path), path)

    def show(self, motion: AnyMotion | None = None, end: State = _OMITTED) -> View:
        """The viewer, for a notebook or `save_html`. It proves a motion, given as for `check`.

        Without one, the robot stands at its zero state.
        """
        handle = self._still()._handle
        if isinstance(motion, Trajectory) and end is _OMITTED:
            return view_of(handle, motion._handle_for(self._robot), "the trajectory")
        if motion is None:
            rigid = self._robot.motion in ("slerp", "rational")
            zero = IDENTITY if rigid else np.zeros(self._robot.dof)
            return view_of(handle, self._path(zero, end), "the zero state")
        path = self._path(motion, end)
        return view_of(handle, path, "the state" if len(path) == 1 else "the path")

    def _still(self) -> Checker:
        """For many queries, between which the world must not change."""
        return Checker(self._robot, self._world.copy(), **self._options)

    def _path(self, motion: AnyMotion, end: State = _OMITTED) -> Floats:
        if end is None:
            raise ArgumentError("the end is None: leave it out to check one state or a path")
        if isinstance(motion, Plan | Trajectory):
            if end is not _OMITTED or isinstance(motion, Trajectory):
                raise ArgumentError(f"states are needed here, and not {motion!r}")
            if motion._joint_names not in ((), self._robot.joint_names):
                raise ArgumentError("the plan was made for a robot with other coordinates")
            return self._robot.states(motion.states)
        if end is _OMITTED:
            return self._robot._one_or_more(motion)
        return np.stack([self._robot.state(motion), self._robot.state(end)])  # type: ignore[arg-type]

    def check_state(self, state: State) -> Result:
        """The quickest check of one state, for planners. Joint limits play no part."""
        found = self._handle.check_state(state)
        if found is True:
            return FREE
        if found is None:
            return self.check_state(self._robot.state(state).tolist())
        return Result(found, self._names)

    def check_motion(self, start: State, end: State) -> Result:
        """The quickest check of one motion, for planners.

        Joint limits play no part, and a continuous joint goes the short way.
        """
        found = self._handle.check_motion(start, end)
        if found is True:
            return FREE
        if found is None:
            return self.check_motion(*(self._robot.state(each).tolist() for each in (start, end)))
        return Result(found, self._names)

    def check_prefix(self, start: State, end: State) -> Result:
        """As `check_motion`, and `free_until` gives the share before the first contact."""
        record, until = self._handle.check_prefix(self._robot.state(start), self._robot.state(end))
        return Result(record, self._names, {"free_until": until})

    def check_batch(
        self, starts: Batch | State, ends: Batch = _OMITTED, *, free_until: bool = False
    ) -> Verdicts:
        """Proves many states, motions or chunks of actions, on all cores or a GPU.

            check_batch(states)            # N x dof
            check_batch(starts, ends)      # N x dof each; a continuous joint goes the short way
            check_batch(chunks)            # N x T x dof: each is a path, as for `check`
            check_batch(current, chunks)   # each path sets out from `current`

        One start may serve all chunks. A NaN leaves its row undecided, and a breached joint limit
        blocks it. Tensors of PyTorch, JAX or CuPy give results of their own kind. Those on a GPU
        stay there, and are checked on the current stream.

        `free_until` also finds how much of each motion is free, which is slower.
        """
        if starts is None or ends is None:
            which = "starts" if starts is None else "ends"
            raise ArgumentError(f"the {which} are None: give states or chunks as the one argument")
        first, last = (None, starts) if ends is _OMITTED else (starts, ends)
        return check_batch(self._handle, self._queue, self._robot, first, last, free_until)

    def check_constraints(self, motion: AnyMotion, constraints: Constraints) -> ConstraintResult:
        """Proves that a motion keeps to constraints. Collisions and limits play no part."""
        wanted = constraint_list(constraints)
        options = {"constraints": constraints_to_fields(wanted)}
        found = _core.check_constraints(self._robot._handle, *self._subject(motion), options)
        verdict = VERDICTS[found["verdict"]]
        broken = None if verdict else wanted[found["constraint"]]
        return ConstraintResult(verdict, broken, found["segment"], found["time"])

    def clearance(
        self, motion: AnyMotion, end: State = _OMITTED, *, limit: float = math.inf
    ) -> float:
        """A proved lower bound on the least clearance of a motion, given as for `check`.

        It is within the tolerance of the truth, or is `limit`; a smaller one is faster. It is 0 if
        bodies touch or nothing was proved. Margins and joint limits play no part.
        """
        if isinstance(motion, Trajectory) and end is _OMITTED:
            return self._handle.trajectory_clearance(motion._handle, limit)
        path = self._path(motion, end)
        if len(path) > 1 and not np.array_equal(path, self._robot.unwind(path)):
            raise ArgumentError(
                "a continuous joint steps by over half a turn: see Robot.unwind for the short way"
            )
        if len(path) == 0:
            raise ArgumentError("the path has no states")
        for first, second in zip(path, path[1:] if len(path) > 1 else path, strict=False):
            if (limit := self._handle.clearance(first, second, limit)) == 0:
                break
        return limit

    def distance(self, state: State, limit: float = math.inf) -> Distance:
        """The link and the object that are nearest to each other, no farther than `limit`."""
        found = self._handle.distance(state, limit, False)
        if found is None:
            return self.distance(self._robot.state(state).tolist(), limit)
        return Distance(found, self._names, self._robot.dof)

    def self_distance(self, state: State, limit: float = math.inf) -> Distance:
        """The two links that are nearest to each other, of those that are checked."""
        found = self._handle.distance(state, limit, True)
        if found is None:
            return self.self_distance(self._robot.state(state).tolist(), limit)
        return Distance(found, self._names, self._robot.dof)

    def distances(self, states: States, limit: float = math.inf) -> Distances:
        """`distance` for each row, on all cores."""
        return distances(self._handle, self._names, self._robot.states(states), limit, False)

    def self_distances(self, states: States, limit: float = math.inf) -> Distances:
        """`self_distance` for each row, on all cores."""
        return distances(self._handle, self._names, self._robot.states(states), limit, True)

    def find_free_state(self, near: State) -> Floats:
        """A free state of an arm, within its limits and near this one; or `NotFreeError`."""
        record, state = self._handle.find_free_state(self._robot.state(near))
        if not (result := Result(record, self._names)):
            raise NotFreeError(result)
        return np.array(state)

    def ik(
        self,
        goal: PoseGoal | Sequence[PoseGoal],
        near: State | None = None,
        *,
        solutions: int = 1,
        attempts: int = 256,
        seed: int = 1,
    ) -> IkResult:
        """Finds free states that meet a goal, or any of several. Finding none proves nothing.

        Args:
            near: Where the search begins; by default, the middle of the limits.
            solutions: The most to find. Different postures come first.
            attempts: How long it looks for more, once it has one.
        """
        robot = self._robot
        goals = Goals(robot, goal)
        if goals.states or robot.motion != "joints":
            raise ArgumentError("inverse kinematics takes an arm, and goals that are a PoseGoal")
        start = (robot.lower + robot.upper) / 2 if near is None else robot.state(near)
        options = {"most_solutions": solutions, "attempts": attempts, "seed": seed}
        found = _core.solve_ik(self._handle, {"goals": goals.poses, "near": start, **options})
        return ik_from_fields(found, robot, goals)

    def follow(self, goal: PoseGoal, state: State) -> Floats | None:
        """Moves a state by small steps until it meets a nearby goal; None if it cannot.

        It keeps the posture and the limits, and takes no notice of collisions.
        """
        options = {"goals": goal_to_fields(goal)}
        found = _core.follow_ik(self._robot._handle, self._robot.state(state), options)
        return None if found is None else np.array(found)

    def plan(
        self, start: State, goal: Goal | Sequence[Goal], **options: Unpack[PlanOptions]
    ) -> Plan:
        """Plans a path, every motion of which is proved. The same request gives the same path.

        Args:
            goal: A state or a `PoseGoal`; or several, of which any one will do.
            time_limit: In seconds; default 10.
            seed: Default 1.
            planner: One of `clearway.planners()`, or the path of a plugin, whose code is then run.
            parameters: The planner's own, by name.
            simplify: Shorten the path; default True.
            clearance: What an arm keeps beyond the margin where there is room; by default, 0.5% of
                its reach.
            volume: The lower and the upper corner of the box for a rigid body's origin.
            constraints: One `Constraint` or several, which hold at every instant.
            linear: The tool goes straight to the goal, in place of a search.
            line_link: The link that goes straight to a goal state.
            line_distance, line_angle: How near to the line it keeps; default 0.001 and 0.01.
            callback: Gets a `Progress` about every 20 ms, and may return False to stop.
        """
        goals = Goals(self._robot, goal)
        request = request_of(self._robot.state(start), [goals], options)
        found = _core.plan(self._handle, request)
        return given_by(self, plan_from_fields(found, self._robot, goals))

    def plan_batch(
        self, starts: States, goals: Iterable[Goal | Sequence[Goal]], **options: Unpack[PlanOptions]
    ) -> Plans:
        """As `plan` for each start and its goal, on all cores or a GPU."""
        first, wanted = self._robot.states(starts), [Goals(self._robot, each) for each in goals]
        if len(first) != len(wanted):
            raise ArgumentError(f"there are {len(first)} starts and {len(wanted)} goals")
        found = _core.plan_batch(self._handle, request_of(first, wanted, options), len(first))
        pairs = zip(found, wanted, strict=True)
        plans = (plan_from_fields(each, self._robot, goal) for each, goal in pairs)
        return Plans(given_by(self, plan) for plan in plans)

    def time(
        self,
        path: Plan | States,
        *,
        speed: float | None = None,
        acceleration: float | None = None,
        shorten: bool = True,
        clearance: float | None = None,
        constraints: Constraints = (),
        after: Trajectory | None = None,
        pause: float = 0.0,
    ) -> Trajectory:
        """Smooths and times an arm's path, from rest to rest, and proves the trajectory.

        The arm needs limits on velocity and acceleration: see `Robot.with_limits`. It raises
        `NotFreeError` if the path is not free, and `NotSolvedError` for a plan without one.

        Args:
            speed: The share of full speed; by default, the scaling factors of the limits file or
                the request, or else 1.
            acceleration: The share of the acceleration limits; by default, the speed's square.
            shorten: Leave the path wherever that saves time. If False, only corners are rounded.
            clearance: As for `plan`.
            constraints: To keep to, besides those of a plan.
            after: A trajectory that ends where the path begins. The new one begins with it, and
                then stands still for `pause` seconds. Only what is added is proved.
        """
        if speed is None:
            speed, usual = self._robot._scaling
            acceleration = usual if acceleration is None else acceleration
        if acceleration is not None and not acceleration > 0:
            raise ArgumentError(f"acceleration must be above 0 and at most 1, not {acceleration}")
        held = [
            *(path.constraints if isinstance(path, Plan) else ()),
            *constraint_list(constraints),
        ]
        options = {
            "speed": speed,
            "acceleration": acceleration,
            "shorten": shorten,
            "clearance": clearance,
            "constraints": constraints_to_fields(held),
            "pause": pause,
        }
        before = None if after is None else after._handle
        found = _core.time_path(self._handle, self._path(path).copy(), before, options)
        if isinstance(found, bytes):
            raise NotFreeError(Result(found, self._names))
        return given_by(self, Trajectory._wrap(self._robot, found))

    def prove(self, motion: AnyMotion) -> Proof:
        """Records the proof of a path, a plan or a trajectory, or raises `NotFreeError`."""
        still = self._still()
        if not (result := still.check(motion)):
            raise NotFreeError(result)
        return Proof(_core.prove(still._handle, *self._subject(motion), False))

    def verify(self, motion: AnyMotion, proof: Proof) -> Verification:
        """Checks a proof in interval arithmetic, for this robot, world and margin.

        It trusts neither the proof nor the engine.
        """
        still = self._still()
        return verify(still._handle, self._robot, still._world, *self._subject(motion), proof)

    def _subject(self, motion: AnyMotion) -> tuple[Floats | None, _core.Trajectory | None]:
        if isinstance(motion, Trajectory):
            return None, motion._handle_for(self._robot)
        return self._path(motion).copy(), None

    def __repr__(self) -> str:
        return f"<Checker of {self._robot!r} in {self._world!r}, margin {self.margin:g}>"

    def __getstate__(self) -> dict[str, Any]:
        if self._world._grasps:
            self._still()  # a checker that a pick has outdated fails here, and not in a worker
        return versioned(robot=self._robot, world=self._world, options=self._options)

    def __setstate__(self, state: dict[str, Any]) -> None:
        check_version(state)
        Checker.__init__(self, state["robot"], state["world"], **state["options"])
