"""The viewer's page, for what is made in memory."""

import html
import json
import math
import pickle
import re
from pathlib import Path
from typing import Any

import pytest
from conftest import AHEAD, LEFT, RIGHT

import clearway as cw


@pytest.fixture(scope="module", autouse=True)
def needs_three() -> None:
    try:
        cw.Checker(cw.Robot.rigid(cw.Shape.sphere(1))).show()
    except cw.UnsupportedError as error:
        pytest.skip(str(error))


def data_of(view: cw.View) -> Any:
    return json.JSONDecoder().raw_decode(view.html, view.html.index('{"name":"Clearway"'))[0]


def test_results_plans_and_trajectories_show_themselves(checker: cw.Checker) -> None:
    blocked = data_of(checker.check(LEFT, RIGHT).show())
    assert blocked["verdict"] == "blocked"
    assert blocked["segments"][0]["witness"]["object"] == "post"
    assert [each["name"] for each in blocked["objects"]] == ["post"]
    plan = checker.plan(LEFT, RIGHT)
    planned, timed = data_of(plan.show()), data_of(checker.time(plan).show())
    assert (planned["verdict"], planned["timed"]) == ("free", False)
    assert len(planned["segments"]) == len(plan.states) - 1
    assert (timed["verdict"], timed["timed"]) == ("free", True)
    assert timed["assumptions"] == checker.assumptions


def test_a_trajectory_of_control_points(checker: cw.Checker, arm: cw.Robot) -> None:
    curve = cw.Trajectory(arm, [0, 9, 18], [LEFT, LEFT, LEFT, LEFT, RIGHT], degree=2)
    segments = data_of(checker.check(curve).show())["segments"]
    assert [segment["verdict"] for segment in segments] == ["free", "blocked"]


def test_a_notebook_and_a_file_get_the_same_page(checker: cw.Checker, tmp_path: Path) -> None:
    checker.world.add('"></iframe></script>', cw.Shape.sphere(0.1), [5, 0, 0])
    view = checker.show()
    (inside,) = re.findall(r'^<iframe [^<>]*srcdoc="([^"<>]*)"></iframe>$', view._repr_html_())
    view.save_html(tmp_path / "page.html")
    assert html.unescape(inside) == (tmp_path / "page.html").read_text("utf-8") == view.html


def test_what_cannot_be_shown(checker: cw.Checker, wrist: cw.Robot) -> None:
    copy = pickle.loads(pickle.dumps(checker.plan(LEFT, RIGHT)))
    for answer in copy, pickle.loads(pickle.dumps(checker.check(AHEAD))), checker.check_state(LEFT):
        with pytest.raises(cw.ArgumentError, match=r"checker\.show"):
            answer.show()
    with pytest.raises(cw.NotSolvedError):
        checker.plan(AHEAD, LEFT).show()
    for motion in [math.nan, 0, 0], cw.Trajectory(wrist, [0], [[0] * 6]):
        with pytest.raises(cw.ArgumentError):
            checker.show(motion)
