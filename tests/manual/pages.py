"""Finds the manual's pages, and the blocks of code in them."""

import re
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("examples/*.md")])
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


class Block(NamedTuple):
    language: str
    code: str
    line: int  # of the page, on which the code begins
    lead: str  # the paragraph before it


def name_of(file: Path) -> str:
    return str(file.relative_to(ROOT))


def blocks(page: Path, *languages: str) -> list[Block]:
    """Those in any of the languages. The API reference only quotes the headers, and has none."""
    text, found = "" if page.name == "api.md" else page.read_text(), []
    for match in FENCE.finditer(text):
        before = text[: match.start()]
        lead = before.rstrip().rpartition("\n\n")[2]
        found.append(Block(match[1], match[2], before.count("\n") + 2, lead))
    return [block for block in found if block.language in languages]


def pages_with(language: str) -> list[Path]:
    return [page for page in PAGES if blocks(page, language)]


def prose(page: Path) -> str:
    return FENCE.sub("", page.read_text())
