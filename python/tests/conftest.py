"""Scenes that the tests share. Their geometry can be checked by hand."""

from pathlib import Path

import pytest

import clearway as cw

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
CELL = EXAMPLES / "cell"
#: Of `arm`: it points along x, to the left of the post, and to the right.
AHEAD, LEFT, RIGHT = [0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [-1.0, 0.0, 0.0]


@pytest.fixture(scope="session")
def arm() -> cw.Robot:
    """Three joints. With all at 0, it reaches 0.8 along x, at a height of 0.26."""
    return cw.Robot.load(EXAMPLES / "scenes/arm.urdf").with_limits(acceleration=5.0)


@pytest.fixture
def world() -> cw.World:
    """A thin post at x = 0.6, up to a height of 0.4."""
    made = cw.World()
    made.add("post", cw.Shape.box([0.002, 0.002, 0.4]), [0.6, 0, 0.2])
    return made


@pytest.fixture
def checker(arm: cw.Robot, world: cw.World) -> cw.Checker:
    return cw.Checker(arm, world)


@pytest.fixture(scope="session")
def wrist() -> cw.Robot:
    """Six joints, and the link "hand"."""
    return cw.Robot.load(CELL / "arm.urdf", limits=CELL / "joint_limits.yaml")
