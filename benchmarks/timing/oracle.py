"""A second opinion on motions, from Pinocchio and Coal. It samples and proves nothing."""

from pathlib import Path
from typing import Any

import coal  # type: ignore
import numpy as np  # type: ignore
import pinocchio as pin  # type: ignore
import yaml  # type: ignore


def read_yaml(file: Path) -> Any:
    return yaml.load(file.read_text(), Loader=yaml.CSafeLoader)


def placement(pose: dict[str, list[float]]) -> Any:
    return pin.XYZQUATToSE3(np.array(pose["position"] + pose["orientation"], float))


def solid(primitive: dict[str, Any]) -> Any:
    sizes = primitive["dimensions"]
    if primitive["type"] == "box":
        return coal.Box(*sizes)
    if primitive["type"] == "cylinder":
        return coal.Cylinder(sizes[1], sizes[0])
    raise ValueError(f"the oracle knows no {primitive['type']}")


def read_mesh(file: Path) -> Any:
    """An OBJ file's triangles. Coal's own reader gives the Panda's link 6 some that are
    not in its file."""
    rows = [line.split() for line in file.read_text().splitlines() if line.strip()]
    vertices = np.array([row[1:] for row in rows if row[0] == "v"], float)
    mesh = coal.BVHModelOBBRSS()
    mesh.beginModel(0, 0)
    for row in rows:
        if row[0] == "f":
            a, b, c = (vertices[int(word.split("/")[0]) - 1] for word in row[1:])
            mesh.addTriangle(a, b, c)
    mesh.endModel()
    mesh.computeLocalAABB()
    return mesh


class Arm:
    """The meshes of FOLDER/NAME.urdf, with the pairs that NAME.srdf does not exempt."""

    def __init__(self, folder: Path) -> None:
        self.urdf = folder / f"{folder.name}.urdf"
        self.srdf = folder / f"{folder.name}.srdf"
        self.model = pin.buildModelFromUrdf(str(self.urdf))
        self.links = pin.buildGeomFromUrdf(
            self.model, str(self.urdf), pin.COLLISION, package_dirs=[str(folder)]
        )
        for link in self.links.geometryObjects:
            link.geometry = read_mesh(Path(link.meshPath))
        self.links.addAllCollisionPairs()
        pin.removeCollisionPairs(self.model, self.links, str(self.srdf))


class Scene:
    """An arm among the primitives of a MoveIt scene."""

    def __init__(self, arm: Arm, file: Path) -> None:
        self.model = arm.model
        self.bodies = arm.links.copy()
        for item in read_yaml(file)["world"]["collision_objects"]:
            frame = placement(item["pose"]) if "pose" in item else pin.SE3.Identity()
            for primitive, pose in zip(item["primitives"], item["primitive_poses"]):
                body = pin.GeometryObject(
                    item["id"], 0, 0, frame * placement(pose), solid(primitive)
                )
                index = self.bodies.addGeometryObject(body)
                for link in range(arm.links.ngeoms):
                    self.bodies.addCollisionPair(pin.CollisionPair(link, index))
        self.data = self.model.createData()
        self.pairs = pin.GeometryData(self.bodies)

    def collides(self, state: Any) -> bool:
        return bool(
            pin.computeCollisions(
                self.model, self.data, self.bodies, self.pairs, state, True
            )
        )

    def clearance(self, state: Any) -> float:
        nearest = pin.computeDistances(
            self.model, self.data, self.bodies, self.pairs, state
        )
        return max(float(self.pairs.distanceResults[nearest].min_distance), 0.0)
