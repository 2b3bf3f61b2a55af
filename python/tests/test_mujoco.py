"""MuJoCo's models, against MuJoCo's own kinematics and contacts."""

import copy
import pickle
import runpy
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from conftest import EXAMPLES

import clearway as cw

mujoco = pytest.importorskip("mujoco")
from clearway.mujoco import Scene  # noqa: E402

Random = np.random.Generator
KINDS = ["sphere", "capsule", "cylinder", "box", "ellipsoid", "mesh"]
BALL = '<geom size=".05"/>'


def words(values: Any) -> str:
    return " ".join(map(str, np.ravel(values)))


def model_of(bodies: str, more: str = "") -> Any:
    return mujoco.MjModel.from_xml_string(
        f'<mujoco><compiler angle="radian"/><worldbody>{bodies}</worldbody>{more}</mujoco>'
    )


def placed(random: Random, spread: float) -> str:
    return (
        f'pos="{words(random.uniform(-spread, spread, 3))}" quat="{words(random.normal(size=4))}"'
    )


def random_geom(random: Random, name: str) -> str:
    kind, (contype, affinity) = random.choice(KINDS), random.choice([0, 1, 1, 2], 2)
    shape = 'mesh="rock"' if kind == "mesh" else f'size="{words(random.uniform(0.02, 0.1, 3))}"'
    return (
        f'<geom name="{name}" type="{kind}" {shape} {placed(random, 0.1)} '
        f'contype="{contype}" conaffinity="{affinity}"/>'
    )


def random_body(random: Random, name: str, joints: int, inside: str = "") -> str:
    text = "".join(
        f'<joint name="{name}{"x" * i}" axis="{words(random.normal(size=3))}" '
        f'pos="{words(random.uniform(-0.1, 0.1, 3) * random.integers(2))}" '
        f'ref="{random.uniform(-0.2, 0.2)}" '
        + random.choice(["", 'range="-2 2"', 'type="slide" range="-.2 .3"'])
        + "/>"
        for i in range(joints)
    )
    geoms = random_geom(random, name) + random_geom(random, f"{name}2")
    return f'<body name="{name}" {placed(random, 0.25)}>{text}{geoms}{inside}</body>'


def random_model(random: Random) -> Any:
    """A forked arm and objects, whose bodies, joints and geoms share their names."""
    arm = random_body(random, "e", 1) + random_body(random, "f", 1)
    for name in "dcba":
        arm = random_body(random, name, int(random.integers(3)), arm)
    tilt = words(random.normal(size=2) / 5)
    objects = (
        f'<geom type="plane" size="1 1 1" pos="0 0 -.7" zaxis="{tilt} 1"/>'
        f'<body name="loose" pos=".4 0 0"><freejoint/>{random_geom(random, "loose")}</body>'
        f'<body mocap="true" pos="0 .4 0">{random_geom(random, "hand")}</body>'
    )
    more = (
        f'<option><flag filterparent="{random.choice(["enable"] * 3 + ["disable"])}"/></option>'
        f'<asset><mesh name="rock" vertex="{words(random.normal(size=90) / 25)}"/></asset>'
        '<contact><exclude body1="e" body2="b"/><exclude body1="f" body2="loose"/>'
        '<pair geom1="f2" geom2="loose"/><pair geom1="e" geom2="f"/></contact>'
    )
    return model_of(arm + objects, more)


def shuffle(model: Any, data: Any, random: Random) -> None:
    for joint in map(model.joint, range(model.njnt)):
        at = joint.qposadr[0]
        if joint.type[0] == int(mujoco.mjtJoint.mjJNT_FREE):
            data.qpos[at : at + 7] = [*random.uniform(-0.5, 0.5, 3), *random.normal(size=4)]
        else:
            data.qpos[at] = random.uniform(*(joint.range if joint.limited[0] else (-4, 4)))
    data.mocap_pos = random.uniform(-0.5, 0.5, (model.nmocap, 3))


def touches(scene: Scene, model: Any, data: Any) -> bool:
    """Whether MuJoCo finds a contact that a motion of the arm could change."""
    mujoco.mj_kinematics(model, data)
    mujoco.mj_collision(model, data)
    bodies = model.geom_bodyid[data.contact.geom].ravel()
    return any(model.body_weldid[b] and model.body(b).name in scene.robot.links for b in bodies)


