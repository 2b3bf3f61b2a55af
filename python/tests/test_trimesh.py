"""Meshes and scenes of trimesh."""

from typing import Any

import numpy as np
import pytest

import clearway as cw

trimesh: Any = pytest.importorskip("trimesh")
TURN = trimesh.transformations.rotation_matrix(0.7, [1, 2, 3], [0.3, 0, 0.1])
PROBE = cw.Robot.rigid(cw.Shape.sphere(1e-3))


def at(point: Any) -> list[float]:
    return [*point, 0, 0, 0, 1]


def test_a_scene_keeps_its_names_and_transforms() -> None:
    scene = trimesh.Scene()
    scene.add_geometry(trimesh.creation.box([1, 2, 3]), node_name="plain", geom_name="box")
    scene.graph.update("turned", "plain", matrix=TURN, geometry="box")
    mirror = np.diag([-2.0, 1, 0.5, 1]) + np.outer([9, 0, 0, 0], [0, 0, 0, 1])
    scene.graph.update("mirrored", "turned", matrix=mirror, geometry="box")
    world = cw.World.from_trimesh(scene)
    assert sorted(world) == ["mirrored", "plain", "turned"]
    whole = cw.Shape.from_trimesh(scene)
    np.testing.assert_allclose(whole.bounds, scene.bounds, atol=1e-4)
    assert len(whole.triangles) == 36
    checker = cw.Checker(PROBE, world)
    for name in "turned", "mirrored":
        matrix = scene.graph[name][0]
        assert not checker.check_state(at((matrix @ [0.49, 0.99, 1.49, 1])[:3]))
        assert checker.check_state(at((matrix @ [0.51, 1.01, 1.51, 1])[:3]))


@pytest.mark.parametrize("kind", ["Sphere", "Cylinder", "Capsule"])
def test_round_primitives_are_round_and_hold_their_facets(kind: str) -> None:
    sizes = {"radius": 0.5} if kind == "Sphere" else {"radius": 0.5, "height": 2}
    primitive = getattr(trimesh.primitives, kind)(**sizes, transform=TURN)
    checker = cw.Checker(PROBE, cw.World.from_trimesh(primitive))
    assert checker.check_batch([at(vertex) for vertex in primitive.vertices]).blocked.all()
    for angle in np.linspace(0, 1, 9):
        beside = (TURN @ [0.6 * np.cos(angle), 0.6 * np.sin(angle), 0, 1])[:3]
        assert checker.clearance(at(beside)) == pytest.approx(0.099, abs=1e-5)


def test_clouds_and_what_has_no_triangles() -> None:
    cloud = trimesh.PointCloud([[0, 0, 0], [1, 1, 1]])
    bounds = cw.Shape.from_trimesh(cloud, point_radius=0.5).bounds
    np.testing.assert_allclose(bounds, [[-0.5] * 3, [1.5] * 3], atol=1e-4)
    with pytest.raises(cw.ArgumentError, match="point_radius"):
        cw.Shape.from_trimesh(cloud)
    with pytest.raises(cw.UnsupportedError, match="PointCloud has no triangles"):
        cw.Shape.from_trimesh(trimesh.Scene([cloud, trimesh.creation.box()]))
