"""An arm's links, from MuJoCo's bodies."""

from __future__ import annotations

import dataclasses
import itertools
from collections.abc import Iterator
from typing import Any

import mujoco
import numpy as np

from .._arrays import Floats
from .._errors import UnsupportedError
from .._link import Link, Part
from .._robot import Robot
from ._contacts import contact_margins, groups_by_body
from ._frames import Frame, UniqueNames, name_of
from ._geoms import Shapes
from ._joints import BALL, FREE, HINGE, SLIDE, Mimic, is_continuous, value_range


class Arm:
    """A link for each body, in its frame and by its name, and those that it needs besides.

    A link has one joint, at its origin, and all its parts meet the same objects. So further links
    come before a body for its joints, and after it for geoms with other contact filters.
    """

    def __init__(
        self,
        model: mujoco.MjModel,
        data: mujoco.MjData,
        bodies: list[int],
        mimics: dict[int, Mimic],
        shapes: Shapes,
    ) -> None:
        self._model, self._data, self._mimics, self._shapes = model, data, mimics, shapes
        self.unique = UniqueNames()
        self._body_names = {body: self.unique(name_of(model, "body", body)) for body in bodies}
        self._unique_joint = UniqueNames()
        self.joint_names = [
            self._unique_joint(name_of(model, "joint", j)) for j in range(model.njnt)
        ]
        self._links: dict[str, Link] = {}
        self._geoms: dict[str, int] = {}  # for each link with parts, one that stands for them all
        #: The bodies that no other of the arm carries.
        self.roots = [body for body in bodies if model.body_parentid[body] not in self._body_names]
        #: No point of the arm, within its limits, is farther than `radius` from `centre`.
        self.centre: Floats = data.xpos[self.roots].mean(0)
        self.radius = 0.0
        self._distances: dict[str | None, float] = {}  # of each link's origin, likewise
        groups = groups_by_body(model)
        for body in bodies:
            self._add_joints(body)
            self._add_geoms(body, groups[body])

    def _add(
        self, name: str, parent: str | None, origin: Frame, slide: float = 0.0, **joint: Any
    ) -> None:
        joint = joint or {"joint": self._unique_joint(name)}
        self._links[name] = Link(name, parent, origin=origin.pose, **joint)
        step = origin.pose[:3] - (0 if parent else self.centre)
        self._distances[name] = self._distances.get(parent, 0) + float(np.linalg.norm(step)) + slide

    def _add_joints(self, body: int) -> None:
        model, data, name = self._model, self._data, self._body_names[body]
        above = int(model.body_parentid[body])
        parent = self._body_names.get(above)
        frame = Frame(model.body_pos[body], model.body_quat[body])
        if model.body_mocapid[body] >= 0:
            frame = Frame(data.xpos[body], data.xquat[body])
        elif parent is None:
            frame = Frame(data.xpos[above], data.xquat[above]).then(frame)
        joints = np.flatnonzero(model.jnt_bodyid == body).tolist()
        for joint in joints:
            if model.jnt_type[joint] in (FREE, BALL):
                frame = self._held_frame(joint, frame)
                continue
            anchor = model.jnt_pos[joint] * (model.jnt_type[joint] == HINGE)
            is_body = joint == joints[-1] and not anchor.any()
            link = name if is_body else self.unique(f"{name}/{self.joint_names[joint]}")
            origin = frame.then(Frame(anchor)).then(self._at_zero(joint))
            self._add(link, parent, origin, **self._joint_fields(joint))
            parent, frame = link, Frame(-anchor)
        if parent != name:
            self._add(name, parent, frame)

    def _held_frame(self, joint: int, frame: Frame) -> Frame:
        model, is_free = self._model, self._model.jnt_type[joint] == FREE
        if joint not in self._mimics:
            raise UnsupportedError(
                f"joint {self.joint_names[joint]!r} is a {'free' if is_free else 'ball'} joint, "
                "and an arm has only hinges and slides: name it in `held`, or choose other `bodies`"
            )
        values = self._data.qpos[model.jnt_qposadr[joint] :]
        turn = values[3:7] if is_free else values[:4]
        turn = turn / np.linalg.norm(turn)
        if is_free:
            return Frame(values[:3], turn)
        return frame.then(Frame(model.jnt_pos[joint], turn)).then(Frame(-model.jnt_pos[joint]))

    def _at_zero(self, joint: int) -> Frame:
        """A body is where the file draws it when the joint's value is `ref`."""
        model = self._model
        axis, back = model.jnt_axis[joint], -model.qpos0[model.jnt_qposadr[joint]]
        if model.jnt_type[joint] == SLIDE:
            return Frame(back * axis)
        return Frame(quaternion=[np.cos(back / 2), *np.sin(back / 2) * axis])

    def _joint_fields(self, joint: int) -> dict[str, Any]:
        model, name = self._model, self.joint_names[joint]
        fields = {"joint": name, "axis": model.jnt_axis[joint].tolist(), "kind": "revolute"}
        if model.jnt_limited[joint]:
            fields["lower"], fields["upper"] = model.jnt_range[joint].tolist()
        if is_continuous(model, joint):
            fields["kind"] = "continuous"
        elif model.jnt_type[joint] == SLIDE:
            if not model.jnt_limited[joint] and joint not in self._mimics:
                raise UnsupportedError(f"joint {name!r} slides without limits: give it a range")
            travel = max(map(abs, value_range(model, joint, self._mimics)))
            fields |= {"kind": "prismatic", "slide": travel}
        if joint not in self._mimics:
            return fields
        leader, multiplier, offset = self._mimics[joint]
        if leader is None:
            return fields | {"held": True, "offset": offset}
        followed = self.joint_names[leader]
        return fields | {"mimics": followed, "multiplier": multiplier, "offset": offset}

    def _add_geoms(self, body: int, groups: list[list[int]]) -> None:
        model, name = self._model, self._body_names[body]
        if model.body_geomnum[body] and not groups:
            self._change(name, geometry="visual_left_out")
        for geoms in groups:
            link = name
            if geoms is not groups[0]:
                link = self.unique(f"{name}/{name_of(model, 'geom', geoms[0])}")
                self._add(link, name, Frame())
            frames = [Frame(model.geom_pos[geom], model.geom_quat[geom]) for geom in geoms]
            parts = [Part(self._shapes(g), f.pose) for g, f in zip(geoms, frames, strict=True)]
            self._change(link, parts=parts)
            self._geoms[link] = geoms[0]
            extent = np.linalg.norm(model.geom_pos[geoms], axis=1) + model.geom_rbound[geoms]
            self.radius = max(self.radius, self._distances[link] + float(extent.max()))

    def _change(self, link: str, **fields: Any) -> None:
        self._links[link] = dataclasses.replace(self._links[link], **fields)

    def _welded_to(self, link: str | None) -> str | None:
        while link is not None and self._links[link].kind == "fixed":
            link = self._links[link].parent
        return link

    def _allowed(
        self, margins: dict[str, Floats], objects: dict[str, int]
    ) -> Iterator[tuple[str, str]]:
        welds = {link: self._welded_to(link) for link in margins}
        for link, other in itertools.combinations(margins, 2):
            if welds[link] != welds[other] and np.isnan(margins[link][self._geoms[other]]):
                yield link, other
        for link, row in margins.items():
            if welds[link] is None:  # no motion of the arm changes what it touches
                yield link, "*"
            else:
                yield from ((link, name) for name, geom in objects.items() if np.isnan(row[geom]))

    def robot(self, objects: dict[str, int]) -> Robot:
        """With MuJoCo's contact filters and margins, among objects that are these geoms."""
        margins = {link: contact_margins(self._model, geom) for link, geom in self._geoms.items()}
        self._keep_margins(margins, list(objects.values()))
        return Robot.arm(self._links.values(), self._allowed(margins, objects))

    def _keep_margins(self, margins: dict[str, Floats], objects: list[int]) -> None:
        """Links' margins add up, as geoms' do. Two links share what an explicit pair asks more."""
        geoms = list(self._geoms.values())
        rows = np.nan_to_num(list(margins.values())).reshape(len(geoms), self._model.ngeom)
        own = np.clip(self._model.geom_margin[geoms], 0, rows[:, geoms].max(1, initial=0))
        own += (rows[:, geoms] - own - own[:, None]).max(1, initial=0) / 2
        paddings = (rows[:, objects] - own[:, None]).max(1, initial=0)
        for link, margin, padding in zip(margins, own, paddings, strict=True):
            self._change(link, margin=margin, padding=padding)