def assert_same_poses(scene: Scene, data: Any) -> None:
    mujoco.mj_kinematics(scene.model, data)
    poses = scene.robot.link_poses(scene.state(data))
    bodies = [data.body(i) for i in range(scene.model.nbody) if data.body(i).name in poses]
    assert bodies
    for body in bodies:
        assert poses[body.name][:3] == pytest.approx(body.xpos, abs=1e-12)
        assert abs(np.roll(poses[body.name][3:], 1) @ body.xquat) == pytest.approx(1, abs=1e-12)


def assert_same_contacts(scene: Scene, random: Random, count: int) -> int:
    """Returns how many of the random states touch."""
    data, hits = mujoco.MjData(scene.model), 0
    checker = cw.Checker(scene.robot, scene.world)
    grown = copy.copy(scene.model)  # by the tolerance, and what the ellipsoids are larger
    for margins in grown.geom_margin, grown.pair_margin, grown.body_margin:
        margins += 5e-4
    for _ in range(count):
        shuffle(scene.model, data, random)
        scene.update(data)
        result, hit = checker.check_state(scene.state(data)), touches(scene, scene.model, data)
        assert not (hit and result)
        assert hit or result or touches(scene, grown, data), result
        hits += hit
    return hits


def test_random_models_have_mujocos_poses_and_contacts() -> None:
    hits = 0
    for seed in range(20):
        random = np.random.default_rng(seed)
        scene = Scene(random_model(random))
        data = mujoco.MjData(scene.model)
        shuffle(scene.model, data, random)
        assert_same_poses(scene, data)
        hits += assert_same_contacts(scene, random, 60)
    assert 200 < hits < 1000


def probe(obstacle: str, more: str = "", ball: str = BALL) -> Scene:
    """A ball that slides along x, y and z."""
    slides = "".join(
        f'<joint type="slide" axis="{words(axis)}" range="-.4 .4"/>' for axis in np.eye(3)
    )
    return Scene(model_of(f'<body name="ball">{slides}{ball}</body>{obstacle}', more))


HILLS = words(np.random.default_rng(0).uniform(size=12))
CLOUD = words(np.random.default_rng(0).normal(size=120) / 7)


@pytest.mark.parametrize(
    ("geom", "asset"),
    [
        ('type="ellipsoid" size=".4 .3 .15"', ""),
        ('type="plane" size=".01 .01 1"', ""),
        ('type="box" size=".2 .2 .1" margin=".04"', ""),
        ('type="mesh" mesh="m"', f'<mesh name="m" vertex="{CLOUD}" scale="1 -1.5 1"/>'),
        ('type="mesh" mesh="m"', f'<mesh name="m" vertex="{CLOUD}" maxhullvert="8"/>'),
        ('type="box" mesh="m"', f'<mesh name="m" vertex="{CLOUD}"/>'),
        (
            'type="hfield" hfield="h"',
            f'<hfield name="h" nrow="3" ncol="4" size=".4 .3 .3 .1" elevation="{HILLS}"/>',
        ),
    ],
    ids=["ellipsoid", "plane", "margin", "hull", "coarse hull", "fitted box", "height field"],
)
def test_each_obstacle_blocks_what_it_does_in_mujoco(geom: str, asset: str) -> None:
    scene = probe(f'<geom {geom} euler=".2 .1 .5"/>', f"<asset>{asset}</asset>")
    assert 30 < assert_same_contacts(scene, np.random.default_rng(1), 800) < 700


def test_an_ellipsoid_is_enclosed_closely() -> None:
    size = np.array([0.4, 0.1, 0.2])
    corners = probe(f'<geom name="e" type="ellipsoid" size="{words(size)}"/>').world["e"]
    a, b, c = np.moveaxis(corners.shape.triangles / size, 1, 0)
    normals = np.cross(b - a, c - a)
    assert (np.sum(normals * a, 1) >= np.linalg.norm(normals, axis=1)).all()
    assert np.linalg.norm(a, axis=1).max() < 1.0012


def test_a_plane_blocks_however_far_it_is() -> None:
    scene = probe('<geom type="plane" size="1 1 1" pos="500 0 90"/>')
    assert not cw.Checker(scene.robot, scene.world).check([0.4, 0.4, -0.4])


