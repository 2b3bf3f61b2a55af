#!/usr/bin/env python3
"""Holds each folder to the folders that it may use, and prints FILE:LINE for each breach.

    scripts/check_includes.py

Any file may include the public headers. `python3 -m doctest` runs the examples below.
"""

import posixpath
import re
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SUFFIXES = {".c", ".h", ".cpp", ".hpp", ".cu", ".cuh"}

# The folders of src/. Each uses only itself and those before it.
LAYERS = ["base", "math", "sweep", "shape", "motion", "model", "collide"]
LAYERS += ["guard", "guess", "perception", "proof", "io", "cli"]
VERIFIER = "src/proof/verify/"

# These use less, besides themselves. The model's headers include the kernels' headers,
# so io/ does without them too.
RESTRICTED = {
    "include/": [],
    VERIFIER: ["src/base/"],
    "src/io/": ["src/base/", "src/math/"],
    "planners/": ["src/base/", "src/math/"],
}

INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*["<]([^">]+)', re.MULTILINE)
DEFINITION = re.compile(r"^(?!static)\w[\w *]*\b(cw_\w+)\([^;{]*\{", re.MULTILINE)
NAME_OR_COMMENT = re.compile(r"/\*.*?\*/|//[^\n]*|\b(cw_\w+)", re.DOTALL)

Sources = Mapping[str, str]  # the text of each file, by its path in the checkout


def read_sources(*folders: str) -> Sources:
    return {
        file.relative_to(ROOT).as_posix(): file.read_text(encoding="utf-8")
        for folder in folders
        for file in sorted((ROOT / folder).rglob("*"))
        if file.suffix in SUFFIXES
    }


def line_of(match: re.Match[str]) -> int:
    return match.string.count("\n", 0, match.start()) + 1


def includes(file: str, sources: Sources) -> Iterator[tuple[int, str]]:
    """Yields the line and the path of each of our own files that `file` includes."""
    for match in INCLUDE.finditer(sources[file]):
        for folder in posixpath.dirname(file), "include", "src", "tests", "":
            header = posixpath.normpath(posixpath.join(folder, match[1]))
            if header in sources:
                yield line_of(match), header
                break


def usable_folders(file: str) -> list[str]:
    for folder, others in RESTRICTED.items():
        if file.startswith(folder):
            return [folder, *others]
    top, layer = file.split("/")[:2]
    if layer not in LAYERS:
        return []
    tops = ["src", "cuda"] if top == "cuda" else ["src"]
    return [f"{t}/{name}/" for t in tops for name in LAYERS[: LAYERS.index(layer) + 1]]


def may_include(file: str, header: str) -> bool:
    """
    >>> may_include("src/collide/a.c", "src/shape/a.h")
    True
    >>> may_include("src/shape/a.c", "src/collide/a.h")
    False
    >>> may_include("src/proof/verify/a.c", "src/math/a.h")
    False
    >>> may_include("src/proof/record/a.c", "src/proof/verify/a.h")
    False
    >>> may_include("src/io/a.c", "src/sweep/a.h")
    False
    >>> may_include("planners/rrt/a.c", "src/motion/a.h")
    False
    >>> may_include("cuda/sweep/a.cu", "src/collide/a.h")
    False
    >>> may_include("src/cli/a.c", "cuda/base/a.cuh")
    False
    """
    if header.startswith(VERIFIER):
        return file.startswith((VERIFIER, "src/cli/"))
    return header.startswith(("include/", *usable_folders(file)))


def breaches(sources: Sources) -> Iterator[str]:
    """The host calls into cuda/, which calls back only into base/.

    >>> print(*breaches({"src/math/a.c": '#include "../io/b.h"', "src/io/b.h": ""}))
    src/math/a.c:1: may not include src/io/b.h
    >>> print(*breaches({"cuda/io/a.cu": "cw_f();", "src/io/b.c": "int cw_f(void) {}"}))
    cuda/io/a.cu:1: calls back to cw_f, in src/io/b.c
    >>> print(*breaches({"src/new/a.c": ""}))
    src/new/a.c:1: its folder is not among the LAYERS of scripts/check_includes.py
    """
    host_functions = {
        name: file
        for file, text in sources.items()
        if file.endswith(".c") and not file.startswith("src/base/")
        for name in DEFINITION.findall(text)
    }
    for file, text in sources.items():
        if not usable_folders(file):
            yield f"{file}:1: its folder is not among the LAYERS of scripts/check_includes.py"
            continue
        for line, header in includes(file, sources):
            if not may_include(file, header):
                yield f"{file}:{line}: may not include {header}"
        if file.startswith("cuda/"):
            for use in NAME_OR_COMMENT.finditer(text):
                if home := host_functions.get(use[1]):
                    yield f"{file}:{line_of(use)}: calls back to {use[1]}, in {home}"


if __name__ == "__main__":
    found = breaches(read_sources("include", "src", "cuda", "planners"))
    sys.exit("\n".join(found) or None)
