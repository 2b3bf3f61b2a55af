"""Messages and bags, through the classes and serializers of rosbags, and mocks of ROS's classes."""

import array
import sys
import types
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from conftest import AHEAD, LEFT, RIGHT
from rosbags.rosbag2 import Writer
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from scipy.interpolate import CubicSpline

import clearway as cw
from clearway import ros

STORE: Any = get_typestore(Stores.ROS2_JAZZY)
# The fields of MoveIt's messages that these tests use.
MOVEIT = {
    "CollisionObject": "std_msgs/Header header, geometry_msgs/Pose pose, string id, "
    "shape_msgs/SolidPrimitive[] primitives, geometry_msgs/Pose[] primitive_poses, "
    "shape_msgs/Mesh[] meshes, geometry_msgs/Pose[] mesh_poses, byte operation",
    "PlanningSceneWorld": "CollisionObject[] collision_objects",
    "RobotState": "sensor_msgs/JointState joint_state, bool is_diff",
    "PlanningScene": "RobotState robot_state, PlanningSceneWorld world, bool is_diff",
    "RobotTrajectory": "trajectory_msgs/JointTrajectory joint_trajectory, "
    "trajectory_msgs/MultiDOFJointTrajectory multi_dof_joint_trajectory",
}
for _name, _fields in MOVEIT.items():
    STORE.register(get_types_from_msg(_fields.replace(", ", "\n"), f"moveit_msgs/msg/{_name}"))
KINDS = {name.rpartition("/")[2]: kind for name, kind in STORE.types.items()}


def sent(message: Any) -> Any:
    """As another node gets it."""
    name = message.__msgtype__
    return STORE.deserialize_cdr(STORE.serialize_cdr(message, name), name)


def assert_equal(first: cw.Trajectory, second: cw.Trajectory) -> None:
    for key in "times", "positions", "velocities", "accelerations":
        np.testing.assert_array_equal(getattr(first, key), getattr(second, key))


@pytest.fixture
def trajectory(checker: cw.Checker) -> cw.Trajectory:
    return checker.time(checker.plan(LEFT, RIGHT))


@pytest.mark.parametrize("name", ["JointTrajectory", "RobotTrajectory"])
def test_a_trajectory_comes_back_the_same(trajectory: cw.Trajectory, name: str) -> None:
    message = sent(ros.write_trajectory(trajectory, KINDS[name], STORE))
    assert_equal(ros.read_trajectory(message, trajectory.robot), trajectory)


def test_joints_go_by_name_and_errors_name_the_field(arm: cw.Robot) -> None:
    point = {"positions": [0.1, 0.2, 0.3], "time_from_start": {"sec": 1, "nanosec": 5}}
    point["velocities"] = [0.0, 0.0, 0.0]
    message: Any = {"joint_names": arm.joint_names[::-1], "points": [point]}
    read = ros.read_trajectory(message, arm, start=LEFT)
    assert read.positions.tolist() == [LEFT, [0.3, 0.2, 0.1]]
    assert read.times.tolist() == [0, 1.000000005]
    message["points"].append({"positions": [0.0]})
    with pytest.raises(cw.FormatError, match=r"^the dict, at points\[1\]\.positions: .* 1 pos"):
        ros.read_trajectory(message, arm)


def mock_messages(version: int) -> types.SimpleNamespace:
    """Classes with slots and declared types, as rospy (1) and rclpy (2) make them."""

    def declare(name: str, **fields: tuple[str, Any]) -> type:
        def init(self: Any) -> None:
            for key, (_, make) in fields.items():
                setattr(self, key, make())

        kinds = {key: kind for key, (kind, _) in fields.items()}
        members: dict[str, Any] = {"__slots__": list(fields), "__init__": init}
        if version == 1:
            return type(name, (), members | {"_slot_types": list(kinds.values())})
        return type(name, (), members | {"get_fields_and_field_types": staticmethod(kinds.copy)})

    parts = ("secs", "nsecs") if version == 1 else ("sec", "nanosec")
    duration = declare("Duration", **dict.fromkeys(parts, ("int32", int)))
    numbers = ("float64[]", list if version == 1 else lambda: array.array("d"))
    lists = dict.fromkeys(("positions", "velocities", "accelerations", "effort"), numbers)
    point = declare("JointTrajectoryPoint", **lists, time_from_start=("duration", duration))
    points = ("{}[]", "sequence<{}>")[version - 1].format("trajectory_msgs/JointTrajectoryPoint")
    whole = declare("JointTrajectory", joint_names=("string[]", list), points=(points, list))
    return types.SimpleNamespace(JointTrajectory=whole, JointTrajectoryPoint=point)


