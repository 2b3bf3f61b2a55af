"""MuJoCo's poses and names, in Clearway's forms."""

from __future__ import annotations

from typing import NamedTuple

import mujoco
import numpy as np
from numpy.typing import ArrayLike

from .._arrays import Floats
from .._errors import NotFoundError


class Frame(NamedTuple):
    """A pose as MuJoCo has it: the quaternion is `w x y z`."""

    position: ArrayLike = (0.0, 0.0, 0.0)
    quaternion: ArrayLike = (1.0, 0.0, 0.0, 0.0)

    def then(self, other: Frame) -> Frame:
        """The frame that `other` is within this one."""
        position, quaternion = np.empty(3), np.empty(4)
        mujoco.mju_mulPose(position, quaternion, *(np.array(x, float) for x in (*self, *other)))
        return Frame(position, quaternion)

    @property
    def pose(self) -> Floats:
        """`x y z qx qy qz qw`."""
        return np.concatenate([self.position, np.roll(self.quaternion, -1)], dtype=float)


def geom_frame(data: mujoco.MjData, geom: int) -> Frame:
    """In the world."""
    quaternion = np.empty(4)
    mujoco.mju_mat2Quat(quaternion, data.geom_xmat[geom])
    return Frame(data.geom_xpos[geom].copy(), quaternion)


def given_name(model: mujoco.MjModel, kind: str, index: int) -> str:
    """The name of a "body", a "joint" or the like, which may be empty."""
    return mujoco.mj_id2name(model, mujoco.mju_str2Type(kind), index) or ""


def name_of(model: mujoco.MjModel, kind: str, index: int) -> str:
    """The same, or else such as "geom7"."""
    return given_name(model, kind, index) or f"{kind}{index}"


def index_of(model: mujoco.MjModel, kind: str, name: str) -> int:
    """The id of a "body" or a "joint"."""
    names = [name_of(model, kind, i) for i in range(model.nbody if kind == "body" else model.njnt)]
    if name not in names:
        raise NotFoundError(f"the model has no {kind} {name!r}: it has {', '.join(names)}")
    return names.index(name)


class UniqueNames:
    """MuJoCo has a name space for each kind of element, and Clearway one for links and objects."""

    def __init__(self) -> None:
        self._taken = {"*"}

    def __call__(self, wanted: str) -> str:
        name, count = wanted, 1
        while name in self._taken:
            name = f"{wanted}#{(count := count + 1)}"
        self._taken.add(name)
        return name
