"""Batches in any array library's tensors. A library that is not installed is skipped."""

import gc
import math
import pickle
import weakref
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pytest
from conftest import AHEAD, LEFT, RIGHT

import clearway as cw

NEARER = [0.5, 0.0, 0.0]


class Kind(NamedTuple):
    """How to make a library's tensor on one device, and to read it."""

    make: Callable[[Any], Any]
    read: Callable[[Any], Any]


def need_gpu(module: str) -> Any:
    if not cw.cuda_available():
        pytest.skip("there is no GPU")
    return pytest.importorskip(module)


@pytest.fixture(params=["numpy", "strict", "torch", "jax", "torch-gpu", "cupy-gpu", "jax-gpu"])
def kind(request: pytest.FixtureRequest) -> Kind:
    name, _, gpu = request.param.replace("strict", "array_api_strict").partition("-")
    module = need_gpu(name) if gpu else pytest.importorskip(name)
    if name == "torch":
        device = "cuda" if gpu else "cpu"
        return Kind(lambda a: module.tensor(np.array(a), device=device), lambda t: t.cpu().numpy())
    if name == "jax":
        module.config.update("jax_enable_x64", True)
        where = module.devices(gpu or "cpu")[0]
        return Kind(lambda a: module.device_put(np.array(a), where), np.asarray)
    return Kind(lambda a: module.asarray(np.array(a)), module.asnumpy if gpu else np.from_dlpack)


def turntable() -> cw.Checker:
    """A bar on a continuous joint, which meets a post at the angle 0."""
    bar = cw.Part(cw.Shape.box([1, 0.02, 0.02]), [0.5, 0, 0])
    world = cw.World()
    world.add("post", cw.Shape.box([0.01, 0.01, 1]), [0.8, 0, 0])
    link = cw.Link("bar", parts=[bar], kind="continuous", axis=[0, 0, 1])
    return cw.Checker(cw.Robot.arm([link]), world)


def walks(count: int, steps: int, dtype: Any) -> Any:
    """They set out from LEFT. Some meet the post, and some pass a limit."""
    moves = np.random.default_rng(1).normal([-0.15, 0, 0], [0.2, 0.08, 0.1], (count, steps, 3))
    return (LEFT + moves.cumsum(axis=1)).astype(dtype)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_chunks_agree_with_paths(checker: cw.Checker, kind: Kind, dtype: Any) -> None:
    chunks = walks(60, 6, dtype)
    paths = [checker.check([LEFT, *chunk]) for chunk in chunks]
    steps = [[*np.asarray(path.segments), False].index(False) for path in paths]
    assert {path.reason for path in paths} >= {None, "contact", "joint_limit"}
    given = kind.make(chunks)
    named = checker.robot.named(LEFT)
    for start in LEFT, named, kind.make(LEFT), kind.make([LEFT]), kind.make([LEFT] * 60):
        batch = checker.check_batch(start, given)
        assert type(batch.free) is type(batch.free_steps) is type(given)
        assert getattr(batch.free, "device", None) == getattr(given, "device", None)
        assert kind.read(batch.free).dtype == bool
        assert kind.read(batch.free).tolist() == [path.free for path in paths]
        assert kind.read(batch.free_steps).tolist() == steps
        assert list(batch) == [path.verdict for path in paths]


def test_a_chunk_sets_out_from_its_start_or_else_its_first_state(
    checker: cw.Checker, kind: Kind
) -> None:
    chunks = kind.make([[RIGHT, RIGHT], [AHEAD, LEFT], [LEFT, RIGHT], [NEARER, LEFT]])
    assert kind.read(checker.check_batch(chunks).free_steps).tolist() == [2, 0, 1, 2]
    assert kind.read(checker.check_batch(LEFT, chunks).free_steps).tolist() == [0, 0, 1, 2]


def test_a_bad_row_fails_alone(checker: cw.Checker, kind: Kind) -> None:
    rows = [LEFT, [math.nan, 0, 0], [1, math.inf, 0], [2.6, 0, 0], [2.500005, 0, 0], AHEAD]
    given, starts = kind.make(rows), kind.make([LEFT] * 6)
    chunks = kind.make([[LEFT, row, LEFT] for row in rows])
    for arguments in [given], [starts, given], [given, starts], [chunks]:
        batch = checker.check_batch(*arguments)
        assert list(batch) == ["free", "undecided", "undecided", "blocked", "free", "blocked"]
        assert kind.read(batch.undecided).sum() == kind.read(batch.blocked).sum() == 2
        assert not batch and not batch.all() and not np.all(batch) and not all(batch)
        assert batch.any() and batch[0] and not batch[1] and len(batch) == 6
        assert repr(batch) == "2 of 6 free, 2 blocked, 2 undecided"
    assert kind.read(batch.free_steps).tolist() == [3, 1, 1, 1, 3, 1]
    assert list(pickle.loads(pickle.dumps(batch))) == list(batch)


