"""Poses, clouds and worlds as ROS messages."""

from __future__ import annotations

import contextlib
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Floats, Pose, floats, pose_of
from ._errors import FormatError, UnsupportedError
from ._messages import M, Text, build, field_names, fields_of, plain
from ._robot import Robot
from ._shape import _MESH, _PRIMITIVE, _PRIMITIVES, Shape, handle_of
from ._world import World, _MoveItScenes

_POINT_TYPES = {7: "f4", 8: "f8"}  # PointField's FLOAT32 and FLOAT64
_BOX, _SPHERE, _CYLINDER = 1, 2, 3  # of a SolidPrimitive


def read_pose(message: Any) -> Floats:
    """`x y z qx qy qz qw` of a Pose or a Transform, stamped or not, in the message's own frame."""
    fields = plain(fields_of(message))
    while inner := fields.get("pose") or fields.get("transform"):
        fields = inner
    try:
        position = fields.get("position") or fields["translation"]
        attitude = fields.get("orientation") or fields["rotation"]
        return floats([*(position[k] for k in "xyz"), *(attitude[k] for k in "xyzw")], "the pose")
    except KeyError:
        raise TypeError(f"a Pose or a Transform is needed, and not {message!r}") from None


def _pose_fields(pose: Pose | None) -> dict[str, Any]:
    values = pose_of(pose).tolist()
    return {
        "position": dict(zip("xyz", values[:3], strict=True)),
        "orientation": dict(zip("xyzw", values[3:], strict=True)),
    }


def write_pose(pose: Pose, kind: type[M], typestore: Any = None, *, frame: str = "world") -> M:
    """A Pose or a Transform; or a PoseStamped or a TransformStamped in `frame`."""
    values, names = _pose_fields(pose), field_names(kind)
    if "translation" in names or "transform" in names:
        values = {"translation": values["position"], "rotation": values["orientation"]}
    for wrapper in {"pose", "transform"}.intersection(names):
        values = {"header": {"frame_id": frame}, wrapper: values}
    return build(kind, values, typestore)


def read_points(message: Any) -> Floats:
    """The points of a PointCloud2 as N x 3, in its own frame, for `Shape.points`. NaNs stay."""
    cloud = fields_of(message)
    if "point_step" not in cloud:
        raise TypeError(f"a PointCloud2 is needed, and not a {type(message).__name__}")
    fields = {field["name"]: field for field in plain(cloud["fields"])}
    data = bytes(cloud["data"])
    height, width, step = (int(cloud[key]) for key in ("height", "width", "point_step"))
    row_step = int(cloud["row_step"]) if height > 1 else width * step
    if row_step < width * step or len(data) != height * max(row_step, int(cloud["row_step"])):
        raise FormatError(
            f"the PointCloud2 has {len(data)} bytes, which are not {height} rows of "
            f"{cloud['row_step']}, each with {width} points of {step}"
        )
    columns = []
    for name in "xyz":
        field = fields.get(name)
        if field is None or field["datatype"] not in _POINT_TYPES:
            raise UnsupportedError(f"the PointCloud2 has no field {name!r} of FLOAT32 or FLOAT64")
        kind = np.dtype((">" if cloud["is_bigendian"] else "<") + _POINT_TYPES[field["datatype"]])
        if field["offset"] + kind.itemsize > step:
            raise FormatError(f"the PointCloud2's field {name!r} ends past its point_step")
        offset = field["offset"] if data else 0
        columns.append(np.ndarray((height, width), kind, data, offset, (row_step, step)).ravel())
    return floats(np.stack(columns, axis=1), "the points")


def write_points(
    points: ArrayLike, kind: type[M], typestore: Any = None, *, frame: str = "world"
) -> M:
    """A PointCloud2 of N x 3 points, rounded to the FLOAT32 that ROS's tools expect."""
    rounded = floats(points, "the points", -1, 3).astype("<f4")
    fields = [{"name": n, "offset": 4 * i, "datatype": 7, "count": 1} for i, n in enumerate("xyz")]
    values = {
        "header": {"frame_id": frame},
        "height": 1,
        "width": len(rounded),
        "fields": fields,
        "is_bigendian": False,
        "point_step": 12,
        "row_step": rounded.nbytes,
        "data": rounded.tobytes(),
        "is_dense": bool(np.isfinite(rounded).all()),
    }
    return build(kind, values, typestore)


