"""Shapes that hold all that MuJoCo collides for a geom."""

from __future__ import annotations

import functools
from typing import Any

import mujoco
import numpy as np
from numpy.typing import NDArray

from .._arrays import Floats
from .._errors import UnsupportedError
from .._shape import Shape
from ._frames import Frame, geom_frame, name_of

Indices = NDArray[np.int_]

_RINGS = 48  # of an ellipsoid's polyhedron, which is then larger by about 0.1%
_FLOAT_ROUNDING = 2.0**-22  # MuJoCo finds a hull in doubles, and then keeps its vertices as floats
_LEAST_FOR_HULL = 10  # with fewer vertices, MuJoCo may search them all in place of the hull's


def kind_of(model: mujoco.MjModel, geom: int) -> str:
    """Its `type`, as MJCF writes it."""
    return str(mujoco.mjtGeom(int(model.geom_type[geom])).name).removeprefix("mjGEOM_").lower()


class Shapes:
    """Makes each geom's shape, in its own frame. Geoms that are alike share one."""

    def __init__(self, model: mujoco.MjModel) -> None:
        self._model = model
        self._made: dict[tuple[Any, ...], Shape] = {}

    def __call__(self, geom: int) -> Shape:
        model = self._model
        key = (model.geom_type[geom], model.geom_dataid[geom], *model.geom_size[geom])
        if key not in self._made:
            self._made[key] = _shape(model, geom)
        return self._made[key]


def _shape(model: mujoco.MjModel, geom: int) -> Shape:
    size, asset = model.geom_size[geom], int(model.geom_dataid[geom])
    match kind := kind_of(model, geom):
        case "sphere":
            return Shape.sphere(size[0])
        case "capsule":
            return Shape.capsule(size[0], 2 * size[1])
        case "cylinder":
            return Shape.cylinder(size[0], 2 * size[1])
        case "box":
            return Shape.box(2 * size)
        case "ellipsoid":
            vertices, triangles = _round_unit_sphere()
            return Shape.mesh(vertices * size, triangles)
        case "mesh":
            return _hull(model, asset)
        case "hfield":
            return _height_field(model, asset)
    place = " as part of a robot" if kind == "plane" else ""
    raise UnsupportedError(
        f"geom {name_of(model, 'geom', geom)!r} is of type {kind}, which cannot be proved{place}; "
        "set its contype and conaffinity to 0 to leave it out"
    )


def _planes(vertices: Floats, triangles: Indices) -> tuple[Floats, Floats]:
    """Each triangle's unit normal, which points away from the vertices' mean, and its offset."""
    a, b, c = vertices[triangles.T]
    normals = np.cross(b - a, c - a)
    normals *= np.sign(np.sum(normals * (a - vertices[triangles].mean((0, 1))), 1))[:, None]
    normals /= np.maximum(np.linalg.norm(normals, axis=1), 1e-300)[:, None]
    return normals, np.sum(normals * a, 1)


def _hull(model: mujoco.MjModel, mesh: int) -> Shape:
    name, start = name_of(model, "mesh", mesh), model.mesh_graphadr[mesh]
    if start < 0:
        raise UnsupportedError(
            f"mesh {name!r} was compiled without a hull; give its geom a contype in the file"
        )
    vertices = model.mesh_vert[model.mesh_vertadr[mesh] :][: model.mesh_vertnum[mesh]].astype(float)
    vertex_count, face_count = model.mesh_graph[start : start + 2].tolist()
    first = start + 2 + 3 * vertex_count + 3 * face_count
    triangles = model.mesh_graph[first : first + 3 * face_count].reshape(-1, 3)
    rounding = _FLOAT_ROUNDING * float(np.abs(vertices).max())
    if vertex_count < len(vertices) < _LEAST_FOR_HULL:
        normals, offsets = _planes(vertices, triangles)
        if (vertices @ normals.T - offsets).max() > rounding:
            raise UnsupportedError(
                f"mesh {name!r} is so small that MuJoCo may collide more than its hull; "
                "remove its maxhullvert"
            )
    return Shape.mesh(vertices, triangles, uncertainty=rounding)


def _strips(grid: Indices) -> Indices:
    """Two triangles for each cell of a grid of vertices, split as MuJoCo splits a height field."""
    a, b, c, d = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
    triangles = np.concatenate([np.stack([a, b, c], -1), np.stack([a, c, d], -1)]).reshape(-1, 3)
    return np.asarray(triangles[(triangles != np.roll(triangles, 1, 1)).all(1)])


@functools.cache
def _round_unit_sphere() -> tuple[Floats, Indices]:
    """A polyhedron that encloses it."""
    turn, tilt = np.meshgrid(*(np.arange(n) * np.pi / _RINGS for n in (2 * _RINGS, _RINGS + 1)))
    points = np.sin(tilt) * np.cos(turn), np.sin(tilt) * np.sin(turn), -np.cos(tilt)
    vertices, grid = np.stack(points, -1).reshape(-1, 3), np.arange(turn.size).reshape(turn.shape)
    grid[[0, -1]] = grid[[0, -1], :1]  # the poles
    triangles = _strips(np.hstack([grid, grid[:, :1]]))
    return vertices * (1 + 1e-12) / _planes(vertices, triangles)[1].min(), triangles


def _height_field(model: mujoco.MjModel, field: int) -> Shape:
    """A solid: the surface, walls round it, and the bottom of the base."""
    rows, columns = int(model.hfield_nrow[field]), int(model.hfield_ncol[field])
    half_x, half_y, height, depth = model.hfield_size[field]
    x, y = np.meshgrid(np.linspace(-half_x, half_x, columns), np.linspace(-half_y, half_y, rows))
    z = model.hfield_data[model.hfield_adr[field] :][: x.size].astype(float) * height
    top, grid = np.column_stack([x.ravel(), y.ravel(), z]), np.arange(x.size).reshape(x.shape)
    rim = np.concatenate([grid[0, :-1], grid[:-1, -1], grid[-1, :0:-1], grid[:0:-1, 0]])
    bottom = np.vstack([top[rim], np.zeros(3)])
    bottom[:, 2] = -depth
    below = len(top) + np.arange(len(rim))
    rings = np.array([np.full_like(rim, below[-1] + 1), below, rim])
    triangles = np.vstack([_strips(grid), _strips(np.hstack([rings, rings[:, :1]]))])
    return Shape.mesh(np.vstack([top, bottom]), triangles)


def half_space_frame(data: mujoco.MjData, geom: int, centre: Floats, radius: float) -> Frame:
    """Places a cube of half side `radius`, to hold all behind a plane that near `centre`."""
    x, y, z = (centre - data.geom_xpos[geom]) @ data.geom_xmat[geom].reshape(3, 3)
    return geom_frame(data, geom).then(Frame((x, y, min(z, -radius))))
