"""Other libraries' piecewise polynomials, as the Bezier control points of the same curve.

Nothing is sampled or fitted. Each piece is expanded about its middle, and its basis is changed.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ._arrays import Floats, floats
from ._errors import ArgumentError, UnsupportedError

_MAX_DEGREE = 7  # CW_MAX_DEGREE
#: Pieces meet if they are this near, as a share of the greatest value or of 1. A change of basis
#: of degree 7 rounds by up to about 3**7 times 2**-53, and any more is a jump.
_ROUNDING = 1e-12
#: Seconds within which the knots of two joints are one that was rounded in two ways.
_SAME_TIME = 1e-7
#: Seconds under which a cubic's control points, as rounded, may give another jerk.
_SHORT = 0.01


class Curve(NamedTuple):
    """One polynomial from each knot to the next."""

    knots: Floats
    degree: int
    #: The Taylor coefficients at some times, as order x time x joint.
    taylor: Callable[[Floats], Floats]


def control_points(spline: Any) -> tuple[Floats, Floats, int]:
    """The times, the rows of positions and the degree, as `Trajectory` takes them."""
    knots, degree, taylor = _curve_of(spline)
    if degree > _MAX_DEGREE:
        raise UnsupportedError(
            f"the {_name(spline)} is of degree {degree}, and a trajectory of at most {_MAX_DEGREE}"
        )
    spans = np.diff(knots)
    if len(knots) == 1:
        return knots, taylor(knots)[0], 0
    middles = np.minimum(knots[:-1] + spans / 2, np.nextafter(knots[1:], -math.inf))
    series = taylor(middles)
    offsets = _bezier_offsets(series, knots[:-1] - middles, knots[1:] - middles, max(degree, 1))
    points = series[0] + offsets
    _require_no_jump(spline, knots, points)
    points[-1, :-1] = points[0, 1:]
    if degree == 3:
        _keep_jerks(points, offsets, spans < _SHORT)
    rows = points[:-1].transpose(1, 0, 2).reshape(-1, points.shape[2])
    return knots, np.concatenate([rows, points[-1, -1:]]), len(points) - 1


def _bezier_offsets(series: Floats, before: Floats, after: Floats, degree: int) -> Floats:
    """Control point x piece x joint, less the value at the middle: the series' blossom."""
    offsets = np.zeros((degree + 1, *series.shape[1:]))
    for i in range(degree + 1):
        for order in range(1, len(series)):
            weight = sum(
                math.comb(i, k)
                * math.comb(degree - i, order - k)
                * after**k
                * before ** (order - k)
                for k in range(order + 1)
            )
            offsets[i] += np.reshape(weight, (-1, 1)) / math.comb(degree, order) * series[order]
    return offsets


def _require_no_jump(spline: Any, knots: Floats, points: Floats) -> None:
    if not np.isfinite(points).all():
        raise ArgumentError(f"the {_name(spline)} has a value that is not finite")
    jumps = np.abs(points[-1, :-1] - points[0, 1:])
    for knot, column in np.argwhere(jumps > _ROUNDING * max(1, np.abs(points).max())):
        raise UnsupportedError(
            f"column {column} of the {_name(spline)} jumps by {jumps[knot, column]:.3g} at "
            f"{knots[knot + 1]:.9g} s, and a trajectory is continuous"
        )


def _keep_jerks(points: Floats, offsets: Floats, short: Any) -> None:
    """Rounds the control points of short cubics so that their jerk does not grow.

    A jerk is 6 (b3 - b0 - 3 (b2 - b1)) / h**3, so over 0.1 ms the last bit of a position is worth
    0.003. Rounding to nearest would have a joint that is at its limit break it. Here the points go
    on a grid, two last bits wide, on which that sum is exact and can be rounded towards 0.
    """
    unit = np.spacing(2 * np.abs(points).max(axis=(0, 1)) + np.finfo(float).tiny)
    ends = np.concatenate([points[0], points[3, -1:]])
    beside = np.append(short, False) | np.insert(short, 0, False)
    steps = np.round(ends / unit).astype(np.int64) // 3 * 3
    ends[beside] = (steps * unit)[beside]
    points[0], points[3] = ends[:-1], ends[1:]

    first, last = steps[:-1][short], steps[1:][short]
    b0, b1, b2, b3 = offsets[:, short] / unit
    middle = (last - first) // 3 - np.trunc((b3 - b0) / 3 - (b2 - b1))
    lead = np.round((last - first - middle - ((b3 - b2) - (b1 - b0))) / 2)
    points[1, short], points[2, short] = (first + lead) * unit, (first + lead + middle) * unit


