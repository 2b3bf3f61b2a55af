"""Exceptions. Each is also the built-in exception that fits it."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._results import Result


class Error(Exception):
    """Anything that Clearway raises. A verdict other than `free` is no error."""


class ArgumentError(Error, ValueError):
    """A value makes no sense, such as a NaN or a state of the wrong size."""


class OutOfMemoryError(Error, MemoryError):
    """An allocation failed, on the host or the GPU."""


class LimitError(Error, ValueError):
    """The input is past one of the library's limits."""


class NotFoundError(Error, LookupError):
    """Nothing has that name."""


class FileError(Error, OSError):
    """A file cannot be read or written."""


class FormatError(Error, ValueError):
    """A file or a pickle is damaged or malformed."""


class UnsupportedError(Error, ValueError):
    """The input is well formed, but Clearway cannot prove or do it."""


class DeviceError(Error, RuntimeError):
    """CUDA was asked for and there is no usable GPU, or a CUDA call failed."""


class NotSolvedError(Error):
    """The states of a plan or of inverse kinematics were asked for, and there are none."""


class NotFreeError(Error):
    """A motion had to be free, and is not. `result` says why."""

    def __init__(self, result: Result) -> None:
        super().__init__(result)
        self.result = result


class LoadWarning(UserWarning):
    """A file loads, but may not be what was meant."""


_BY_STATUS = {
    1: ArgumentError,
    2: OutOfMemoryError,
    3: LimitError,
    4: NotFoundError,
    5: FileError,
    6: FormatError,
    7: UnsupportedError,
    8: DeviceError,
    9: DeviceError,
}


def from_status(status: int, message: bytes) -> Error:
    """The exception for a cw_status. The binding calls this."""
    return _BY_STATUS.get(status, Error)(message.decode(errors="backslashreplace"))
