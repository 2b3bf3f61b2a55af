"""Spreads a data set of proved trajectories over processes, each in a cell with a new obstacle.

Robots and worlds pickle with their geometry, so a worker reads no file, and the trajectories come
back the same way. For many machines, Dask takes the same function in place of the pool:

    client.gather(client.map(job, range(SEEDS)))
"""

import functools
import multiprocessing
import pickle
from pathlib import Path

import numpy as np

import clearway

SEEDS = 40


def demonstrate(
    arm: clearway.Robot, cell: clearway.World, seed: int
) -> tuple[clearway.World, clearway.Trajectory] | None:
    """A world with a ball at a random place, and a reach for the shelf, if one is found."""
    world = cell.copy()
    place = np.random.default_rng(seed).uniform([0.2, -0.4, 0.4], [0.6, 0.4, 0.9])
    world.add("ball", clearway.Shape.sphere(0.05), place)
    checker = clearway.Checker(arm, world, margin=0.005, backend="cpu", threads=1)
    goal = clearway.PoseGoal("hand", [0, 0.55, 0.48, 0, 0, 0.71, 0.71])
    plan = checker.plan([-1, 0, 0.5, 0, 0.5, 0], goal, seed=seed, time_limit=1)
    return (world, checker.time(plan)) if plan else None


if __name__ == "__main__":
    arm = clearway.Robot.load("examples/cell/arm.urdf", limits="examples/cell/joint_limits.yaml")
    job = functools.partial(demonstrate, arm, clearway.World.load("examples/cell/cell.yaml"))
    with multiprocessing.get_context("spawn").Pool(2) as pool:
        found = [each for each in pool.map(job, range(SEEDS)) if each is not None]
    Path("data_set.pickle").write_bytes(pickle.dumps(found))

    stored = pickle.loads(Path("data_set.pickle").read_bytes())
    free = [clearway.Checker(arm, world, margin=0.005).check(move) for world, move in stored]
    print(f"{len(stored)} of {SEEDS} have a trajectory, and {sum(map(bool, free))} check as free")