def test_a_long_step_of_a_chunk_is_proved_both_ways(kind: Kind) -> None:
    checker = turntable()
    starts, ends = [[2.0], [1.0], [2.0], [1.0]], [[-2.0], [5.5], [4.0], [4.0]]
    pairs = checker.check_batch(kind.make(starts), kind.make(ends))
    assert kind.read(pairs.free).tolist() == [True, False, True, True]
    chunks = checker.check_batch(kind.make(np.stack([starts, ends], axis=1)))
    assert list(chunks) == ["blocked", "blocked", "free", "free"]


def test_strides_make_no_difference(checker: cw.Checker, kind: Kind) -> None:
    chunks = walks(40, 4, np.float32)
    expected = checker.check_batch(chunks).free_steps
    assert expected is not None and len(set(expected)) > 2
    padded = np.full((80, 5, 7), np.nan, np.float32)
    padded[::2, 1:, 1::2] = chunks
    views = [kind.make(padded)[::2, 1:, 1::2], kind.make(chunks.transpose(0, 2, 1).copy()).mT]
    if not type(views[0]).__module__.startswith("torch"):  # it has no negative strides
        views.append(kind.make(chunks[::-1, ::-1, ::-1])[::-1, ::-1, ::-1])
    for view in views:
        assert (kind.read(checker.check_batch(view).free_steps) == expected).all()


def test_free_until_is_rounded_down(checker: cw.Checker, kind: Kind) -> None:
    ends = np.linspace(LEFT, RIGHT, 50, dtype=np.float32)
    narrow, wide = (
        kind.read(checker.check_batch(LEFT, kind.make(each[:, None]), free_until=True).free_until)
        for each in (ends, ends.astype(float))
    )
    assert narrow.dtype == np.float32 and (narrow <= wide).all() and (narrow > wide - 1e-6).all()
    assert wide[0] == 1 and 0.4 < wide[-1] < 0.5
    chunk = checker.check_batch(kind.make([[LEFT, LEFT, RIGHT, LEFT]]), free_until=True)
    assert kind.read(chunk.free_until)[0] == wide[-1]


def test_shapes_that_make_no_batch_are_named(checker: cw.Checker, kind: Kind) -> None:
    cases: list[tuple[list[tuple[int, ...]], str]] = [
        ([(3,), (5, 3)], "two ways"),
        ([(3,)], r"shape is \(3,\)"),
        ([(5, 2, 4)], "3 values"),
        ([(5, 0, 3)], "needs an action"),
        ([(4, 3), (5, 2, 3)], "4 starts and 5 chunks"),
        ([(5, 2, 3), (5, 2, 3)], "the starts are"),
    ]
    for shapes, words in cases:
        with pytest.raises(cw.ArgumentError, match=words):
            checker.check_batch(*(kind.make(np.zeros(shape)) for shape in shapes))
    with pytest.raises(cw.ArgumentError, match=r"complex|real"):
        checker.check_batch(kind.make(np.zeros((2, 3), np.complex64)))
    assert kind.read(checker.check_batch(LEFT, kind.make(np.zeros((0, 4, 3)))).free).shape == (0,)


def test_numpy_arrays_of_any_layout_are_read(checker: cw.Checker) -> None:
    states = np.array([LEFT, AHEAD])
    records = np.zeros(2, [("flag", "u1"), ("state", "3f8")])
    records["state"] = states
    forms = states.astype(">f8"), states.astype("f2"), states.astype(int), records["state"]
    for form in forms:
        assert checker.check_batch(form).free.tolist() == [True, False]
    assert list(checker.check_batch(np.ma.masked_equal(states, 1))) == ["undecided", "blocked"]


def test_none_is_no_start_and_no_end(checker: cw.Checker) -> None:
    none: Any = None
    for rows in [LEFT], [[LEFT, LEFT]]:
        for arguments in (rows, none), (none, rows):
            with pytest.raises(cw.ArgumentError, match="are None"):
                checker.check_batch(*arguments)


def test_what_lies_under_a_mask_is_never_checked(checker: cw.Checker) -> None:
    hidden: Any = np.ma.masked_array(LEFT, [True, False, False])
    shown: Any = np.ma.masked_array(LEFT, False)
    columns = dict(zip(checker.robot.joint_names, np.ma.stack([hidden, shown]).T, strict=True))
    for rows in [hidden, shown], [[LEFT, hidden], (shown, LEFT)], columns:
        assert list(checker.check_batch(rows)) == ["undecided", "free"]
    queries: list[Callable[[Any], object]] = [
        checker.check_state,
        checker.distance,
        lambda state: checker.check_motion(LEFT, state),
        lambda state: checker.check([LEFT, state]),
    ]
    for query in queries:
        query(shown)
        with pytest.raises(cw.ArgumentError):
            query(hidden)
    guard = cw.Guard(checker, LEFT, period=0.01)
    assert guard.tick(shown, shown).action == "passed"
    assert guard.tick(None, hidden).action == "stopped"
    assert not guard.tick(hidden, LEFT)