@pytest.mark.parametrize("version", [1, 2])
def test_the_classes_of_ros(
    trajectory: cw.Trajectory, version: int, monkeypatch: pytest.MonkeyPatch
) -> None:
    module = mock_messages(version)
    monkeypatch.setitem(sys.modules, "trajectory_msgs.msg", module)
    message = ros.write_trajectory(trajectory, module.JointTrajectory)
    assert isinstance(message.points[0], module.JointTrajectoryPoint)
    assert_equal(ros.read_trajectory(message, trajectory.robot), trajectory)
    with pytest.raises(cw.ArgumentError, match="JointTrajectory has no field 'name'"):
        ros.write_state(LEFT, trajectory.robot, module.JointTrajectory)


def test_a_curve_is_never_changed_on_the_way_out(arm: cw.Robot) -> None:
    spline = cw.Trajectory.from_spline(CubicSpline([0, 1 / 3, 1], [LEFT, AHEAD, LEFT]), arm)
    for curve in spline, cw.Trajectory(arm, [0, 1 / 3], [LEFT, AHEAD]):
        with pytest.raises(cw.UnsupportedError, match="for_controller"):
            ros.write_trajectory(curve, dict)
        near, times = ros.for_controller(curve), np.linspace(0, 1, 50)
        assert_equal(ros.read_trajectory(ros.write_trajectory(near, dict), arm), near)
        np.testing.assert_allclose(near.sample(times)[0], curve.sample(times)[0], atol=1e-8)


def test_states(arm: cw.Robot) -> None:
    message = sent(ros.write_state([0.1, 0.2, 0.3], arm, KINDS["JointState"], STORE))
    message.name = [message.name[2], "another robot's", message.name[0]]
    assert ros.read_state(message, arm, default=AHEAD).tolist() == [0.3, 0, 0.1]
    with pytest.raises(cw.ArgumentError, match="no value for"):
        ros.read_state(message, arm)
    message.name[1] = message.name[0]
    with pytest.raises(cw.FormatError, match="twice"):
        ros.read_state(message, arm, AHEAD)


@pytest.mark.parametrize("name", ["Pose", "PoseStamped", "Transform", "TransformStamped"])
def test_poses(name: str) -> None:
    pose = [1, 2, 3, 0.1, 0.5, 0.7, -0.5]
    assert ros.read_pose(sent(ros.write_pose(pose, KINDS[name], STORE))).tolist() == pose


def test_clouds() -> None:
    points = np.arange(18.0).reshape(6, 3)
    message = sent(ros.write_points(points, KINDS["PointCloud2"], STORE))
    np.testing.assert_array_equal(ros.read_points(message), points)
    # Two rows of three big-endian points, each "z, padding, y, x", and padding after each row.
    grid = np.full((2, 13), -1, ">f8")
    for field, column, values in zip(message.fields, (3, 2, 0), points.T, strict=True):
        grid[:, column:12:4], field.offset, field.datatype = values.reshape(2, 3), 8 * column, 8
    vars(message).update(height=2, width=3, point_step=32, row_step=104, is_bigendian=True)
    message.data = grid.tobytes()
    np.testing.assert_array_equal(ros.read_points(message), points)
    message.data = message.data[:-8]
    with pytest.raises(cw.FormatError, match="200 bytes"):
        ros.read_points(message)


def test_a_world_comes_back_with_the_same_distances() -> None:
    turn = [0.1, 0.2, 0.3, 0.1, 0.5, 0.7, -0.5]
    shapes = [
        cw.Shape.box([0.1, 0.2, 0.3], pose=turn),
        cw.Shape.cylinder(0.1, 0.7, pose=turn),
        cw.Shape.capsule(0.1, 0.7, pose=turn),
        cw.Shape.points([[0, 0, 0], [0, 0, 1]], 0.1),
        cw.Shape.mesh([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]], [[0, 1, 2], [0, 2, 3]]),
    ]
    probe = cw.Robot.rigid(cw.Shape.sphere(0.01))
    places = np.random.default_rng(1).uniform(-1, 1, (20, 3))
    for shape in shapes:
        world = cw.World()
        world.add("thing", shape, turn)
        message = sent(ros.write_object(world, "thing", KINDS["CollisionObject"], STORE))
        checkers = [cw.Checker(probe, w, tolerance=1e-7) for w in (world, ros.read_world(message))]
        for place in places:
            ours, theirs = (checker.clearance([*place, 0, 0, 0, 1]) for checker in checkers)
            assert ours == pytest.approx(theirs, abs=1e-6)