def _name(spline: Any) -> str:
    return type(spline).__name__


def _curve_of(spline: Any) -> Curve:
    """Goes by the names of classes, so that no library is imported."""
    for kind in type(spline).__mro__:
        library = kind.__module__.partition(".")[0].lstrip("_")
        if reader := _READERS.get((library, kind.__name__)):
            return reader(spline)
    raise UnsupportedError(
        f"a {_name(spline)} cannot be held exactly. These can, and so can a list of one for each "
        "joint: " + ", ".join(".".join(key) for key in _READERS if key[0] != "builtins")
    )


def _by_derivatives(spline: Any, knots: Floats, degree: int, axis: int = 0) -> Curve:
    """Of anything whose `spline(times, order)` gives a derivative, with times along `axis`."""

    def derivative(times: Floats, order: int) -> Floats:
        values = np.moveaxis(floats(spline(times, order), f"the {_name(spline)}"), axis, 0)
        if values.ndim > 2:
            raise ArgumentError(f"the {_name(spline)}'s values are {values.shape[1:]}, not a row")
        return values.reshape(len(times), -1) / math.factorial(order)

    orders = range(degree + 1)
    return Curve(knots, degree, lambda times: np.stack([derivative(times, k) for k in orders]))


def _piecewise(spline: Any) -> Curve:
    if spline.x[0] > spline.x[-1]:
        raise ArgumentError(f"the breakpoints of the {_name(spline)} fall, and times must rise")
    return _by_derivatives(spline, np.unique(spline.x), len(spline.c) - 1, spline.axis)


def _b_spline(spline: Any) -> Curve:
    knots = np.unique(spline.t[spline.k : len(spline.t) - spline.k])
    return _by_derivatives(spline, knots, spline.k, spline.axis)


def _univariate(spline: Any) -> Curve:
    knots = spline.get_knots()
    degree = len(spline.get_coeffs()) - len(knots) + 1
    return _by_derivatives(spline, np.unique(knots), degree)


def _columns(splines: Sequence[Any]) -> Curve:
    """One spline for each joint."""
    curves = [_curve_of(spline) for spline in splines]
    if len({(curve.knots[0], curve.knots[-1]) for curve in curves}) != 1:
        raise ArgumentError("the joints' splines must all begin together and end together")
    degree = max(curve.degree for curve in curves)

    def taylor(times: Floats) -> Floats:
        padded = [np.pad(c.taylor(times), ((0, degree - c.degree), (0, 0), (0, 0))) for c in curves]
        return np.concatenate(padded, axis=2)

    return Curve(np.unique(np.concatenate([curve.knots for curve in curves])), degree, taylor)


def _merged(knots: Any, end: float) -> Floats:
    """The knots from 0 to `end`, with one for each that several joints share."""
    kept = [0.0]
    for knot in np.sort(knots).tolist():
        if kept[-1] + _SAME_TIME < knot < end - _SAME_TIME:
            kept.append(knot)
    return np.unique([*kept, end])


def _confirmed(spline: Any, curve: Curve, position: Callable[[float], Any]) -> Curve:
    """For curves that are read from a library's insides, which another version may have changed."""
    times = curve.knots[:-1] + np.diff(curve.knots) / 3
    for time, ours in zip(times.tolist(), curve.taylor(times)[0], strict=True):
        if not np.allclose(ours, position(time), rtol=1e-9, atol=1e-9):
            raise UnsupportedError(
                f"at {time:.9g} s, this {_name(spline)} is not the curve that its pieces describe"
            )
    return curve


def _toppra_spline(path: Any) -> Curve:
    if len(path.ss_waypoints) == 1:
        return _by_derivatives(path, floats(path.ss_waypoints, "the waypoints"), 0)
    return _curve_of(path.cspl)


