"""Roadmaps, which answer many queries in one scene."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from numpy.typing import ArrayLike

from . import _core
from ._arrays import File, State, file_name
from ._checker import Checker
from ._goals import Goal
from ._plan import Goals, Plan, PlanOptions, plan_from_fields, request_of, volume_fields
from ._view import given_by

if TYPE_CHECKING:
    from typing_extensions import Unpack

_NODES_A_CALL = 2000  # Python sees Ctrl-C between two calls


class Roadmap:
    """Free states and the motions between them. Each path is proved in the world as it then is.

    A rigid body needs a `volume`: the lower and the upper corner of the box for its origin.
    """

    def __init__(self, checker: Checker, *, volume: ArrayLike | None = None, seed: int = 1) -> None:
        self.checker = checker
        self._handle = _core.Roadmap.create(checker._handle, volume_fields(volume) | {"seed": seed})

    @staticmethod
    def load(file: File, checker: Checker) -> Roadmap:
        """Reads a roadmap that was saved for the same robot, world and margin."""
        roadmap = Roadmap.__new__(Roadmap)
        roadmap.checker = checker
        roadmap._handle = _core.Roadmap.create(checker._handle, {"file": file_name(file)})
        return roadmap

    def save(self, file: File) -> None:
        """Writes a file, whole or not at all."""
        self._handle.save(file_name(file))

    def grow(self, nodes: int = 10_000, *, neighbours: int = 16, narrow: float = 0.0) -> None:
        """Adds free states and proves their edges. The share `narrow` seeks narrow passages."""
        for done in range(0, max(nodes, 1), _NODES_A_CALL):
            count = min(nodes - done, _NODES_A_CALL)
            self._handle.grow({"nodes": count, "neighbours": neighbours, "narrow": narrow})

    def plan(
        self, start: State, goal: Goal | Sequence[Goal], **options: Unpack[PlanOptions]
    ) -> Plan:
        """As `Checker.plan`, with the planner "prm" (the default), "lazy-prm" or "prm-star"."""
        robot = self.checker.robot
        goals = Goals(robot, goal)
        request = request_of(robot.state(start), [goals], options)
        return given_by(self.checker, plan_from_fields(self._handle.plan(request), robot, goals))

    @property
    def nodes(self) -> int:
        """How many states it has."""
        return self._handle.size()[0]

    @property
    def edges(self) -> int:
        """How many motions join them."""
        return self._handle.size()[1]

    def __repr__(self) -> str:
        return f"a roadmap of {self.nodes} nodes and {self.edges} edges"
