"""Geometry, from which robots and worlds are made."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import (
    File,
    Floats,
    Pose,
    check_version,
    file_name,
    floats,
    pose_of,
    rows,
    suffix,
    versioned,
)
from ._errors import ArgumentError
from ._interrupt import interruptible

_PRIMITIVE = np.dtype(_core.PRIMITIVE)
_BRICK = np.dtype(_core.BRICK)
_MESH, _PRIMITIVES, _MAP = range(3)


class Shape:
    """Geometry with its tree built. It never changes, and any number of bodies may share it.

    Make one with `load`, `mesh`, `box`, `sphere`, `cylinder`, `capsule`, `union` or `points`.
    """

    def __init__(self, handle: _core.Shape) -> None:
        if not isinstance(handle, _core.Shape):
            raise TypeError("make a shape with Shape.load, Shape.mesh, Shape.box and the like")
        self._handle = handle

    @staticmethod
    def load(
        file: File,
        *,
        surfaces: bool = False,
        point_radius: float = 0.0,
        unknown_free: bool = False,
        map_time: float = math.nan,
    ) -> Shape:
        """Reads a mesh (OBJ, STL, PLY, Collada, glTF), a cloud (PCD, PLY) or a map.

        Args:
            surfaces: Only a mesh's triangles collide. By default its closed shells are solids.
            point_radius: Of a cloud's points. 0 gives each one from its neighbours.
            unknown_free: Space that a map (.cwmap, .bt, .ot) has not seen does not block.
            map_time: When a map with a `max_age` is taken: see `Map.snapshot`.
        """
        name, kind = file_name(file), suffix(file)

        def read() -> _core.Shape:
            if kind == ".cwmap":
                return _core.Map.load(name).snapshot(unknown_free, map_time)
            if kind in (".bt", ".ot"):
                return _core.load_octomap(name, unknown_free)
            if _core.is_cloud(name):
                return _core.load_cloud(name, point_radius)
            return _core.load_mesh(name, surfaces)

        return Shape(interruptible(read))

    @staticmethod
    def mesh(
        vertices: ArrayLike,
        triangles: ArrayLike,
        *,
        surfaces: bool = False,
        uncertainty: float = 0.0,
    ) -> Shape:
        """Any triangle soup, from N x 3 coordinates and M x 3 indices.

        Closed shells are solids, unless `surfaces` is set. Proofs allow for each vertex to be
        `uncertainty` from its true place.
        """
        points = floats(vertices, "the vertices", -1, 3).copy()
        indices = floats(triangles, "the triangles", -1, 3)
        wrong = ~((indices >= 0) & (indices < len(points)) & (indices == np.floor(indices)))
        if wrong.any():
            raise ArgumentError(
                f"triangle {np.argwhere(wrong)[0, 0]} has the index {indices[wrong][0]:g}, "
                f"and there are {len(points)} vertices"
            )
        return Shape(_core.Shape.mesh(points, indices.astype(np.uint32), uncertainty, surfaces))

    @staticmethod
    def from_trimesh(
        geometry: object, *, surfaces: bool = False, point_radius: float | None = None
    ) -> Shape:
        """A mesh, primitive or cloud of trimesh, or all the triangles of a scene. Units are kept.

        A lone sphere, cylinder or capsule is the round solid, unless it is scaled or `surfaces` is
        set. A cloud needs a `point_radius`.
        """
        from ._trimesh import shape_of

        return shape_of(geometry, surfaces, point_radius)

    @staticmethod
    def box(size: ArrayLike, *, pose: Pose | None = None) -> Shape:
        """A box with these full lengths along x, y and z, centred on `pose`."""
        return _primitive(0, floats(size, "a box's size", 3), pose)

    @staticmethod
    def sphere(radius: float, *, pose: Pose | None = None) -> Shape:
        """A ball, centred on `pose`."""
        return _primitive(1, (radius, 0, 0), pose)

    @staticmethod
    def cylinder(radius: float, length: float, *, pose: Pose | None = None) -> Shape:
        """A cylinder with flat ends and this full length along z, centred on `pose`."""
        return _primitive(2, (radius, length, 0), pose)

    @staticmethod
    def capsule(radius: float, length: float, *, pose: Pose | None = None) -> Shape:
        """A capsule whose ends' centres are `length` apart along z, centred on `pose`."""
        return _primitive(3, (radius, length, 0), pose)

    @staticmethod
    def union(shapes: Iterable[Shape]) -> Shape:
        """One shape of several boxes, spheres, cylinders and capsules."""
        contents = [handle_of(shape).contents() for shape in shapes]
        if any(each["kind"] != _PRIMITIVES or each["cloud"] for each in contents):
            raise ArgumentError("a union takes only boxes, spheres, cylinders and capsules")
        return Shape(_core.Shape.primitives(b"".join(each["pieces"] for each in contents)))

    @staticmethod
    def points(points: ArrayLike, radius: ArrayLike) -> Shape:
        """A cloud: a sphere about each point of an array whose last axis is `x y z`.

        `radius` is one for all, or one for each. A point with a NaN or an infinity is skipped.
        """
        centres, radii = floats(points, "the points"), floats(radius, "the radius")
        if centres.shape[-1:] != (3,):
            raise ArgumentError(f"the points must be N x 3, but the shape is {centres.shape}")
        if radii.ndim == 0:
            return Shape(_core.Shape.points(centres.copy(), float(radii), None))
        radii = floats(radii, "the radii", *centres.shape[:-1])
        return Shape(_core.Shape.points(centres.copy(), 0.0, radii.copy()))

    @property
    def bounds(self) -> Floats:
        """The lower and the upper corner of its box; of a map, that of its free space."""
        info = self._handle.info()
        return np.array([info["lower"], info["upper"]])

    @property
    def triangles(self) -> Floats:
        """The corners of a mesh's triangles, as N x 3 x 3. Other shapes have none."""
        contents = self._handle.contents()
        return rows(contents["pieces"] if contents["kind"] == _MESH else b"", 9).reshape(-1, 3, 3)

    def __repr__(self) -> str:
        return f"<Shape of {self._handle.info()['piece_count']} pieces>"

    def __getstate__(self) -> dict[str, Any]:
        state = self._handle.contents()
        pieces = np.frombuffer(state.pop("pieces"), ("f8", _PRIMITIVE, _BRICK)[state["kind"]])
        columns = {key: pieces[key] for key in pieces.dtype.names or ()} or {"corners": pieces}
        return versioned(**state, pieces=columns, uncertainty=self._handle.info()["uncertainty"])

    def __setstate__(self, state: dict[str, Any]) -> None:
        check_version(state)
        self._handle = _rebuilt(state, state["pieces"])