def _toppra_polynomial(path: Any) -> Curve:
    knots, degree = floats(path.path_interval, "the interval"), max(map(len, path.poly)) - 1
    return _by_derivatives(
        lambda times, order: np.transpose([p.deriv(order)(times) for p in path.poly]), knots, degree
    )


def _toppra_constant_acceleration(spline: Any) -> Curve:
    """A path of a parameter that is piecewise quadratic in time, so of twice the path's degree."""
    path = _curve_of(spline._path)
    starts, places, speeds, pushes = spline._ts, spline._ss, spline._velocities, spline._us

    def taylor(times: Floats) -> Floats:
        i = np.searchsorted(starts[1:-1], times, "right")
        since = times - starts[i]
        speed, push = (speeds[i] + since * pushes[i])[:, None], pushes[i][:, None]
        outer = path.taylor(places[i] + since * (speeds[i] + since * pushes[i] / 2))
        series = np.zeros((2 * path.degree + 1, *outer.shape[1:]))
        for power, factor in enumerate(outer):  # of speed t + push t**2 / 2
            for k in range(power + 1):
                series[power + k] += (
                    math.comb(power, k) * speed ** (power - k) * (push / 2) ** k * factor
                )
        return series

    inner = path.knots[(path.knots > places[0]) & (path.knots < places[-1])]
    i = np.searchsorted(places, inner) - 1
    ahead = inner - places[i]
    reached = np.sqrt(np.maximum(speeds[i] ** 2 + 2 * pushes[i] * ahead, 0))
    knots = _merged([*starts, *(starts[i] + 2 * ahead / (speeds[i] + reached))], starts[-1])
    return _confirmed(spline, Curve(knots, 2 * path.degree, taylor), spline)


def _ruckig_phases(profiles: Sequence[Any], starts: Sequence[float]) -> Floats:
    """One joint's phases of constant jerk: a row of start, position and its rates for each."""
    rows = []
    for profile, time in zip(profiles, starts, strict=False):
        for part in ([profile.brake] if profile.brake.duration > 0 else []) + [profile]:
            for span, *state in zip(part.t, part.p, part.v, part.a, part.j, strict=False):
                if span > 0:
                    rows.append((time, *state))
                    time += span
        rows.append((time, profile.p[-1], profile.v[-1], profile.a[-1], 0.0))
    phases = np.array(rows)
    phases[:, 0] = np.minimum.accumulate(phases[::-1, 0])[::-1]  # a section may overrun by rounding
    return phases


def _ruckig(spline: Any) -> Curve:
    starts = [0.0, *spline.intermediate_durations]
    joints = [_ruckig_phases(each, starts) for each in zip(*spline.profiles, strict=True)]

    def taylor(times: Floats) -> Floats:
        found = [phases[np.searchsorted(phases[1:, 0], times, "right")] for phases in joints]
        start, p, v, a, j = np.transpose(found)
        t = times[:, None] - start
        position = p + t * (v + t * (a / 2 + t * j / 6))
        return np.stack([position, v + t * (a + t * j / 2), (a + t * j) / 2, j / 6])

    knots = _merged(np.concatenate([phases[:, 0] for phases in joints]), spline.duration)
    return _confirmed(spline, Curve(knots, 3, taylor), lambda time: spline.at_time(time)[0])


_READERS: dict[tuple[str, str], Callable[[Any], Curve]] = {
    ("scipy", "PPoly"): _piecewise,
    ("scipy", "BPoly"): _piecewise,
    ("scipy", "BSpline"): _b_spline,
    ("scipy", "UnivariateSpline"): _univariate,
    ("toppra", "SplineInterpolator"): _toppra_spline,
    ("toppra", "UnivariateSplineInterpolator"): lambda path: _columns(path.uspl),
    ("toppra", "SimplePath"): lambda path: _columns(path._polys),
    ("toppra", "PolynomialPath"): _toppra_polynomial,
    ("toppra", "ParametrizeConstAccel"): _toppra_constant_acceleration,
    ("ruckig", "Trajectory"): _ruckig,
    ("builtins", "list"): _columns,
    ("builtins", "tuple"): _columns,
}
