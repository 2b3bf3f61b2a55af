"""Maps, masks, clouds and tracking."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from conftest import AHEAD

import clearway as cw

CAMERA = cw.Camera(130, 130, 79.5, 59.5, depth_scale=1000)
ORIGIN = [0, 0, 0, 0, 0, 0, 1]
WALL = np.full((120, 160), 2000, np.uint16)


def corner_from(x: float) -> np.typing.NDArray[np.float64]:
    """The corner of a room, from (x, 0, 0), in millimetres."""
    v, u = np.mgrid[:120, :160]
    rays = np.stack([(u - 79.5) / 130, (v - 59.5) / 130, np.ones(u.shape)], -1)
    normals = np.array([[0.8, -0.3, 1], [-0.8, -0.3, 1], [0, 0.9, 1]])
    return np.asarray(1000 * ((2 - normals[:, 0] * x) / (rays @ normals.T)).min(-1))


def test_only_seen_space_is_free(tmp_path: Path) -> None:
    seen = cw.Map()
    assert seen.fuse(WALL, CAMERA, np.eye(4))
    assert [seen.cell_at([0, 0, z]) for z in (1, 2.01, 3)] == ["free", "occupied", "unknown"]
    assert seen.occupied()[:, 2] == pytest.approx(2, abs=0.2)
    seen.save(file := tmp_path / "wall.cwmap")
    world = cw.World()
    world.add("wall.cwmap", pickle.loads(pickle.dumps(seen)).snapshot())
    ball, sentences = cw.Robot.rigid(cw.Shape.sphere(0.05)), set()
    for each in world, cw.World.load(file), pickle.loads(pickle.dumps(world)):
        checker = cw.Checker(ball, each)
        assert checker.check([0, 0, 1, 0, 0, 0, 1], [0, 0, 1.5, 0, 0, 0, 1])
        assert checker.check([0, 0, 3, 0, 0, 0, 1]).reason == "unknown"
        sentences.add(tuple(checker.assumptions))
    assert len(sentences) == 1


def test_free_space_ages() -> None:
    seen = cw.Map(max_age=1)
    with pytest.raises(cw.ArgumentError, match="time"):
        seen.fuse(WALL, CAMERA, ORIGIN)
    seen.declare_free([-1, -1, -1], [1, 1, 1], time=10)
    for time, free in (10.5, True), (12, False):
        world = cw.World()
        world.add("map", seen.snapshot(time=time))
        checker = cw.Checker(cw.Robot.rigid(cw.Shape.sphere(0.1)), world)
        assert checker.check(ORIGIN).free is free
        assert pickle.loads(pickle.dumps(checker)).assumptions == checker.assumptions


def test_a_mask_hides_the_robot() -> None:
    ball, at = cw.Robot.rigid(cw.Shape.sphere(0.2)), [0, 0, 2.1, 0, 0, 0, 1]
    mask = CAMERA.mask(WALL, ORIGIN, ball, at)
    assert mask[60, 80] and not mask[0, 0]
    seen = cw.Map()
    seen.fuse(WALL, CAMERA, ORIGIN, mask=mask)
    assert seen.cell_at([0, 0, 1]) == "unknown"
    with pytest.raises(cw.ArgumentError, match="120 x 160"):
        seen.fuse(WALL, CAMERA, ORIGIN, mask=mask.T)
    with pytest.raises(cw.ArgumentError, match="depth_scale"):
        seen.fuse(WALL, cw.Camera(130, 130, 79.5, 59.5), ORIGIN)


def test_a_filtered_cloud_says_so_after_pickling(arm: cw.Robot) -> None:
    cloud = cw.Shape.points([[0.6, 0, 0.26], [0.0, 2, 0], [np.nan, 0, 0]], 0.005)
    world = cw.World()
    world.add("cloud", cloud)
    checker = cw.Checker(arm, world)
    assert not checker.check(AHEAD)
    world.replace("cloud", arm.filter_cloud(cloud, AHEAD, padding=0.03))
    assert checker.check(AHEAD) and any("0.03" in line for line in checker.assumptions)
    assert pickle.loads(pickle.dumps(checker)).assumptions == checker.assumptions


def test_a_tracker_follows_and_refuses() -> None:
    tracker = cw.Tracker(CAMERA, (120, 160))
    assert tracker.track(corner_from(0))
    frame = tracker.track(corner_from(0.02))
    assert frame.pose[:3] == pytest.approx([0.02, 0, 0], abs=2e-3)
    assert cw.Map().fuse(corner_from(0.02), CAMERA, frame)
    lost = tracker.track(np.zeros((120, 160)))
    assert not lost
    with pytest.raises(cw.ArgumentError, match="refused"):
        cw.Map().fuse(WALL, CAMERA, lost)
