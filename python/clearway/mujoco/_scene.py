"""Loads a model, and follows its simulation."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterable, Iterator, Mapping

import mujoco
import numpy as np
from numpy.typing import ArrayLike

from .._arrays import File, Floats, floats, names, suffix
from .._errors import ArgumentError, FileError, FormatError, NotFoundError
from .._robot import _ROUNDING
from .._shape import Shape
from .._world import World
from ._arm import Arm
from ._contacts import can_collide, refuse_other_contacts
from ._frames import geom_frame, given_name, index_of, name_of
from ._geoms import Shapes, half_space_frame, kind_of
from ._joints import BALL, FREE, Mimic, default_roots, find_mimics, subtrees

_PLANE_REACHES = 4  # the half side of a plane's cube, which leaves room for what the arm may hold
_BASE_ROUNDING = 1e-9  # metres, or of a quaternion


class Scene:
    """A MuJoCo model as a `Robot` and a `World`, which hold all that MuJoCo collides.

    A mesh is its convex hull, as in MuJoCo. Pairs that MuJoCo filters out may touch.

    Args:
        model: An `MjModel`, or a file that MuJoCo reads.
        data: Where the objects are; by default, where the file has them.
        bodies: These and all that they carry are the robot. By default they are the world's
            children that carry an actuated joint, or without actuators any hinge or slide.
        held: Values of the robot's joints that stay put, by name, as in `qpos`.

    Attributes:
        model: The `MjModel`.
        robot: A link for each body. A state has the `qpos` of each joint that moves by itself.
        world: An object for each other geom, by its name or else its body's.
        qpos_indices: Where each value of a state is in `qpos`.
        assumptions: Where the two differ from the file, a sentence for each. A checker of this
            world lists them too.
    """

    def __init__(
        self,
        model: mujoco.MjModel | File,
        data: mujoco.MjData | None = None,
        *,
        bodies: str | Iterable[str] | None = None,
        held: Mapping[str, ArrayLike] | None = None,
    ) -> None:
        self.model = model = model if isinstance(model, mujoco.MjModel) else _load(model)
        refuse_other_contacts(model)
        self._data = mujoco.MjData(model)  # a copy, whose kinematics are never a step behind
        own = subtrees(model, _roots(model, bodies))
        joints = np.flatnonzero(np.isin(model.jnt_bodyid, own)).tolist()
        self._copy(self._data if data is None else data)
        self._held: dict[int, Floats] = {}
        fixed = self._hold(held or {}, joints)
        mujoco.mj_kinematics(model, self._data)
        mimics, unused = find_mimics(model, self._data if data is None else data, joints, fixed)

        shapes = Shapes(model)
        arm = Arm(model, self._data, own, mimics, shapes)
        others = np.flatnonzero(can_collide(model) & ~np.isin(model.geom_bodyid, own))
        self._objects = {arm.unique(_object_name(model, g)): g for g in others.tolist()}
        self._geoms, self._names = others, list(self._objects)
        self.robot = arm.robot(self._objects)
        self.qpos_indices = model.jnt_qposadr[[j for j in joints if j not in mimics]]
        self._centre, self._radius = arm.centre, _PLANE_REACHES * arm.radius
        self._roots = arm.roots
        self._bases = self._base_poses()

        self.world = World()
        cube = Shape.box([2 * self._radius] * 3)
        for name, geom in self._objects.items():
            shape = cube if kind_of(model, geom) == "plane" else shapes(geom)
            self.world.add(name, shape, self._pose(geom))
        self._placed = self._geom_poses()
        self.assumptions = self.world._assumptions = tuple(self._sentences(mimics, unused))

    def state(self, data: mujoco.MjData) -> Floats:
        """The robot's state in a simulation."""
        return np.asarray(self._own(data).qpos[self.qpos_indices])

    def update(self, data: mujoco.MjData) -> None:
        """Moves the world's objects to where `qpos` and the mocap bodies now put them.

        An object that was taken out of the world, as by `Robot.pick`, stays out. It raises
        `ArgumentError` if the robot's base or a joint in `held` has moved.
        """
        self._copy(data)
        mujoco.mj_kinematics(self.model, self._data)
        moved = ~(np.abs(self._base_poses() - self._bases) <= _BASE_ROUNDING).all(1)
        if moved.any():
            root = name_of(self.model, "body", self._roots[moved.argmax()])
            raise ArgumentError(
                f"the base of {root!r} has moved, and a robot's cannot: make a new Scene"
            )
        self._require_held()
        poses = self._geom_poses()
        changed = {self._names[i] for i in np.flatnonzero((poses != self._placed).any(1)).tolist()}
        with self.world._lock:
            # "NAME#2" goes before "NAME", so that no other thread finds it left behind.
            for name in sorted(changed | (self.world._posed & self._objects.keys()), reverse=True):
                with contextlib.suppress(NotFoundError):
                    self.world.move(name, self._pose(self._objects[name]))
            self.world._posed.clear()
        self._placed = poses

    def _own(self, data: mujoco.MjData) -> mujoco.MjData:
        if not isinstance(data, mujoco.MjData):
            raise TypeError(f"an MjData is needed, and not {data!r}")
        if (len(data.qpos), len(data.geom_xpos)) != (self.model.nq, self.model.ngeom):
            raise ArgumentError("this MjData is of another model")
        return data

    def _copy(self, data: mujoco.MjData) -> None:
        for field in "qpos", "mocap_pos", "mocap_quat":
            getattr(self._data, field)[:] = getattr(self._own(data), field)

    def _hold(self, held: Mapping[str, ArrayLike], joints: list[int]) -> dict[int, Mimic]:
        model, fixed = self.model, {}
        for name, given in held.items():
            if (joint := index_of(model, "joint", name)) not in joints:
                raise ArgumentError(f"joint {name!r} is no part of the robot, so it cannot be held")
            size = {FREE: 7, BALL: 4}.get(int(model.jnt_type[joint]), 1)
            values = floats(np.atleast_1d(floats(given, name)), f"joint {name!r}", size)
            self._data.qpos[model.jnt_qposadr[joint] :][:size] = values
            fixed[joint] = Mimic(None, 0.0, float(values[0]))
            if model.jnt_type[joint] != FREE:  # which is a base
                self._held[joint] = values.copy()
        return fixed

    def _require_held(self) -> None:
        for joint, held in self._held.items():
            now = self._data.qpos[self.model.jnt_qposadr[joint] :][: len(held)]
            gap = _turn_between(held, now) if len(held) == 4 else abs(now[0] - held[0])
            if not gap <= _ROUNDING:
                raise ArgumentError(
                    f"joint {name_of(self.model, 'joint', joint)!r} is held, but is {gap:.3g} from "
                    "that value in `qpos`: make a new Scene, or leave the joint in the state"
                )

    def _base_poses(self) -> Floats:
        """For each root, the two poses that place it: its parent's or its own, and its offset."""
        model, data, roots = self.model, self._data, np.array(self._roots)
        is_free = np.isin(roots, model.jnt_bodyid[model.jnt_type == FREE])
        base = np.where(
            is_free | (model.body_mocapid[roots] >= 0), roots, model.body_parentid[roots]
        )
        offset = model.body_pos[roots], model.body_quat[roots]
        return np.hstack([data.xpos[base], data.xmat[base], *offset])

    def _geom_poses(self) -> Floats:
        return np.hstack([self._data.geom_xpos[self._geoms], self._data.geom_xmat[self._geoms]])

    def _pose(self, geom: int) -> Floats:
        if kind_of(self.model, geom) == "plane":
            return half_space_frame(self._data, geom, self._centre, self._radius).pose
        return geom_frame(self._data, geom).pose

    def _sentences(self, mimics: dict[int, Mimic], unused: list[str]) -> Iterator[str]:
        model, collides = self.model, can_collide(self.model)
        labels = {geom: name for name, geom in self._objects.items()}

        def geoms(chosen: Iterable[int]) -> list[str]:
            return [labels.get(geom) or _object_name(model, geom) for geom in chosen]

        def of_kind(kind: str) -> list[int]:
            return [g for g in np.flatnonzero(collides).tolist() if kind_of(model, g) == kind]

        def joints(chosen: Iterable[int]) -> list[str]:
            return [name_of(model, "joint", joint) for joint in chosen]

        moving = model.body_weldid[model.geom_bodyid] != 0
        moving |= model.body_mocapid[model.body_rootid[model.geom_bodyid]] >= 0
        lists = {
            "These meshes are their convex hulls, as in MuJoCo": [
                name_of(model, "mesh", model.geom_dataid[geom]) for geom in of_kind("mesh")
            ],
            "These ellipsoids are polyhedra, about 0.1% larger": geoms(of_kind("ellipsoid")),
            f"These planes block only within {self._radius:.3g} of the robot's base": geoms(
                of_kind("plane")
            ),
            "These geoms are left out, since MuJoCo collides them with nothing": geoms(
                np.flatnonzero(~collides).tolist()
            ),
            "These objects stand still where they were last updated": geoms(
                geom for geom in labels if moving[geom]
            ),
            "These joints keep exactly to their equalities, which MuJoCo lets give": joints(
                joint for joint, mimic in mimics.items() if mimic.leader is not None
            ),
            "These free or ball joints are held": joints(
                joint for joint in mimics if model.jnt_type[joint] in (FREE, BALL)
            ),
            "These joint equalities make no mimic, so a state has each of their joints": unused,
        }
        for sentence, members in lists.items():
            if members:
                yield f"{sentence}: {', '.join(dict.fromkeys(members))}."

    def __repr__(self) -> str:
        return f"<MuJoCo scene of {self.robot!r} in {self.world!r}>"


