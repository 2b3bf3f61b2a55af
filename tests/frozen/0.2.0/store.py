"""How 0.2.0 wrote stored/, from the scene of 0.1.0. No later version runs this again."""

import os
import pickle
import subprocess
import tempfile
from pathlib import Path

import clearway

os.chdir(Path(__file__).resolve().parent / "../0.1.0/scene")
STORED = Path("../../0.2.0/stored")

with tempfile.TemporaryDirectory() as folder:
    Path(folder, "poses").write_text("1 1 1 0 0 0 0 1\n1.1 1.02 1 0 0 0 0 1\n")
    Path(folder, "joints").write_text("1 1 0\n")
    camera = "frames --intrinsics 130,130,79.5,59.5 --depth-scale 1000 --voxel 0.25 --range 3"
    robot = "--robot arm.urdf --robot-clearance 0.5 --max-age 2"
    files = ["--poses", f"{folder}/poses", "--joints", f"{folder}/joints"]
    command = ["clearway", "map", *camera.split(), *robot.split(), "--base", "0.6 0.6 0.4", *files]
    subprocess.run([*command, "-o", STORED / "room.cwmap"], check=True)

arm = clearway.Robot.load("arm.urdf", srdf="arm.srdf", limits="../../0.2.0/limits.yaml")
checker = clearway.Checker(arm, clearway.World.load("post.yaml"), margin=0.01, self_margin=0.001)
roadmap = clearway.Roadmap(checker)
roadmap.grow(24, neighbours=6)
roadmap.save(STORED / "arm.roadmap")

trajectory = checker.time([[-1.0, 0, 0], [-1, 0.7, 0], [1, 0.7, 0], [1.0, 0, 0]], clearance=0.05)
trajectory.save(STORED / "over.yaml")
checker.prove(trajectory).save(STORED / "trajectory.proof")

block = clearway.Robot.load("block.obj")
wall = clearway.World.load("wall.obj")
round_it = block.load_path("round.path")
clearway.Checker(block, wall, margin=0.01).prove(round_it).save(STORED / "rigid.proof")

room = clearway.Map.load(STORED / "room.cwmap")
wall.add("cloud", clearway.Shape.points([[0, 3, 0], [0, 4, 0]], 0.125))
wall.add("ball", clearway.Shape.sphere(0.1), [0, -3, 0])
wall.add("room", room.snapshot(unknown_free=True, time=2), [0, 0, 5])
holding = arm.attach("load", clearway.Shape.sphere(0.1), "finger", [0.2, 0, 0])
objects = {
    "arm": holding.rest("load", "post").with_tracking(0.001),
    "block": block,
    "wall": wall,
    "checker": checker,
    "trajectory": trajectory,
    "map": room,
}
(STORED / "objects.pickle").write_bytes(pickle.dumps(objects))
