"""ROS messages, both ways, and trajectories in bags. It needs no ROS.

A `read_` function takes a message of rospy, rclpy or rosbags, or a dict of its fields. A `write_`
function makes one of the class that it is given, which may be `dict`. A class of rosbags also needs
its `typestore`. Joints are matched by name.

    trajectory = clearway.ros.read_trajectory(message, robot, start=state)
    publisher.publish(clearway.ros.write_trajectory(trajectory, JointTrajectory))
"""

from ._bags import read_bag, write_bag
from ._ros_motion import for_controller, read_state, read_trajectory, write_state, write_trajectory
from ._ros_world import (
    read_points,
    read_pose,
    read_world,
    write_object,
    write_points,
    write_pose,
    write_world,
)

__all__ = [
    "for_controller",
    "read_bag",
    "read_points",
    "read_pose",
    "read_state",
    "read_trajectory",
    "read_world",
    "write_bag",
    "write_object",
    "write_points",
    "write_pose",
    "write_state",
    "write_trajectory",
    "write_world",
]
