"""From what users pass to the packed arrays, names and numbers that the library takes."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import ArgumentError, FileError, FormatError

Floats: TypeAlias = NDArray[np.float64]
Booleans: TypeAlias = NDArray[np.bool_]
File: TypeAlias = str | os.PathLike[str]
#: A value for each joint: in the order of `Robot.joint_names`, or by name.
State: TypeAlias = ArrayLike | Mapping[str, float]
#: One state a row, or a column for each joint's name.
States: TypeAlias = ArrayLike | Sequence[State] | Mapping[str, ArrayLike]
#: `x y z qx qy qz qw`, or `x y z`, or a 4 x 4 matrix.
Pose: TypeAlias = ArrayLike

IDENTITY = (0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0)


def floats(value: object, name: str, *shape: int) -> Floats:
    """A packed array of doubles, with `shape` if that is given; -1 stands for any size."""
    try:
        given = np.asarray(value)
        if _has_mask(value, given.ndim):
            given = np.asarray(_masked_as_nan(value))
        if given.dtype.kind not in "fiub":
            given = np.array([float(_real(item)) for item in given.flat]).reshape(given.shape)
    except (TypeError, ValueError, OverflowError) as error:
        raise ArgumentError(f"{name} must be an array of numbers: {error}") from None
    if shape and not (
        given.ndim == len(shape)
        and all(want in (-1, size) for want, size in zip(shape, given.shape, strict=True))
    ):
        wanted = " x ".join("N" if size < 0 else str(size) for size in shape)
        raise ArgumentError(f"{name} must be {wanted} numbers, but the shape is {given.shape}")
    array = np.asarray(given, np.float64, order="C")
    return array if array.flags.aligned else array.copy()


def _has_mask(value: Any, dimensions: int) -> bool:
    """Whether it is a masked array, or has one among its rows. `np.asarray` drops all masks."""
    if isinstance(value, np.ndarray):
        return isinstance(value, np.ma.MaskedArray)
    if dimensions < 2 or not isinstance(value, Sequence) or isinstance(value, memoryview):
        return False
    if dimensions == 2:
        return any(issubclass(kind, np.ma.MaskedArray) for kind in set(map(type, value)))
    return any(_has_mask(row, dimensions - 1) for row in value)


def _masked_as_nan(value: Any) -> Any:
    if isinstance(value, np.ma.MaskedArray):
        return np.ma.filled(value.astype(float), np.nan)
    is_nested = isinstance(value, Sequence) and not isinstance(value, str)
    return [_masked_as_nan(row) for row in value] if is_nested else value


def _real(item: Any) -> Any:
    if isinstance(item, str | bytes | complex | np.complexfloating):
        raise TypeError(f"{item!r} is not a real number")
    return item


def rows(data: bytes, width: int) -> Floats:
    """A read-only view of packed doubles."""
    return np.frombuffer(data, np.float64).reshape(-1, width)


def pose_of(pose: Pose | None, name: str = "the pose") -> Floats:
    """`x y z qx qy qz qw`, from any form of `Pose`. None is the identity."""
    values = floats(IDENTITY if pose is None else pose, name)
    if values.shape == (7,):
        return values.copy()  # which no other thread can change once it is validated
    if values.shape == (3,):
        return np.concatenate([values, IDENTITY[3:]])
    if values.shape == (4, 4):
        return np.concatenate([values[:3, 3], _quaternion_of(values, name)])
    raise ArgumentError(
        f"{name} must be x y z qx qy qz qw, x y z, or a 4 x 4 matrix, "
        f"but its shape is {values.shape}"
    )


def _quaternion_of(matrix: Floats, name: str) -> Floats:
    r = matrix[:3, :3]
    rounding = 1e-5  # of a product of some matrices of floats
    if not (
        np.allclose(r @ r.T, np.eye(3), rtol=0, atol=rounding)
        and np.allclose(matrix[3], (0, 0, 0, 1), rtol=0, atol=rounding)
        and np.linalg.det(r) > 0
    ):
        raise ArgumentError(f"{name} is not a rotation and a translation, with 0 0 0 1 below")
    # This is 4 q q^T, and its largest row gives q best.
    products = np.empty((4, 4))
    products[:3, :3] = r + r.T + (1 - np.trace(r)) * np.eye(3)
    products[3, :3] = products[:3, 3] = r[2, 1] - r[1, 2], r[0, 2] - r[2, 0], r[1, 0] - r[0, 1]
    products[3, 3] = 1 + np.trace(r)
    row = products[np.argmax(products.diagonal())]
    return np.asarray(row / np.linalg.norm(row))


def choice(word: str, words: Sequence[str], name: str) -> int:
    """The value of an enum whose members are `words`."""
    if not isinstance(word, str) or word.lower() not in words:
        raise ArgumentError(f"{name} must be one of {', '.join(words)}, not {word!r}")
    return words.index(word.lower())


def names(given: str | Iterable[str]) -> list[str]:
    """One name, or several."""
    return [given] if isinstance(given, str) else list(given)


def file_name(file: File) -> bytes:
    """A file's name as the system takes it."""
    return os.fsencode(file)


def read_file(file: File) -> bytes:
    """A file's contents."""
    try:
        return Path(file).read_bytes()
    except OSError as error:
        raise FileError(f"cannot read {file}: {error.strerror}") from None


def suffix(file: File) -> str:
    """A file's extension, in lower case."""
    return os.path.splitext(os.fsdecode(file))[1].lower()


def refuse_unknown(options: Iterable[str], known: Iterable[str], function: str) -> None:
    """Does for `**options` what Python does for named arguments."""
    if unknown := sorted(set(options) - set(known)):
        raise TypeError(f"{function} has no argument {unknown[0]!r}: it has {', '.join(known)}")


PICKLE_VERSION = 1


def versioned(**state: Any) -> dict[str, Any]:
    """The state of a pickle."""
    return {"version": PICKLE_VERSION, **state}


def check_version(state: Mapping[str, Any]) -> None:
    """Refuses the pickle of a later release."""
    if state.get("version") != PICKLE_VERSION:
        raise FormatError(
            f"this pickle is of version {state.get('version')}, and this Clearway reads "
            f"version {PICKLE_VERSION}"
        )
