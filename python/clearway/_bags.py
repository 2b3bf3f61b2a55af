"""Trajectories in ROS 1 and ROS 2 bags, through rosbags."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ._arrays import File, State, suffix
from ._errors import ArgumentError, Error, FileError, FormatError, NotFoundError
from ._extras import need
from ._robot import _ROUNDING, Robot, robot_of
from ._ros_motion import joint_values, read_trajectory, write_trajectory
from ._trajectory import Trajectory

_TRAJECTORY, _STATE = "trajectory_msgs/msg/JointTrajectory", "sensor_msgs/msg/JointState"
_COMMANDS = (_TRAJECTORY, "moveit_msgs/msg/RobotTrajectory", "moveit_msgs/msg/DisplayTrajectory")


def _rosbags(module: str) -> Any:
    return need(f"rosbags.{module}", "bags", "a bag")


def _typestore(ros1: bool) -> Any:
    typesys = _rosbags("typesys")
    return typesys.get_typestore(typesys.Stores["ROS1_NOETIC" if ros1 else "ROS2_JAZZY"])


@contextlib.contextmanager
def _naming(place: object) -> Iterator[None]:
    """Makes any failure one of Clearway's, which says where it was."""
    try:
        yield
    except ImportError:
        raise
    except Error as error:
        raise type(error)(f"{place}: {error}") from None
    except Exception as error:
        kind = FileError if isinstance(error, OSError) else FormatError
        raise kind(f"{place}: {error}") from error


def read_bag(
    file: File, robot: Robot, topic: str | None = None, *, default: State | None = None
) -> list[Trajectory]:
    """The trajectories on a topic of a .bag, a ROS 2 bag's folder, or its .mcap or .db3.

    Each JointTrajectory, RobotTrajectory or DisplayTrajectory gives one. JointStates give one for
    the whole topic, in straight lines between the readings: what the robot did between two is not
    in the bag. It needs the extra `bags`.

    Args:
        topic: It may be left out if only one has trajectories, or else JointStates.
        default: For JointStates, the values of joints until a message gives them.
    """
    robot = robot_of(robot)
    opened = _rosbags("highlevel").AnyReader
    with _naming(file), opened([Path(file)], default_typestore=_typestore(False)) as reader:
        connections = _choose(reader.connections, topic)
        messages = (
            (time, reader.deserialize(data, connection.msgtype))
            for connection, time, data in reader.messages(connections=connections)
        )
        if connections[0].msgtype == _STATE:
            return [_recording(messages, robot, default)]
        found = []
        for number, (_, message) in enumerate(messages):
            if getattr(message, "points", None) != []:  # that one only tells a controller to stop
                with _naming(f"message {number} of {connections[0].topic}"):
                    found.append(read_trajectory(message, robot))
        return found


def _choose(connections: list[Any], topic: str | None) -> list[Any]:
    commands = [each for each in connections if each.msgtype in _COMMANDS]
    states = [each for each in connections if each.msgtype == _STATE]
    chosen = commands or states
    if topic is not None:
        chosen = [each for each in commands + states if each.topic.strip("/") == topic.strip("/")]
    topics = ", ".join(sorted({each.topic for each in commands + states})) or "none"
    if not chosen:
        wanted = "no topic has" if topic is None else f"there is no topic {topic!r} with"
        raise NotFoundError(f"{wanted} trajectories or JointStates; those that do: {topics}")
    if len({(each.topic, each.msgtype) for each in chosen}) > 1:
        raise ArgumentError(f"give the topic, which is one of {topics}")
    return chosen


def _recording(
    messages: Iterable[tuple[int, Any]], robot: Robot, default: State | None
) -> Trajectory:
    """Drivers may each publish some of the joints, so it begins once all have been heard of."""
    readings = []
    for received, message in messages:
        stamp = message.header.stamp
        if values := joint_values(message, robot):
            readings.append((stamp.sec * 10**9 + stamp.nanosec or received, values))
    known = {} if default is None else robot.named(default)
    firsts: dict[str, tuple[int, float]] = {}  # each joint's latest stamp, and its first value then
    states = {}
    for time, values in sorted(readings, key=lambda reading: reading[0]):
        with _naming(f"the JointState at {time / 1e9:.9f} s"):
            moving = {name: values[name] for name in robot.joint_names if name in values}
            for name, value in moving.items():
                if name not in firsts or firsts[name][0] != time:
                    firsts[name] = time, value
                elif abs(firsts[name][1] - value) > _ROUNDING:
                    raise FormatError(f"another with this stamp has joint {name!r} elsewhere")
            known |= moving
            if len(known) == robot.dof and moving:
                states[time] = robot.state(known | values)
            elif len(known) == robot.dof:
                robot.state(known | values)  # its held joints must be where they are held
    if not states:
        missing = [name for name in robot.joint_names if name not in known] or robot.joint_names
        raise NotFoundError(f"no JointState gives {', '.join(map(repr, missing))}")
    first = next(iter(states))
    times = [(time - first) / 1e9 for time in states]
    return Trajectory(robot, times, robot.unwind(list(states.values())))


def write_bag(
    file: File, trajectories: Trajectory | Iterable[Trajectory], topic: str = "/joint_trajectory"
) -> None:
    """Writes JointTrajectories to a new .bag for ROS 1, or to a new folder for ROS 2.

    Each is recorded as the one before it ends. It needs the extra `bags`.
    """
    listed = [trajectories] if isinstance(trajectories, Trajectory) else list(trajectories)
    ros1 = suffix(file) == ".bag"
    store = _typestore(ros1)
    serialize = store.serialize_ros1 if ros1 else store.serialize_cdr
    messages = [write_trajectory(each, store.types[_TRAJECTORY], store) for each in listed]
    if Path(file).exists():
        raise FileError(f"{file} exists, and a bag is never written over")
    writer = _rosbags("rosbag1").Writer if ros1 else _rosbags("rosbag2").Writer
    with _naming(file), writer(Path(file), **({} if ros1 else {"version": 8})) as bag:
        connection, time = bag.add_connection(topic, _TRAJECTORY, typestore=store), 10**9
        for trajectory, message in zip(listed, messages, strict=True):
            bag.write(connection, time, serialize(message, _TRAJECTORY))
            time += round(trajectory.duration * 1e9) + 1