def _turn_between(first: Floats, second: Floats) -> float:
    """The angle between two quaternions of any length."""
    turn = np.zeros(3)
    mujoco.mju_subQuat(turn, first / np.linalg.norm(first), second / np.linalg.norm(second))
    return float(np.linalg.norm(turn))


def _load(file: File) -> mujoco.MjModel:
    if not isinstance(file, str | os.PathLike):
        raise TypeError(f"an MjModel or a file's name is needed, and not {file!r}")
    try:
        with open(file, "rb"):
            pass
    except OSError as error:
        raise FileError(f"cannot read {str(file)[:200]}: {error.strerror}") from None
    binary = suffix(file) == ".mjb"
    read = mujoco.MjModel.from_binary_path if binary else mujoco.MjModel.from_xml_path
    try:
        return read(os.fspath(file))
    except ValueError as error:
        raise FormatError(f"{file}: {' '.join(str(error).split())}") from None


def _roots(model: mujoco.MjModel, bodies: str | Iterable[str] | None) -> list[int]:
    if bodies is None:
        return default_roots(model)
    roots = [index_of(model, "body", name) for name in names(bodies)]
    if not roots or 0 in roots:
        raise ArgumentError("`bodies` must name the robot's base, which is not the world")
    return roots


def _object_name(model: mujoco.MjModel, geom: int) -> str:
    body = int(model.geom_bodyid[geom])
    of_body = given_name(model, "body", body) if body else ""
    namesake = mujoco.mj_name2id(model, mujoco.mjtObj.mjOBJ_GEOM, of_body)
    if namesake >= 0 and model.geom_bodyid[namesake] != body:  # it would pass for a part of that
        of_body = ""
    return given_name(model, "geom", geom) or of_body or name_of(model, "geom", geom)
