#!/usr/bin/env python3
"""Writes docs/reference/api.md from the public headers.

A header is read as paragraphs between blank lines. A comment at the left margin becomes prose, and
the declarations under it become a block of code.
"""

import argparse
import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs/reference/api.md"

INTRODUCTION = """\
# C API

This page is generated from `include/clearway/` by `scripts/api_reference.py`, so edit the headers
and not the page. [Using the C library](../guides/library.md) is the place to start, and the C++
adapter has [its own guide](../guides/ompl.md). `base.h` states the conventions of every call."""

SCAFFOLDING = re.compile(
    r"^(#ifdef __cplusplus\n(?s:.*?)#endif"
    r"|#(ifndef|define) CLEARWAY_\w+|#endif|#define CW_API .*"
    r"|CW_(BEGIN|END)_DECLS|/\* clang-format \w+ \*/)$\n",
    re.MULTILINE,
)
INCLUDE = re.compile(r"^#include <(.*)>\n", re.MULTILINE)
COMMENT = re.compile(r"^/\*(.*?)\*/\n", re.MULTILINE | re.DOTALL)
# A function, a callback, a type with a body, or an opaque type.
NAME = re.compile(
    r"^(?:CW_API [^(]*?(\w+)\(|typedef \w+ \(\*(\w+)\)|\} (\w+);|typedef struct \w+ (\w+);)",
    re.MULTILINE,
)
# What is code already, a page of the manual, or a word that Markdown should show as code.
MARKUP = re.compile(
    r"`[^`]*`|docs/([\w/-]+\.md)|(<[\w/.]+>|\*\w+|\b(?:cw|CW)_[\w*]*(?:\.\w+)*(?:\(\))?|\B\*\B)"
)


def mark_up(match: re.Match[str]) -> str:
    page, word = match.groups()
    if page:
        return f"[{page}](../{page})"
    return f"`{word}`" if word else match[0]


def prose(comment: str) -> str:
    """A comment as Markdown. Its indented lines are formulas or code, and stay as they are."""
    lines = [re.sub(r"^ \*? ?", "", line) for line in comment.rstrip().split("\n")]
    return "\n".join(
        line if line.startswith("    ") else MARKUP.sub(mark_up, line) for line in lines
    )


def paragraph(text: str) -> Iterator[str]:
    """The heading, the code and the prose of one paragraph of a header."""
    code = COMMENT.sub("", text).strip()
    if names := ["".join(groups) for groups in NAME.findall(code)]:
        yield "### " + ", ".join(f"`{name}`" for name in names)
    if code:
        yield f"```c\n{code.replace('CW_API ', '')}\n```"
    yield from map(prose, COMMENT.findall(text))


def link(header: str) -> str:
    return f"[`{header}`](#{header.replace('.', '')})"


def section(header: Path) -> Iterator[str]:
    text = SCAFFOLDING.sub("", header.read_text(encoding="utf-8"))
    opening = COMMENT.match(text)
    if not opening:
        sys.exit(f"{header}: a public header must start with a comment")
    yield f"## `{header.name}`"
    yield prose(opening[1])
    included = [
        Path(name).name
        for name in INCLUDE.findall(text)
        if name.startswith("clearway/")
    ]
    if included:
        yield f"It includes {', '.join(map(link, included))}."
    for part in INCLUDE.sub("", text[opening.end() :]).split("\n\n"):
        yield from paragraph(align(part) + "\n")


def align(text: str) -> str:
    """Keeps a function's continued lines under its bracket once `CW_API ` is taken away."""
    return re.sub(
        r"^CW_API [^;]*;",
        lambda function: function[0].replace("\n" + " " * len("CW_API "), "\n"),
        text,
        flags=re.MULTILINE,
    )


def page() -> str:
    folder = ROOT / "include/clearway"
    headers = sorted(
        folder.glob("*.h"), key=lambda header: (header.name != "base.h", header.name)
    )
    parts = [INTRODUCTION, "\n".join(f"- {link(header.name)}" for header in headers)]
    parts += [part for header in headers for part in section(header)]
    return "\n\n".join(parts) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--check", action="store_true", help="fail if the page is out of date"
    )
    if not parser.parse_args().check:
        PAGE.write_text(page(), encoding="utf-8")
    elif not PAGE.exists() or PAGE.read_text(encoding="utf-8") != page():
        sys.exit(
            f"{PAGE.relative_to(ROOT)} is out of date: run scripts/api_reference.py"
        )


if __name__ == "__main__":
    main()
