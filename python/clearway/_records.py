"""Reads the binding's records: the bytes of a cw_result or a cw_distance, then an object's name."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from . import _core

RESULT = np.dtype(_core.RESULT)
DISTANCE = np.dtype(_core.DISTANCE)
NO_INDEX = 2**32 - 1


class Names(NamedTuple):
    """What a result needs of a robot, by the number of the link. Rigid robots have no joints."""

    links: tuple[str, ...]
    joints: tuple[str, ...]


def unpack(record: bytes, layout: np.dtype[Any], names: Names, skip: int = 0) -> dict[str, Any]:
    """The fields, with names in place of numbers. The object's name comes `skip` bytes later."""
    values = np.frombuffer(record, layout, 1)[0]
    fields = {key: values[key].tolist() for key in layout.names or ()}
    for key in "link", "other_link", "robot_piece", "other_piece":
        if fields[key] == NO_INDEX:
            fields[key] = None
    link = fields["link"]
    fields["joint"] = names.joints[link] if link is not None and names.joints else None
    for key in "link", "other_link":
        fields[key] = None if fields[key] is None else names.links[fields[key]]
    fields["object"] = record[layout.itemsize + skip :].decode(errors="surrogateescape") or None
    fields["reason"] = _core.reason_name(fields["reason"]) if fields["reason"] else None
    return fields
