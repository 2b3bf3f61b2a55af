"""Verdicts and their witnesses. Nothing that is blocked or undecided is ever true."""

from __future__ import annotations

import enum
import math
from collections.abc import Iterator
from typing import Any, Generic, TypeAlias, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ._records import NO_INDEX, RESULT, Names, unpack
from ._view import Showable

T = TypeVar("T")
#: Of NumPy, or of the library that a batch came from.
Array: TypeAlias = Any


class Word(enum.Enum):
    """An enum that prints as its word, and equals it.

    It is no `str`, since NumPy would make an array of strings of it, all of which are true.
    """

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, str) and other == self.value)

    def __hash__(self) -> int:
        return hash(self.value)

    def __str__(self) -> str:
        return str(self.value)


class Verdict(Word):
    """Only `FREE` is true. Treat `UNDECIDED` as not free."""

    UNDECIDED = "undecided"
    FREE = "free"
    BLOCKED = "blocked"

    def __bool__(self) -> bool:
        return self is Verdict.FREE


VERDICTS = tuple(Verdict)  # by cw_verdict


class Field(Generic[T]):
    """A read-only attribute that comes from its owner's `_read()`, when it is first asked for."""

    def __init__(self, doc: str) -> None:
        self.__doc__ = doc

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, instance: Any, owner: type | None = None) -> T:
        value: Any = self if instance is None else instance._read()[self._name]
        return value  # type: ignore[no-any-return]

    def __set__(self, instance: object, value: T) -> None:
        raise AttributeError(f"{self._name} cannot be changed")


class Verdicts:
    """A verdict for each motion of a batch, or segment of a path. True only if all are free.

    Indexing gives a `Verdict`, and NumPy sees the array `free`.
    For a batch of another library's tensors, the arrays are that library's.
    """

    __slots__ = ("_codes", "free_steps", "free_until")

    def __init__(self, codes: Any, free_until: Any = None, free_steps: Any = None) -> None:
        self._codes = codes
        #: If it was asked for, the share of each motion that is proved free, from its start. For a
        #: chunk, that motion is the step after the free ones.
        self.free_until: Array = free_until
        #: For chunks, how many of the first actions of each are proved free; otherwise None.
        self.free_steps: Array = free_steps

    def _where(self, code: int) -> Array:
        return np.equal(self._on_host(), code)

    def _on_host(self) -> NDArray[np.uint8]:
        return np.asarray(self._codes)

    @property
    def free(self) -> Array:
        """Which are proved free."""
        return self._where(1)

    @property
    def blocked(self) -> Array:
        """Which have a witness or breach a limit. Others may yet be undecided: go by `free`."""
        return self._where(2)

    @property
    def undecided(self) -> Array:
        """Which have a bad state, or reached a limit on work or precision before any proof."""
        return self._where(0)

    def all(self, *arguments: Any, **options: Any) -> Any:
        """As `free.all`."""
        return np.asarray(self).all(*arguments, **options)

    def any(self, *arguments: Any, **options: Any) -> Any:
        """As `free.any`."""
        return np.asarray(self).any(*arguments, **options)

    def __bool__(self) -> bool:
        return bool(np.asarray(self).all())

    def __len__(self) -> int:
        return int(self._codes.shape[0])

    def __getitem__(self, index: int) -> Verdict:
        if np.ndim(code := self._on_host()[index]):
            raise TypeError("this takes one index: for more, index the array `free`")
        return VERDICTS[int(code)]

    def __iter__(self) -> Iterator[Verdict]:
        return (VERDICTS[code] for code in self._on_host().tolist())

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.asarray(self._on_host() == 1, dtype)

    def __repr__(self) -> str:
        undecided, free, blocked = np.bincount(self._on_host().ravel(), minlength=3)
        return f"{free} of {len(self)} free, {blocked} blocked, {undecided} undecided"