def test_margins_between_links_add_up() -> None:
    slide = (
        '<joint type="slide" axis="1 0 0" range="-1 1"/><geom name="{}" size=".05" margin="{}"/>'
    )
    margins = {"a": 0.01, "b": 0, "c": 0.03}
    bodies = "".join(f"<body>{slide.format(name, m)}</body>" for name, m in margins.items())
    checker = cw.Checker(Scene(model_of(bodies)).robot)
    assert checker.check([0, 0.111, 1]) and not checker.check([0, 0.109, 1])
    assert checker.check([0, 1, 0.141]) and not checker.check([0, 1, 0.139])
    pair = '<contact><pair geom1="a" geom2="b" margin=".2"/></contact>'
    checker = cw.Checker(Scene(model_of(bodies, pair)).robot)
    assert checker.check([0, 0.301, 1]) and not checker.check([0, 0.299, 1])


def chain(equalities: str, more: str = "") -> Any:
    bodies = ""
    for name, ref in ("c", 0.3), ("b", -0.2), ("a", 0.1):
        joint = f'<joint name="{name}" ref="{ref}" range="-2 2"/>'
        bodies = f'<body name="{name}" pos=".2 0 0">{joint}{BALL}{bodies}</body>'
    return model_of(bodies, f"<equality>{equalities}</equality>{more}")


@pytest.mark.parametrize(
    ("equalities", "more", "moving"),
    [
        ('<joint joint1="b" joint2="a" polycoef=".1 -.5 0 0 0"/>', "", "ac"),
        (
            '<joint joint1="b" joint2="a" polycoef=".1 -.5 0 0 0"/>',
            '<actuator><motor joint="b"/></actuator>',
            "bc",
        ),
        ('<joint joint1="a" joint2="b"/><joint joint1="b" joint2="c"/>', "", "c"),
        ('<joint joint1="a" joint2="b"/><joint joint1="a" joint2="c"/>', "", "b"),
        ('<joint joint1="a" joint2="b"/><joint joint1="b" joint2="a"/>', "", "bc"),
        ('<joint joint1="b" polycoef=".4 0 0 0 0"/>', "", "ac"),
        ('<joint joint1="b" joint2="a" active="false"/>', "", "abc"),
        ('<joint joint1="b" joint2="a" polycoef="0 1 .2 0 0"/>', "", "abc"),
    ],
)
def test_joint_equalities_are_mimics(equalities: str, more: str, moving: str) -> None:
    model = chain(equalities, more)
    scene, data = Scene(model), mujoco.MjData(model)
    assert scene.robot.joint_names == tuple(moving)
    data.qpos = 0.5
    for _ in range(20):  # Newton's method on MuJoCo's own residuals
        mujoco.mj_forward(model, data)
        data.qpos -= np.linalg.pinv(data.efc_J.reshape(-1, 3)) @ data.efc_pos
    assert_same_poses(scene, data)


def test_the_actuated_tree_is_the_robot_and_a_door_is_an_object() -> None:
    model = model_of(
        '<body name="door" pos="1 0 0"><joint/><geom size=".05" pos="0 .7 0"/></body>'
        '<body name="arm"><joint name="j"/><geom size=".05" pos=".3 0 0"/></body>',
        '<tendon><fixed name="t"><joint joint="j" coef="1"/></fixed></tendon>'
        '<actuator><motor tendon="t"/></actuator>',
    )
    scene, data = Scene(model), mujoco.MjData(model)
    checker = cw.Checker(scene.robot, scene.world)
    assert list(scene.world) == ["door"] and scene.qpos_indices.tolist() == [1]
    assert checker.check([0.0])
    data.qpos[0] = np.pi / 2  # with no mj_forward
    scene.update(data)
    assert checker.check([0.0]).object == "door"
    scene.world.remove("door")
    scene.update(mujoco.MjData(model))
    assert not list(scene.world)
    assert list(Scene(model, bodies="door").world) == ["arm"]


def test_free_and_ball_joints_must_be_held() -> None:
    model = model_of(
        f'<body name="a"><freejoint name="base"/>{BALL}<body name="b" pos=".3 0 0">'
        f'<joint name="ball" type="ball" pos="0 .1 0"/>{BALL}<body name="c" pos=".3 0 0">'
        f'<joint name="j"/>{BALL}<body name="d" pos=".3 0 0"><joint name="k" ref=".1"/>{BALL}'
        "</body></body></body></body>"
    )
    with pytest.raises(cw.UnsupportedError, match="'base' is a free joint"):
        Scene(model)
    data = mujoco.MjData(model)
    data.qpos = [1, 2, 3, 0.6, 0, 0.8, 0, 0.5, 0.5, -0.5, 0.5, 0.7, 0.4]
    scene = Scene(model, held={"base": data.qpos[:7], "ball": data.qpos[7:11], "j": 0.7})
    assert scene.robot.joint_names == ("k",)
    assert_same_poses(scene, data)
    assert_same_poses(Scene(model, data, bodies="c"), data)
    scene.update(data)
    data.qpos[0] += 0.001
    with pytest.raises(cw.ArgumentError, match="the base of 'a' has moved"):
        scene.update(data)


