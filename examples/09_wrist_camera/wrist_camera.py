"""An arm maps a shelf with a camera on its wrist, and plans into it through space seen as free."""

import numpy as np
from numpy.typing import NDArray

import clearway

CAMERA = clearway.Camera(fx=160, fy=160, cx=159.5, cy=119.5)
MOUNT = [0.35, 0, 0.05, -0.5, 0.5, -0.5, 0.5]  # in the frame of the forearm, which it looks along
VIEWS = [[-0.3, 1.5, -1.5], [0, 1.5, -1.8], [0.3, 1.5, -1.5], [0.3, 1.5, -2.2]]
VIEWS += [[0, 1.5, -2.2], [0, 1.2, -2], [0, 0.8, -1.8], [-0.3, 1.5, -2.2]]
# Only the camera knows these boxes: the table, the wall, and the shelf's two boards and sides.
BOXES = [
    [[-3, -3, -1], [3, 3, 0]],
    [[1, -3, 0], [2, 3, 3]],
    [[0.65, -0.3, 0.28], [1, 0.3, 0.3]],
    [[0.65, -0.3, 0.62], [1, 0.3, 0.64]],
    [[0.65, -0.32, 0], [1, -0.3, 0.64]],
    [[0.65, 0.3, 0], [1, 0.32, 0.64]],
]


def render(pose: NDArray[np.float64]) -> NDArray[np.float64]:
    """In place of a camera's driver: the depth at which each pixel's ray first meets a box."""
    v, u = np.mgrid[:240, :320]
    own = np.dstack([(u - CAMERA.cx) / CAMERA.fx, (v - CAMERA.cy) / CAMERA.fy, np.ones(u.shape)])
    rays = own + 2 * np.cross(pose[3:6], np.cross(pose[3:6], own) + pose[6] * own)
    depths = np.full(u.shape, np.inf)
    for box in np.array(BOXES) - pose[:3]:
        enter = np.minimum(box[0] / rays, box[1] / rays).max(axis=2).clip(0)
        leave = np.maximum(box[0] / rays, box[1] / rays).min(axis=2)
        depths = np.where(enter < np.minimum(leave, depths), enter, depths)
    return depths


arm = clearway.Robot.load("examples/scenes/arm.urdf").allow("base", "map")  # it is bolted down
room = clearway.Map(0.02, range=1.5)
for joints in VIEWS:
    # The joints give the camera's pose, and tell which readings are of the arm itself.
    pose = CAMERA.pose_on(arm, joints, "forearm", MOUNT)
    depths = render(pose)
    room.fuse(depths, CAMERA, pose, mask=CAMERA.mask(depths, pose, arm, joints))
    # The camera cannot see the arm's own space. We know that nothing is within 15 cm of it here.
    room.declare_robot(arm, joints, 0.15)

world = clearway.World()
world.add("map", room.snapshot())
checker = clearway.Checker(arm, world)
print("into the shelf:", checker.plan(VIEWS[0], [0, 0.55, -0.55]))
print("behind the arm, which it has not seen:", checker.plan(VIEWS[0], [2.4, 0.55, -0.55]))
print("assumptions:", *checker.assumptions)
