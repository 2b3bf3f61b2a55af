"""Loading, changing and measuring robots and worlds."""

import math
import pickle
import re
from pathlib import Path

import numpy as np
import pytest
from conftest import AHEAD, CELL, EXAMPLES, LEFT, RIGHT

import clearway as cw

URDF = EXAMPLES / "scenes/arm.urdf"
BOX = (
    "primitives: [{type: box, dimensions: [0.1, 0.1, 0.1]}], "
    "primitive_poses: [{position: [%g, 0, %g], orientation: [0, 0, 0, 1]}]"
)


def test_kinematics_by_hand(arm: cw.Robot) -> None:
    assert arm.joint_names == ("waist", "shoulder", "elbow") and arm.upper[0] == 2.5
    assert arm.link_pose([math.pi / 2, 0, 0], "forearm")[:3] == pytest.approx([0, 0.4, 0.26])
    assert arm.jacobian(AHEAD, "forearm", [0.4, 0, 0])[:3, 0] == pytest.approx([0, 0.8, 0])
    assert arm.interpolate(LEFT, RIGHT, 0.25)[0] == 0.5
    assert arm.state({"elbow": 1}, default=LEFT).tolist() == [1, 0, 1]
    assert arm.states({"elbow": [1, 2], "waist": [0, 0], "shoulder": [0, 0]})[1, 2] == 2
    assert not arm.within_limits([2.6, 0, 0])
    with pytest.raises(cw.NotFoundError, match=r"'hand'.*forearm"):
        arm.link_pose(AHEAD, "hand")


def test_a_held_joint_is_not_taken_at_another_value() -> None:
    robot = cw.Robot.load(URDF, held={"elbow": 0.5})
    assert robot.state({"waist": 1, "shoulder": 0, "elbow": 0.5}).tolist() == [1, 0]
    with pytest.raises(cw.ArgumentError, match="'elbow'"):
        robot.state({"waist": 1, "shoulder": 0, "elbow": 0.6})


def test_a_matrix_is_the_pose_that_it_stands_for(world: cw.World) -> None:
    for quaternion in np.vstack([np.eye(4), np.random.default_rng(1).normal(size=(20, 4))]):
        x, y, z, w = quaternion = quaternion / np.linalg.norm(quaternion)
        cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
        matrix = np.eye(4)
        matrix[:3, :3] += 2 * w * cross + 2 * cross @ cross
        matrix[:3, 3] = 1, 2, 3
        world.move("post", matrix)
        assert abs(world["post"].pose[3:] @ quaternion) == pytest.approx(1)
        assert world["post"].pose[:3].tolist() == [1, 2, 3]
    for wrong in matrix.T, np.diag([1, 1, -1, 1]), np.diag([2, 2, 2, 1]):
        with pytest.raises(cw.ArgumentError, match="not a rotation"):
            world.move("post", wrong)


def test_each_change_of_a_robot_changes_its_verdict(arm: cw.Robot, world: cw.World) -> None:
    def free(robot: cw.Robot, state: list[float]) -> bool:
        return cw.Checker(robot, world).check(state).free

    beside = [0.1, 0.0, 0.0]  # by 0.039
    holding = arm.attach("ball", cw.Shape.sphere(0.1), "forearm", [0.25, 0, 0])
    assert free(arm, beside) and not free(holding, beside) and free(holding.detach("ball"), beside)
    assert not free(arm.with_margin("forearm", 0.05), beside)
    assert not free(arm.with_tracking({"waist": 0.1}), beside)
    assert not free(arm, AHEAD) and free(arm.allow("forearm", "post"), AHEAD)
    world.add("floor", cw.Shape.box([2, 2, 0.1]), [0, 0, -0.05])
    assert not free(arm, LEFT) and free(arm.rest("base", "floor"), LEFT)
    assert arm.rest("base", "floor", 0.005).links["base"].rests == {"floor": (0, 0, 0.005)}
    with pytest.raises(cw.ArgumentError, match="above 0"):
        arm.with_limits(velocity=0)


def test_pick_and_place_move_an_object(arm: cw.Robot, world: cw.World) -> None:
    before = cw.Checker(arm, world)
    holding = arm.pick(world, "post", "forearm", AHEAD)
    assert "post" not in world and "post" in holding.links
    with pytest.raises(cw.ArgumentError, match="'post' was picked"):
        pickle.dumps(before)
    sent = pickle.loads(pickle.dumps(world))
    assert cw.Checker(pickle.loads(pickle.dumps(holding)), sent).check(AHEAD)
    with pytest.raises(cw.ArgumentError, match="'post' was picked"):
        cw.Checker(arm, sent)
    holding.place(world, "post", [math.pi / 2, 0, 0])
    assert world["post"].pose[:3] == pytest.approx([0, 0.6, 0.2])


def test_a_part_that_is_left_behind_is_named(arm: cw.Robot) -> None:
    world = cw.World()
    for name in "pan", "pan#2":
        world.add(name, cw.Shape.sphere(0.1), [5, 0, 0])
    world.move("pan", [6, 0, 0])
    for each in world, pickle.loads(pickle.dumps(world)):
        with pytest.raises(cw.ArgumentError, match="without its part 'pan#2'"):
            cw.Checker(arm, each).check(AHEAD)
        with pytest.raises(cw.ArgumentError, match="without its part 'pan#2'"):
            arm.pick(each, "pan", "forearm", AHEAD)
        each.move("pan#2", [6, 0, 0])
        assert cw.Checker(arm, pickle.loads(pickle.dumps(each))).check(AHEAD)


