"""Clearway proves that a robot's motion is free of collision over its whole sweep.

    robot = clearway.Robot.load("panda.urdf", srdf="panda.srdf")
    checker = clearway.Checker(robot, clearway.World.load("scene.yaml"))
    plan = checker.plan(start, goal)
    if checker.check(plan.states):
        ...

Lengths are in metres and angles in radians. A pose is `x y z qx qy qz qw`, `x y z`, or a 4 x 4
matrix. Nothing that is blocked, undecided or unsolved is ever true in an `if` or an `.all()`.
"""

from . import _core, ros
from ._cert import Certificates, CertResult, Sweep, check_cert
from ._checker import Checker, cuda_available
from ._distance import Distance, Distances
from ._errors import (
    ArgumentError,
    DeviceError,
    Error,
    FileError,
    FormatError,
    LimitError,
    LoadWarning,
    NotFoundError,
    NotFreeError,
    NotSolvedError,
    OutOfMemoryError,
    UnsupportedError,
)
from ._goals import Constraint, ConstraintResult, PoseGoal
from ._guard import Action, Guard, Step
from ._link import Link, Part
from ._maps import Camera, Cell, Fused, Map, TrackedFrame, Tracker
from ._plan import IkResult, Outcome, Plan, Plans, Progress, planners
from ._proof import Proof, Verification
from ._results import Result, Verdict, Verdicts
from ._roadmap import Roadmap
from ._robot import Robot, Urdf
from ._scene import Scene
from ._shape import Shape
from ._trajectory import Mover, Sample, Trajectory
from ._urdf import LinkPair
from ._view import View
from ._world import Object, World
from ._xacro import expand_xacro

__version__: str = _core.VERSION

__all__ = [
    "Action",
    "ArgumentError",
    "Camera",
    "Cell",
    "CertResult",
    "Certificates",
    "Checker",
    "Constraint",
    "ConstraintResult",
    "DeviceError",
    "Distance",
    "Distances",
    "Error",
    "FileError",
    "FormatError",
    "Fused",
    "Guard",
    "IkResult",
    "LimitError",
    "Link",
    "LinkPair",
    "LoadWarning",
    "Map",
    "Mover",
    "NotFoundError",
    "NotFreeError",
    "NotSolvedError",
    "Object",
    "OutOfMemoryError",
    "Outcome",
    "Part",
    "Plan",
    "Plans",
    "PoseGoal",
    "Progress",
    "Proof",
    "Result",
    "Roadmap",
    "Robot",
    "Sample",
    "Scene",
    "Shape",
    "Step",
    "Sweep",
    "TrackedFrame",
    "Tracker",
    "Trajectory",
    "UnsupportedError",
    "Urdf",
    "Verdict",
    "Verdicts",
    "Verification",
    "View",
    "World",
    "check_cert",
    "cuda_available",
    "expand_xacro",
    "planners",
    "ros",
]

# Tracebacks, help() and pickles name the package, and not the module that a class is in today.
for _name in __all__:
    globals()[_name].__module__ = __name__
