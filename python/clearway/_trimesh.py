"""Shapes from trimesh's meshes and scenes. It only reads their attributes."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from ._arrays import Floats, floats
from ._errors import ArgumentError, UnsupportedError
from ._shape import Shape

_RIGID = 1e-12  # how far from orthogonal a matrix may be and still be taken for a rotation


def shape_of(geometry: Any, surfaces: bool, point_radius: float | None) -> Shape:
    """See `Shape.from_trimesh`."""
    placed = [(each, matrix) for _, each, matrix in _nodes(geometry)]
    if len(placed) == 1:
        return _shape(*placed[0], surfaces, point_radius)
    vertices, triangles, count = [np.empty((0, 3))], [np.empty((0, 3), int)], 0
    for each, matrix in placed:
        triangles.append(count + _triangles(each, matrix))
        vertices.append(_vertices(each, matrix))
        count += len(vertices[-1])
    return Shape.mesh(np.concatenate(vertices), np.concatenate(triangles), surfaces=surfaces)


def objects_of(
    scene: Any, surfaces: bool, point_radius: float | None
) -> Iterator[tuple[str, Shape, Floats | None]]:
    """The name, shape and pose of each node. Nodes that repeat a geometry share its shape."""
    shapes: dict[int, Shape] = {}
    for name, geometry, matrix in _nodes(scene):
        if not _is_rigid(matrix):
            yield name, _shape(geometry, matrix, surfaces, point_radius), None
            continue
        if id(geometry) not in shapes:
            shapes[id(geometry)] = _shape(geometry, np.eye(4), surfaces, point_radius)
        yield name, shapes[id(geometry)], matrix


def _nodes(scene: Any) -> Iterator[tuple[str, Any, Floats]]:
    if hasattr(scene, "vertices"):
        yield "mesh", scene, np.eye(4)
        return
    if not hasattr(scene, "graph"):
        raise TypeError(f"a trimesh mesh, cloud or scene is needed, and not {scene!r}")
    for node in scene.graph.nodes_geometry:
        matrix, name = scene.graph[node]
        yield str(node), scene.geometry[name], floats(matrix, f"the transform of {node!r}", 4, 4)


def _is_rigid(matrix: Floats) -> bool:
    r = matrix[:3, :3]
    return bool(np.abs(r @ r.T - np.eye(3)).max() <= _RIGID and np.linalg.det(r) > 0)


def _shape(geometry: Any, matrix: Floats, surfaces: bool, point_radius: float | None) -> Shape:
    kind = type(geometry).__name__
    if kind == "PointCloud":
        if point_radius is None:
            raise ArgumentError("a PointCloud needs a point_radius")
        return Shape.points(_vertices(geometry, matrix), point_radius)
    if kind in ("Sphere", "Cylinder", "Capsule") and not surfaces:
        round_one = geometry.primitive
        if _is_rigid(pose := matrix @ round_one.transform):  # its facets would lie inside it
            if kind == "Sphere":
                return Shape.sphere(round_one.radius, pose=pose)
            make = Shape.cylinder if kind == "Cylinder" else Shape.capsule
            return make(round_one.radius, round_one.height, pose=pose)
    triangles = _triangles(geometry, matrix)
    return Shape.mesh(_vertices(geometry, matrix), triangles, surfaces=surfaces)


def _vertices(geometry: Any, matrix: Floats) -> Floats:
    return floats(geometry.vertices, "the vertices", -1, 3) @ matrix[:3, :3].T + matrix[:3, 3]


def _triangles(geometry: Any, matrix: Floats) -> Any:
    if not hasattr(geometry, "faces"):
        raise UnsupportedError(f"a {type(geometry).__name__} has no triangles to make a mesh of")
    faces = np.asarray(geometry.faces)
    return faces[:, ::-1] if np.linalg.det(matrix[:3, :3]) < 0 else faces
