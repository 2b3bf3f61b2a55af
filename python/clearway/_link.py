"""The links that an arm is made of."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from numpy.typing import ArrayLike

from ._arrays import IDENTITY, Pose, choice, pose_of
from ._shape import Shape, SharedShapes, handle_of

_WORDS = {
    "kind": ("fixed", "revolute", "continuous", "prismatic"),
    "geometry": ("collision", "visual", "visual_left_out"),
    "multi_dof_kind": ("planar", "floating"),
}


class Part(NamedTuple):
    """A shape at a pose in its link's frame."""

    shape: Shape
    pose: Pose = IDENTITY


@dataclasses.dataclass(frozen=True)
class Link:
    """A link, and the joint that carries it, as `cw_link_def` in the C API.

    Its frame is its parent's, then `origin`, then the joint's turn about or slide along `axis`.
    """

    name: str
    #: None is the world.
    parent: str | None = None
    _: dataclasses.KW_ONLY
    parts: Sequence[Part | Shape] = ()
    origin: Pose = IDENTITY
    #: The joint's name; None picks the link's.
    joint: str | None = None
    kind: Literal["fixed", "revolute", "continuous", "prismatic"] = "fixed"
    axis: ArrayLike = (0.0, 0.0, 1.0)
    lower: float = 0.0
    upper: float = 0.0
    #: For these three, 0 is no limit.
    max_velocity: float = 0.0
    max_acceleration: float = 0.0
    max_jerk: float = 0.0
    #: How far the joint may be from its commanded value.
    tracking: float = 0.0
    #: The joint's value is `offset` for good.
    held: bool = False
    #: The joint's value is `multiplier` times that joint's, plus `offset`.
    mimics: str | None = None
    multiplier: float = 1.0
    offset: float = 0.0
    #: Lengths to keep clear on top of the checker's margin: from all, and from the world alone.
    margin: float = 0.0
    padding: float = 0.0
    #: What it may rest on, and for each the offset by which it is raised in the proof.
    rests: Mapping[str, ArrayLike] = dataclasses.field(default_factory=dict)
    #: It is an object that its parent holds.
    attached: bool = False
    #: The rest tell how files were read.
    geometry: Literal["collision", "visual", "visual_left_out"] = "collision"
    value_assumed: bool = False
    value_from_scene: bool = False
    limits_left_out: bool = False
    world_frame: str | None = None
    multi_dof_joint: str | None = None
    multi_dof_kind: Literal["planar", "floating"] = "planar"
    own_robot: bool = False


def link_to_fields(link: Link) -> dict[str, Any]:
    """What the binding reads."""
    if not isinstance(link, Link):
        raise TypeError(f"a Link is needed, and not {link!r}")
    parts = [Part(part) if isinstance(part, Shape) else part for part in link.parts]
    return {
        **vars(link),
        **{key: choice(getattr(link, key), words, key) for key, words in _WORDS.items()},
        "origin": pose_of(link.origin, "a link's origin"),
        "parts": [{"shape": handle_of(shape), "pose": pose_of(pose)} for shape, pose in parts],
        "rests": [{"support": name, "offset": offset} for name, offset in link.rests.items()],
    }


def link_from_fields(fields: dict[str, Any], shapes: SharedShapes) -> Link:
    """From what the binding writes."""
    converted: dict[str, Any] = {key: words[fields[key]] for key, words in _WORDS.items()}
    converted["parts"] = tuple(Part(shapes(p["shape"]), p["pose"]) for p in fields["parts"])
    converted["rests"] = {rest["support"]: rest["offset"] for rest in fields["rests"]}
    return Link(**fields | converted)
