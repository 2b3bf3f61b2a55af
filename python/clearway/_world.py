"""Worlds: named objects, each a shape at a pose."""

from __future__ import annotations

import dataclasses
import hashlib
import math
import os
import tempfile
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from . import _core
from ._arrays import (
    File,
    Floats,
    Pose,
    check_version,
    file_name,
    pose_of,
    read_file,
    suffix,
    versioned,
)
from ._errors import ArgumentError, Error, FormatError, NotFoundError, UnsupportedError
from ._interrupt import interruptible
from ._link import Link
from ._robot import Robot, robot_of
from ._shape import Shape, SharedShapes, handle_of
from ._trimesh import objects_of


class Object(NamedTuple):
    """A shape at a pose in the world."""

    shape: Shape
    pose: Floats


@dataclasses.dataclass(frozen=True)
class _MoveItScenes:
    """The text of MoveIt scenes, which speak of the arm as well as of the world."""

    files: tuple[tuple[str, bytes], ...]  # each one's name and contents
    surfaces: bool
    unknown_free: bool

    @property
    def digest(self) -> bytes:
        return hashlib.sha256(b"\0".join(text for _, text in self.files)).digest()

    def read(self, robot: Robot | None) -> tuple[World, _core.Robot | None]:
        """Their objects, and the arm as they have it."""
        world = World()
        with tempfile.TemporaryDirectory() as folder:
            copies = [f"{folder}/{i}{suffix(name)}" for i, (name, _) in enumerate(self.files)]
            for copy, (_, text) in zip(copies, self.files, strict=True):
                Path(copy).write_bytes(text)
            first, *more = map(file_name, copies)
            options = vars(self) | {"file": first, "more_files": more}
            try:
                handle = robot._handle if robot else None
                arm = interruptible(lambda: _core.load_moveit(world._handle, handle, options))
            except Error as error:
                message = str(error)
                for copy, (name, _) in zip(copies, self.files, strict=True):
                    message = message.replace(copy, name)
                raise type(error)(message) from None
        return world, arm