class Result(Showable):
    """A verdict and, if it is `blocked`, its witness. True only if free.

    `Checker.assumptions` lists what the verdict leaves out.
    """

    __slots__ = ("_extra", "_fields", "_names", "_record", "_source")

    verdict = Field[Verdict]("Free, blocked or undecided.")
    reason = Field[str | None]('Why it is not free, such as "contact" or "velocity_limit".')
    segment = Field[int]("Of a path: the one that joins the rows `segment` and `segment + 1`.")
    time = Field[float]("Of a contact, not always the first: 0 to 1, or a trajectory's seconds.")
    distance = Field[float]("Between the two points, or by which a limit is passed.")
    robot_point = Field[list[float]]("The witness's point on the robot, in the world's frame.")
    other_point = Field[list[float]]("Its point on the object or the other link.")
    link = Field[str | None]("The robot's link.")
    joint = Field[str | None]("The joint that carries `link`.")
    other_link = Field[str | None]("The other link, where the robot meets itself or a mover.")
    object = Field[str | None]("The world's object, or the mover.")
    robot_piece = Field[int | None]("The index of the link's triangle or primitive.")
    other_piece = Field[int | None]("That of the other body's.")
    long_way = Field[bool]("A step of half a turn or more is blocked the other way round.")
    segments = Field[Verdicts | None]("A verdict for each segment of a path or a trajectory.")
    free_until = Field[float | None]("From `Checker.check_prefix`: the share that is proved free.")

    def __init__(self, record: bytes, names: Names, extra: dict[str, Any] | None = None) -> None:
        self._record = record
        self._names = names
        self._extra = extra

    def _read(self) -> dict[str, Any]:
        if not hasattr(self, "_fields"):
            fields = unpack(self._record, RESULT, self._names)
            fields.update(verdict=VERDICTS[fields["verdict"]], segments=None, free_until=None)
            self._fields: dict[str, Any] = fields | (self._extra or {})
        return self._fields

    @property
    def free(self) -> bool:
        """Whether every instant is proved clear."""
        return self is FREE or self._record[_VERDICT_AT] == 1

    def __bool__(self) -> bool:
        return self is FREE or self._record[_VERDICT_AT] == 1

    def __repr__(self) -> str:
        if self.free:
            return "free: proved clear at every instant"
        return f"{self.verdict}: {self._when()}{self._what()}"

    def _when(self) -> str:
        many = self.segments is not None and len(self.segments) > 1
        where = f"in segment {self.segment}, " if many else ""
        if self.verdict is Verdict.UNDECIDED:
            return where
        if self._read().get("timed"):
            return f"{where}at {self.time:.6g} s, "
        return f"{where}at t = {self.time:.6g}, " if many or self.time else ""

    def _what(self) -> str:
        reason = self.reason or ""
        if self.verdict is Verdict.UNDECIDED:
            return _UNDECIDED.get(reason, "nothing was proved").format(self=self)
        if reason.endswith("_limit"):
            rate = reason.removesuffix("_limit").replace("joint", "position")
            if math.isinf(self.distance):
                return f"joint '{self.joint}' makes a step, which breaks its {rate} limit"
            return f"joint '{self.joint}' is {self.distance:.6g} past its {rate} limit"
        point = self.robot_point if reason == "robot_inside" else self.other_point
        hint = ", if this turn goes the other way round" if self.long_way else ""
        return f"{pair_in_words(self._read())} at ({', '.join(f'{x:.5g}' for x in point)}){hint}"


_UNDECIDED = {
    "work_limit": "the work limit was reached; raise work_limit or tolerance",
    "precision_limit": "doubles cannot resolve the tolerance here; raise it",
    "bad_state": "a state is not valid",
    "tracking": "joint '{self.joint}' is {self.distance:.6g} past its tracking error",
}

_VERBS = {
    "contact": "touches",
    "robot_inside": "is inside a solid of",
    "obstacle_inside": "encloses part of",
    "occupied": "reaches an occupied cell of",
    "unknown": "reaches unknown space, not seen to be free, in",
}


def pair_in_words(fields: dict[str, Any]) -> str:
    """Such as "link 'hand' touches 'table'"."""
    verb = _VERBS.get(fields["reason"], "is")
    if fields["reason"] is None:
        verb = f"is {fields['distance']:.6g} from"
    elif fields["reason"] == "contact" and fields["distance"] > 1e-10:
        verb = f"comes within {fields['distance']:.3g} of"
    others = [f"link '{fields['other_link']}'"] if fields["other_link"] else []
    others += [f"'{fields['object']}'"] if fields["object"] else []
    body = "the robot" if fields["joint"] is None else f"link '{fields['link']}'"
    return f"{body} {verb} {' of '.join(others) or 'the world'}"


def _free_record() -> bytes:
    record = np.zeros(1, RESULT)
    record["verdict"] = 1
    for key in "link", "other_link", "object", "robot_piece", "other_piece":
        record[key] = NO_INDEX
    return record.tobytes()


_VERDICT_AT = _free_record().index(1)  # the low byte of the verdict
#: Every free state or motion has the same result.
FREE = Result(_free_record(), Names((), ()))
