"""What docs/guides/python-libraries.md takes as given."""

from pathlib import Path

import clearway
from clearway import ros

urdf = Path("arm.urdf").read_text()
Path("ur.urdf.xacro").write_text(urdf.replace('name="arm"', 'name="$(arg name)_$(arg ur_type)"'))

robot = clearway.Robot.load("arm.urdf")
checker = clearway.Checker(robot)
times, states = [0, 1, 2], [[0.0, 0, 0], [0.5, 0.2, 0], [1.0, 0, 0]]
path, plan, pose = states, checker.plan(states[0], states[-1]), [1, 0, 0]
ros.write_bag("run.bag", [clearway.Trajectory(robot, times, states)], "/arm_controller/command")