class World:
    """Named objects, each a shape at a pose. `World()` is empty.

    Any thread may change it at any time, and the next query of each checker sees the change.
    """

    # Held while any world is changed or read. A fork waits for it, so no child finds one locked.
    _lock = threading.RLock()
    os.register_at_fork(
        before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
    )

    def __init__(self) -> None:
        self._objects = _core.World.create()
        self._scenes: _MoveItScenes | None = None
        # Of the scenes' objects as they were loaded, or None while those wait for a robot.
        self._scenes_fingerprint: int | None = None
        self._assumptions: tuple[str, ...] = ()  # of the loader, where the library cannot tell
        # Names that were given a pose since a MuJoCo scene last looked, so it knows what to undo.
        self._posed: set[str] = set()
        self._moved: set[str] = set()  # since they were added, which a pickle must know
        self._grasps: dict[str, tuple[str, Pose]] = {}  # of what is picked: its link, and its pose

    @staticmethod
    def load(
        *files: File,
        robot: Robot | None = None,
        surfaces: bool = False,
        point_radius: float = 0.0,
        unknown_free: bool = False,
        map_time: float = math.nan,
    ) -> World:
        """Reads MoveIt scenes (.yaml, .scene), meshes, clouds and maps into one world.

        A scene's objects are named by their ids, and any other by its file's name. A checker gives
        its arm the scenes' attached objects, padding and allowed pairs: see `Checker.robot`.

        Args:
            robot: The arm. Without it, a scene that names links or has planes gets its objects
                only when the first checker is made.
            surfaces, point_radius, unknown_free, map_time: As for `Shape.load`.
        """
        if not files:
            raise TypeError("World.load needs a file; World() is an empty world")
        scenes = [file for file in files if suffix(file) in (".yaml", ".yml", ".scene")]
        others = [file for file in files if file not in scenes]
        world = World()
        if scenes:
            contents = tuple((os.fspath(file), read_file(file)) for file in scenes)
            world = World._from_scenes(_MoveItScenes(contents, surfaces, unknown_free), robot)
        short_names = [os.path.basename(file) for file in others]
        for file, name in zip(others, short_names, strict=True):
            shape = Shape.load(
                file,
                surfaces=surfaces,
                point_radius=point_radius,
                unknown_free=unknown_free,
                map_time=map_time,
            )
            world.add(name if short_names.count(name) == 1 else os.fspath(file), shape)
        return world

    @staticmethod
    def _from_scenes(texts: _MoveItScenes, robot: Robot | None) -> World:
        world = World()
        try:
            world = texts.read(None if robot is None else robot_of(robot))[0]
            world._scenes_fingerprint = world._handle.fingerprint()
        except (FormatError, UnsupportedError) as error:
            may_need_robot = isinstance(error, UnsupportedError) or "robot" in str(error)
            if robot is not None or not may_need_robot:
                raise
        world._scenes = texts
        return world

    @staticmethod
    def from_trimesh(
        scene: object, *, surfaces: bool = False, point_radius: float | None = None
    ) -> World:
        """An object for each node of a trimesh scene, by its name. See `Shape.from_trimesh`."""
        world = World()
        for name, shape, pose in objects_of(scene, surfaces, point_radius):
            world.add(name, shape, pose)
        return world

    @property
    def _handle(self) -> _core.World:
        """The handle, once it has all of the objects."""
        if self._scenes is not None and self._scenes_fingerprint is None:
            raise UnsupportedError(
                f"{self._scenes.files[-1][0]} cannot be read without its robot: make a checker "
                "first, or load it with World.load(file, robot=robot)"
            )
        return self._objects

    def _fit(self, robot: Robot) -> Robot:
        """The arm as this world's scenes have it. Their objects are placed for the first robot."""
        scenes, placed = self._scenes, self._scenes_fingerprint is not None
        if scenes is None or (placed and scenes.digest in robot._scenes):
            return robot
        if scenes.digest not in robot._scenes:
            robot = robot._without_scenes_pairs()
        objects, arm = scenes.read(robot)
        fingerprint = objects._handle.fingerprint()
        with self._lock:
            if self._scenes_fingerprint is None:
                self._take(objects)
                self._scenes_fingerprint = fingerprint
        if fingerprint != self._scenes_fingerprint:
            raise UnsupportedError(
                f"{scenes.files[0][0]} has other objects for this robot than it was loaded with: "
                "load it again, with World.load(file, robot=robot)"
            )
        if arm is None or scenes.digest in robot._scenes:
            return robot
        fitted = Robot(arm, robot)
        fitted._scenes = frozenset({scenes.digest})
        fitted._scenes_pairs |= {*map(frozenset, fitted.allowed)} - {*map(frozenset, robot.allowed)}
        return fitted

    def _take(self, other: World) -> None:
        for name, shape, pose in self._objects.objects():
            other._objects.add(name, shape, np.array(pose))
        self._objects = other._objects

    def add(self, name: str, shape: Shape, pose: Pose | None = None) -> None:
        """Adds an object, whose name must be new."""
        place = pose_of(pose)
        with self._lock:
            self._objects.add(name, handle_of(shape), place)
            self._note_added(name)

    def _note_added(self, name: str) -> None:
        self._posed.add(name)
        self._moved.discard(name)
        self._grasps.pop(name, None)

    def move(self, name: str, pose: Pose) -> None:
        """Gives an object a whole new pose, so `x y z` alone undoes any turn. No tree is built.

        A file's further parts, "NAME#2" and so on, have poses of their own, so move each. Until
        each has been moved once or removed, queries raise `ArgumentError`.
        """
        if pose is None:
            raise ArgumentError(f"the new pose of {name!r} is None")
        place = pose_of(pose)
        with self._lock:
            self._handle.move(name, place)
            self._posed.add(name)
            self._moved.add(name)

    def replace(self, name: str, shape: Shape) -> None:
        """Gives an object a new shape, with no moment in which it has none."""
        with self._lock:
            self._handle.replace(name, handle_of(shape))

    def remove(self, name: str) -> None:
        """Takes an object away."""
        with self._lock:
            self._handle.remove(name)
            self._posed.discard(name)
            self._moved.discard(name)
            self._grasps.pop(name, None)

    def copy(self) -> World:
        """A world with the same objects, which later changes to this one do not reach."""
        world = World()
        with self._lock:
            vars(world).update(vars(self), _objects=self._objects.copy(), _posed=set())
            world._moved, world._grasps = set(self._moved), dict(self._grasps)
        return world

    __copy__ = copy

    @property
    def objects(self) -> dict[str, Object]:
        """The objects as they are now, by name."""
        with self._lock:
            shapes, found = SharedShapes(), self._handle.objects()
        return {name: Object(shapes(shape), np.array(pose)) for name, shape, pose in found}

    @property
    def bounds(self) -> Floats | None:
        """The lower and the upper corner of a box round all objects, or None if there are none."""
        box = self._handle.bounds()
        return None if box is None else np.reshape(box, (2, 3))

    def __getitem__(self, name: str) -> Object:
        if name not in (objects := self.objects):
            raise NotFoundError(f"the world has no object {name!r}")
        return objects[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.objects)

    def __len__(self) -> int:
        return len(self.objects)

    def __repr__(self) -> str:
        if self._scenes is not None and self._scenes_fingerprint is None:
            return f"<World of {self._scenes.files[0][0]}, which waits for its robot>"
        found: Sequence[str] = list(self)
        return (
            f"<World of {len(found)} objects: {', '.join(found[:8])}{', ...' * (len(found) > 8)}>"
        )

    def __getstate__(self) -> dict[str, Any]:
        still, shapes = self.copy(), SharedShapes()
        return versioned(
            objects={name: (shapes(shape), pose) for name, shape, pose in still._objects.objects()},
            scenes=still._scenes and vars(still._scenes),
            scenes_fingerprint=still._scenes_fingerprint,
            assumptions=still._assumptions,
            moved=still._moved,
            grasps=still._grasps,
        )

    def _pick_again(self, name: str, link: str, pose: Pose) -> None:
        """Only the grasp is remembered, so any shape and any hand of that name will do."""
        ball = Shape.sphere(1)
        self.add(name, ball, pose)
        Robot.arm([Link(link, kind="continuous", parts=[ball])]).pick(self, name, link, [0])

    def __setstate__(self, state: dict[str, Any]) -> None:
        check_version(state)
        World.__init__(self)
        for name, (link, pose) in state.get("grasps", {}).items():
            self._pick_again(name, link, pose)
        self._scenes = state["scenes"] and _MoveItScenes(**state["scenes"])
        self._scenes_fingerprint = state["scenes_fingerprint"]
        self._assumptions = state.get("assumptions", ())
        for name, (shape, pose) in state["objects"].items():
            self.add(name, shape, pose)
        self._moved = state["objects"].keys() & state.get("moved", ())
        for name in self._moved:
            self._objects.move(name, pose_of(state["objects"][name][1]))
