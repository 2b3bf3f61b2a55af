"""The usual ways to time a path, and an interpolator for Clearway's trajectories."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np  # type: ignore
import ruckig  # type: ignore
import toppra  # type: ignore
from scipy.interpolate import BPoly, CubicSpline  # type: ignore


@dataclass
class Limits:
    """An array each, with a number for each joint."""

    lower: Any
    upper: Any
    velocity: Any
    acceleration: Any
    jerk: Any


@dataclass
class Motion:
    duration: float
    at: Callable[[Any, int], Any]  # from times and a derivative, a row for each time


def read_trajectory(file: Path, joints: list[str]) -> Motion:
    """Follows a table's points by the controller's quintics."""
    table = np.genfromtxt(file, delimiter=",", names=True)
    values = [[table[j + kind] for j in joints] for kind in ("", "_vel", "_acc")]
    curve = BPoly.from_derivatives(table["time"], np.moveaxis(values, 2, 0))
    return Motion(table["time"][-1], curve)


def distances_along(path: Any) -> Any:
    return np.r_[0, np.cumsum(np.linalg.norm(np.diff(path, axis=0), axis=1))]


def by_toppra(path: Any, limits: Limits) -> Motion:
    """At its defaults, on its own spline through the waypoints."""
    constraints = [
        toppra.constraint.JointVelocityConstraint(limits.velocity),
        toppra.constraint.JointAccelerationConstraint(limits.acceleration),
    ]
    spline = toppra.SplineInterpolator(distances_along(path), path)
    found = toppra.algorithm.TOPPRA(constraints, spline).compute_trajectory(0, 0)
    return Motion(found.duration, found)


def by_spline(path: Any, limits: Limits) -> Motion:
    """A clamped cubic spline, slowed evenly to the velocity and acceleration limits."""
    knots = distances_along(path)
    shape = CubicSpline(knots, path, bc_type="clamped")
    speeds = np.abs(shape(np.linspace(0, knots[-1], 1000), 1)) / limits.velocity
    pushes = np.abs(shape(knots, 2)) / limits.acceleration
    times = knots * 1.001 * max(speeds.max(), np.sqrt(pushes.max()))
    return Motion(times[-1], CubicSpline(times, path, bc_type="clamped"))


def by_ruckig(synchronization: Any, path: Any, limits: Limits) -> Motion:
    """From rest to rest between each two waypoints."""
    dof = path.shape[1]
    solver, request = ruckig.Ruckig(dof), ruckig.InputParameter(dof)
    request.synchronization = synchronization
    request.max_velocity = limits.velocity.tolist()
    request.max_acceleration = limits.acceleration.tolist()
    request.max_jerk = limits.jerk.tolist()
    legs = []
    for start, goal in pairwise(path.tolist()):
        request.current_position, request.target_position = start, goal
        legs.append(ruckig.Trajectory(dof))
        if solver.calculate(request, legs[-1]) != ruckig.Result.Working:
            raise RuntimeError("Ruckig found no trajectory")
    starts = np.cumsum([0] + [leg.duration for leg in legs])

    def at(times: Any, derivative: int) -> Any:
        which = np.searchsorted(starts[1:-1], times)
        return np.array(
            [legs[i].at_time(t - starts[i])[derivative] for i, t in zip(which, times)]
        )

    return Motion(starts[-1], at)


PEERS: dict[str, Callable[[Any, Limits], Motion]] = {
    "toppra": by_toppra,
    "a clamped cubic spline": by_spline,
    "Ruckig, stopping at each waypoint": partial(
        by_ruckig, ruckig.Synchronization.Time
    ),
    "the same, with phase synchronisation": partial(
        by_ruckig, ruckig.Synchronization.Phase
    ),
}
