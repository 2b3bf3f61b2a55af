"""From a URDF to a proved trajectory, which takes the hand round a screen to a pose."""

import clearway

arm = clearway.Robot.load("examples/cell/arm.urdf", limits="examples/cell/joint_limits.yaml")
checker = clearway.Checker(arm, clearway.World.load("examples/cell/cell.yaml"), margin=0.005)

start = [-1, 0, 0.5, 0, 0.5, 0]
goal = clearway.PoseGoal("hand", [0, 0.55, 0.48, 0, 0, 0.71, 0.71])  # x y z qx qy qz qw
trajectory = checker.time(checker.plan(start, goal))  # or an exception that says why not
trajectory.save("reach.yaml")  # a ROS JointTrajectory

print(f"reach.yaml is proved, and lasts {trajectory.duration:.2f} s")
print("assumptions:", *checker.assumptions)
