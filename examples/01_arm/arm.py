"""An arm on a table with a thin post: a swing hits the post, and a plan goes over it."""

import clearway

# With no SRDF, each link may touch its neighbours. The base stands on the table.
arm = clearway.Robot.load("examples/scenes/arm.urdf").rest("base", "table")

world = clearway.World()
world.add("table", clearway.Shape.box([2, 2, 0.1]), [0, 0, -0.05])
world.add("post", clearway.Shape.cylinder(0.002, 0.5), [0.6, 0, 0.25])
checker = clearway.Checker(arm, world)

start = [-1, 0, 0]  # in the order of arm.joint_names
goal = {"waist": 1, "shoulder": 0, "elbow": 0}  # or by name
print("straight:", checker.check(start, goal))

plan = checker.plan(start, goal)
print("planned:", checker.check(plan))
for state in plan.states:
    print(" ", *state)
