"""A checker's queries on many states. Long ones go in slices, between which Ctrl-C is seen."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import Floats, State, States, floats, pose_of
from ._distance import Distances
from ._errors import ArgumentError
from ._interrupt import slices
from ._records import DISTANCE, NO_INDEX, RESULT, Names
from ._results import Result, Verdict, Verdicts
from ._robot import Robot, _is_named
from ._tensors import DeviceQueue, Library, TensorVerdicts, is_tensor, library_of, on_host
from ._trajectory import Mover, Trajectory

_FLOAT_TYPES = np.dtype(np.float32), np.dtype(np.float64)
_STEPS_A_SLICE = 1 << 14


class Tensor(Protocol):
    """An array of PyTorch, JAX, CuPy, or any other library that offers DLPack."""

    def __dlpack_device__(self) -> Any: ...


#: N states, or N chunks of T states.
Batch: TypeAlias = States | Tensor


@contextmanager
def _rows_from(first: int) -> Iterator[None]:
    """Says where the slice began that an error's index counts from."""
    try:
        yield
    except ArgumentError as error:
        if first == 0:
            raise
        raise ArgumentError(f"counting from row {first}: {error}") from None


def check_batch(
    checker: _core.Checker,
    queue: DeviceQueue,
    robot: Robot,
    first: Batch | State | None,
    last: Batch | State,
    free_until: bool,
) -> Verdicts:
    """See `Checker.check_batch`."""
    library = library_of(last)
    if library is not None and library.on_gpu:
        with library.selected():
            return _check_on_gpu(queue, library, robot, first, library.as_floats(last), free_until)
    outputs = _check_on_host(checker, robot, first, _host_array(robot, last), free_until)
    if library is None:
        return Verdicts(*outputs)
    codes, until, steps = (None if each is None else library.from_numpy(each) for each in outputs)
    return TensorVerdicts(codes, until, steps)


def _host_array(robot: Robot, given: Any) -> NDArray[Any]:
    """Floats or doubles of any shape. An array of those is not copied."""
    if is_tensor(given):
        library = library_of(given)
        if library is not None and library.on_gpu:
            raise ArgumentError("the starts are on a GPU, and the ends are not")
        given = on_host(given, library)
    if type(given) is np.ndarray and given.dtype in _FLOAT_TYPES and given.flags.aligned:
        return given
    if _is_named(given):
        states = robot.states(given)
        return states[0] if all(np.ndim(value) == 0 for value in dict(given).values()) else states
    if isinstance(given, Sequence) and (not given or any(map(_is_named, given))):
        return robot.states(given)
    return floats(given, "the states")


def _require_shapes(robot: Robot, starts: Any, states: Any) -> None:
    """There is a start for each row, or one for all chunks."""
    shape = tuple(states.shape)
    values = f"{robot.dof} values ({', '.join(robot.joint_names)})"
    if len(shape) not in (2, 3) or shape[-1] != robot.dof:
        raise ArgumentError(
            f"a batch is N states or N x T, each with {values}, but the shape is {shape}"
        )
    if shape[1] == 0:
        raise ArgumentError(f"a chunk needs an action, but the shape is {shape}")
    if starts is None:
        return
    if starts.ndim not in (1, 2) or starts.shape[-1] != robot.dof:
        raise ArgumentError(
            f"the starts are one state or N, each with {values}, "
            f"but the shape is {tuple(starts.shape)}"
        )
    if starts.ndim == 1 and len(shape) == 2:
        raise ArgumentError(
            "after one start, rows can be read in two ways: give ends[None] for one chunk, or "
            "ends[:, None] for a motion from the start to each"
        )
    if starts.ndim == 2 and starts.shape[0] not in (shape[0], 1 if len(shape) == 3 else -1):
        rows = "chunks" if len(shape) == 3 else "ends"
        raise ArgumentError(f"there are {starts.shape[0]} starts and {shape[0]} {rows}")


