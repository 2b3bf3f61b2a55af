#!/usr/bin/env python3
"""Runs clang-tidy for scripts/lint: in parallel, and once on each source.

    scripts/tidy.py BUILD_FOLDER JOBS FILE...

A header is checked through the nearest source that includes it. Clang cannot parse a
CUDA toolkit newer than itself, so .cu files are left to nvcc's warnings. The
mathematics in them comes from headers that the C files include too.

A source that has passed is not checked again until it, a header that it includes, its
flags, the checks or clang-tidy change. The record is in ~/.cache/clearway/tidy.
"""

import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

from check_includes import ROOT, includes, read_sources

Flags = dict[str, list[str]]

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
PASSED = CACHE / "clearway" / "tidy"


def compiler_flags(build: str) -> Flags:
    """Returns the flags of each C and C++ source, for the first target that has it."""
    flags: Flags = {}
    for entry in json.loads(Path(build, "compile_commands.json").read_text()):
        file = os.path.relpath(Path(entry["file"]).resolve(), ROOT)
        if file.endswith((".c", ".cpp")) and file not in flags:
            words = shlex.split(entry["command"])
            flags[file] = [w for w in words[1 : words.index("-o")] if w != "-Werror"]

    # The examples are projects of their own, so the build lacks commands for most.
    query = ["pkg-config", "--cflags-only-I", "eigen3", "ompl"]
    ompl = subprocess.check_output(query, text=True).replace("-I/", "-isystem/").split()
    for pattern, own in ("*.c", ["-std=c11"]), ("*.cpp", ["-std=c++17", *ompl]):
        for example in (ROOT / "examples").rglob(pattern):
            flags[os.path.relpath(example, ROOT)] = [*own, f"-I{ROOT}/include"]
    return flags


def covering_sources(files: set[str], flags: Flags) -> set[str]:
    sources = read_sources(
        "include", "src", "planners", "tests", "benchmarks", "examples"
    )
    includers: dict[str, set[str]] = {}
    for file in sources:
        for _, header in includes(file, sources):
            includers.setdefault(header, set()).add(file)

    chosen = files & flags.keys()
    for header in sorted(files & includers.keys()):
        users = [header]
        for user in users:  # breadth first
            users += sorted(includers.get(user, set()) - set(users))
        if chosen.isdisjoint(users):
            chosen.update([user for user in users if user in flags][:1])
    return chosen


@cache
def digest(file: str) -> str:
    return hashlib.sha256(Path(file).read_bytes()).hexdigest()


def fingerprint(file: str, flags: list[str], version: str) -> str | None:
    """Hashes all that a verdict depends on, less the place of the checkout."""
    command = ["cc", "-M", "-MT", "source", str(ROOT / file), *flags]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    if run.returncode != 0:
        return None
    read = shlex.split(run.stdout.replace("\\\n", " "))[1:]
    read += [__file__, str(ROOT / ".clang-tidy")]
    facts = repr([version, flags, [(name, digest(name)) for name in read]])
    return hashlib.sha256(facts.replace(str(ROOT), "").encode()).hexdigest()


def main(build: str, jobs: str, *files: str) -> int:
    flags = compiler_flags(build)
    version = digest(shutil.which("clang-tidy") or "clang-tidy")
    PASSED.mkdir(parents=True, exist_ok=True)
    unchanged: list[str] = []

    def tidy(file: str) -> bool:
        key = fingerprint(file, flags[file], version)
        if key and (PASSED / key).exists():
            unchanged.append(file)
            return True
        command = ["clang-tidy", "--quiet", str(ROOT / file), "--", *flags[file]]
        run = subprocess.run(command, capture_output=True, text=True, check=False)
        notes = re.sub(r"(?m)^\d+ warnings? generated\.\n", "", run.stderr)
        print(run.stdout + notes, end="", flush=True)
        if key and run.returncode == 0:
            (PASSED / key).touch()
        return run.returncode == 0

    # C++ is the slowest, so it goes first and leaves no core idle at the end.
    chosen = covering_sources(set(files), flags)
    order = sorted(chosen, key=lambda file: (file.endswith(".c"), file))
    with ThreadPoolExecutor(int(jobs)) as pool:
        failures = list(pool.map(tidy, order)).count(False)
    print(f"{len(order)} sources, {len(unchanged)} unchanged, {failures} with findings")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
