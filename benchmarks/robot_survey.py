#!/usr/bin/env python3
"""Tries the arms and humanoids of PyPI's example-robot-data as a new user would.

Each URDF is loaded unchanged, without its own SRDF. After one `clearway info --write-srdf`, a path
is planned from the free state that it names to a random free state, and checked. Prints a table.
"""

import argparse
import json
import math
import random
import resource
import subprocess
import sys
import tempfile
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
FAMILIES = [
    "alex",
    "baxter",
    "centauro",
    "g1",
    "human",
    "icub",
    "kinova",
    "panda",
    "pr2",
    "romeo",
]
FAMILIES += ["simple_humanoid", "so_arm", "talos", "tiago", "ur", "xarm", "z1"]
HEADINGS = ["URDF", "Joints", "Pairs", "Adjacent", "Always", "Never", "Undecided"]
HEADINGS += ["Touch at rest", "CPU s", "Then"]
GOALS = 400

Report = dict[str, Any]


def run(program: Path, *arguments: object) -> Report:
    command = [str(program), *map(str, arguments), "--json", "--threads", "1"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    report: Report = json.loads(done.stdout)
    return report


def draw_goal(info: Report, share: float, chance: random.Random) -> list[float]:
    """A `share` of the joints take any value in their range, and the rest stay."""
    goal = list(info["free_state"])
    for i in chance.sample(range(len(goal)), math.ceil(share * len(goal))):
        lower, upper = info["columns"][i]["lower"], info["columns"][i]["upper"]
        goal[i] = chance.uniform(
            *((-math.pi, math.pi) if lower is None else (lower, upper))
        )
    return goal


def named(info: Report, state: list[float]) -> str:
    return " ".join(
        f"{name}={value!r}" for name, value in zip(info["joints"], state, strict=True)
    )


def try_planning(program: Path, scene: list[object], info: Report, folder: Path) -> str:
    """Tries a free goal in which all joints move, then half, a quarter and an eighth of them."""
    if info["free_state"] is None:
        pairs = [
            "`{link}:{other_link}`".format(**pair) for pair in info["still_touching"]
        ]
        return f"no free state found: {', '.join(pairs)}"
    chance = random.Random(1)
    goals = [draw_goal(info, 0.5 ** (n // (GOALS // 4)), chance) for n in range(GOALS)]
    rows = [" ".join(map(repr, goal + goal)) for goal in goals]
    motions, path = folder / "goals.txt", folder / "out.path"
    motions.write_text(
        "\n".join(["# " + " ".join(2 * info["joints"]), *rows]), encoding="utf-8"
    )
    verdicts = run(program, "check", *scene, "--motions", motions)["verdicts"]
    start = info["free_state"]
    for first in range(0, GOALS, GOALS // 4):
        if "free" not in verdicts[first : first + GOALS // 4]:
            continue
        goal = goals[verdicts.index("free", first)]
        ends = ["--start", named(info, start), "--goal", named(info, goal)]
        if not run(
            program, "plan", *scene, *ends, "--seed", 1, "--time", 10, "-o", path
        )["solved"]:
            continue
        if set(run(program, "check", *scene, path)["verdicts"]) != {"free"}:
            return "the path is not free"
        moved = sum(a != b for a, b in zip(start, goal, strict=True))
        return "plans" if moved == len(goal) else f"plans for {moved} joints"
    return "no path"


def try_robot(program: Path, urdf: Path, folder: Path) -> list[object]:
    srdf = folder / "out.srdf"
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    info = run(program, "info", "--robot", urdf, "--write-srdf", srdf)
    seconds = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before
    if "error" in info:
        return [
            urdf.stem,
            *[""] * (len(HEADINGS) - 2),
            info["error"].removeprefix(f"{urdf}: "),
        ]
    kinds = [pair["kind"] for pair in info["pairs"]]
    counts = [
        kinds.count(kind) for kind in ("adjacent", "always", "never", "undecided")
    ]
    touching = sum(pair["touches"] for pair in info["pairs"])
    outcome = try_planning(program, ["--robot", urdf, "--srdf", srdf], info, folder)
    joints = len(info["joints"])
    return [urdf.stem, joints, len(kinds), *counts, touching, f"{seconds:.1f}", outcome]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "names", nargs="*", help="only these URDFs, without their extension"
    )
    parser.add_argument("--program", type=Path, default=ROOT / "build/bin/clearway")
    options = parser.parse_args()
    package = distribution("example-robot-data")
    robots = Path(
        str(package.locate_file("cmeel.prefix/share/example-robot-data/robots"))
    )
    urdfs = [
        urdf for name in FAMILIES for urdf in sorted(robots.glob(f"{name}_*/*/*.urdf"))
    ]
    urdfs = [urdf for urdf in urdfs if not options.names or urdf.stem in options.names]
    if not urdfs:
        sys.exit(f"there is no such URDF under {robots}")
    print("|", " | ".join(HEADINGS), "|\n" + "|---" * len(HEADINGS) + "|")
    for urdf in urdfs:
        with tempfile.TemporaryDirectory() as folder:
            row = try_robot(options.program, urdf, Path(folder))
        print("|", " | ".join(map(str, row)), "|", flush=True)


if __name__ == "__main__":
    main()