def _as_scene(fields: dict[str, Any]) -> dict[str, Any]:
    """What MoveIt's monitor makes of a message on one of its topics."""
    if "link_name" in fields:
        state = {"is_diff": True, "attached_collision_objects": [fields]}
        return {"is_diff": True, "robot_state": state}
    if "id" in fields:
        return _diff({"collision_objects": [fields]})
    return {"world": fields} if "collision_objects" in fields else fields


def _diff(world: dict[str, Any]) -> dict[str, Any]:
    return {"is_diff": True, "robot_state": {"is_diff": True}, "world": world}


def read_world(
    *messages: Any, robot: Robot | None = None, surfaces: bool = False, unknown_free: bool = False
) -> World:
    """Reads MoveIt's messages in turn, as `World.load` does its files.

    Each is a PlanningScene or a diff of one, a PlanningSceneWorld, a CollisionObject or an
    AttachedCollisionObject.
    """
    if not messages:
        raise TypeError("read_world needs a message; World() is an empty world")
    listed = [plain(fields_of(message)) for message in messages]
    texts = [Text("the empty scene", {"world": {}})] if {"id", "link_name"} & {*listed[0]} else []
    for number, (message, fields) in enumerate(zip(messages, listed, strict=True)):
        texts.append(Text(f"message {number} ({type(message).__name__})", _as_scene(fields)))
    files = tuple((text.name, text.data) for text in texts)
    with contextlib.ExitStack() as stack:
        for text in texts:
            stack.enter_context(text.naming_fields(text.name))
        return World._from_scenes(_MoveItScenes(files, surfaces, unknown_free), robot)


def _solids(piece: Any) -> list[tuple[int, list[float], Floats]]:
    """SolidPrimitives' types, dimensions and poses. ROS has no capsule, so that makes three."""
    (first, second, third), pose = piece["size"].tolist(), piece["pose"]
    if piece["kind"] < 2:
        return [(_SPHERE, [first], pose) if piece["kind"] else (_BOX, [first, second, third], pose)]
    solids = [(_CYLINDER, [second, first], pose)] if second > 0 or piece["kind"] == 2 else []
    if piece["kind"] == 3:
        x, y, z, w = pose[3:] / np.linalg.norm(pose[3:])
        half = second * np.array([x * z + w * y, y * z - w * x, 0.5 - x * x - y * y])
        solids += [(_SPHERE, [first], pose[:3] + end) for end in (half, -half)]
    return solids


def _object_fields(name: str, shape: Shape, pose: Pose | None, frame: str) -> dict[str, Any]:
    values = {"header": {"frame_id": frame}, "id": name, "pose": _pose_fields(pose)}
    contents = handle_of(shape).contents()
    if contents["kind"] == _MESH:
        corners, indices = np.unique(shape.triangles.reshape(-1, 3), axis=0, return_inverse=True)
        mesh = {
            "vertices": [dict(zip("xyz", corner, strict=True)) for corner in corners.tolist()],
            "triangles": [{"vertex_indices": each} for each in indices.reshape(-1, 3).tolist()],
        }
        return values | {"meshes": [mesh], "mesh_poses": [_pose_fields(None)]}
    if contents["kind"] != _PRIMITIVES:
        raise UnsupportedError(f"{name!r} is a map, which a CollisionObject cannot hold")
    solids = [s for piece in np.frombuffer(contents["pieces"], _PRIMITIVE) for s in _solids(piece)]
    return values | {
        "primitives": [{"type": kind, "dimensions": sizes} for kind, sizes, _ in solids],
        "primitive_poses": [_pose_fields(place) for _, _, place in solids],
    }


def write_object(
    world: World, name: str, kind: type[M], typestore: Any = None, *, frame: str = "world"
) -> M:
    """A CollisionObject that adds one of a world's objects. `frame` is the planning frame."""
    return build(kind, _object_fields(name, *world[name], frame), typestore)


def write_world(world: World, kind: type[M], typestore: Any = None, *, frame: str = "world") -> M:
    """A PlanningSceneWorld of all objects, or a PlanningScene diff that adds them."""
    objects = [_object_fields(name, *each, frame) for name, each in world.objects.items()]
    values = {"collision_objects": objects}
    return build(kind, _diff(values) if "world" in field_names(kind) else values, typestore)
