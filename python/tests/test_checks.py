"""States, motions, paths and batches."""

import math
from typing import Any

import numpy as np
import pytest
from conftest import AHEAD, LEFT, RIGHT

import clearway as cw


def test_a_thin_post_between_free_ends_blocks(checker: cw.Checker) -> None:
    assert checker.check(LEFT) and checker.check(RIGHT)
    for result in checker.check(LEFT, RIGHT), checker.check_motion(LEFT, RIGHT):
        assert not result and not result.free and result.verdict == "blocked"
        assert (result.link, result.object, result.reason) == ("forearm", "post", "contact")
        assert result.time == pytest.approx(0.5, abs=0.03)
        assert "link 'forearm'" in str(result) and "'post'" in str(result)


@pytest.mark.parametrize(
    "form",
    [
        list,
        tuple,
        np.array,
        lambda q: np.array(q, np.float32),
        lambda q: np.array(q, ">f8"),
        lambda q: np.repeat(q, 2)[::2],
        lambda q: [int(x) for x in q],
        lambda q: {"elbow": q[2], "waist": q[0], "shoulder": q[1]},
    ],
)
def test_every_form_of_a_state_is_read_alike(checker: cw.Checker, form: Any) -> None:
    for state, free in (LEFT, True), (AHEAD, False):
        assert bool(checker.check(form(state))) is free
        assert bool(checker.check_state(form(state))) is free
        assert bool(checker.check_motion(form(LEFT), form(state))) is free
        assert bool(checker.check([form(LEFT), form(state)])) is free
        assert checker.check_batch([form(state)]).free.tolist() == [free]
        assert (checker.distance(form(state)).clearance > 0) is free


@pytest.mark.parametrize(
    ("state", "words"),
    [
        ([0.0, 0.0], "3 values"),
        ([0.0, math.nan, 0.0], "(?i)nan|finite"),
        ([0.0, None, 0.0], "numbers"),
        (["0", "0", "0"], "not a real number"),
        ([1j, 0, 0], "not a real number"),
        ({"waist": 0, "shoulder": 0}, "'elbow'"),
        ({"waist": 0, "shoulder": 0, "elbow": 0, "knee": 0}, "'knee'"),
        (b"x" * 24, "not a real number"),
    ],
)
def test_a_bad_state_is_named(checker: cw.Checker, state: Any, words: str) -> None:
    for query in checker.check, checker.check_state, checker.distance, checker.robot.link_poses:
        with pytest.raises(cw.Error, match=words):
            query(state)


def test_nothing_blocked_or_undecided_is_true(arm: cw.Robot, world: cw.World) -> None:
    tired, fresh = cw.Checker(arm, world, work_limit=1), cw.Checker(arm, world)
    starts, ends = np.random.default_rng(1).uniform(arm.lower, arm.upper, (2, 1000, 3))
    hard = np.flatnonzero(tired.check_batch(starts, ends).undecided)[0]
    cases = (tired, starts[hard], ends[hard], "undecided"), (fresh, LEFT, RIGHT, "blocked")
    for checker, start, end, word in cases:
        result, batch = checker.check(start, end), checker.check_batch([start], [end])
        assert result.verdict == word and batch[0] == word and str(result).startswith(word)
        each: Any
        for each in result, result.verdict, result.segments, batch, batch[0], batch.free:
            assert not each
            assert not np.all(each) and not np.array([each]).all() and not all([each])
        assert not batch.all() and not batch.any() and not all(batch) and not any(batch)
    with pytest.raises(TypeError, match="no verdict"):
        bool(fresh.distance(AHEAD))


def test_a_batch_agrees_with_single_checks(checker: cw.Checker) -> None:
    robot = checker.robot
    starts, ends = np.random.default_rng(1).uniform(robot.lower, robot.upper, (2, 300, 3))
    batch = checker.check_batch(starts, ends, free_until=True)
    singly = [checker.check_motion(a, b).free for a, b in zip(starts, ends, strict=True)]
    assert batch.free.dtype == bool and batch.free.tolist() == singly
    assert 0 < batch.free.sum() < 300 and not batch
    assert batch.free_until is not None and ((batch.free_until == 1) == batch.free).all()
    assert len(checker.check_batch(np.empty((0, 3)))) == 0
    with pytest.raises(ValueError, match="300 starts and 2 ends"):
        checker.check_batch(starts, ends[:2])


def test_a_long_path_names_its_segment(checker: cw.Checker) -> None:
    path = np.tile(LEFT, (20_000, 1))
    assert checker.check(path)
    path[19_000:] = RIGHT
    result = checker.check(path)
    assert result.segment == 18_999 and result.segments is not None
    assert np.flatnonzero(~result.segments.free).tolist() == [18_999]
    path[5] = RIGHT
    assert checker.check(path).segment == 4
    path[-1, 0] = -2.6
    assert "joint 'waist' is 0.1 past its position limit" in str(checker.check(path))
    with pytest.raises(cw.ArgumentError):
        checker.check(np.empty((0, 3)))


def test_distances_and_margins_by_hand(world: cw.World) -> None:
    ball = cw.Robot.rigid(cw.Shape.sphere(0.1))
    at, past = [0.3, 0, 0.2, 0, 0, 0, 1], [0.9, 0, 0.2, 0, 0, 0, 1]
    checker = cw.Checker(ball, world)
    nearest = checker.distance(at)
    assert nearest.distance == pytest.approx(0.199) and nearest.object == "post"
    assert nearest.gradient[:3] == pytest.approx([-1, 0, 0])
    assert str(nearest) == "the robot is 0.199 from 'post'"
    assert checker.distance(at, 0.1).link is None
    assert checker.clearance(at) == pytest.approx(0.199, abs=1e-4)
    assert checker.clearance([at, past, past]) == 0
    assert checker.check_prefix(at, past).free_until == pytest.approx(0.199 / 0.6, abs=1e-3)
    many = checker.distances([at, past])
    assert many.gradient[:, 0] == pytest.approx([-1, 1]) and many[1].object == "post"
    assert cw.Checker(ball, world, margin=0.198).check(at)
    assert not cw.Checker(ball, world, margin=0.2).check(at)


def test_a_checker_sees_the_world_change(checker: cw.Checker) -> None:
    blocked = checker.check(AHEAD)
    checker.world.move("post", [2, 0, 0])
    assert checker.check(AHEAD)
    checker.world.replace("post", cw.Shape.sphere(1.5))
    assert not checker.check(AHEAD)
    checker.world.remove("post")
    assert checker.check(AHEAD) and blocked.object == "post"
    with pytest.raises(cw.NotFoundError, match="post"):
        checker.world.remove("post")


@pytest.mark.parametrize(
    "option",
    [{"margin": -1}, {"tolerance": 0}, {"self_margin": -1}, {"backend": "gpu"}, {"threads": -1}],
)
def test_a_bad_option_is_named(arm: cw.Robot, option: dict[str, Any]) -> None:
    with pytest.raises(ValueError, match=next(iter(option))):
        cw.Checker(arm, **option)


def test_a_plan_goes_round_the_post(checker: cw.Checker) -> None:
    plan = checker.plan(LEFT, RIGHT)
    assert plan and str(plan).startswith("solved")
    assert plan.states[0].tolist() == LEFT and plan.states[-1].tolist() == RIGHT
    assert checker.check(plan.states) and checker.check(plan)
