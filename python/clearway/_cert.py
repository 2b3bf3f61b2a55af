"""check_cert, and lasting certificates: convex regions of free space, for authors of planners."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import Floats, Pose, State, choice, floats, pose_of
from ._checker import BACKENDS, Backend, Checker
from ._errors import ArgumentError
from ._records import NO_INDEX
from ._results import VERDICTS, Verdict, Verdicts

_SWEEP = np.dtype(
    [
        ("rotation", "f4", (3, 3)),
        ("axis", "f4", 3),
        ("position", "f4", 3),
        ("displacement", "f4", 3),
        ("gamma", "f4"),
        ("dilate", "f4"),
    ]
)


@dataclasses.dataclass(frozen=True, eq=False)
class Sweep:
    """Carries a vertex v, for s from 0 to 1, to

    Rot(axis, 2 atan(gamma s)) rotation v + position + s displacement.
    """

    rotation: ArrayLike = ((1, 0, 0), (0, 1, 0), (0, 0, 1))
    axis: ArrayLike = (0, 0, 1)
    position: ArrayLike = (0, 0, 0)
    displacement: ArrayLike = (0, 0, 0)
    gamma: float = 0.0
    #: A length by which every face moves outward. A negative one keeps a margin.
    dilate: float = 0.0

    @staticmethod
    def between(start: Pose, end: Pose, *, dilate: float = 0.0) -> Sweep:
        """The rational motion between two poses."""
        found = np.frombuffer(_core.sweep_between(pose_of(start), pose_of(end)), _SWEEP)[0]
        fields: dict[str, Any] = {key: found[key].tolist() for key in _SWEEP.names or ()}
        return Sweep(**fields | {"dilate": dilate})


class CertResult(Verdicts):
    """A verdict for each sweep. True only if all are free.

    Attributes:
        vertex, face: For each sweep, the first pair that is blocked or undecided; -1 if it is free.
        crossings: If asked for, how often each vertex passes through each face, as
            [sweep, face, vertex]. It is 255 where that is unresolved.
    """

    __slots__ = ("crossings", "face", "vertex")

    def __init__(self, results: NDArray[np.int32], crossings: NDArray[np.uint8] | None) -> None:
        super().__init__(results[:, 0].astype(np.uint8))
        self.vertex, self.face, self.crossings = results[:, 1], results[:, 2], crossings


def check_cert(
    vertices: ArrayLike,
    faces: ArrayLike,
    sweeps: Sweep | Iterable[Sweep],
    *,
    frame: Literal["body", "world"],
    crossings: bool = False,
    backend: Backend = "auto",
    threads: int | None = None,
) -> CertResult:
    """Proves that moving vertices stay inside every face, at every instant of each sweep.

    The numbers are rounded to float32, and the proof is about those.

    Args:
        vertices: N x 3, in the body's frame.
        faces: M x 4, each `nx ny nz d`. A point x is inside if n.x < d.
        frame: That of the faces. The body's stay where the start pose puts them, as in
            `cw_check_cert`; "world" is `cw_check_cert2`.
    """
    listed = [sweeps] if isinstance(sweeps, Sweep) else list(sweeps)
    with np.errstate(over="ignore"):  # the library names what is not finite
        points = floats(vertices, "the vertices", -1, 3).T.astype(np.float32, order="C")
        planes = floats(faces, "the faces", -1, 4).T.astype(np.float32, order="C")
        packed = np.array([_record_of(sweep) for sweep in listed], _SWEEP)
    results = np.zeros((len(listed), 3), np.int32)
    shape = len(listed), planes.shape[1], points.shape[1]
    counts = np.zeros(shape, np.uint8) if crossings else None
    options = {
        "in_world": choice(frame, ("body", "world"), "frame"),
        "backend": choice(backend, BACKENDS, "backend"),
        "threads": threads,
    }
    _core.check_cert(points, planes, packed, results, counts, options)
    return CertResult(results, counts)


def _record_of(sweep: Sweep) -> tuple[Floats, ...]:
    return tuple(floats(value, key, *_SWEEP[key].shape) for key, value in vars(sweep).items())


class Certificates:
    """Convex regions, each grown once round a free state of a rigid robot.

    A motion that stays inside one is proved free with no traversal of the world. Those that a
    change of the world touches are retired.
    """

    def __init__(self, checker: Checker) -> None:
        self._robot = checker.robot
        self._handle = _core.Certificates.create(checker._handle)

    def grow(self, state: State, extent: float = 0.0) -> int | None:
        """The number of a new region, from 0; or None if there is no room round the state."""
        number = self._handle.grow(self._robot.state(state), extent)
        return None if number == NO_INDEX else number

    def test(
        self, start: State, end: State, first: int | None, second: int | None = None
    ) -> Verdict:
        """Free if the motion stays in either region, or goes from the first into the second.

        Otherwise it is undecided, which means "ask the checker".
        """
        ends = self._robot.state(start), self._robot.state(end)
        return VERDICTS[self._handle.test(_number(first), _number(second), *ends)]

    def faces(self, certificate: int, frame: Pose | None = None) -> NDArray[np.float32]:
        """A region's faces for `check_cert`, in the world's frame or in that of a pose."""
        data, first, count = self._handle.faces(_number(certificate), pose_of(frame))
        return np.frombuffer(data, np.float32).reshape(4, -1).T[first : first + count].copy()


def _number(certificate: int | None) -> int:
    if certificate is not None and not 0 <= certificate < NO_INDEX:
        raise ArgumentError(f"there is no certificate {certificate}")
    return NO_INDEX if certificate is None else int(certificate)
