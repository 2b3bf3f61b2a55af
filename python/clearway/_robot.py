"""Robots: arms and rigid bodies."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import (
    File,
    Floats,
    Pose,
    State,
    States,
    check_version,
    choice,
    file_name,
    floats,
    names,
    pose_of,
    rows,
    suffix,
    versioned,
)
from ._errors import ArgumentError, NotFoundError
from ._interrupt import interruptible
from ._link import Link, Part, link_from_fields, link_to_fields
from ._records import Names
from ._shape import Shape, SharedShapes, handle_of
from ._urdf import LinkPair, UrdfOptions, list_pairs, urdf_fields, warn_of
from ._xacro import expand_in_place

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._world import World

Motion: TypeAlias = Literal["slerp", "rational", "planar"]
MOTIONS = ("slerp", "rational", "planar", "joints")
#: One number for all joints, one for each, or some by name.
PerJoint: TypeAlias = ArrayLike | Mapping[str, float]
_ROUNDING = 1e-5  # of an encoder's reading: CW_LIMIT_ROUNDING


class Urdf:
    """A URDF and how to read it, for `Robot.cell` and `Scene.load`. See `Robot.load`."""

    def __init__(self, file: File, **options: Unpack[UrdfOptions]) -> None:
        self._fields = urdf_fields(file, options)
        self._expanded = expand_in_place(self._fields)

    def write_srdf(self, file: File, *, margin: float = 0.0) -> list[LinkPair]:
        """Writes an SRDF that disables the pairs of links that always or never touch.

        It keeps what the `srdf` given, or else `file`, holds. Returns the findings on all pairs.
        """
        plain = self._fields | {"srdf_file": None, "group": None}
        robot, _ = interruptible(lambda: _core.load_urdfs({"robots": [plain]}))
        found = interruptible(lambda: _core.LinkPairs.find(robot, {"margin": margin}))
        found.save_srdf(file_name(file), self._fields)
        return list_pairs(found)

    def _limit(self, robot: Robot) -> Robot:
        file = self._fields.get("limits")
        return robot if file is None else robot._limited(file, self._fields.get("prefix") or "")


class Robot:
    """An arm or a rigid body. It never changes: methods such as `attach` return another.

    Make one with `load`, `cell`, `arm` or `rigid`. A state is an array in the order of
    `joint_names`, or a dict by those names. A rigid body's is `x y z qx qy qz qw`, or `x y yaw`.

    Attributes:
        dof: The number of values in a state.
        joint_names: Their names.
        lower, upper: The range of each.
        links: Each `Link`, by its name.
        allowed: The pairs that may touch.
        motion: "joints" for an arm, or how a rigid body moves between two states.
        reach: How far an arm reaches, or a rigid body's radius.
    """

    def __init__(self, handle: _core.Robot, like: Robot | None = None) -> None:
        if not isinstance(handle, _core.Robot):
            raise TypeError("make a robot with Robot.load, Robot.cell, Robot.arm or Robot.rigid")
        self._take(handle)
        # The scaling factors of its limits files, the MoveIt scenes that it last took up, and the
        # pairs that only those allow.
        self._scaling: tuple[float, float] = like._scaling if like else (1.0, 1.0)
        self._scenes: frozenset[bytes] = like._scenes if like else frozenset()
        self._scenes_pairs: frozenset[frozenset[str]] = like._scenes_pairs if like else frozenset()

    def _take(self, handle: _core.Robot) -> None:
        self._handle = handle
        info, shapes = handle.info(), SharedShapes()
        joint_names, lower, upper = zip(*info["coordinates"], strict=True)
        self.joint_names: tuple[str, ...] = joint_names
        self.dof = len(joint_names)
        self.lower: Floats = np.frombuffer(np.array(lower).tobytes())
        self.upper: Floats = np.frombuffer(np.array(upper).tobytes())
        self.motion: str = MOTIONS[info["motion"]]
        self.reach: float = info["reach"]
        self.allowed = tuple((pair["first"], pair["second"]) for pair in info["allowed"])
        links = [link_from_fields(fields, shapes) for fields in handle.links()]
        self.links: Mapping[str, Link] = {link.name: link for link in links}
        joints = tuple(link.joint or link.name for link in links)
        self._joints = dict(zip(joints, links, strict=True))
        self._names = Names(tuple(self.links), joints if self.motion == "joints" else ())

    @staticmethod
    def load(file: File, **options: Unpack[UrdfOptions]) -> Robot:
        """Reads an arm from a URDF or a xacro file, or a rigid body from a mesh.

        Args:
            srdf: Its disabled pairs may touch. Without one, only links that meet at a joint may.
            mappings: The arguments of a URDF or SRDF that is xacro: see `expand_xacro`.
            group: Of the SRDF. Only its joints move, and the others are held.
            limits: MoveIt's joint_limits.yaml.
            package_path: Folders in which `package://` is sought first.
            held: Values of joints that stay put, by name. They leave the state.
            moved: Joints that move whatever the group says, such as the virtual joint of a base.
            base: The root link's pose in the world.
            prefix: Goes before the name of each link and joint.
            surfaces: Only triangles collide. By default, closed shells are solids.
            ignore_visuals: A link that has only a <visual> is not checked.
            move_passive: The SRDF's passive joints move too.
            still: Only the joints in `moved` move, as for a robot of a cell that waits.
            gltf_up: Which axis of glTF meshes is up: "y" or "z".
        """
        if suffix(file) not in (".obj", ".stl", ".ply", ".dae", ".gltf", ".glb"):
            return Robot._from_urdfs([Urdf(file, **options)])
        if extra := sorted(set(options) - {"surfaces"}):
            raise ArgumentError(f"'{extra[0]}' is for a URDF, and {file} is a mesh")
        return Robot.rigid(Shape.load(file, surfaces=options.get("surfaces", False)))

    @staticmethod
    def cell(robots: Iterable[Urdf]) -> Robot:
        """Several robots as one, each with its own `prefix` and `base`.

        The state is theirs in turn. Every link of one is checked against every link of the others.
        """
        return Robot._from_urdfs(list(robots))

    @staticmethod
    def _from_urdfs(urdfs: list[Urdf]) -> Robot:
        if not all(isinstance(urdf, Urdf) for urdf in urdfs):
            raise TypeError("each robot of a cell is a Urdf(file, prefix=..., base=...)")
        options = {"robots": [urdf._fields for urdf in urdfs]}
        handle, heard = interruptible(lambda: _core.load_urdfs(options))
        warn_of(heard, stacklevel=4)
        robot = Robot(handle)
        for urdf in urdfs:
            robot = urdf._limit(robot)
        return robot

    @staticmethod
    def arm(links: Iterable[Link], allowed: Iterable[tuple[str, str]] = ()) -> Robot:
        """An arm of these links. Those that touch at their joint must be among `allowed`."""
        pairs = [{"first": first, "second": second} for first, second in allowed]
        return Robot(_core.Robot.arm({"links": list(map(link_to_fields, links)), "allowed": pairs}))

    @staticmethod
    def rigid(shape: Shape, *, motion: Motion = "slerp", origin: ArrayLike = (0, 0, 0)) -> Robot:
        """A rigid body, whose one link is "body". It turns about `origin`, in the shape's frame."""
        options = {"motion": choice(motion, MOTIONS[:3], "motion"), "origin": origin}
        return Robot(_core.Robot.rigid(handle_of(shape), options))

    def state(self, state: State, default: State | None = None) -> Floats:
        """A state as an array. Joints that a dict leaves out take their values from `default`."""
        if _is_named(state):
            known = {} if default is None else self.named(default)
            state = self._in_order(known | dict(state))  # type: ignore[arg-type]
        return self._sized(floats(state, "a state"), 1)

    def states(self, states: States) -> Floats:
        """States as an array with one a row, from rows, dicts, or a table with named columns."""
        if _is_named(states):
            columns = floats(self._in_order(dict(states)), "the states")  # type: ignore[arg-type]
            states = np.atleast_2d(columns.T)
        elif isinstance(states, Sequence) and not states:
            return np.empty((0, self.dof))
        elif isinstance(states, Sequence) and any(_is_named(row) for row in states):
            states = [self.state(row) for row in states]
        return self._sized(floats(states, "the states"), 2)

    def named(self, state: State) -> dict[str, float]:
        """A state as a dict."""
        return dict(zip(self.joint_names, self.state(state).tolist(), strict=True))

    def _one_or_more(self, given: State | States) -> Floats:
        """A row for a state, or for each of several."""
        if _is_named(given) or (isinstance(given, Sequence) and any(map(_is_named, given))):
            return self.states(given)
        values = floats(given, "the states")
        return self.state(values)[None] if values.ndim == 1 else self.states(values)

    def _sized(self, values: Floats, dimensions: int) -> Floats:
        if values.ndim != dimensions or values.shape[-1] != self.dof:
            wanted = "a state has" if dimensions == 1 else "states come one a row, each with"
            raise ArgumentError(
                f"{wanted} {self.dof} values ({', '.join(self.joint_names)}), "
                f"but the shape is {values.shape}"
            )
        return values

    def _in_order(self, values: dict[str, Any]) -> list[Any]:
        if missing := [name for name in self.joint_names if name not in values]:
            raise ArgumentError(
                f"the state has no value for {', '.join(map(repr, missing))}; "
                f"it names {', '.join(map(repr, values)) or 'nothing'}"
            )
        for name in values.keys() - self.joint_names:
            fixed = self._value_of(name, values)
            if np.all(np.abs(floats(values[name], f"joint {name!r}") - fixed) <= _ROUNDING):
                continue
            if self._joints[name].kind == "fixed":
                raise ArgumentError(f"joint {name!r} is fixed, so it cannot be at {values[name]}")
            raise ArgumentError(
                f"joint {name!r} is no part of the state: it is held, or mimics another, at "
                f"{fixed}, and not at {values[name]}. Load the robot with `held` or `moved`"
            )
        return [values[name] for name in self.joint_names]

    def _value_of(self, joint: str, values: dict[str, Any]) -> Any:
        """The value that any joint has in a state."""
        if joint in self.joint_names:
            return floats(values[joint], f"joint {joint!r}")
        if (link := self._joints.get(joint)) is None:
            raise self._no_such_joint(joint)
        if link.mimics and not link.held:
            return link.multiplier * self._value_of(link.mimics, values) + link.offset
        return link.offset

    def _no_such_joint(self, joint: str) -> NotFoundError:
        return NotFoundError(f"no joint {joint!r} moves: those are {', '.join(self.joint_names)}")

    def _link_index(self, link: str) -> int:
        if link not in self._names.links:
            raise NotFoundError(f"there is no link {link!r}: they are {', '.join(self.links)}")
        return self._names.links.index(link)

    def within_limits(self, state: State) -> bool:
        """Whether an arm's state is within its position limits, but for rounding (1e-5)."""
        return self._handle.within_limits(self.state(state))

    def interpolate(self, start: State, end: State, time: float) -> Floats:
        """The state at a `time` from 0 to 1 of the motion between two states."""
        if not 0 <= time <= 1:
            raise ArgumentError(f"the time must be from 0 to 1, not {time}")
        return np.array(self._handle.interpolate(self.state(start), self.state(end), time))

    def unwind(self, states: States) -> Floats:
        """A path with whole turns added to continuous joints, so that each goes the short way."""
        path = self.states(states).copy()
        self._handle.unwind(path)
        return path

    def link_poses(self, state: State) -> dict[str, Floats]:
        """The pose of each link in the world, as `x y z qx qy qz qw`."""
        poses = rows(self._handle.link_poses(self.state(state)), 7).copy()
        return dict(zip(self._names.links, poses, strict=True))

    def link_pose(self, state: State, link: str) -> Floats:
        """The pose of one link in the world, as `x y z qx qy qz qw`."""
        poses = self._handle.link_poses(self.state(state))
        return np.frombuffer(poses, np.float64, 7, 56 * self._link_index(link)).copy()

    def jacobian(self, state: State, link: str, point: ArrayLike = (0, 0, 0)) -> Floats:
        """6 x dof, in the world's frame: a point's velocity, and then the link's angular one.

        The point is given in the frame of the link, which is an arm's.
        """
        if self.motion != "joints":
            raise ArgumentError("only an arm has a Jacobian")
        out, at = np.empty((6, self.dof)), floats(point, "the point", 3)
        self._handle.jacobian(self.state(state), self._link_index(link), at, out)
        return out

    def attach(
        self,
        name: str,
        shape: Shape,
        link: str,
        pose: Pose = (0, 0, 0),
        *,
        touches: str | Iterable[str] = (),
    ) -> Robot:
        """With an object that `link` holds at `pose`, in its frame. It may touch `touches`."""
        held = link_to_fields(Link(name, link, parts=[Part(shape)], origin=pose))
        return Robot(self._handle.attach(held, names(touches)), self)

    def detach(self, name: str) -> Robot:
        """Without a link that carries no other."""
        return Robot(self._handle.detach(name), self)

    def pick(
        self, world: World, name: str, link: str, state: State, supports: str | Iterable[str] = ()
    ) -> Robot:
        """With an object that is taken out of `world`, and held by `link` where it lies in `state`.

        Its further parts, "NAME#2" and so on, go with it. It may rest on `supports` while it is
        held. Checkers and guards of a robot that does not hold it so raise `ArgumentError` until it
        is placed, added again, or given up with `World.remove`.
        """
        robot = world._fit(self)
        options = {"object": name, "link": link, "supports": names(supports)}
        with world._lock:
            holding = Robot(robot._handle.pick(world._handle, self.state(state), options), robot)
            world._grasps[name] = link, holding.links[name].origin
        return holding

    def place(self, world: World, name: str, state: State) -> Robot:
        """Without an attached object, which is left in `world` where it lies in `state`.

        Links that were allowed to touch it, such as a scene's `touch_links`, still are.
        """
        robot = world._fit(self)
        with world._lock:
            emptied = Robot(robot._handle.place(world._handle, self.state(state), name), robot)
            for part in robot.links.keys() - emptied.links.keys():
                world._note_added(part)
        return emptied

    def allow(self, link: str, other: str) -> Robot:
        """With a link that may go to any depth into a link, an object, or all objects ("*")."""
        robot = Robot(self._handle.allow(link, other), self)
        robot._scenes_pairs -= {frozenset((link, other))}
        return robot

    def _without_scenes_pairs(self) -> Robot:
        """What it holds keeps its pairs, since a later scene need not know of that."""
        held = {name for name, link in self.links.items() if link.attached}
        stale = {pair for pair in self._scenes_pairs if not pair & held}
        if not stale:
            return self
        kept = [pair for pair in self.allowed if frozenset(pair) not in stale]
        robot = Robot(Robot.arm(self.links.values(), kept)._handle, self)
        robot._scenes_pairs -= stale
        return robot

    def rest(self, link: str, support: str, offset: ArrayLike | None = None) -> Robot:
        """With a link that may rest on `support`, slide on it, lift off and be set down.

        The two are proved apart with the link moved by `offset`: `x y z`, or one length up, by
        default 1 mm. It must exceed the depth of any overlap, plus the tracking errors.
        """
        lift = None if offset is None else floats(offset, "the offset")
        if lift is not None:
            lift = floats([0, 0, lift] if lift.ndim == 0 else lift, "the offset", 3)
        return Robot(self._handle.rest(link, support, lift), self)

    def with_margin(self, link: str, margin: float) -> Robot:
        """With a length that one link keeps clear, on top of the checker's margin."""
        return Robot(self._handle.with_margin(link, margin), self)

    def with_limits(
        self,
        file: File | None = None,
        *,
        velocity: PerJoint | None = None,
        acceleration: PerJoint | None = None,
        jerk: PerJoint | None = None,
    ) -> Robot:
        """With the limits of a joint_limits.yaml, and then those given; `math.inf` is none.

        Each is one number for all joints, one for each, or a dict for some.
        """
        robot = self if file is None else self._limited(file, "")
        rates = []
        for rate, given in ("velocity", velocity), ("acceleration", acceleration), ("jerk", jerk):
            values = None if given is None else robot._per_joint(given, f"max_{rate}", math.inf)
            if values is not None and not (values > 0).all():
                raise ArgumentError(f"each {rate} limit must be above 0, or math.inf for none")
            rates.append(None if values is None else np.where(np.isinf(values), 0.0, values))
        return Robot(robot._handle.with_limits(*rates), robot)

    def with_tracking(self, error: PerJoint) -> Robot:
        """With joints that may each be this far from their commands. Proofs then cover that."""
        return Robot(self._handle.with_tracking(self._per_joint(error, "tracking", 0.0)), self)

    def _limited(self, file: File, prefix: str) -> Robot:
        handle, velocity, acceleration = _core.load_limits(self._handle, file_name(file), prefix)
        robot = Robot(handle, self)
        before = self._scaling if prefix else (1.0, 1.0)  # the robots of a cell share one clock
        robot._scaling = min(velocity or 1.0, before[0]), min(acceleration or 1.0, before[1])
        return robot

    def _per_joint(self, given: PerJoint, field: str, unset: float) -> Floats:
        if self.motion != "joints":
            raise ArgumentError("only an arm has joints with limits and tracking errors")
        if not _is_named(given):
            values = floats(given, field)
            return self.state(np.full(self.dof, values) if values.ndim == 0 else values)
        by_name: dict[str, Any] = dict(given)  # type: ignore[arg-type]
        for name in by_name.keys() - self.joint_names:
            raise self._no_such_joint(name)
        now = [getattr(self._joints[name], field) or unset for name in self.joint_names]
        return self.state(by_name, now)

    def filter_cloud(
        self, cloud: Shape, state: State, *, pose: Pose | None = None, padding: float = 0.02
    ) -> Shape:
        """A cloud at `pose` without its points on the robot, or within `padding` of it."""
        options = {"pose": pose_of(pose), "padding": padding}
        return Shape(_core.filter_cloud(self._handle, self.state(state), handle_of(cloud), options))

    def link_pairs(
        self, state: State | None = None, *, margin: float = 0.0, prove_never: bool = True
    ) -> list[LinkPair]:
        """How every two links can meet. Proving that pairs never do takes some seconds."""
        at = None if state is None else self.state(state)
        options = {"state": at, "margin": margin, "prove_never": prove_never}
        return list_pairs(interruptible(lambda: _core.LinkPairs.find(self._handle, options)))

    def load_path(self, file: File) -> Floats:
        """Reads a table of states, one a row."""
        return rows(_core.load_rows(self._handle, file_name(file), 1), self.dof).copy()

    def load_motions(self, file: File) -> tuple[Floats, Floats]:
        """Reads a table with two states a row, as the starts and the ends of a batch."""
        both = rows(_core.load_rows(self._handle, file_name(file), 2), 2 * self.dof)
        return both[:, : self.dof].copy(), both[:, self.dof :].copy()

    def save_path(self, file: File, states: States) -> None:
        """Writes states, which read back as the same numbers."""
        _core.save_path(self._handle, file_name(file), self.states(states))

    def __repr__(self) -> str:
        kind = f"{len(self.links)} links" if self.motion == "joints" else f"rigid, {self.motion}"
        return f"<Robot: {kind}; {', '.join(self.joint_names)}>"

    def __getstate__(self) -> dict[str, Any]:
        shapes = SharedShapes()
        links = [vars(link_from_fields(fields, shapes)) for fields in self._handle.links()]
        return versioned(
            links=[link | {"parts": list(map(tuple, link["parts"]))} for link in links],
            allowed=[(pair["first"], pair["second"]) for pair in self._handle.info()["allowed"]],
            motion=self.motion,
            scaling=self._scaling,
            scenes=self._scenes,
            scenes_pairs=self._scenes_pairs,
        )

    def __setstate__(self, state: dict[str, Any]) -> None:
        check_version(state)
        if state["motion"] == "joints":
            robot = Robot.arm((Link(**link) for link in state["links"]), state["allowed"])
        else:
            (body,) = state["links"]
            ((shape, pose),) = body["parts"]
            robot = Robot.rigid(shape, motion=state["motion"], origin=[-x for x in pose[:3]])
            for support, offset in body["rests"].items():
                robot = robot.rest("body", support, offset)
        vars(self).update(vars(robot), _scaling=state["scaling"], _scenes=state["scenes"])
        self._scenes_pairs = state.get("scenes_pairs", frozenset())


def _is_named(values: Any) -> bool:
    """Whether these come by name, as in a dict or in a table with named columns."""
    if isinstance(values, Mapping):
        return True
    return hasattr(values, "keys") and any(isinstance(key, str) for key in values.keys())  # noqa: SIM118


def robot_of(robot: Robot) -> Robot:
    """The robot, or an error that says what was wanted."""
    if not isinstance(robot, Robot):
        raise TypeError(f"a Robot is needed, such as Robot.load(...), and not {robot!r}")
    return robot
