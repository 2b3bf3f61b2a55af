"""Maps of the space that a depth camera has seen to be free, and tracking that camera."""

from __future__ import annotations

import dataclasses
import math
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import (
    IDENTITY,
    File,
    Floats,
    Pose,
    State,
    check_version,
    choice,
    file_name,
    floats,
    pose_of,
    rows,
    versioned,
)
from ._checker import BACKENDS, Backend
from ._errors import ArgumentError
from ._results import Word
from ._robot import Robot
from ._shape import Shape


@dataclasses.dataclass(frozen=True)
class Camera:
    """A pinhole depth camera, in pixels. Its x is right, y down and z forward.

    Its images are 2-D arrays of depths along z. Zero, negative, infinite and NaN are no reading.
    """

    fx: float
    fy: float
    cx: float
    cy: float
    #: Pixel values for each metre, such as 1000. uint16 images need it; floats are else in metres.
    depth_scale: float | None = None
    #: The principal point is far from the middle and yet right, as in a cropped image.
    off_centre: bool = False

    def _image(self, depth: ArrayLike) -> dict[str, Any]:
        pixels = np.asarray(depth)
        whole = pixels.dtype.kind == "u" and pixels.dtype.itemsize == 2
        if pixels.ndim != 2 or not (whole or pixels.dtype.kind == "f"):
            raise ArgumentError(
                "a depth image is a 2-D array of uint16 or floats, "
                f"and not {pixels.shape} of {pixels.dtype}"
            )
        if whole and self.depth_scale is None:
            raise ArgumentError("a uint16 image needs the camera's depth_scale, such as 1000")
        if isinstance(depth, np.ma.MaskedArray):
            pixels = np.ma.filled(depth, 0)
        return {
            "pixels": np.array(pixels, np.uint16 if whole else np.float32, order="C"),
            "height": pixels.shape[0],
            "width": pixels.shape[1],
            "format": int(not whole),
            "scale": self.depth_scale,
        }

    @staticmethod
    def pose_on(robot: Robot, state: State, link: str, offset: Pose = IDENTITY) -> Floats:
        """The pose in the world of a camera that is fixed to a link, at `offset` in its frame."""
        return np.array(_core.camera_pose(robot._handle, robot.state(state), link, pose_of(offset)))

    def mask(
        self,
        depth: ArrayLike,
        pose: Pose,
        robot: Robot,
        state: State,
        *,
        padding: float = 0.02,
        least_depth: float = 0.0,
        depth_error: float | None = None,
        depth_growth: float | None = None,
    ) -> NDArray[np.bool_]:
        """The readings of a frame that may be of the robot, for `Map.fuse`.

        Args:
            padding: Widens the robot, for errors of its state and of the pose.
            least_depth: What is nearer hides nothing, such as the camera's own housing.
            depth_error, depth_growth: As for `Map`.
        """
        image = self._image(depth)
        out = np.zeros(image["pixels"].shape, np.uint8)
        options = vars(self) | {
            "pose": _camera_pose(pose),
            "padding": padding,
            "least_depth": least_depth,
            "depth_error": depth_error,
            "depth_growth": depth_growth,
        }
        _core.robot_mask(robot._handle, robot.state(state), image, options, out)
        return np.not_equal(out, 0)


def _camera_pose(pose: Pose) -> Floats:
    if np.shape(pose) not in ((7,), (4, 4)):
        raise ArgumentError("a camera's pose must be x y z qx qy qz qw, or a 4 x 4 matrix")
    return pose_of(pose, "the camera's pose")


@dataclasses.dataclass(frozen=True, repr=False)
class TrackedFrame:
    """What a tracker made of a frame. True only if its pose may be used."""

    #: Why it was refused, or None.
    refusal: str | None
    #: Camera to world; NaN if it was refused.
    pose: tuple[float, ...]
    key_frame: bool
    #: How far the pose may be off, about the point at `error_depth` on the optical axis.
    position_error: float
    rotation_error: float
    error_depth: float
    #: After a long loss, the place may only look the same. The errors are then infinite.
    place_in_doubt: bool

    def __bool__(self) -> bool:
        return self.refusal is None

    def __repr__(self) -> str:
        where = ", ".join(f"{x:.4f}" for x in self.pose[:3])
        return f"tracked: the camera is at ({where})" if self else f"refused: {self.refusal}"


class Tracker:
    """Follows a depth camera through a still scene. The world is its frame at the first image.

    Args:
        shape: That of every image: its height, and then its width.
        max_shift, max_turn: The most that the camera moves from the last good frame.
        no_lookalikes: Your word that no two places look alike, so that none is ever in doubt.
    """

    def __init__(
        self,
        camera: Camera,
        shape: tuple[int, int],
        *,
        max_shift: float | None = None,
        max_turn: float | None = None,
        no_lookalikes: bool = False,
        backend: Backend = "auto",
        threads: int | None = None,
    ) -> None:
        self.camera = camera
        options = {"height": shape[0], "width": shape[1], "threads": threads}
        limits = {"max_shift": max_shift, "max_turn": max_turn, "no_lookalikes": no_lookalikes}
        self._handle = _core.Tracker.create(
            vars(camera) | options | limits | {"backend": choice(backend, BACKENDS, "backend")}
        )

    def track(self, depth: ArrayLike, *, skipped: int = 0) -> TrackedFrame:
        """Finds the pose of the next frame. `skipped` frames were dropped before it."""
        return TrackedFrame(**self._handle.track(self.camera._image(depth), skipped))

    def restart(self, pose: Pose) -> None:
        """Forgets the key frames, and gives the next good frame this pose."""
        self._handle.restart(_camera_pose(pose))


