"""Runs the examples in Python, runs the manual's Python and commands, and compiles its C."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from pages import ROOT, blocks, name_of, pages_with

HERE = Path(__file__).parent
#: Each example in Python, and a pattern for what it prints.
PRINTS = {
    "arm.py": "straight: blocked.*'forearm' touches 'post'.*planned: free",
    "trajectory.py": "reach.yaml is proved",
    "pick_and_place.py": "the jaws open.*motion.yaml is a trajectory",
    "guard.py": "stopped.*'screen'.*is at -1.00",
    "batch.py": r"8\d\d\d of 10000 motions are free",
    "rigid.py": "by hall.obj.*planned: free",
    "own_rrt.py": r"^-2 -1 0\n.*\n2.0 1.0 0.0$",
    "depth_map.py": "frame: blocked.*past the crate: free.*crate: blocked.*view: blocked.*unknown",
    "wrist_camera.py": "into the shelf: solved.*has not seen: not solved",
    "data_set.py": r"^([1-9]\d) of 40 have a trajectory, and \1 check as free",
    "guarded_policy.py": "any move: 0 ticks with a contact",
}
ARGUMENTS = {"guarded_policy.py": ["500"]}


@pytest.fixture(autouse=True)
def scratch(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    """A folder that serves both as the repository's root and as examples/scenes."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    shutil.copytree(ROOT / "examples/scenes", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def run(*command: str, script: str = "") -> str:
    done = subprocess.run(
        command, input=script, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    assert done.returncode == 0, done.stdout
    return done.stdout


@pytest.mark.parametrize("example", sorted(ROOT.glob("examples/*/*.py")), ids=name_of)
def test_example(example: Path) -> None:
    printed = run(sys.executable, name_of(example), *ARGUMENTS.get(example.name, []))
    assert re.search(PRINTS[example.name], printed, re.DOTALL), printed


@pytest.mark.parametrize("page", pages_with("python"), ids=name_of)
def test_python_runs(page: Path) -> None:
    """The blocks of a page are one program, which follows any before_PAGE.py."""
    given = HERE / f"before_{page.stem.replace('-', '_')}.py"
    program = f"exec({given.read_text()!r})\n" if given.exists() else ""
    for block in blocks(page, "python"):
        program += "\n" * (block.line - 1 - program.count("\n")) + block.code
    Path("page.py").write_text(program)
    run(sys.executable, "page.py")


@pytest.mark.parametrize("page", pages_with("c"), ids=name_of)
def test_c_compiles(page: Path) -> None:
    headers = [*sorted(ROOT.glob("include/clearway/*.h")), HERE / "context.h"]
    source = "".join(f'#include "{header}"\n' for header in headers)
    for block in blocks(page, "c"):
        code = f'#line {block.line} "{name_of(page)}"\n{block.code}'
        source += code if "int main(" in code else f"int line_{block.line}(void) {{\n{code}}}\n"
    flags = ["-std=c11", "-Wpedantic", "-Werror", "-fsyntax-only", "-xc", f"-I{ROOT}/include"]
    run(os.environ.get("CC", "cc"), *flags, "-", script=source)


def without_numbers(text: str) -> list[str]:
    """Its lines, less what may differ between machines: numbers, and the rows of a planned path."""
    lines = re.sub(r"-?\d[\d.]*(e-?\d+)?", "#", text).splitlines()
    return [line for line in lines if line.strip("# ")]


@pytest.mark.parametrize("page", pages_with("console"), ids=name_of)
def test_commands_print_what_is_shown(page: Path) -> None:
    """Files come from blocks after "Save this as", and from what `cat` is shown to print."""
    script = shown = ""
    for block in blocks(page, "console", "text", "yaml"):
        if name := re.search(r"[Ss]ave\s[^`]*\sas\s`(.+?)`", block.lead):
            Path(name[1]).write_text(block.code)
        for command, output in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", block.code, re.MULTILINE):
            if command.startswith("cat "):
                script += f"[ -e {command[4:]} ] || cat >{command[4:]} <<'END'\n{output}END\n"
            script += f"{command} </dev/null\n"
            shown += output
    assert without_numbers(run("bash", script=script + "true")) == without_numbers(shown)