def _check_on_host(
    checker: _core.Checker, robot: Robot, first: Any, states: NDArray[Any], free_until: bool
) -> tuple[NDArray[np.uint8], NDArray[Any] | None, NDArray[np.int32] | None]:
    starts = None if first is None else _host_array(robot, first)
    _require_shapes(robot, starts, states)
    count, chunks = len(states), states.ndim == 3
    starts = None if starts is None else np.broadcast_to(starts, (count, robot.dof))
    codes = np.zeros(count, np.uint8)
    steps = np.zeros(count, np.int32) if chunks else None
    until = np.zeros(count, states.dtype) if free_until else None
    for part in slices(count, _STEPS_A_SLICE // (states.shape[1] if chunks else 1) + 1):
        begins, counts, shares = (
            None if each is None else each[part] for each in (starts, steps, until)
        )
        _core.check_tensors(checker, states[part], begins, None, codes[part], counts, shares, 0)
    return codes, until, steps


def _check_on_gpu(
    queue: DeviceQueue, library: Library, robot: Robot, first: Any, states: Any, free_until: bool
) -> Verdicts:
    module, theirs = library.module, library_of(first)
    starts = current = None
    if theirs is not None and theirs.on_gpu:
        if theirs.module is not module or theirs.device != library.device:
            raise ArgumentError(
                f"the starts are {theirs.module.__name__}'s on {theirs.device}, "
                f"and the ends {module.__name__}'s on {library.device}"
            )
        starts = library.as_floats(first)
    elif first is not None:
        current = floats(_host_array(robot, first), "the start")
    _require_shapes(robot, starts if current is None else current, states)
    if current is not None and current.size != robot.dof:
        raise ArgumentError("the ends are on a GPU, so the starts must be too, or be one state")
    count = states.shape[0]
    if starts is not None and tuple(starts.shape) != (count, robot.dof):
        starts = module.broadcast_to(starts, (count, robot.dof))
    codes = library.output(count, module.uint8)
    steps = library.output(count, module.int32) if states.ndim == 3 else None
    until = library.output(count, states.dtype) if free_until else None
    if count > 0:
        queue.check(library, (states, starts), current, (codes, steps, until))
    return TensorVerdicts(codes, until, steps)


def check_path(checker: _core.Checker, names: Names, states: Floats) -> Result:
    """See `Checker.check`."""
    codes = np.zeros(max(len(states) - 1, 1), np.uint8)
    extra = {"segments": Verdicts(codes)}
    results = []
    for part in slices(len(codes)):
        with _rows_from(part.start):
            record = checker.check_path(states[part.start : part.stop + 1], codes[part])
        result = Result(record, names, extra)
        if part.start > 0 and not result:
            result = Result(record, names, extra | {"segment": part.start + result.segment})
        results.append(result)
    return results[0] if len(results) == 1 else min(results, key=_precedence)


def _precedence(result: Result) -> tuple[bool, ...]:
    """That of cw_check_path: a breached limit, then a contact, then what is undecided."""
    return result.reason != "joint_limit", result.verdict is not Verdict.BLOCKED, result.free


def check_trajectory(
    checker: _core.Checker, names: Names, trajectory: Trajectory, movers: Sequence[Mover]
) -> Result:
    """See `Checker.check`."""
    codes = np.zeros(max(len(trajectory.times) - 1, 1), np.uint8)
    listed = [
        {"name": each.name, "trajectory": each.trajectory._handle, "base": pose_of(each.base)}
        for each in movers
    ]
    record, index = checker.check_trajectory(trajectory._handle, {"movers": listed}, codes)
    extra: dict[str, Any] = {"segments": Verdicts(codes), "timed": True}
    if index != NO_INDEX:  # `other_link` is the mover's
        fields = np.frombuffer(record, RESULT, 1).copy()
        other, theirs = int(fields["other_link"][0]), movers[index].trajectory.robot._names
        extra["object"] = movers[index].name
        extra["other_link"] = theirs.links[other] if theirs.joints and other != NO_INDEX else None
        fields["other_link"] = NO_INDEX
        record = fields.tobytes()
    return Result(record, names, extra)


def distances(
    checker: _core.Checker, names: Names, states: Floats, limit: float, to_self: bool
) -> Distances:
    """See `Checker.distances`."""
    records, gradients = np.zeros(len(states), DISTANCE), np.zeros_like(states)
    objects: list[str | None] = []
    for part in slices(len(states), 1 << 12):
        with _rows_from(part.start):
            found = checker.distances(states[part], limit, to_self, records[part], gradients[part])
        objects += [found[number] for number in records["object"][part].tolist()]
    return Distances(records, gradients, objects, names)
