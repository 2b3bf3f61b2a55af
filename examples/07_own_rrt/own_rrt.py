"""An RRT of your own, whose only link to Clearway is the test of an edge.

A flat cart, 1.2 long and 0.4 wide, must turn to pass a door 0.8 wide in a wall of no thickness.
"""

import sys

import numpy as np

import clearway

MOST_NODES, LONGEST_STEP = 20_000, 0.5


def rectangle(*corners: list[float]) -> clearway.Shape:
    return clearway.Shape.mesh(corners, [[0, 1, 2], [0, 2, 3]])


deck = rectangle([-0.2, -0.6, 0], [0.2, -0.6, 0], [0.2, 0.6, 0], [-0.2, 0.6, 0])
wall = rectangle([0, -2, -1], [0, 2, -1], [0, 2, 1], [0, -2, 1])
world = clearway.World()
world.add("left", wall, [0, 2.4, 0])
world.add("right", wall, [0, -2.4, 0])
cart = clearway.Robot.rigid(deck, motion="planar")
checker = clearway.Checker(cart, world, margin=0.02)

# The tree grows from the goal, so that following the parents gives the path in order.
start, goal = [-2, -1, 0], [2, 1, 0]  # x y yaw
states, parents = np.array([goal], float), [-1]
random = np.random.default_rng(1)
for sample in random.uniform([-3, -2, -np.pi], [3, 2, np.pi], (MOST_NODES, 3)):
    x, y, yaw = (sample - states).T
    distances = np.hypot(x, y) + abs((yaw + np.pi) % (2 * np.pi) - np.pi) / 2
    near = int(distances.argmin())
    new = cart.interpolate(states[near], sample, min(1, LONGEST_STEP / distances[near]))
    # One call proves the whole sweep, ends included. There is no step size to choose.
    if checker.check_motion(new, states[near]):
        states = np.vstack([states, new])
        parents.append(near)
        if checker.check_motion(start, new):
            break
else:
    sys.exit("no path was found")

print(*start)
node = len(states) - 1
while node >= 0:
    print(*states[node])
    node = parents[node]
