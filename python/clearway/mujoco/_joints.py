"""Which bodies make the robot, and which of its joints move by themselves."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import NamedTuple

import mujoco
import numpy as np

from .._errors import ArgumentError
from ._frames import name_of

FREE, BALL, SLIDE, HINGE = (
    int(getattr(mujoco.mjtJoint, f"mjJNT_{kind}")) for kind in ("FREE", "BALL", "SLIDE", "HINGE")
)


class Mimic(NamedTuple):
    """A joint's value is `multiplier` times that of `leader`, if there is one, plus `offset`."""

    leader: int | None
    multiplier: float
    offset: float


def _actuated(model: mujoco.MjModel) -> set[int]:
    """The joints that an actuator drives, itself or through a fixed tendon."""
    joints = set()
    for number, (target, _) in zip(model.actuator_trntype, model.actuator_trnid, strict=True):
        kind = mujoco.mjtTrn(int(number)).name
        if kind in ("mjTRN_JOINT", "mjTRN_JOINTINPARENT"):
            joints.add(int(target))
        elif kind == "mjTRN_TENDON":
            wraps = model.tendon_adr[target] + np.arange(model.tendon_num[target])
            on_joints = wraps[model.wrap_type[wraps] == int(mujoco.mjtWrap.mjWRAP_JOINT)]
            joints.update(model.wrap_objid[on_joints].tolist())
    return joints


def default_roots(model: mujoco.MjModel) -> list[int]:
    """The world's children that carry an actuated joint, or else any hinge or slide."""
    joints = {j for j in range(model.njnt) if model.jnt_type[j] in (SLIDE, HINGE)}
    if not joints:
        raise ArgumentError("the model has no hinge or slide joint, so it has no arm")
    chosen = (joints & _actuated(model)) or joints
    return sorted({int(model.body_rootid[model.jnt_bodyid[joint]]) for joint in chosen})


def subtrees(model: mujoco.MjModel, roots: Iterable[int]) -> list[int]:
    """These bodies and all that they carry, parents first."""
    bodies = set(roots)
    for body in range(1, model.nbody):
        if model.body_parentid[body] in bodies:
            bodies.add(body)
    return sorted(bodies)


def is_continuous(model: mujoco.MjModel, joint: int) -> bool:
    """Whether it is a hinge without a range."""
    return bool(model.jnt_type[joint] == HINGE and not model.jnt_limited[joint])


def _readings(model: mujoco.MjModel, equality: int) -> dict[int, Mimic]:
    """The ways in which a linear joint equality gives one joint's value."""
    first, second = int(model.eq_obj1id[equality]), int(model.eq_obj2id[equality])
    constant, slope, *higher = model.eq_data[equality, :5].tolist()
    offset = constant + model.qpos0[model.jnt_qposadr[first]]
    if second < 0 or not (slope or any(higher)):
        return {first: Mimic(None, 0.0, offset)}
    if any(higher):
        return {}
    offset -= slope * model.qpos0[model.jnt_qposadr[second]]
    return {first: Mimic(second, slope, offset), second: Mimic(first, 1 / slope, -offset / slope)}


def _can_follow(model: mujoco.MjModel, joint: int, mimic: Mimic, mimics: dict[int, Mimic]) -> bool:
    leader = mimic.leader
    if leader is not None and is_continuous(model, leader):
        whole = is_continuous(model, joint) and float(mimic.multiplier).is_integer()
        if not whole:
            return False
    while leader in mimics:
        leader = mimics[leader].leader
    return joint not in mimics and leader != joint


def find_mimics(
    model: mujoco.MjModel, data: mujoco.MjData, joints: Collection[int], held: dict[int, Mimic]
) -> tuple[dict[int, Mimic], list[str]]:
    """Adds the joint equalities to `held`. Also names those of `joints` that make no mimic."""
    bits = mujoco.mjtDisableBit
    if model.opt.disableflags & (int(bits.mjDSBL_EQUALITY) | int(bits.mjDSBL_CONSTRAINT)):
        return held, []
    mimics, unused, actuated = dict(held), [], _actuated(model)
    active = data.eq_active.astype(bool) & (model.eq_type == int(mujoco.mjtEq.mjEQ_JOINT))
    for equality in np.flatnonzero(active).tolist():
        pair = {int(model.eq_obj1id[equality]), int(model.eq_obj2id[equality])} - {-1}
        readings = _readings(model, equality) if pair <= set(joints) else {}
        usable = [j for j, mimic in readings.items() if _can_follow(model, j, mimic, mimics)]
        if usable:
            follower = min(usable, key=actuated.__contains__)
            mimics[follower] = readings[follower]
        elif not pair.isdisjoint(joints):
            unused.append(name_of(model, "equality", equality))
    return mimics, unused


def value_range(model: mujoco.MjModel, joint: int, mimics: dict[int, Mimic]) -> list[float]:
    """The ends of what a joint's value can be, in either order."""
    if joint not in mimics:
        return list(model.jnt_range[joint])
    leader, multiplier, offset = mimics[joint]
    ends = [0.0] if leader is None else value_range(model, leader, mimics)
    return [multiplier * end + offset for end in ends]
