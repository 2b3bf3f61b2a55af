"""A client of the Python package of 0.2.0, and its pickles. It runs in the scene of 0.1.0.

Every later version must pass it unchanged, so it asserts only what is promised.
"""

import math
import pickle
from pathlib import Path

import numpy as np
import pytest

import clearway

RELEASE = Path(__file__).parent
STORED = RELEASE / "stored"
RIGHT, LEFT, AHEAD = [-1, 0, 0], [1, 0, 0], [0, 0, 0]

pytestmark = pytest.mark.filterwarnings("ignore::clearway.LoadWarning")


@pytest.fixture
def checker() -> clearway.Checker:
    arm = clearway.Robot.load("arm.urdf", srdf="arm.srdf", limits=RELEASE / "limits.yaml")
    world = clearway.World.load("post.yaml")
    return clearway.Checker(arm, world, margin=0.01, self_margin=0.001, backend="cpu", threads=2)


def test_checks(checker: clearway.Checker) -> None:
    result = checker.check({"yaw": -1, "lift": 0, "grip": 0}, LEFT)
    assert not result and result.verdict == "blocked" and result.reason == "contact"
    assert (result.link, result.object) == ("boom", "post") and 0.4 < result.time < 0.6
    assert checker.check_state(LEFT) and not checker.check_motion(RIGHT, LEFT)
    assert checker.check_batch([LEFT, RIGHT], [LEFT, LEFT]).free.tolist() == [True, False]
    apart = pytest.approx(0.8 * math.sin(0.5) - 0.1, abs=1e-3)
    assert checker.distance([0.5, 0, 0]).distance == apart
    assert checker.assumptions and checker.robot.joint_names == ("yaw", "lift", "grip")
    checker.world.move("post", [0, 0, -5])
    assert checker.check(RIGHT, LEFT)


def test_chunks(checker: clearway.Checker) -> None:
    chunks = np.array([[LEFT, LEFT], [LEFT, RIGHT], [[math.nan, 0, 0], LEFT]], np.float32)
    verdicts = checker.check_batch(LEFT, chunks)
    assert list(verdicts) == ["free", "blocked", "undecided"]
    assert verdicts.free_steps.tolist() == [2, 1, 0]


def test_errors(checker: clearway.Checker) -> None:
    with pytest.raises(clearway.ArgumentError):
        checker.check([0, 0])
    with pytest.raises(OSError):
        clearway.Robot.load("missing.urdf")
    plan = checker.plan(RIGHT, AHEAD)
    assert not plan and plan.outcome == "goal_not_free"
    with pytest.raises(clearway.NotSolvedError):
        checker.time(plan)


def test_plans(checker: clearway.Checker, tmp_path: Path) -> None:
    goal = clearway.PoseGoal("finger", [0, 1.05, 0.2])
    assert checker.ik(goal).state == pytest.approx([math.pi / 2, 0, 0.05], abs=1e-3)
    plan = checker.plan(RIGHT, goal, seed=2, time_limit=200)
    assert checker.check(plan.states)
    checker.time(plan, speed=0.5).save(tmp_path / "reach.csv")
    trajectory = clearway.Trajectory.load(tmp_path / "reach.csv", checker.robot)
    end = trajectory.sample(trajectory.duration).position
    assert checker.robot.link_pose(end, "finger")[:3] == pytest.approx(goal.pose, abs=1e-3)
    assert checker.verify(trajectory, checker.prove(trajectory))
    assert checker.plan(LEFT, [1, 0, 0.08], linear=True, line_link="finger")
    assert not checker.check_constraints(plan, clearway.Constraint("finger"))
    assert checker.plan_batch([RIGHT, RIGHT], [LEFT, AHEAD]).solved.tolist() == [True, False]


def test_guard(checker: clearway.Checker) -> None:
    guard = clearway.Guard(checker, RIGHT, period=0.01)
    steps = [guard.tick(guard.setpoint, LEFT) for _ in range(300)]
    assert all(steps) and -0.2 < max(step.setpoint[0] for step in steps) < -0.125
    guard.reset(LEFT)
    assert guard.tick(LEFT, LEFT).action == "passed"


def test_maps() -> None:
    room = clearway.Map(0.1)
    camera = clearway.Camera(130, 130, 79.5, 59.5, depth_scale=1000)
    assert room.fuse(np.full((120, 160), 2050, np.uint16), camera, np.eye(4))
    world = clearway.World()
    world.add("room", room.snapshot())
    checker = clearway.Checker(clearway.Robot.rigid(clearway.Shape.sphere(0.05)), world)
    assert checker.check([0, 0, 1, 0, 0, 0, 1])
    assert checker.check([0, 0, 3, 0, 0, 0, 1]).reason == "unknown"


def test_stored_files(checker: clearway.Checker) -> None:
    trajectory = clearway.Trajectory.load(STORED / "over.yaml", checker.robot)
    assert checker.verify(trajectory, clearway.Proof.load(STORED / "trajectory.proof"))
    assert clearway.Roadmap.load(STORED / "arm.roadmap", checker).nodes == 24


def test_pickles(checker: clearway.Checker) -> None:
    stored = pickle.loads((STORED / "objects.pickle").read_bytes())
    written = clearway.Trajectory.load(STORED / "over.yaml", checker.robot)
    for field in "times", "positions", "velocities", "accelerations":
        assert np.array_equal(getattr(stored["trajectory"], field), getattr(written, field))
    assert stored["checker"].margin == 0.01 and stored["checker"].check(stored["trajectory"])
    assert stored["checker"].check(RIGHT, LEFT).object == "post"
    assert stored["map"].cell_at([0.18, 1, 1.7]) == "occupied"

    links = stored["arm"].links
    assert (links["boom"].tracking, links["boom"].max_jerk) == (0.001, 100)
    assert links["load"].parent == "finger" and list(links["load"].rests) == ["post"]

    block = clearway.Checker(stored["block"], stored["wall"])
    places: list[list[float]] = [[0, 0, 0], [0, 4, 0], [0, -3, 0], [0.18, 1, 6.7], [-1, 0, 0]]
    met = [block.check([*place, 0, 0, 0, 1]).object for place in places]
    assert met == ["wall.obj", "cloud", "ball", "room", None]
