"""Plans, pose goals, timing, trajectories and proofs."""

import dataclasses
import math
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from conftest import AHEAD, CELL, LEFT, RIGHT

import clearway as cw

HOME = [0.0, 0.0, 0.5, 0.0, 0.5, 0.0]


def test_an_unsolved_plan_is_false_and_says_why(checker: cw.Checker) -> None:
    plan = checker.plan(LEFT, AHEAD)
    assert not plan and not plan.outcome and plan.outcome == "goal_not_free"
    assert plan.obstruction is not None and plan.obstruction.object == "post"
    for use in checker.check, checker.time, lambda p: p.states:
        with pytest.raises(cw.NotSolvedError, match=r"the goal is blocked.*'post'"):
            use(plan)
    plans = checker.plan_batch([LEFT, LEFT], [RIGHT, AHEAD])
    assert not plans and plans.solved.tolist() == [True, False] and not np.array(plans).all()
    assert plans[1].obstruction is not None and plans[1].obstruction.object == "post"
    assert np.array_equal(plans[0].states, checker.plan(LEFT, RIGHT).states)


def test_planners_options_and_alternatives(checker: cw.Checker) -> None:
    assert checker.plan(LEFT, [AHEAD, RIGHT]).goal == 1
    assert "rrt-connect" in cw.planners()
    assert checker.check(checker.plan(LEFT, RIGHT, planner="prm", seed=3))
    with pytest.raises(cw.NotFoundError, match="magic"):
        checker.plan(LEFT, RIGHT, parameters={"magic": 1})
    with pytest.raises(TypeError, match="'timeout'"):
        checker.plan(LEFT, RIGHT, timeout=1)  # type: ignore[call-arg]
    assert checker.plan(LEFT, RIGHT, callback=lambda progress: False).outcome == "cancelled"


def test_a_roadmap_is_saved_and_proves_anew(checker: cw.Checker, tmp_path: Path) -> None:
    roadmap = cw.Roadmap(checker)
    roadmap.grow(200)
    roadmap.save(file := tmp_path / "arm.roadmap")
    loaded = cw.Roadmap.load(file, checker)
    assert loaded.nodes == 200 and loaded.edges == roadmap.edges > 0
    checker.world.replace("post", cw.Shape.box([0.05, 0.05, 0.8]))
    assert checker.check(loaded.plan(LEFT, RIGHT))


def test_pose_goals_and_inverse_kinematics(wrist: cw.Robot) -> None:
    checker = cw.Checker(wrist)
    pose = wrist.link_pose([1.0, 0.6, -1.0, 0.3, 0.7, 0.2], "hand")
    goal, far = cw.PoseGoal("hand", pose), cw.PoseGoal("hand", [5, 0, 0])
    found = checker.ik([far, goal], HOME, solutions=2)
    assert found and set(found.goals) == {1}
    plan = checker.plan(HOME, [far, goal])
    assert plan.goal == 1
    for state in *found.states, plan.states[-1]:
        assert wrist.link_pose(state, "hand")[:3] == pytest.approx(pose[:3], abs=1e-4)
    assert checker.follow(goal, found.state + 0.01) == pytest.approx(found.state, abs=0.02)
    assert not checker.ik(goal & far) and "out of reach" in str(checker.plan(HOME, far))


def test_a_straight_move_stays_straight_when_timed(wrist: cw.Robot) -> None:
    checker, pose = cw.Checker(wrist), wrist.link_pose(HOME, "hand")
    plan = checker.plan(HOME, cw.PoseGoal("hand", pose + 0.1 * np.eye(7)[1]), linear=True)
    trajectory = checker.time(plan)
    for state in trajectory.sample(np.linspace(0, trajectory.duration, 30)).position:
        assert wrist.link_pose(state, "hand")[:3:2] == pytest.approx(pose[:3:2], abs=1e-3)
    assert checker.check_constraints(trajectory, plan.constraints)
    tilted = checker.check_constraints([HOME, [0, 0, 0.5, 0, 1, 0]], cw.Constraint("hand"))
    assert not tilted and "link 'hand' breaks" in str(tilted)