def test_the_robots_of_a_cell_meet() -> None:
    facing = [1.2, 0, 0, 0, 0, 1, 0]
    cell = cw.Robot.cell([cw.Urdf(URDF, prefix="a_"), cw.Urdf(URDF, prefix="b_", base=facing)])
    checker = cw.Checker(cell)
    assert checker.check(LEFT + LEFT) and checker.check(AHEAD + AHEAD).other_link
    assert checker.self_distance(AHEAD + AHEAD).clearance <= 0
    assert checker.check(checker.find_free_state(AHEAD + AHEAD))


def test_an_arm_from_links_and_a_mesh(world: cw.World) -> None:
    corners = 0.1 * np.eye(4, 3, -1)
    tetrahedron = cw.Shape.mesh(corners, [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]])
    link = cw.Link("slide", parts=[tetrahedron], kind="prismatic", axis=[1, 0, 0], upper=1)
    checker = cw.Checker(cw.Robot.arm([link]), world)
    assert checker.check([0.0], [0.49]) and not checker.check([0.0], [0.51])
    for index in 4, -1, 0.5, 2**32:
        with pytest.raises(cw.ArgumentError, match="index"):
            cw.Shape.mesh(corners, [[0, 1, index]])


def test_a_scene_gives_the_arm_what_it_holds(arm: cw.Robot, tmp_path: Path) -> None:
    (file := tmp_path / "scene.yaml").write_text(
        "robot_state:\n  attached_collision_objects: [{link_name: forearm, object: "
        f"{{id: tool, header: {{frame_id: forearm}}, {BOX % (0.5, 0)}}}}}]\n"
        f"world: {{collision_objects: [{{id: crate, {BOX % (0.95, 0.26)}}}]}}\n"
    )
    world = cw.World.load(file)
    file.unlink()
    world.add("ball", cw.Shape.sphere(0.1), [5, 0, 0])
    with pytest.raises(cw.UnsupportedError, match="without its robot"):
        len(world)
    for _ in range(2):
        result = cw.Checker(arm, world).check(AHEAD)
        assert (result.link, result.object) == ("tool", "crate")
    assert sorted(world) == ["ball", "crate"]


def test_a_bad_file_is_named(tmp_path: Path) -> None:
    for load in cw.Robot.load, cw.World.load, cw.Proof.load, cw.Map.load:
        with pytest.raises(OSError, match="missing"):
            load(tmp_path / "missing.obj")
    (file := tmp_path / "bad.yaml").write_text("world: [\n")
    with pytest.raises(cw.FormatError, match=r"bad\.yaml: line"):
        cw.World.load(file)
    with pytest.raises(TypeError, match="'sdrf'"):
        cw.Robot.load(URDF, sdrf="x")  # type: ignore[call-arg]
    with pytest.raises(ValueError, match="null"):
        cw.Robot.load(f"{URDF}\0.urdf")


def test_an_srdf_is_written_and_read(tmp_path: Path) -> None:
    pairs = cw.Urdf(URDF).write_srdf(file := tmp_path / "arm.srdf")
    kinds = {(pair.link, pair.other_link): pair.kind for pair in pairs}
    assert kinds["upper_arm", "forearm"] == "allowed"
    robot = cw.Robot.load(URDF, srdf=file)
    assert cw.Checker(robot).check(AHEAD) and cw.Checker(robot).assumptions
    assert len(robot.link_pairs(prove_never=False)) == len(pairs)


def test_scenes_load_as_for_the_command(tmp_path: Path) -> None:
    scene = cw.Scene.load(EXAMPLES / "scenes/demo.cfg")
    checker = cw.Checker(scene.robot, scene.world)
    assert scene.start is not None
    assert not checker.check(scene.robot.load_path(EXAMPLES / "scenes/straight.path"))
    plan = checker.plan(scene.start, scene.goals, volume=scene.volume, time_limit=math.inf)
    scene.robot.save_path(file := tmp_path / "out.path", plan.states)
    assert np.array_equal(scene.robot.load_path(file), plan.states)
    cell = cw.Scene.load(cw.Urdf(CELL / "arm.urdf"), CELL / "cell.yaml")
    assert list(cell.world) == list(cw.World.load(CELL / "cell.yaml")) and cell.start is None


def test_a_failed_build_names_every_package() -> None:
    lines = (EXAMPLES.parent / "scripts/packages.txt").read_text().splitlines()
    needed = {name for line in lines if line.startswith("build ") for name in line.split()[1:]}
    assert needed <= set(re.split(r"\s+", (EXAMPLES.parent / "pyproject.toml").read_text()))


def test_the_surfaces_of_a_robot_do_not_hollow_out_its_world() -> None:
    hall = EXAMPLES / "scenes/hall.obj"
    with pytest.raises(cw.ArgumentError, match="all robots and the world"):
        cw.Scene.load(cw.Urdf(URDF, surfaces=True), hall)
    with pytest.raises(cw.ArgumentError, match="all robots and the world"):
        cw.Scene.load(cw.Urdf(URDF, surfaces=False), hall, surfaces=True)
    assert len(cw.Scene.load(cw.Urdf(URDF, surfaces=True), hall, surfaces=True).world) == 1
