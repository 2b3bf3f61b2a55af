#!/usr/bin/env python3
"""Times a policy's chunks of actions for the Panda's meshes, from each library's tensors.

    benchmarks/chunks.py DATA/arms

It needs the package `clearway`, and uses whichever of PyTorch, CuPy and JAX are installed. A time
runs from the call until the array `free` is ready.
"""

import argparse
import importlib
import importlib.util
import statistics
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import clearway as cw
import numpy as np

ROUNDS = 40
STRIDE = 0.025  # radians along the path in each step: 0.5 rad/s at 20 Hz
NOISE = 0.01  # radians, the deviation of each joint's step

Place = tuple[str, Callable[[Any], Any], Callable[[Any], object]]


def draw(path: Any, count: int, steps: int, seed: int) -> tuple[Any, Any]:
    """States along a path, and a chunk from each that roughly follows it."""
    random = np.random.default_rng(seed)
    motions = random.integers(len(path) - 1, size=count)
    ahead = path[motions + 1] - path[motions]
    starts = path[motions] + random.uniform(size=(count, 1)) * ahead
    strides = STRIDE * ahead / np.linalg.norm(ahead, axis=1, keepdims=True)
    moves = random.normal(strides[:, None], NOISE, (count, steps, path.shape[1]))
    return starts.astype("f4"), (starts[:, None] + moves.cumsum(axis=1)).astype("f4")


def gpu_places() -> Iterator[Place]:
    """For each library: its name, how to send it an array, and how to wait for a tensor."""
    if not cw.cuda_available():
        print("The GPU is skipped: there is none.")
        return
    if importlib.util.find_spec("torch"):
        torch = importlib.import_module("torch")
        name = f"PyTorch, {torch.cuda.get_device_name()}"
        yield (
            name,
            lambda a: torch.tensor(a, device="cuda"),
            lambda _: torch.cuda.synchronize(),
        )
    if importlib.util.find_spec("cupy"):
        cupy = importlib.import_module("cupy")
        yield "CuPy", cupy.asarray, lambda tensor: tensor.device.synchronize()
    if importlib.util.find_spec("jax"):
        jax = importlib.import_module("jax")
        yield "JAX", jax.device_put, jax.block_until_ready


def measure(checker: Any, place: Place, batches: list[Any]) -> tuple[list[float], Any]:
    """Milliseconds for each batch but the first, which warms up, and the free steps of all."""
    _, send, wait = place
    times, steps = [], []
    for batch in batches:
        starts, chunks = map(send, batch)
        wait(starts)
        wait(chunks)
        began = time.perf_counter()
        verdicts = checker.check_batch(starts, chunks)
        wait(verdicts.free)
        times.append(1e3 * (time.perf_counter() - began))
        steps.append(verdicts.free_steps.tolist())
    return times[1:], np.array(steps)


def count_wrong(scene: cw.Scene, batches: list[Any], ours: Any, theirs: Any) -> int:
    """Back ends may differ only on a step that is clear, but by no more than the tolerance."""
    tolerance = cw.Checker(scene.robot).tolerance
    fine, wary = (
        cw.Checker(scene.robot, scene.world, margin=margin, tolerance=1e-6 * tolerance)
        for margin in (0, tolerance)
    )
    wrong = 0
    for batch, row in np.argwhere(ours != theirs):
        path = np.vstack([part[row] for part in batches[batch]])
        fewer, more = sorted([ours[batch, row], theirs[batch, row]])
        wrong += (
            not fine.check(path[: more + 1]) or wary.check(path[fewer : fewer + 2]).free
        )
    return wrong


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path, help="the folder that holds panda/")
    parser.add_argument("--chunks", type=int, default=1024)
    parser.add_argument("--steps", type=int, default=16)
    options = parser.parse_args()
    panda = options.data / "panda"
    urdf = cw.Urdf(panda / "panda.urdf", srdf=panda / "panda.srdf")
    places: list[Place] = [("NumPy, all cores", np.asarray, id), *gpu_places()]
    print(f"\n{options.chunks} chunks of {options.steps} actions, in float32:\n")
    print(
        "| Scene | Tensors | Median, ms | Worst, ms | Free | Unlike the CPU's beyond the tolerance |"
    )
    print("|---|---|---|---|---|---|")
    for folder in sorted(panda.glob("problems/bookshelf_*")):
        scene = cw.Scene.load(
            urdf, folder / "scene0001.yaml", request=folder / "request0001.yaml"
        )
        cpu = cw.Checker(scene.robot, scene.world, backend="cpu")
        assert scene.start is not None
        path = cpu.plan(scene.start, scene.goals).states
        batches = [
            draw(path, options.chunks, options.steps, seed)
            for seed in range(ROUNDS + 1)
        ]
        expected = None
        for place in places:
            checker = cpu if expected is None else cw.Checker(scene.robot, scene.world)
            times, steps = measure(checker, place, batches)
            expected = steps if expected is None else expected
            wrong = count_wrong(scene, batches, steps, expected)
            print(
                f"| {folder.name} | {place[0]} | {statistics.median(times):.2f} | {max(times):.2f} "
                f"| {np.mean(steps == options.steps):.0%} | {wrong} |"
            )


if __name__ == "__main__":
    main()
