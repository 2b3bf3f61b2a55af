"""Which geoms MuJoCo holds against which."""

from __future__ import annotations

from collections.abc import Sequence

import mujoco
import numpy as np

from .._arrays import Booleans, Floats
from .._errors import UnsupportedError
from ._frames import name_of


def refuse_other_contacts(model: mujoco.MjModel) -> None:
    """Raises if more collides than the geoms and their filters tell."""
    for flex in np.flatnonzero(model.flex_contype | model.flex_conaffinity).tolist():
        raise UnsupportedError(
            f"flex {name_of(model, 'flex', flex)!r} is deformable, which cannot be proved; "
            "set its contype and conaffinity to 0 to leave it out"
        )
    if mujoco.get_mjcb_contactfilter() is not None:
        raise UnsupportedError("a contact filter callback is set, so any geom may collide")


def _in_pair(model: mujoco.MjModel) -> Booleans:
    return np.isin(np.arange(model.ngeom), [model.pair_geom1, model.pair_geom2])


def can_collide(model: mujoco.MjModel) -> Booleans:
    """For each geom. The others are only drawn."""
    return np.asarray(((model.geom_contype | model.geom_conaffinity) != 0) | _in_pair(model))


def groups_by_body(model: mujoco.MjModel) -> list[list[list[int]]]:
    """Each body's geoms that can collide, in groups that meet the same others alike."""
    groups: list[dict[object, list[int]]] = [{} for _ in range(model.nbody)]
    in_pair = _in_pair(model)
    for geom in np.flatnonzero(can_collide(model)).tolist():
        alike = model.geom_contype[geom], model.geom_conaffinity[geom], model.geom_margin[geom]
        groups[model.geom_bodyid[geom]].setdefault(geom if in_pair[geom] else alike, []).append(
            geom
        )
    return [list(each.values()) for each in groups]


def _bodies_meet(model: mujoco.MjModel, body: int, others: Sequence[int]) -> Booleans:
    welds = model.body_weldid
    parents = welds[model.body_parentid[welds]]
    meet = welds[others] != welds[body]
    if welds[body] and not model.opt.disableflags & int(mujoco.mjtDisableBit.mjDSBL_FILTERPARENT):
        related = (welds[others] == parents[body]) | (parents[others] == welds[body])
        meet &= ~related | (welds[others] == 0)
    low, high = np.minimum(body, others).astype(int), np.maximum(body, others)
    excluded = np.isin((low << 16) + high, model.exclude_signature.astype(np.uint32))
    return np.asarray(meet & ~excluded)


def contact_margins(model: mujoco.MjModel, geom: int) -> Floats:
    """The distance at which each geom pushes on this one, or NaN if it never does."""
    types, affinities = model.geom_contype, model.geom_conaffinity
    meet = ((types & affinities[geom]) | (affinities & types[geom])) != 0
    meet &= _bodies_meet(model, int(model.geom_bodyid[geom]), model.geom_bodyid)
    margins = np.where(meet, model.geom_margin + model.geom_margin[geom], np.nan)
    for ours, theirs in (model.pair_geom1, model.pair_geom2), (model.pair_geom2, model.pair_geom1):
        np.fmax.at(margins, theirs[ours == geom], model.pair_margin[ours == geom])
    if model.opt.enableflags & int(mujoco.mjtEnableBit.mjENBL_OVERRIDE):
        margins[~np.isnan(margins)] = model.opt.o_margin
    return np.asarray(np.maximum(margins, 0.0))