def test_a_timed_path_keeps_its_limits(checker: cw.Checker, tmp_path: Path) -> None:
    trajectory = checker.time(checker.plan(LEFT, RIGHT))
    samples = trajectory.sample(np.linspace(0, trajectory.duration, 200))
    assert checker.check(trajectory) and checker.clearance(trajectory) > 0
    assert 1 < abs(samples.velocity).max() <= 2.0001 and abs(samples.acceleration).max() <= 5.0001
    back = checker.time(checker.plan(RIGHT, LEFT), after=trajectory, pause=1, speed=0.5)
    assert back.duration > 2 * trajectory.duration + 1
    for name in "out.yaml", "out.csv":
        trajectory.save(tmp_path / name)
        loaded = cw.Trajectory.load(tmp_path / name, checker.robot, start=LEFT)
        assert np.array_equal(loaded.positions, trajectory.positions)
    with pytest.raises(cw.NotFreeError, match="post"):
        checker.time([LEFT, RIGHT])


def test_a_trajectory_is_checked_on_its_curve(checker: cw.Checker) -> None:
    arm, near = checker.robot, [0.2, 0.0, 0.0]
    assert checker.check(cw.Trajectory(arm, [0, 4], [near, near]))
    swerve = checker.check(cw.Trajectory(arm, [0, 4], [near, near], [[-0.5, 0, 0], AHEAD]))
    assert swerve.object == "post" and " s, " in str(swerve)
    fast = checker.check(cw.Trajectory(arm, [0, 0.1], [LEFT, near]))
    assert "joint 'waist' is 6 past its velocity limit" in str(fast)
    assert not checker.check(cw.Trajectory(arm, [4], [LEFT], [AHEAD]).from_start(RIGHT))
    with pytest.raises(cw.ArgumentError, match="2 rows of positions"):
        cw.Trajectory(arm, [0, 1], [LEFT])


def test_what_comes_before_the_first_point_is_not_guessed(arm: cw.Robot, tmp_path: Path) -> None:
    late = cw.Trajectory(arm, [2, 3], [LEFT, LEFT], [[-1, 0, 0], [1, 0, 0]])
    late.save(file := tmp_path / "late.yaml")
    with pytest.raises(cw.UnsupportedError, match="moves before it"):
        cw.Trajectory.load(file, arm)
    assert "how the robot stops" in cw.Trajectory.load(file, arm, start=LEFT).assumptions[1]
    with pytest.raises(cw.UnsupportedError, match=r"'waist'.*acceleration limit"):
        cw.Trajectory(arm, [2], [LEFT]).from_start(RIGHT)
    wheel = cw.Robot.arm([cw.Link("wheel", parts=[cw.Shape.sphere(1)], kind="continuous")])
    assert cw.Trajectory(wheel, [1], [[3]]).from_start([0]).duration == 1
    with pytest.raises(cw.UnsupportedError, match="either way round"):
        cw.Trajectory(wheel, [1], [[4]]).from_start([0])


def test_a_mover_blocks(arm: cw.Robot) -> None:
    ball = cw.Robot.rigid(cw.Shape.sphere(0.05))
    fall = cw.Trajectory(ball, [0, 1], [[0.6, 0, z, 0, 0, 0, 1] for z in (1, -1)])
    checker, movers = cw.Checker(arm), [cw.Mover("ball", fall)]
    assert checker.check(cw.Trajectory(arm, [0], [LEFT]), movers=movers)
    result = checker.check(cw.Trajectory(arm, [0], [AHEAD]), movers=movers)
    assert (result.link, result.object, result.other_link) == ("forearm", "ball", None)


def test_a_proof_holds_only_for_what_was_proved(checker: cw.Checker, tmp_path: Path) -> None:
    plan = checker.plan(LEFT, RIGHT)
    for motion in plan, checker.time(plan):
        checker.prove(motion).save(file := tmp_path / "out.proof")
        proof = cw.Proof.load(file)
        assert checker.verify(motion, proof)
        assert not checker.verify(motion, cw.Proof(proof.data[:-9]))
        assert not cw.Checker(checker.robot, checker.world, margin=0.1).verify(motion, proof)
    assert str(checker.verify([LEFT, RIGHT], proof)).startswith("rejected")
    with pytest.raises(cw.NotFreeError):
        checker.prove([LEFT, RIGHT])