def _rebuilt(state: dict[str, Any], columns: dict[str, Any]) -> _core.Shape:
    if state["kind"] == _MESH:
        corners = floats(columns["corners"], "the corners")
        indices = np.arange(corners.size // 3, dtype=np.uint32)
        return _core.Shape.mesh(corners, indices, state["uncertainty"], state["surfaces"])
    is_map = state["kind"] == _MAP
    pieces = np.zeros(len(columns["at" if is_map else "kind"]), _BRICK if is_map else _PRIMITIVE)
    for key, column in columns.items():
        pieces[key] = column
    return _core.Shape.from_contents(pieces, state)


def _primitive(kind: int, size: ArrayLike, pose: Pose | None) -> Shape:
    record = np.array([(kind, floats(size, "the size", 3), pose_of(pose))], _PRIMITIVE)
    return Shape(_core.Shape.primitives(record))


def handle_of(shape: Shape) -> _core.Shape:
    """The handle, or an error that says what was wanted."""
    if not isinstance(shape, Shape):
        raise TypeError(f"a Shape is needed, such as Shape.box(...), and not {shape!r}")
    return shape._handle


class SharedShapes:
    """Gives one `Shape` for each of the library's, so that a pickle holds it once."""

    def __init__(self) -> None:
        self._by_address: dict[int, Shape] = {}

    def __call__(self, handle: _core.Shape) -> Shape:
        return self._by_address.setdefault(handle.address(), Shape(handle))