@pytest.mark.parametrize(("kind", "value"), [("hinge", 0.7), ("slide", 0.7), ("ball", [1.0] * 4)])
def test_a_held_joint_that_moves_is_named(kind: str, value: Any) -> None:
    hand = f'<body pos=".3 0 0"><joint name="j" type="{kind}"/>{BALL}</body>'
    model = model_of(f"<body><joint/>{BALL}{hand}</body>")
    scene, data = Scene(model, held={"j": value}), mujoco.MjData(model)
    data.qpos[:] = 0.3
    data.qpos[1:] = -0.5 if kind == "ball" else value
    scene.update(data)
    for wrong in data.qpos[1] + 0.001, np.nan:
        data.qpos[1] = wrong
        with pytest.raises(cw.ArgumentError, match="joint 'j' is held"):
            scene.update(data)


def test_verdicts_state_hulls_and_what_is_left_out() -> None:
    scene = probe(
        '<geom type="mesh" mesh="m"/><geom name="decal" size="1" contype="0" conaffinity="0"/>',
        f'<asset><mesh name="m" vertex="{CLOUD}"/></asset>',
    )
    checker = pickle.loads(pickle.dumps(cw.Checker(scene.robot, scene.world.copy())))
    assert "These meshes are their convex hulls, as in MuJoCo: m." in checker.assumptions
    assert any("left out" in line and "decal" in line for line in checker.assumptions)


def test_what_cannot_be_proved_is_named(tmp_path: Path) -> None:
    cloth = '<flexcomp name="cloth" type="grid" count="2 2 1" spacing=".1 .1 .1" dim="2">'
    with pytest.raises(cw.UnsupportedError, match="flex 'cloth'"):
        probe(f'{cloth}<edge equality="true"/></flexcomp>')
    model = probe('<geom name="blob" size="1"/>').model
    model.geom("blob").type = int(mujoco.mjtGeom.mjGEOM_SDF)
    with pytest.raises(cw.UnsupportedError, match="'blob' is of type sdf"):
        Scene(model)
    with pytest.raises(cw.UnsupportedError, match="'rail' slides without limits"):
        Scene(model_of(f'<body><joint name="rail" type="slide"/>{BALL}</body>'))
    with pytest.raises(cw.NotFoundError, match="no body 'arm': it has world, a, b, c"):
        Scene(chain(""), bodies="arm")
    with pytest.raises(cw.ArgumentError, match="another model"):
        Scene(chain("")).update(mujoco.MjData(model))
    with pytest.raises(cw.FileError, match=r"none\.xml"):
        Scene(tmp_path / "none.xml")
    (tmp_path / "bad.xml").write_text("<mujoco>\n<worldbody>\n<gem/></worldbody></mujoco>")
    with pytest.raises(cw.FormatError, match=r"bad\.xml.*line 3"):
        Scene(tmp_path / "bad.xml")


def test_a_random_policy_collides_only_without_the_guard() -> None:
    example = runpy.run_path(str(EXAMPLES / "11_guarded_policy/guarded_policy.py"))
    bare, guarded, harmless, roomy = example["compare"](5000).values()
    assert bare.contacts > 100
    assert guarded.actions["stopped"] > 100 and guarded.travel > 3
    for run in guarded, harmless, roomy:
        assert run.contacts == run.actions["unproved"] == 0 and run.strayed < example["TRACKING"]
    assert roomy.actions["passed"] > 0.99 * 5000


def test_a_body_is_picked_whole_and_an_update_undoes_its_placing() -> None:
    model = model_of(
        '<body name="arm"><joint name="j"/><geom size=".02" pos=".4 0 0"/></body>'
        '<body name="pan" pos=".5 0 0"><freejoint/><geom size=".05"/>'
        '<geom size=".05" pos=".3 0 0"/></body>'
    )
    scene, data = Scene(model), mujoco.MjData(model)
    scene.update(data)
    scene.robot.pick(scene.world, "pan", "arm", [0]).place(scene.world, "pan", [np.pi / 2])
    assert scene.world["pan#2"].pose[:3] == pytest.approx([0, 0.8, 0])
    scene.update(data)
    assert [each.pose[0] for each in scene.world.objects.values()] == pytest.approx([0.5, 0.8])