def test_a_batch_of_many_slices_keeps_its_rows(checker: cw.Checker, kind: Kind) -> None:
    chunks = np.tile(np.array(LEFT, np.float32), (3000, 8, 1))
    chunks[2900, 5] = RIGHT
    steps = kind.read(checker.check_batch(kind.make(chunks)).free_steps)
    assert steps[2900] == 5 and (np.delete(steps, 2900) == 8).all()


class Bare:
    """It has DLPack, and nothing else."""

    def __init__(self, array: Any, device: int = 1) -> None:
        self.array, self.device = array, device

    def __dlpack__(self, **options: Any) -> Any:
        return self.array.__dlpack__(**options)

    def __dlpack_device__(self) -> tuple[int, int]:
        return self.device, 0


def test_a_bare_producer_gets_numpy_results(checker: cw.Checker) -> None:
    states = np.array([LEFT, AHEAD])
    assert checker.check_batch(Bare(states)).free.tolist() == [True, False]
    with pytest.raises(cw.DeviceError, match="from_dlpack"):
        checker.check_batch(Bare(states, device=2))


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_a_policy_s_output_is_taken_as_it_is(checker: cw.Checker, device: str) -> None:
    torch = need_gpu("torch") if device == "cuda" else pytest.importorskip("torch")
    states = torch.tensor([LEFT, AHEAD], device=device, requires_grad=True)
    for form in states, states * 1, states.half(), states.bfloat16(), states.long():
        assert checker.check_batch(form).free.tolist() == [True, False]
    negated = torch.complex(0 * states, -states).conj().imag
    assert checker.check_batch(LEFT, negated[:, None]).free.tolist() == [True, False]
    with pytest.raises(cw.DeviceError, match="meta"):
        checker.check_batch(states.to("meta"))


def test_torch_s_stream_is_used_and_not_waited_for(checker: cw.Checker) -> None:
    torch = need_gpu("torch")
    stream = torch.cuda.Stream()
    with torch.cuda.stream(stream):
        blocked = torch.tensor([[AHEAD] * 4] * 500, device="cuda")
        for _ in range(2):  # the first round loads kernels, which waits
            stream.synchronize()
            chunks = torch.tensor([[LEFT] * 4] * 500, device="cuda")
            torch.cuda._sleep(500_000_000)
            chunks[::2] = blocked[::2]
            free = checker.check_batch(LEFT, chunks).free
        assert not stream.query()
        assert free.tolist() == [False, True] * 250


def test_cupy_s_stream_is_used_and_its_input_outlives_the_work(checker: cw.Checker) -> None:
    cupy = need_gpu("cupy")
    code = "long long began = clock64(); while (clock64() - began < 500000000) {} y = x"
    slow_copy = cupy.ElementwiseKernel("float64 x", "float64 y", code)
    with cupy.cuda.Stream(non_blocking=True) as stream:
        source = cupy.array([LEFT, AHEAD])
        for _ in range(2):
            stream.synchronize()
            states = slow_copy(source)
            free = checker.check_batch(states).free
        watched = weakref.ref(states)
        del states
        gc.collect()
        assert not stream.done and watched() is not None
        assert free.tolist() == [True, False]
        checker.check_batch(source)
        assert watched() is None


def test_tensors_that_a_gpu_cannot_take_are_named(checker: cw.Checker) -> None:
    torch, cupy = need_gpu("torch"), need_gpu("cupy")
    here = np.array([LEFT, RIGHT])
    there = torch.tensor(here, device="cuda")
    for starts, ends, words in [
        (here, there, "the starts must be too"),
        (there, here, "the ends are not"),
        (cupy.array(here), there, "cupy's"),
    ]:
        with pytest.raises(cw.ArgumentError, match=words):
            checker.check_batch(starts, ends)
    with pytest.raises(cw.ArgumentError, match="cannot read device memory"):
        cw.Checker(checker.robot, backend="cpu").check_batch(there)


def test_a_checker_stays_with_its_first_gpu(checker: cw.Checker) -> None:
    torch = need_gpu("torch")
    if torch.cuda.device_count() < 2:
        pytest.skip("there is no second GPU")
    free = checker.check_batch(torch.tensor([LEFT, AHEAD], device="cuda:1")).free
    assert free.device.index == 1 and free.tolist() == [True, False]
    assert torch.cuda.current_device() == 0
    with pytest.raises(cw.ArgumentError, match="a checker for each device"):
        checker.check_batch(torch.tensor([LEFT], device="cuda:0"))
