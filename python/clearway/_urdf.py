"""How a URDF is read, and the SRDF that can be written for it."""

from __future__ import annotations

import dataclasses
import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Final, Literal, TypedDict

from . import _core
from ._arrays import File, Pose, choice, file_name, names, pose_of, refuse_unknown
from ._errors import LoadWarning
from ._xacro import Mappings


class UrdfOptions(TypedDict, total=False):
    """The keyword arguments of `Robot.load` and `Urdf`, which `Robot.load` describes."""

    srdf: File | None
    mappings: Mappings | None
    group: str | None
    package_path: File | Sequence[File] | None
    held: Mapping[str, float] | None
    moved: str | Sequence[str] | None
    base: Pose | None
    prefix: str | None
    limits: File | None
    surfaces: bool
    ignore_visuals: bool
    move_passive: bool
    still: bool
    gltf_up: Literal["y", "z"] | None


def urdf_fields(file: File, options: UrdfOptions) -> dict[str, Any]:
    """A cw_urdf_def, as the binding reads it."""
    refuse_unknown(options, UrdfOptions.__annotations__, "loading a URDF")
    fields: dict[str, Any] = {**options, "urdf_file": file_name(file)}
    if (srdf := options.get("srdf")) is not None:
        fields["srdf_file"] = file_name(srdf)
    if (path := options.get("package_path")) is not None:
        folders = [path] if isinstance(path, str | os.PathLike) else path
        fields["package_path"] = b":".join(map(file_name, folders))
    if (base := options.get("base")) is not None:
        fields["base"] = pose_of(base, "the base")
    fields["held"] = [
        {"name": n, "value": float(v)} for n, v in (options.get("held") or {}).items()
    ]
    fields["moved"] = names(options.get("moved") or ())
    fields["gltf_up"] = choice(options.get("gltf_up") or "none", ("none", "y", "z"), "gltf_up")
    return fields


def warn_of(lines: Iterable[str], stacklevel: int = 3) -> None:
    """Passes a loader's warnings on to the caller of the function that calls this."""
    for line in lines:
        warnings.warn(line, LoadWarning, stacklevel=stacklevel)


_KINDS: Final = ("undecided", "sometimes", "never", "always", "allowed")


@dataclasses.dataclass(frozen=True)
class LinkPair:
    """How two links can meet, over the whole range of the joints between them."""

    link: str
    other_link: str
    #: "never" is proved. "allowed" pairs are exempt already.
    kind: Literal["undecided", "sometimes", "never", "always", "allowed"]
    #: They touch at the given state.
    touches: bool
    proved: bool
    #: The far end of a shape that needs an exemption can fold into the other link.
    folds: bool
    #: The joints between the two in a state in which they collide, if one was found.
    collision: dict[str, float]


def list_pairs(found: _core.LinkPairs) -> list[LinkPair]:
    """The findings, in words."""
    return [LinkPair(kind=_KINDS[pair.pop("kind")], **pair) for pair in found.pairs()]
