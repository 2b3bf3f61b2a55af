"""Proves 10,000 random motions in one call, on all cores, or on a GPU where that is faster."""

import numpy as np

import clearway

arm = clearway.Robot.load("examples/cell/arm.urdf")
checker = clearway.Checker(arm, clearway.World.load("examples/cell/cell.yaml"), margin=0.005)

random = np.random.default_rng(1)
starts = random.uniform(-1, 1, (10_000, arm.dof))
ends = starts + random.uniform(-0.2, 0.2, starts.shape)

free = checker.check_batch(starts, ends).free  # an array of booleans
print(f"{free.sum()} of {len(free)} motions are free")
