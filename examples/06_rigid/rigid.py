"""A rigid body from a mesh file: finds where the straight motion collides, and plans a path."""

import clearway

pane = clearway.Robot.load("examples/scenes/pane.obj")
checker = clearway.Checker(pane, clearway.World.load("examples/scenes/hall.obj"), margin=0.01)

start = [-2, 0, 1.2, 0, 0, 0, 1]  # x y z qx qy qz qw
goal = [2, 0, 1.2, 0, 0, 0, 1]
result = checker.check(start, goal)
print("straight:", result.verdict)
if result.verdict == "blocked":
    print(f"  by {result.object}, at time {result.time:.3f}, at {result.other_point}")

plan = checker.plan(start, goal, volume=[[-2.5, -1, 0.5], [2.5, 1, 1.9]])
pane.save_path("pane.path", plan.states)
print("planned:", checker.check(plan))
