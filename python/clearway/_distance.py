"""What the robot is nearest to."""

from __future__ import annotations

from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from ._arrays import Floats
from ._records import DISTANCE, Names, unpack
from ._results import Field, pair_in_words

_NO_VERDICT = "a distance is no verdict: compare its clearance, or use Checker.check"


class Distance:
    """The nearest pair at one state. If none is within the limit, `link` is None."""

    __slots__ = ("_dof", "_fields", "_names", "_record")

    clearance = Field[float](
        "A proved lower bound on the distance, less the links' own margins, padding and tracking "
        "errors. It is never positive for a pair that touches."
    )
    distance = Field[float]("Between the two points; 0 if they touch. No depth is measured.")
    gradient = Field[Floats]("The derivative of `distance` by each value of the state.")
    reason = Field[str | None]("None if all pairs are apart, or else as in `Result`.")
    robot_point = Field[list[float]]("The nearest point of the robot, in the world's frame.")
    other_point = Field[list[float]]("That of the object or the other link.")
    normal = Field[list[float]]("Of unit length, from the other point towards the robot's.")
    link = Field[str | None]("The robot's link.")
    other_link = Field[str | None]("The other link, in a distance to the robot itself.")
    object = Field[str | None]("The world's object.")

    def __init__(self, record: bytes, names: Names, dof: int) -> None:
        self._record = record
        self._names = names
        self._dof = dof

    def _read(self) -> dict[str, Any]:
        if not hasattr(self, "_fields"):
            fields = unpack(self._record, DISTANCE, self._names, 8 * self._dof)
            gradient = np.frombuffer(self._record, np.float64, self._dof, DISTANCE.itemsize)
            self._fields: dict[str, Any] = fields | {"gradient": gradient.copy()}
        return self._fields

    def __bool__(self) -> NoReturn:
        raise TypeError(_NO_VERDICT)

    def __repr__(self) -> str:
        if self.reason in ("work_limit", "precision_limit"):
            return f"nothing was proved: the {self.reason.replace('_', ' ')} was reached"
        if self.link is None:
            return f"nothing is within {self.clearance:.6g}"
        return pair_in_words(self._read())


class Distances:
    """The nearest pair at each of many states. Indexing gives a `Distance`."""

    def __init__(
        self, records: NDArray[Any], gradient: Floats, objects: list[str | None], names: Names
    ) -> None:
        self._records, self._objects, self._names = records, objects, names
        #: These are as in `Distance`, with a row for each state.
        self.gradient = gradient
        self.clearance: Floats = records["clearance"]
        self.distance: Floats = records["distance"]
        self.robot_point: Floats = records["robot_point"]
        self.other_point: Floats = records["other_point"]
        self.normal: Floats = records["normal"]

    def __len__(self) -> int:
        return len(self._records)

    def __getitem__(self, index: int) -> Distance:
        name = (self._objects[index] or "").encode(errors="surrogateescape")
        record = self._records[index].tobytes() + self.gradient[index].tobytes() + name
        return Distance(record, self._names, self.gradient.shape[1])

    def __bool__(self) -> NoReturn:
        raise TypeError(_NO_VERDICT)

    def __repr__(self) -> str:
        least = self.clearance.min(initial=np.inf)
        return f"{len(self)} states, whose least clearance is {least:.6g}"
