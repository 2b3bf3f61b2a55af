"""The tensors of other libraries than NumPy, which are read and filled through DLPack."""

from __future__ import annotations

import contextlib
import sys
import threading
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._errors import ArgumentError, DeviceError, Error
from ._results import Verdicts

_HOST, _CUDA = (1, 3), (2, 13)  # DLPack's devices; the second of each is pinned or managed
_MOST_IN_FLIGHT = 16  # batches


class Library:
    """A library that follows the array API standard, as JAX does, and the device of a tensor."""

    def __init__(self, tensor: Any) -> None:
        try:
            kind = tensor.__dlpack_device__()[0]
        except BufferError as error:
            raise ArgumentError(f"a tensor must be on one device: {error}") from None
        if kind not in _HOST + _CUDA:
            raise DeviceError(
                f"a tensor must be on the CPU or a CUDA device, and not on DLPack's device {kind}"
            )
        self.on_gpu = kind in _CUDA
        self.device = tensor.device
        self.module = tensor.__array_namespace__()

    def as_floats(self, tensor: Any) -> Any:
        """The same numbers, in float32 or float64."""
        if tensor.dtype in (self.module.float32, self.module.float64):
            return tensor
        if not self.module.isdtype(tensor.dtype, "real floating"):
            raise _not_floats(tensor)
        return self.module.astype(tensor, self.module.float32)

    def to_numpy(self, tensor: Any) -> NDArray[Any]:
        """A view, or else a copy from the GPU."""
        return np.asarray(tensor) if self.on_gpu else np.from_dlpack(tensor)

    def from_numpy(self, array: NDArray[Any]) -> Any:
        """A tensor with these numbers."""
        return self.module.asarray(array, device=self.device)

    def selected(self) -> contextlib.AbstractContextManager[Any]:
        """Within this, the library's operations can reach the device."""
        return contextlib.nullcontext()

    def stream(self) -> int | None:
        """The caller's CUDA stream, or None if the library does not tell."""
        return None

    def output(self, count: int, dtype: Any) -> Any:
        """A new tensor to be filled."""
        return self.module.zeros(count, dtype=dtype, device=self.device)

    def capsule(self, tensor: Any) -> object:
        """The tensor, ready on `stream()` or else on the default stream."""
        return tensor.__dlpack__()


class Torch(Library):
    """PyTorch."""

    def __init__(self, tensor: Any) -> None:
        self.module, self.device = sys.modules["torch"], tensor.device
        self.on_gpu = tensor.is_cuda
        if self.module.version.hip if self.on_gpu else self.device.type != "cpu":
            raise DeviceError(
                f"a tensor must be on the CPU or an NVIDIA GPU, and not on {self.device}: "
                "give tensor.cpu()"
            )

    def as_floats(self, tensor: Any) -> Any:
        if tensor.is_complex():
            raise _not_floats(tensor)
        tensor = tensor.detach().resolve_neg()  # DLPack knows of no pending negation
        narrow = tensor.is_floating_point() and tensor.dtype != self.module.float64
        return tensor.float() if narrow else tensor.double()

    def to_numpy(self, tensor: Any) -> NDArray[Any]:
        return np.asarray(tensor.cpu().numpy())

    def stream(self) -> int:
        return int(self.module.cuda.current_stream(self.device).cuda_stream)

    def output(self, count: int, dtype: Any) -> Any:
        return self.module.empty(count, dtype=dtype, device=self.device)

    def capsule(self, tensor: Any) -> object:
        return self.module.utils.dlpack.to_dlpack(tensor)


class CuPy(Library):
    """CuPy."""

    def __init__(self, tensor: Any) -> None:
        self.module, self.device, self.on_gpu = sys.modules["cupy"], tensor.device, True
        if self.module.cuda.runtime.is_hip:
            raise DeviceError("an array must be on the CPU or an NVIDIA GPU: give array.get()")

    def as_floats(self, tensor: Any) -> Any:
        if tensor.dtype.kind == "c":
            raise _not_floats(tensor)
        narrow = tensor.dtype.kind == "f" and tensor.dtype != np.float64
        return tensor.astype(np.float32 if narrow else np.float64, copy=False)

    def to_numpy(self, tensor: Any) -> NDArray[Any]:
        return np.asarray(tensor.get())

    def selected(self) -> contextlib.AbstractContextManager[Any]:
        return self.device  # type: ignore[no-any-return]

    def stream(self) -> int:
        return int(self.module.cuda.get_current_stream().ptr)

    def output(self, count: int, dtype: Any) -> Any:
        return self.module.empty(count, dtype)

    def capsule(self, tensor: Any) -> object:
        return tensor.__dlpack__(stream=-1)  # it is read on its own stream


def _not_floats(tensor: Any) -> ArgumentError:
    return ArgumentError(f"a tensor must hold floats, and not {tensor.dtype}")


def is_tensor(value: object) -> bool:
    """Whether it is an array of another library than NumPy."""
    return not isinstance(value, np.ndarray) and hasattr(value, "__dlpack_device__")


def library_of(value: object) -> Library | None:
    """None unless it is a tensor whose library can make others. This imports nothing."""
    if not is_tensor(value):
        return None
    for module, name, library in ("torch", "Tensor", Torch), ("cupy", "ndarray", CuPy):
        if isinstance(value, getattr(sys.modules.get(module), name, ())):
            return library(value)
    return Library(value) if hasattr(value, "__array_namespace__") else None


def on_host(tensor: Any, library: Library | None) -> NDArray[Any]:
    """A view of a tensor that is not known to be on a GPU."""
    if library is not None:
        return library.to_numpy(library.as_floats(tensor))
    if tensor.__dlpack_device__()[0] not in _HOST:
        raise DeviceError(
            f"no results can be made for a {type(tensor).__name__} on a device: give "
            "torch.from_dlpack or cupy.from_dlpack of it"
        )
    return np.from_dlpack(tensor)


class TensorVerdicts(Verdicts):
    """Verdicts whose arrays are of the caller's library, and on the caller's device."""

    __slots__ = ()

    def _where(self, code: int) -> Any:
        library = library_of(self._codes)
        assert library is not None
        with library.selected():
            return self._codes == code

    def _on_host(self) -> NDArray[np.uint8]:
        library = library_of(self._codes)
        assert library is not None
        with library.selected():
            return library.to_numpy(self._codes)


class DeviceQueue:
    """Queues a checker's batches on a GPU, and keeps their tensors until they have run."""

    def __init__(self, checker: _core.Checker) -> None:
        self._checker = checker
        self._lock = threading.RLock()
        self._in_flight: list[object] = []

    def check(
        self, library: Library, inputs: Sequence[Any], current: Any, outputs: Sequence[Any]
    ) -> None:
        """The arguments are those of `_core.check_tensors`, as tensors."""
        tensors, stream = (*inputs, *outputs), library.stream()
        states, starts, verdicts, steps, until = (
            None if each is None else library.capsule(each) for each in tensors
        )
        with self._lock:
            if len(self._in_flight) >= _MOST_IN_FLIGHT or not _core.is_busy(self._checker):
                self._wait()
            self._in_flight.append(tensors)
            _core.check_tensors(
                self._checker, states, starts, current, verdicts, steps, until, stream or 0
            )
            if stream is None:  # the library's own work would not wait for it
                self._wait()

    def _wait(self) -> None:
        _core.wait_for_batches(self._checker)
        self._in_flight.clear()

    def __del__(self) -> None:
        if self._in_flight:
            with contextlib.suppress(Error):  # a device that has failed reads no more
                self._wait()
