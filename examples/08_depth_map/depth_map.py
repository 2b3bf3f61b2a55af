"""A world from depth frames, in which a ball may fly only where the camera has seen free space."""

import numpy as np

import clearway

# A world holds a snapshot of the map, in which all is unknown at first.
room = clearway.Map()
world = clearway.World()
world.add("map", room.snapshot())
checker = clearway.Checker(clearway.Robot.rigid(clearway.Shape.sphere(0.05)), world)


def fly(where: str, x: float, z: float) -> None:
    print(f"{where}:", checker.check([0, 0, 0.7, 0, 0, 0, 1], [x, 0, z, 0, 0, 0, 1]))


fly("before any frame", 0, 1)

# In place of a camera's driver: a crate is 1.52 m away, and a wall 3.02 m.
camera = clearway.Camera(fx=260, fy=260, cx=159.5, cy=119.5, depth_scale=1000)
millimetres = np.full((240, 320), 3020, np.uint16)
millimetres[81:160, 121:200] = 1520

# Do this for each frame, with the camera's pose. Other threads may go on checking meanwhile.
room.fuse(millimetres, camera, [0, 0, 0, 0, 0, 0, 1])
world.replace("map", room.snapshot())

fly("past the crate", 0.9, 2.2)
fly("into the crate", 0, 2)
fly("out of view", 1, 0.7)
