"""A robot, a world and a query, read together."""

from __future__ import annotations

import dataclasses
import os
from collections.abc import Sequence
from typing import Any

import numpy as np

from . import _core
from ._arrays import File, Floats, choice, file_name, suffix
from ._errors import ArgumentError
from ._goals import Constraint, Goal, constraint_from_fields, goals_from_fields
from ._interrupt import interruptible
from ._robot import MOTIONS, Motion, Robot, Urdf
from ._urdf import warn_of
from ._world import World


@dataclasses.dataclass(frozen=True, eq=False)
class Scene:
    """What an OMPL.app problem, or a MoveIt scene and request, describe. See `load`.

    Plan it with `checker.plan(scene.start, scene.goals, constraints=scene.constraints,
    volume=scene.volume)`.
    """

    name: str
    robot: Robot
    world: World
    #: None if the files give none.
    start: Floats | None
    #: Alternatives: states, and then poses.
    goals: list[Goal]
    constraints: list[Constraint]
    #: The lower and the upper corner of the box for a rigid body's origin, or None.
    volume: Floats | None

    @staticmethod
    def load(
        robot: File | Urdf | Sequence[Urdf],
        *worlds: File,
        request: File | None = None,
        motion: Motion = "slerp",
        surfaces: bool | None = None,
        point_radius: float = 0.0,
        unknown_free: bool = False,
        map_time: float | None = None,
    ) -> Scene:
        """Reads a scene as the command does.

        Args:
            robot: An OMPL.app problem (.cfg), which has its own world; a mesh or a URDF; or one
                `Urdf` or several.
            worlds: MoveIt scenes, meshes, clouds and maps.
            request: A MoveIt request, which gives the start, the goals and the constraints.
            motion: How a rigid body moves.
            surfaces: Only triangles collide, in the robots and the world alike. By default that is
                so only in a problem.
            point_radius, unknown_free, map_time: As for `Shape.load`.
        """
        if isinstance(robot, Robot):
            raise TypeError("a scene reads files: give Urdf(file, srdf=...), and not a Robot")
        if isinstance(robot, str | os.PathLike) and suffix(robot) == ".xacro":
            robot = Urdf(robot)
        if isinstance(robot, Urdf):
            robot = [robot]
        urdfs = [] if isinstance(robot, str | os.PathLike) else list(robot)
        if any(urdf._fields.get("surfaces") not in (None, bool(surfaces)) for urdf in urdfs):
            raise ArgumentError(
                "in a scene, `surfaces` holds for all robots and the world: give it to Scene.load, "
                "or load them apart with Robot.load and World.load"
            )
        options: dict[str, Any] = {
            "robots": [urdf._fields for urdf in urdfs],
            "world_file": file_name(worlds[0]) if worlds else None,
            "more_world_files": list(map(file_name, worlds[1:])),
            "request_file": None if request is None else file_name(request),
            "motion": choice(motion, MOTIONS[:3], "motion"),
            "solids": (None, False, True).index(surfaces),
            "point_radius": point_radius,
            "unknown_free": unknown_free,
            "map_time": None if map_time is None else [map_time],
        }
        if isinstance(robot, str | os.PathLike):
            options["problem_file" if suffix(robot) == ".cfg" else "robot_file"] = file_name(robot)
        found, heard = interruptible(lambda: _core.load_scene(options))
        warn_of(heard)
        return _scene_from_fields(found, urdfs)


def _scene_from_fields(found: dict[str, Any], urdfs: list[Urdf]) -> Scene:
    robot, world = Robot(found["robot"]), World()
    world._objects = found["world"]
    for urdf in urdfs:
        robot = urdf._limit(robot)
    robot._scaling = (
        found["velocity_scaling"] or robot._scaling[0],
        found["acceleration_scaling"] or robot._scaling[1],
    )
    return Scene(
        name=found["name"],
        robot=robot,
        world=world,
        start=np.array(found["start"]) if found["start"] else None,
        goals=[
            *np.reshape(found["goals"], (-1, robot.dof)),
            *goals_from_fields(found["goal_poses"]),
        ],
        constraints=list(map(constraint_from_fields, found["constraints"])),
        volume=np.array([found["lower"], found["upper"]]) if found["has_volume"] else None,
    )
