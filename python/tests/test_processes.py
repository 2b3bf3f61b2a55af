"""Pickles, threads, signals and the lives of handles."""

import copy
import dataclasses
import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pytest
from conftest import AHEAD, EXAMPLES, LEFT, RIGHT

import clearway as cw

T = TypeVar("T")


def again(value: T) -> T:
    return pickle.loads(pickle.dumps(value))  # type: ignore[no-any-return]


def walled_off(arm: cw.Robot) -> cw.Checker:
    """There is no path from LEFT to RIGHT."""
    world = cw.World()
    world.add("wall", cw.Shape.box([2, 0.01, 4]), [1.11, 0, 0])
    return cw.Checker(cw.Robot.arm(_low(arm), arm.allowed), world)


def _low(arm: cw.Robot) -> list[cw.Link]:
    return [
        dataclasses.replace(link, upper=0.1) if link.joint == "shoulder" else link
        for link in arm.links.values()
    ]


def test_a_pickle_holds_contents_and_not_names(arm: cw.Robot, tmp_path: Path) -> None:
    (file := tmp_path / "sheet.obj").write_text("v .5 0 0\nv 1 0 0\nv .7 0 1\nf 1 2 3\n")
    world = cw.World.load(file)
    file.unlink()
    world.add("floor", cw.Shape.box([1, 1, 0.1]), [0, 0, -0.05])
    world.add("cloud", cw.Shape.points([[0, 0.6, 0.3], [0, -0.6, 0.5]], [0.05, 0.1]))
    robot = arm.attach("rod", cw.Shape.capsule(0.02, 0.2), "forearm", [0.45, 0, 0])
    robot = robot.rest("base", "floor").with_tracking(0.01).allow("rod", "cloud")
    checker = cw.Checker(robot, world, margin=0.01, self_margin=0)
    twin = again(checker)
    motions = np.random.default_rng(1).uniform(arm.lower, arm.upper, (2, 300, 3))
    free = checker.check_batch(*motions).free
    assert 0 < free.sum() < 300 and np.array_equal(twin.check_batch(*motions).free, free)
    assert twin.assumptions == checker.assumptions
    for name, link in robot.links.items():
        assert vars(twin.robot.links[name]) | {"parts": 0} == vars(link) | {"parts": 0}


def test_rigid_robots_trajectories_and_answers_pickle(checker: cw.Checker) -> None:
    puck = cw.Robot.rigid(cw.Shape.sphere(0.1), motion="planar", origin=[1, 0, 0])
    puck = again(puck.rest("body", "floor"))
    assert cw.Checker(puck, checker.world).check([1.6, 0, 0]).object == "post"
    assert "floor" in puck.links["body"].rests
    plan = checker.plan(LEFT, RIGHT)
    trajectory = checker.time(plan)
    assert np.array_equal(again(trajectory).sample(0.3), trajectory.sample(0.3))
    answers = [plan, checker.plan_batch([LEFT], [AHEAD]), checker.check_batch([LEFT, AHEAD])]
    answers += [checker.check(AHEAD), checker.check_state(LEFT), checker.check(AHEAD).verdict]
    for answer in answers:
        assert (repr(again(answer)), bool(again(answer))) == (repr(answer), bool(answer))
    assert again(cw.NotFreeError(checker.check(AHEAD))).result.object == "post"


def test_a_later_pickle_is_refused(arm: cw.Robot) -> None:
    with pytest.raises(cw.FormatError, match="version 2"):
        cw.Robot.__new__(cw.Robot).__setstate__(arm.__getstate__() | {"version": 2})


def test_a_copy_of_a_world_is_its_own(world: cw.World) -> None:
    for other in world.copy(), copy.copy(world), copy.deepcopy(world):
        other.remove("post")
        assert "post" in world


def test_what_is_borrowed_outlives_its_lender() -> None:
    scene = cw.Scene.load(EXAMPLES / "scenes/demo.cfg")
    shape, triangles = (each := next(iter(scene.world.objects.values())).shape), each.triangles
    roadmap = cw.Roadmap(cw.Checker(scene.robot, scene.world), volume=scene.volume)
    for name in scene.world:
        scene.world.remove(name)
    del scene, each
    gc.collect()
    roadmap.grow(20)
    assert roadmap.nodes == 20 and np.array_equal(shape.triangles, triangles)


def test_threads_share_a_checker_and_a_changing_world(checker: cw.Checker) -> None:
    def work(number: int) -> bool:
        checker.world.add(name := f"ball {number}", cw.Shape.sphere(0.1), [5, number, 0])
        names = {checker.check_motion(LEFT, RIGHT).object for _ in range(50)}
        solved = checker.check(checker.plan(LEFT, RIGHT, seed=number))
        checker.world.remove(name)
        return names == {"post"} and solved.free

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(work, range(16)))


def test_a_callback_may_raise_but_not_use_the_checker(checker: cw.Checker) -> None:
    with pytest.raises(RuntimeError, match="callback"):
        checker.plan(LEFT, RIGHT, callback=lambda _: checker.check(LEFT).free)
    with pytest.raises(ZeroDivisionError):
        checker.plan_batch([LEFT], [RIGHT], callback=lambda _: 1 / 0 > 0)
    assert checker.plan(LEFT, RIGHT)


@pytest.mark.parametrize(
    "work",
    [
        lambda c: c.plan(LEFT, RIGHT, time_limit=60),
        lambda c: c.plan_batch([LEFT] * 2, [RIGHT] * 2, time_limit=60),
        lambda c: cw.Roadmap(c).grow(10**7),
    ],
)
def test_ctrl_c_ends_long_work(arm: cw.Robot, work: Callable[[cw.Checker], Any]) -> None:
    """The timer's thread can run only if the GIL is given up."""
    checker = walled_off(arm)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT))
    try:
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            work(checker)
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, previous)
    assert checker.check(LEFT)


PROGRAM = """
import multiprocessing, pickle, sys, threading, time
checker = pickle.load(sys.stdin.buffer)
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(pool.map(checker.check, [[0, 0, 0]])[0].object)
def forever(work):
    while True:
        work([1, 0, 0], [-1, 0, 0])
for work in checker.check_motion, checker.check_motion, checker.plan:
    threading.Thread(target=forever, args=[work], daemon=True).start()
time.sleep(0.05)
"""


def test_another_process_works_and_exits_with_threads_at_work(checker: cw.Checker) -> None:
    command = [sys.executable, "-W", "ignore", "-c", PROGRAM]
    done = subprocess.run(command, input=pickle.dumps(checker), capture_output=True, timeout=120)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"post\n", b"")


def test_all_that_is_public_is_described() -> None:
    for name in cw.__all__:
        value = getattr(cw, name)
        members = [v for k, v in vars(value).items() if not k.startswith("_") and callable(v)]
        assert all(each.__doc__ for each in (value, *members)), name


@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
def test_a_fork_finds_no_world_locked(arm: cw.Robot, world: cw.World) -> None:
    done, ball = threading.Event(), cw.Shape.sphere(0.01)

    def change() -> None:
        while not done.is_set():
            world.add("ball", ball, [3, 0, 0])
            world.move("ball", [4, 0, 0])
            world.remove("ball")

    with ThreadPoolExecutor() as pool:
        changes = pool.submit(change)
        try:
            for _ in range(20):
                if (child := os.fork()) == 0:
                    try:
                        signal.alarm(20)
                        os._exit(0 if cw.Checker(arm, world.copy()).check(LEFT) else 1)
                    finally:
                        os._exit(2)
                assert os.waitpid(child, 0)[1] == 0
        finally:
            done.set()
    changes.result()