def test_check_cert_sees_between_the_ends() -> None:
    """A vertex swings through x = 1, from 45 degrees on one side to 45 on the other."""
    sine, cosine = math.sin(math.pi / 8), math.cos(math.pi / 8)
    sweep = cw.Sweep.between([0, 0, 0, 0, 0, -sine, cosine], [0, 0, 0, 0, 0, sine, cosine])
    vertices = [[0, 0, 0], [1, 0, 0]]
    assert cw.check_cert(vertices, [[1, 0, 0, 1.1]], sweep, frame="world")
    result = cw.check_cert(vertices, [[1, 0, 0, 0.9]], [sweep], frame="world", crossings=True)
    assert not result and result[0] == "blocked" and result.vertex.tolist() == [1]
    assert result.crossings is not None and result.crossings.tolist() == [[[0, 2]]]


def test_a_certificate_proves_only_what_is_inside(world: cw.World) -> None:
    regions = cw.Certificates(cw.Checker(cw.Robot.rigid(cw.Shape.sphere(0.05)), world))
    at, near, past = ([x, 0, 0.2, 0, 0, 0, 1] for x in (0.4, 0.41, 0.8))
    number = regions.grow(at)
    assert number is not None and regions.test(at, near, number)
    assert not regions.test(at, past, number)
    faces = regions.faces(number)
    assert (faces[:, :3] @ at[:3] < faces[:, 3]).all()
    assert not (faces[:, :3] @ [0.6, 0, 0.2] < faces[:, 3]).all()


def test_constraints_are_proved_for_the_robot_of_the_checker(wrist: cw.Robot) -> None:
    still = cw.Trajectory(wrist, [0, 1], [HOME, HOME])
    upright = cw.Constraint("base", axis=[0, 0, 1])
    on_a_wall = cw.Robot.load(CELL / "arm.urdf", base=[0, 0, 0, 0.7071, 0, 0, 0.7071])
    assert cw.Checker(wrist).check_constraints(still, upright)
    assert cw.Checker(on_a_wall).check_constraints(still, upright).verdict == "blocked"


def test_motions_for_joints_in_another_order_are_refused(wrist: cw.Robot) -> None:
    swap: dict[str | None, str] = {"waist": "shoulder", "shoulder": "waist"}
    links = [dataclasses.replace(k, joint=swap.get(k.joint, k.joint)) for k in wrist.links.values()]
    ours, other = cw.Checker(wrist), cw.Checker(cw.Robot.arm(links, wrist.allowed))
    plan = ours.plan(HOME, [0.2, *HOME[1:]])
    for motion in plan, ours.time(plan):
        with pytest.raises(cw.ArgumentError, match="other coordinates"):
            other.check(motion)
        with pytest.raises(cw.ArgumentError, match="other coordinates"):
            other.verify(motion, ours.prove(motion))
        with pytest.raises(cw.ArgumentError, match="other coordinates"):
            other.check_constraints(motion, cw.Constraint("hand"))


def test_what_a_goal_or_a_constraint_would_ignore_is_refused() -> None:
    with pytest.raises(cw.ArgumentError, match="not orientation"):
        cw.Constraint("hand", orientation=[1, 0, 0, 0])
    with pytest.raises(cw.ArgumentError, match="not angle"):
        cw.Constraint("hand", "euler_angles", angle=0.01, tolerances=1)
    with pytest.raises(cw.ArgumentError, match="needs a pose with an orientation"):
        cw.PoseGoal("hand", [0, 0, 1], orientation_tolerance=[0.1, 0.1, math.inf])


def test_none_is_no_state_and_no_pose(checker: cw.Checker) -> None:
    lost: Any = checker.follow(cw.PoseGoal("forearm", [9, 9, 9]), LEFT)
    for use in (
        lambda: checker.check(LEFT, lost),
        lambda: checker.clearance(LEFT, lost),
        lambda: checker.world.move("post", lost),
        lambda: cw.PoseGoal("forearm", lost),
    ):
        with pytest.raises(cw.ArgumentError, match="is None"):
            use()
    assert checker.plan(LEFT, RIGHT, constraints=None, parameters=None)


def test_a_part_of_a_batch_of_plans_is_true_only_if_solved(checker: cw.Checker) -> None:
    plans = checker.plan_batch([LEFT, LEFT], [RIGHT, AHEAD])
    assert plans[:1] and plans[0] and not plans[1:] and not plans[:1] + plans[1:]
