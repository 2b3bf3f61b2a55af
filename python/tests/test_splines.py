"""Splines of other libraries are compared with those libraries' own evaluation."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import pytest
import ruckig
from scipy import interpolate

import clearway as cw

RANDOM = np.random.default_rng(1)
TIMES = np.cumsum(RANDOM.uniform(0.2, 1, 10))
POINTS = RANDOM.uniform(-1, 1, (10, 3))


def assert_same(trajectory: cw.Trajectory, theirs: Callable[[Any, int], Any]) -> None:
    times = np.random.default_rng(2).uniform(trajectory.times[0], trajectory.duration, 300)
    for order, ours in enumerate(trajectory.sample(times)):
        bound = (1e-12, 1e-9, 1e-5)[order]
        np.testing.assert_allclose(ours, theirs(times, order), rtol=0, atol=bound)


@pytest.mark.parametrize(
    "spline",
    [
        interpolate.CubicSpline(TIMES, POINTS),
        interpolate.CubicSpline(TIMES / 100, POINTS / 100),
        interpolate.PchipInterpolator(TIMES, POINTS),
        interpolate.Akima1DInterpolator(TIMES, POINTS),
        interpolate.CubicSpline(TIMES, POINTS).antiderivative(2),
        interpolate.BPoly.from_derivatives(TIMES, RANDOM.uniform(-1, 1, (10, 4, 3))),
        interpolate.BSpline(TIMES, POINTS[:6], 3),
        interpolate.BSpline([0, 0, 0, 1, 1, 2, 2, 2], POINTS[:5], 2),
        *(interpolate.make_interp_spline(TIMES, POINTS, k) for k in (1, 2, 3, 5, 7)),
    ],
)
def test_scipy(arm: cw.Robot, spline: Any) -> None:
    assert_same(cw.Trajectory.from_spline(spline, arm), spline)


def test_axes_names_and_a_spline_for_each_joint(arm: cw.Robot) -> None:
    across = interpolate.CubicSpline(TIMES, POINTS.T, axis=1)
    trajectory = cw.Trajectory.from_spline(across, arm, joint_names=arm.joint_names[::-1])
    assert_same(trajectory, lambda times, order: across(times, order).T[:, ::-1])
    each = [interpolate.UnivariateSpline(TIMES, POINTS[:, i], k=2 + i, s=0.1) for i in range(3)]
    trajectory = cw.Trajectory.from_spline(each, arm)
    assert_same(trajectory, lambda times, order: np.transpose([s(times, order) for s in each]))


def test_an_overshoot_is_found(checker: cw.Checker, arm: cw.Robot) -> None:
    points = [[0.5, 0, 0], [0.5, 0, 0]]
    swing = interpolate.CubicHermiteSpline([0, 10], points, [[-0.3, 0, 0], [0.3, 0, 0]])
    assert checker.check(points)
    assert checker.check(cw.Trajectory.from_spline(swing, arm)).object == "post"


@pytest.mark.parametrize(
    ("spline", "words"),
    [
        (interpolate.make_interp_spline(TIMES, POINTS, 9), "BSpline is of degree 9"),
        (interpolate.make_interp_spline(TIMES, POINTS, 0), "jumps by"),
        (interpolate.PPoly([[[0, 0, 0], [0, 1e-9, 0]]], [0, 1, 2]), "column 1 .* 1e-09 at 1 s"),
        (interpolate.PPoly(np.ones((1, 1, 3)), [1, 0]), "fall"),
        (interpolate.PPoly(np.full((1, 1, 3), math.nan), [0, 1]), "not finite"),
        (interpolate.CubicSpline(TIMES - 5, POINTS), "0 or more"),
        (interpolate.CubicSpline(TIMES, POINTS[:, :2]), "3 values"),
        (interpolate.BarycentricInterpolator(TIMES, POINTS), "BarycentricInterpolator cannot"),
        (math.sin, "cannot be held exactly"),
    ],
)
def test_refusals(arm: cw.Robot, spline: Any, words: str) -> None:
    with pytest.raises(cw.Error, match=words):
        cw.Trajectory.from_spline(spline, arm)


def solve_ruckig(seed: int, moving: bool = False, **settings: Any) -> Any:
    random, request, found = (
        np.random.default_rng(seed),
        ruckig.InputParameter(3),
        ruckig.Trajectory(3),
    )
    request.current_position, request.target_position = random.uniform(-0.3, 0.9, (2, 3)).tolist()
    request.max_velocity, request.max_acceleration, request.max_jerk = [0.7] * 3, [2] * 3, [9] * 3
    if moving:  # at times past the limits, so that it brakes first
        request.current_velocity, request.current_acceleration = random.uniform(-2, 2, (2, 3))
        request.target_velocity = random.uniform(-0.5, 0.5, 3)
    for name, value in settings.items():
        setattr(request, name, value)
    assert ruckig.Ruckig(3).calculate(request, found) == ruckig.Result.Working
    return found


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"synchronization": ruckig.Synchronization.No},
        {"synchronization": ruckig.Synchronization.Phase},
        {"control_interface": ruckig.ControlInterface.Velocity},
        {"max_jerk": [math.inf] * 3},
        {"enabled": [True, False, True]},
    ],
)
def test_ruckig(arm: cw.Robot, settings: dict[str, Any]) -> None:
    for seed in range(10):
        found = solve_ruckig(seed, seed > 2, **settings)
        trajectory = cw.Trajectory.from_spline(found, arm)
        assert trajectory.duration == found.duration
        assert_same(trajectory, lambda times, k, f=found: [f.at_time(t)[k] for t in times])  # type: ignore[misc]


def test_ruckig_keeps_to_its_own_limits_and_no_lower(arm: cw.Robot) -> None:
    """Its joints switch at nearly the same times, where rounding could make up a jerk."""
    limited = arm.with_limits(velocity=0.7, acceleration=2, jerk=9)
    own, lower = cw.Checker(limited), cw.Checker(limited.with_limits(jerk=8.99))
    for seed in range(150):
        trajectory = cw.Trajectory.from_spline(solve_ruckig(seed), arm)
        assert own.check(trajectory), seed
        assert lower.check(trajectory).reason == "jerk_limit"


def test_toppra(arm: cw.Robot) -> None:
    toppra = pytest.importorskip("toppra")
    path = toppra.SplineInterpolator(np.linspace(0, 1, 5) ** 1.3, POINTS[:5])
    limits = [
        toppra.constraint.JointVelocityConstraint(np.ones(3)),
        toppra.constraint.JointAccelerationConstraint(np.full(3, 3.0)),
    ]
    curves = [
        toppra.algorithm.TOPPRA(limits, path, parametrizer=kind).compute_trajectory()
        for kind in ("ParametrizeSpline", "ParametrizeConstAccel")
    ]
    for curve in *curves, path, toppra.SimplePath(TIMES, POINTS):
        assert_same(cw.Trajectory.from_spline(curve, arm), curve)
    polynomial = toppra.PolynomialPath([[0, 1], [1, 0, -1], [0, 0, 1, -1]])
    assert_same(cw.Trajectory.from_spline(polynomial, arm), polynomial)
