"""Whatever the manual links to or names exists."""

import functools
import re
import subprocess
from pathlib import Path

import pytest
from pages import PAGES, ROOT, name_of, prose

COMMANDS = ("check", "plan", "time", "info", "verify", "map", "view", "bench")
#: Options of other programs, and of the scripts.
OTHER_OPTIONS = (
    "--build --cflags --check --full-length --install --libs --no-tidy --once --prefix --quick "
    "--since --static"
)
every_page = pytest.mark.parametrize("page", PAGES, ids=name_of)


@functools.cache
def anchors(page: Path) -> set[str]:
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page: Path) -> list[tuple[Path, str]]:
    """The file and the anchor of each link within the repository."""
    found = re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", prose(page))
    return [((page.parent / file).resolve() if file else page, anchor) for file, anchor in found]


@every_page
def test_links_lead_somewhere(page: Path) -> None:
    broken = [
        f"{name_of(file)}#{anchor}"
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert not broken


def test_the_indexes_list_every_page_and_example() -> None:
    listed = {
        file for file, _ in links(ROOT / "docs/README.md") + links(ROOT / "examples/README.md")
    }
    programs = [
        each for each in ROOT.glob("examples/[0-9]*/*") if each.suffix in (".py", ".c", ".cpp")
    ]
    assert {*ROOT.glob("docs/*/*.md"), *programs} - listed == set()


@every_page
def test_files_exist(page: Path) -> None:
    folders = "src|tests|scripts|examples|planners|cuda|python|benchmarks|cmake|docs|\\.ci"
    named = re.findall(rf"`((?:{folders})/[a-z0-9_./-]*)[` ]", page.read_text())
    assert [name for name in named if not (ROOT / name).exists()] == []


def test_names_in_c_exist() -> None:
    headers = "".join(file.read_text() for file in ROOT.glob("include/clearway/*"))
    pages = [page for page in PAGES if page.parent.name != "internals"]
    named = {name for page in pages for name in re.findall(r"\b(?:cw|CW)_\w+", prose(page))}
    assert {name for name in named if name not in headers} == set()


def test_options_exist() -> None:
    option = re.compile(r"(?<![\w-])--[a-z][a-z-]+")
    helps = [subprocess.check_output(["clearway", name, "--help"], text=True) for name in COMMANDS]
    known = set(option.findall(" ".join([*helps, "--version", OTHER_OPTIONS])))
    pages = [page for page in PAGES if page.name != "performance.md"]  # it has the benchmarks' own
    assert {name for page in pages for name in option.findall(page.read_text())} - known == set()
