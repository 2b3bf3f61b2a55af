"""ROS messages as plain dicts and back, for the classes of rospy, rclpy and rosbags alike."""

from __future__ import annotations

import contextlib
import dataclasses
import importlib
import json
import re
from collections.abc import Iterator, Mapping
from typing import Any, TypeVar, cast

import numpy as np

from ._errors import ArgumentError, Error

M = TypeVar("M")


def plain(value: Any, key: str = "") -> Any:
    """Dicts, lists, numbers and strings."""
    if isinstance(value, str | int | float | None):
        return value
    if isinstance(value, bytes | bytearray):  # rclpy's `byte`, or rospy's `uint8[]`
        return value[0] if key == "operation" else list(value)
    if hasattr(value, "tolist"):
        return plain(value.tolist()) if getattr(value, "dtype", "") == "O" else value.tolist()
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return {name: plain(field, name) for name, field in fields_of(value).items()}


def fields_of(message: Any) -> Mapping[str, Any]:
    """The fields of a message by name, without its constants. A dict is taken for one."""
    if isinstance(message, Mapping):
        return message
    if hasattr(message, "get_fields_and_field_types"):
        names = list(message.get_fields_and_field_types())
    elif hasattr(message, "nsecs"):
        names = ["secs", "nsecs"]
    elif hasattr(message, "_slot_types"):
        names = message.__slots__
    elif dataclasses.is_dataclass(message) or hasattr(message, "__dict__"):
        names = [name for name in vars(message) if name[0] != "_" and not name.isupper()]
    else:
        raise TypeError(f"a ROS message is needed, and not {message!r}")
    return {name: getattr(message, name) for name in names}


class Text:
    """A message as JSON, for the library's readers, with the field that each line holds."""

    def __init__(self, name: str, message: Mapping[str, Any]) -> None:
        self.name = name
        self._fields, lines = zip(*_lines("", "", message, ""), strict=True)
        self.data = "\n".join(lines).encode(errors="surrogateescape")

    @contextlib.contextmanager
    def naming_fields(self, file: str) -> Iterator[None]:
        """Has errors name the message and the field, where they would the file and the line."""

        def place(match: re.Match[str]) -> str:
            field = self._fields[min(int(match[1] or 1), len(self._fields)) - 1]
            return f"{self.name}, at {field.lstrip('.')}" if field else self.name

        try:
            yield
        except Error as error:
            raise type(error)(
                re.sub(re.escape(file) + r"(?:: line (\d+))?", place, str(error))
            ) from None


def _lines(field: str, head: str, value: Any, tail: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        items = [(f"{field}.{key}", f'"{key}": ', item) for key, item in value.items()]
    elif isinstance(value, list) and value and isinstance(value[0], dict):
        items = [(f"{field}[{i}]", "", item) for i, item in enumerate(value)]
    else:
        yield field, head + json.dumps(value, ensure_ascii=False) + tail
        return
    opening, closing = "{}" if isinstance(value, dict) else "[]"
    yield field, head + opening
    for i, item in enumerate(items):
        yield from _lines(*item, "," if i + 1 < len(items) else "")
    yield field, closing + tail


def field_names(kind: type) -> list[str]:
    """Those of a class of messages."""
    if dataclasses.is_dataclass(kind):
        return [field.name for field in dataclasses.fields(kind)]
    return list(fields_of(kind()))


def build(kind: type[M], values: Mapping[str, Any], typestore: Any) -> M:
    """A message of the class `kind`. Fields that `values` leaves out have their defaults."""
    if kind is dict:
        return cast(M, plain(values))
    if (name := getattr(kind, "__msgtype__", None)) is None:
        return _fill(kind(), values)
    if typestore is None:
        raise ArgumentError("a class of rosbags needs its typestore")
    return cast(M, _build_for_rosbags(typestore, name, values))


def _refuse_unknown(name: str, values: Mapping[str, Any], known: Any) -> None:
    if unknown := [key for key in values if key not in known]:
        raise ArgumentError(f"a {name} has no field {unknown[0]!r}: give another class")


def _fill(message: M, values: Mapping[str, Any]) -> M:
    present = fields_of(message)
    if "nsecs" in present:
        values = {"secs": values["sec"], "nsecs": values["nanosec"]}
    _refuse_unknown(type(message).__name__, values, present)
    for name, value in values.items():
        if isinstance(value, dict):
            _fill(present[name], value)
        elif isinstance(value, list) and value and isinstance(value[0], dict):
            item = _item_class(message, name)
            setattr(message, name, [_fill(item(), each) for each in value])
        else:
            setattr(message, name, value)
    return message


def _item_class(message: Any, field: str) -> Any:
    """From rclpy's "sequence<package/Name>", or rospy's "package/Name[]"."""
    if hasattr(message, "_slot_types"):
        declared = message._slot_types[message.__slots__.index(field)]
    else:
        declared = message.get_fields_and_field_types()[field]
    ((package, name),) = re.findall(r"(\w+)/(?:msg/)?(\w+)", declared)
    return getattr(importlib.import_module(f"{package}.msg"), name)


def _build_for_rosbags(typestore: Any, name: str, values: Mapping[str, Any]) -> Any:
    """Its classes have no defaults, and hold sequences of numbers as arrays."""
    nodes = dict(typestore.fielddefs[name][1])
    _refuse_unknown(name, values, nodes)
    if name == "geometry_msgs/msg/Quaternion":
        values = values or {"w": 1.0}
    fields = {key: _rosbags_field(typestore, node, values.get(key)) for key, node in nodes.items()}
    return typestore.types[name](**fields)


def _rosbags_field(typestore: Any, node: Any, value: Any) -> Any:
    kind, detail = node
    if kind.name == "NAME":
        return _build_for_rosbags(typestore, detail, value or {})
    if kind.name == "BASE":
        return {"string": "", "bool": False}.get(detail[0], 0) if value is None else value
    item, length = detail
    if value is None:
        value = [_rosbags_field(typestore, item, None)] * (length if kind.name == "ARRAY" else 0)
    elif item[0].name == "NAME":
        value = [_rosbags_field(typestore, item, each) for each in value]
    if item[0].name == "NAME" or item[1][0] == "string":
        return value
    if isinstance(value, bytes):
        return np.frombuffer(value, np.uint8)
    return np.array(value, {"byte": "int8", "char": "uint8"}.get(item[1][0], item[1][0]))