@dataclasses.dataclass(frozen=True, repr=False)
class Fused:
    """What a frame was allowed to do. True if it was trusted to free what it saw through."""

    trusted: bool
    reason: str

    def __bool__(self) -> bool:
        return self.trusted

    def __repr__(self) -> str:
        return "trusted" if self else f"not trusted, so it only blocks: {self.reason}"


class Cell(Word):
    """The state of a map's cell. Only `FREE` is true."""

    UNKNOWN = "unknown"
    FREE = "free"
    OCCUPIED = "occupied"

    def __bool__(self) -> bool:
        return self is Cell.FREE


class Map:
    """Cubic cells, each unknown until a depth frame shows it free or occupied.

    The defaults suit a Kinect-like camera with well calibrated poses. Any thread may use a map.

    Args:
        cell_size: Default 0.05.
        range: Nothing is mapped past this depth; default 4.
        depth_error, depth_growth: A reading z is off by at most `depth_error + depth_growth z^2`;
            default 0.02 and 0.005.
        pixel_error: How far it may be displaced in the image; default 1.
        position_error, rotation_error: Of a frame's pose; default 0.01 and 0.003.
        clear_after: Frames that must see through an occupied cell to free it; default 3.
        max_age: Seconds that a cell stays free unseen. With it, each call needs its `time`.
    """

    def __init__(
        self,
        cell_size: float | None = None,
        *,
        range: float | None = None,
        depth_error: float | None = None,
        depth_growth: float | None = None,
        pixel_error: float | None = None,
        position_error: float | None = None,
        rotation_error: float | None = None,
        clear_after: int | None = None,
        max_age: float | None = None,
    ) -> None:
        self._handle = _core.Map.create(dict(locals()))

    @staticmethod
    def load(file: File) -> Map:
        """Reads a .cwmap file, which can be fused further."""
        loaded = Map.__new__(Map)
        loaded._handle = _core.Map.load(file_name(file))
        return loaded

    def save(self, file: File) -> None:
        """Writes a .cwmap file, whole or not at all."""
        self._handle.save(file_name(file))

    def fuse(
        self,
        depth: ArrayLike,
        camera: Camera,
        pose: Pose | TrackedFrame,
        *,
        mask: ArrayLike | None = None,
        time: float = math.nan,
        position_error: float = 0.0,
        rotation_error: float = 0.0,
        backend: Backend = "auto",
        threads: int | None = None,
    ) -> Fused:
        """Adds a frame, as it was measured.

        Args:
            pose: Camera to world, or what a tracker made of this frame, which brings its errors.
            mask: Pixels that count as having no reading, such as those of `Camera.mask`.
            position_error, rotation_error: This pose's own, which are added to the map's.
        """
        image = camera._image(depth)
        frame = vars(camera) | {"time": time, "threads": threads}
        frame["backend"] = choice(backend, BACKENDS, "backend")
        if isinstance(pose, TrackedFrame):
            if not pose:
                raise ArgumentError(f"the frame has no pose, since it was {pose}")
            position_error += pose.position_error
            rotation_error += pose.rotation_error
            frame["error_depth"], pose = pose.error_depth, pose.pose
        frame["pose"] = _camera_pose(pose)
        frame |= {"position_error": position_error, "rotation_error": rotation_error}
        hidden = None if mask is None else floats(mask, "the mask", *image["pixels"].shape) != 0
        return Fused(*self._handle.fuse(image, hidden, frame))

    def declare_free(self, lower: ArrayLike, upper: ArrayLike, *, time: float = math.nan) -> None:
        """Frees, on your word, the unknown cells that lie wholly within a box."""
        self._handle.declare_free(floats([lower, upper], "the corners", 2, 3), time)

    def declare_robot(
        self, robot: Robot, state: State, clearance: float, *, time: float = math.nan
    ) -> None:
        """Frees, on your word, the unknown cells within `clearance` of the robot's moving links."""
        self._handle.declare_robot(robot._handle, robot.state(state), clearance, time)

    def snapshot(self, *, unknown_free: bool = False, time: float = math.nan) -> Shape:
        """The map as it is now, for `World.add` and `World.replace`. Unknown space blocks.

        With a `max_age`, it has the cells that are still free at `time`.
        """
        return Shape(self._handle.snapshot(unknown_free, time))

    def cell_at(self, point: ArrayLike) -> Cell:
        """The state of the cell that holds a point."""
        return tuple(Cell)[self._handle.cell_at(floats(point, "the point", 3))]

    def occupied(self) -> Floats:
        """The centre of each occupied cell, for display."""
        return rows(self._handle.surface(), 3).copy()

    @property
    def free_volume(self) -> float:
        """In cubic metres."""
        return float(self._handle.info()["free_volume"])

    def __repr__(self) -> str:
        info = self._handle.info()
        return (
            f"a map of {info['cell_size']:g} m cells: {info['free_volume']:.4g} m^3 free, "
            f"and {info['occupied_volume']:.4g} m^3 occupied"
        )

    def __getstate__(self) -> dict[str, Any]:
        with tempfile.TemporaryDirectory() as folder:
            self.save(file := Path(folder, "pickled.cwmap"))
            return versioned(file=file.read_bytes())

    def __setstate__(self, state: dict[str, Any]) -> None:
        check_version(state)
        with tempfile.TemporaryDirectory() as folder:
            (file := Path(folder, "pickled.cwmap")).write_bytes(state["file"])
            self._handle = _core.Map.load(file_name(file))
