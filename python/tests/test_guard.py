"""The guard, on the arm that swings at a thin post."""

import copy
import math
import threading
from typing import Any

import numpy as np
import pytest
from conftest import AHEAD, LEFT, RIGHT

import clearway as cw

PERIOD = 0.01


def drive(guard: cw.Guard, command: Any, ticks: int = 300) -> list[cw.Step]:
    return [guard.tick(guard.setpoint, command) for _ in range(ticks)]


@pytest.fixture
def guard(checker: cw.Checker) -> cw.Guard:
    return cw.Guard(checker, LEFT, period=PERIOD)


def test_a_harmless_command_passes_unchanged(guard: cw.Guard) -> None:
    for tick in range(100):
        command = np.array(LEFT) + 0.1 * (1 - math.cos(tick * PERIOD * 3))
        step = guard.tick(None, command)
        assert step and step.action == "passed" and step.result and not step.too_near
        assert np.array_equal(step.setpoint, command)
    assert str(step) == "passed: the arm goes to the command"
    assert step.work > 0 and not step.at_rest


def test_the_arm_stops_short_of_the_post_and_leaves(guard: cw.Guard, checker: cw.Checker) -> None:
    steps = drive(guard, RIGHT)
    assert all(steps) and steps[0].action is cw.Action.LIMITED
    assert checker.check(np.array([LEFT, *(step.setpoint for step in steps)]))
    last = steps[-1]
    assert last.action == "stopped" and last.at_rest and checker.clearance(last.setpoint) < 0.005
    assert not last.result and last.result.object == "post"
    assert str(last).startswith("stopped: the arm stands on a proved stop, since on the way link")
    assert drive(guard, LEFT)[-1].action == "passed"


def test_setpoints_keep_to_the_limits_given(checker: cw.Checker) -> None:
    first = checker.robot.joint_names[0]
    guard = cw.Guard(checker, LEFT, period=PERIOD, velocity={first: 0.5}, acceleration=2, jerk=40)
    path = np.array([LEFT] * 3 + [step.setpoint for step in drive(guard, RIGHT)])
    for order, limit in enumerate([0.5, 2, 40], 1):
        most = np.abs(np.diff(path, order, axis=0)).max() / PERIOD**order
        assert 0.9 * limit < most <= limit * (1 + 1e-6)


def test_tracking_errors_keep_the_arm_farther_off(checker: cw.Checker) -> None:
    guard = cw.Guard(checker, LEFT, period=PERIOD, tracking=0.02)
    end = drive(guard, RIGHT)[-1].setpoint
    assert checker.check(end, end - [0.02, 0, 0])
    assert guard.tick(end + 0.019, None)
    step = guard.tick(end + np.array([0, 0.03, 0]), LEFT)
    assert not step and not step.action and step.result.reason == "tracking"
    assert f"joint '{guard.robot.joint_names[1]}' is 0.01 past its tracking error" in str(step)
    guard.reset(RIGHT)
    assert guard.setpoint.tolist() == RIGHT and guard.tick(RIGHT, RIGHT).action == "passed"


def test_an_arm_that_touches_is_held_and_unproved(checker: cw.Checker) -> None:
    step = cw.Guard(checker, AHEAD, period=PERIOD).tick(None, LEFT)
    assert not step and step.setpoint.tolist() == AHEAD
    assert str(step).startswith("unproved: the arm stands with no proof")
    assert not np.array([step]).all() and not np.array([step.action]).all()


def test_states_come_in_any_form(checker: cw.Checker) -> None:
    strided = np.repeat(RIGHT, 2)[::2]
    forms = [np.array(RIGHT, np.float32), [-1, 0, 0], checker.robot.named(RIGHT), strided]
    ends = [drive(cw.Guard(checker, LEFT, period=PERIOD), form, 5)[-1].setpoint for form in forms]
    assert ends[0][0] < 1 and all(np.array_equal(end, ends[0]) for end in ends)


def test_a_bad_command_brakes_the_arm(checker: cw.Checker) -> None:
    guards = [cw.Guard(checker, LEFT, period=PERIOD) for _ in range(3)]
    for guard in guards:
        drive(guard, RIGHT, 10)
    braked = guards[0].tick(None, None).setpoint
    step = guards[1].tick(None, [math.nan, 0, 0])
    assert step.action == "stopped" and step.result.reason == "bad_state"
    with pytest.raises(cw.ArgumentError, match="a state has 3 values"):
        guards[2].tick(None, [0.0, 0.0])
    assert np.array_equal(step.setpoint, braked) and np.array_equal(guards[2].setpoint, braked)


@pytest.mark.parametrize("manual", [False, True])
def test_it_follows_the_world(checker: cw.Checker, manual: bool) -> None:
    guard = cw.Guard(checker, LEFT, period=PERIOD, manual_refresh=manual)
    held = drive(guard, RIGHT)[-1]
    checker.world.remove("post")
    assert (drive(guard, RIGHT)[-1].action == "stopped") == manual
    thread = threading.Thread(target=guard.refresh)
    thread.start()
    thread.join()
    assert drive(guard, RIGHT)[-1].action == "passed"
    assert held.result.object == "post"


def test_mistakes_are_named(checker: cw.Checker, guard: cw.Guard) -> None:
    with pytest.raises(cw.ArgumentError, match="give `acceleration`"):
        cw.Guard(checker, LEFT, period=PERIOD, acceleration=math.inf)
    with pytest.raises(cw.ArgumentError, match="the period is 0"):
        cw.Guard(checker, LEFT, period=0)
    with pytest.raises(cw.ArgumentError, match="rigid"):
        cw.Guard(cw.Checker(cw.Robot.rigid(cw.Shape.sphere(1))), LEFT, period=PERIOD)
    with pytest.raises(cw.ArgumentError):
        guard.reset([math.nan, 0, 0])
    with pytest.raises(TypeError, match="not pickled"):
        copy.copy(guard)
    assert guard.setpoint.tolist() == LEFT


@pytest.mark.parametrize("manual", [False, True])
def test_it_stops_once_an_object_is_picked(checker: cw.Checker, manual: bool) -> None:
    guard = cw.Guard(checker, LEFT, period=0.01, manual_refresh=manual)
    holding = checker.robot.pick(checker.world, "post", "forearm", LEFT)
    if manual:
        with pytest.raises(cw.ArgumentError, match="'post' was picked"):
            guard.refresh()
    with pytest.raises(cw.ArgumentError, match="refresh failed" if manual else "'post' was picked"):
        guard.tick(LEFT, RIGHT)
    assert guard.setpoint.tolist() == LEFT
    holding.place(checker.world, "post", LEFT)
    guard.refresh()
    assert guard.tick(LEFT, RIGHT).action == "limited"


def test_it_does_not_start_in_degrees(checker: cw.Checker) -> None:
    with pytest.raises(cw.ArgumentError, match="radians"):
        cw.Guard(checker, [0, 45, 0], period=0.01)
