"""Xacro files, in a workspace without ROS."""

import gc
import sys
from pathlib import Path

import pytest

import clearway as cw

XMLNS = 'xmlns:xacro="http://www.ros.org/wiki/xacro"'
TRIANGLE = "v 0 0 0\nv {0} 0 0\nv 0 {0} 0\nf 1 2 3\n"
FILES = {
    "parts-main/package.xml": "<package><name>parts</name></package>",
    "parts-main/meshes/bar.obj": TRIANGLE.format(0.25),
    "parts-main/link.xacro": f"""<robot {XMLNS}>
      <xacro:macro name="part" params="name mesh">
        <link name="${{name}}">
          <collision><geometry><mesh filename="${{mesh}}"/></geometry></collision>
        </link>
      </xacro:macro></robot>""",
    "cell/urdf/foot.obj": TRIANGLE.format(0.5),
    "cell/urdf/arm.urdf.xacro": f"""<robot name="arm" {XMLNS}>
      <xacro:arg name="height" default="1"/> <xacro:arg name="slides" default="false"/>
      <xacro:include filename="$(find parts)/link.xacro"/>
      <xacro:part name="base" mesh="foot.obj"/>
      <xacro:part name="bar" mesh="package://parts/meshes/bar.obj"/>
      <xacro:property name="slides" value="$(arg slides)"/>
      <joint name="j" type="${{'prismatic' if slides else 'revolute'}}">
        <parent link="base"/><child link="bar"/><origin xyz="0 0 ${{2 * $(arg height)}}"/>
        <limit lower="-1" upper="1" velocity="1" effort="1"/>
      </joint></robot>""",
    "cell/arm.srdf.xacro": f"""<robot name="arm" {XMLNS}>
      <group name="$(arg group)"><joint name="j"/></group></robot>""",
}


@pytest.fixture
def file(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.setenv("ROS_PACKAGE_PATH", str(tmp_path / "parts-main"))
    return tmp_path / "cell/urdf/arm.urdf.xacro"


def test_mappings_packages_and_relative_meshes(file: Path) -> None:
    robot = cw.Robot.load(file, mappings={"height": 0.75, "slides": True})
    assert robot.links["bar"].kind == "prismatic"
    assert robot.link_pose([0], "bar")[2] == 1.5
    sizes = [cw.Part(*link.parts[0]).shape.bounds[1, 0] for link in robot.links.values()]  # type: ignore[misc]
    assert sizes == pytest.approx([0.5, 0.25], abs=1e-4)
    assert cw.Scene.load(file).robot.link_pose([0], "bar")[2] == 2


def test_where_packages_are_sought(file: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.delenv("ROS_PACKAGE_PATH")
    with pytest.raises(cw.FileError, match="package 'parts' is not found"):
        cw.Robot.load(file)
    package = file.parents[2] / "parts-main"
    assert cw.Robot.load(file, package_path=package).dof == 1
    package.rename(package.with_name("parts"))
    monkeypatch.chdir(file.parent)
    assert cw.Robot.load(file.name).dof == 1


def test_an_srdf_shares_the_mappings(file: Path) -> None:
    srdf = file.parents[1] / "arm.srdf.xacro"
    assert cw.Robot.load(file, srdf=srdf, group="g", mappings={"group": "g"}).dof == 1
    with pytest.raises(cw.FormatError, match=r"arm\.srdf\.xacro: the argument 'group' has no"):
        cw.Robot.load(file, srdf=srdf)


def test_a_misspelt_argument_is_told_of(file: Path) -> None:
    with pytest.warns(cw.LoadWarning, match="no argument 'hieght': it has height, slides"):
        cw.Robot.load(file, mappings={"hieght": 2})


def test_the_text_loads_from_another_folder(file: Path, tmp_path: Path) -> None:
    (tmp_path / "out.urdf").write_text(cw.expand_xacro(file, {"height": 3}))
    assert cw.Robot.load(tmp_path / "out.urdf").link_pose([0], "bar")[2] == 6


def test_an_error_names_the_include_and_nothing_is_left(
    file: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(scratch))
    cw.Robot.load(file)
    gc.collect()
    assert not list(scratch.iterdir())
    (tmp_path / "parts-main/link.xacro").write_text("<robot>\n<oops></robot>")
    with pytest.raises(cw.FormatError, match=r"in .*link\.xacro: mismatched tag: line 2"):
        cw.Robot.load(file)


def test_the_missing_extra_is_named(file: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setitem(sys.modules, "xacro", None)
    with pytest.raises(ImportError, match="extra 'xacro': run 'pip install xacro'"):
        cw.Robot.load(file)