def test_scenes_diffs_and_attached_objects(arm: cw.Robot, world: cw.World) -> None:
    diff = sent(ros.write_world(world, KINDS["PlanningScene"], STORE))
    with pytest.raises(
        cw.Error, match=r"message 0 \(moveit_msgs__msg__PlanningScene\), at is_diff"
    ):
        ros.read_world(diff, robot=arm)
    assert cw.Checker(arm, ros.read_world(diff.world)).check(LEFT, RIGHT).object == "post"
    assert list(ros.read_world({"world": {}}, diff)) == ["post"]
    assert not list(ros.read_world(diff.world, {"id": "post", "operation": b"\x01"}))
    link = list(arm.links)[-1]
    ball = {"primitives": [{"type": 2, "dimensions": [0.01]}], "primitive_poses": [{}]}
    held = {"link_name": link, "object": {"id": "ball", "header": {"frame_id": link}, **ball}}
    assert cw.Checker(arm, ros.read_world(held)).robot.links["ball"].parent == link


@pytest.mark.parametrize("name", ["run.bag", "run"])
def test_bags_of_commands(trajectory: cw.Trajectory, tmp_path: Path, name: str) -> None:
    arm, file = trajectory.robot, tmp_path / name
    written = [trajectory, cw.Trajectory(arm, [0, 1], [RIGHT, AHEAD])]
    ros.write_bag(file, written, "/arm/command")
    for read, original in zip(ros.read_bag(file, arm), written, strict=True):
        assert_equal(read, original)
    for inner in file.glob("*.db3") if file.is_dir() else ():
        assert len(ros.read_bag(inner, arm)) == 2
    with pytest.raises(cw.NotFoundError, match="those that do: /arm/command"):
        ros.read_bag(file, arm, "/other")
    with pytest.raises(cw.FileError, match="exists"):
        ros.write_bag(file, written)
    with pytest.raises(cw.FileError, match="absent"):
        ros.read_bag(tmp_path / "absent.bag", arm)


def test_a_recording_by_two_drivers(arm: cw.Robot, tmp_path: Path) -> None:
    first, *others = arm.joint_names
    readings = [(5, [first], [1]), (7, [first], [-1]), (6, others, [0, 0]), (8, ["door"], [2])]
    with Writer(tmp_path / "run", version=8) as bag:
        kind = KINDS["JointState"]
        connection = bag.add_connection("/joint_states", kind.__msgtype__, typestore=STORE)
        for received, (stamp, names, values) in enumerate(readings):
            message = ros.write_state(AHEAD, arm, kind, STORE)
            message.header.stamp.sec, message.name = stamp, names
            message.position = np.array(values, float)
            bag.write(connection, received, STORE.serialize_cdr(message, kind.__msgtype__))
    (recording,) = ros.read_bag(tmp_path / "run", arm)
    assert (recording.times.tolist(), recording.positions.tolist()) == ([0, 1], [LEFT, RIGHT])


def test_readings_that_share_a_stamp_must_agree(arm: cw.Robot, tmp_path: Path) -> None:
    with Writer(tmp_path / "run", version=8) as bag:
        kind = KINDS["JointState"]
        connection = bag.add_connection("/joint_states", kind.__msgtype__, typestore=STORE)
        for received, state in enumerate([LEFT, AHEAD, RIGHT]):
            message = ros.write_state(state, arm, kind, STORE)
            message.header.stamp.sec = 5
            bag.write(connection, received, STORE.serialize_cdr(message, kind.__msgtype__))
    with pytest.raises(cw.FormatError, match="this stamp"):
        ros.read_bag(tmp_path / "run", arm)


def test_a_later_scene_allows_and_pads_for_itself(arm: cw.Robot) -> None:
    ball = {"primitives": [{"type": 2, "dimensions": [0.1]}], "pose": {"position": [0.6, 0, 0.26]}}
    scene = {"world": {"collision_objects": [{"id": "ball", **ball}]}}
    matrix = {"entry_names": ["forearm", "ball"], "entry_values": [[0, 1], [1, 0]]}
    lenient = cw.Checker(arm, ros.read_world(scene | {"allowed_collision_matrix": matrix}))
    assert lenient.check(AHEAD)
    holding = lenient.robot.attach("cup", cw.Shape.sphere(0.01), "forearm")
    padding = [{"link_name": "forearm", "padding": 0.05}]
    later = cw.Checker(holding, ros.read_world(scene | {"link_padding": padding}, robot=arm))
    assert ("forearm", "ball") not in later.robot.allowed and not later.check(AHEAD)
    assert later.robot.links["cup"].padding == 0.05
