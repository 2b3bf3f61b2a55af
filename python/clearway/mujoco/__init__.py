"""A MuJoCo model as a robot and a world, with its geometry as MuJoCo compiles it.

    scene = clearway.mujoco.Scene("cell.xml")
    checker = clearway.Checker(scene.robot, scene.world)
    scene.update(data)
    checker.check(scene.state(data), goal)

It needs the package `mujoco`.
"""

try:
    import mujoco as _mujoco  # noqa: F401
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"clearway.mujoco needs MuJoCo ({error}): pip install mujoco", name=error.name
    ) from None

from ._scene import Scene

__all__ = ["Scene"]
Scene.__module__ = __name__
