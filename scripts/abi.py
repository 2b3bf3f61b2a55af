#!/usr/bin/env python3
"""Records the ABI of the shared libraries, or compares it with the record of every release.

    scripts/abi.py check BUILD_FOLDER
    scripts/abi.py record BUILD_FOLDER tests/frozen/VERSION

The build needs debug information. A record is abidw's XML, cut down to what the public headers
declare and put in order, so it does not depend on the machine or on the build's options.
"""

import argparse
import copy
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, fromstring, parse, tostring

ROOT = Path(__file__).resolve().parent.parent
LIBRARIES = ("libclearway", "libclearway_io", "libclearway_planners")
NEEDLESS = ("mangled-name", "visibility", "binding", "access")


def public_structs() -> set[str]:
    headers = (ROOT / "include/clearway").glob("*.h")
    return {n for h in headers for n in re.findall(r"struct (\w+) \{", h.read_text())}


class Types:
    """Gathers the types that are reached, each with its spelling as its id."""

    def __init__(self, corpus: Element) -> None:
        self.given = {e.attrib["id"]: e for e in corpus.iterfind("abi-instr/*[@id]")}
        self.public = public_structs()
        self.kept: dict[str, Element] = {}

    def spell(self, type_id: str) -> str:
        node = self.given[type_id]
        inner = self.spell(node.attrib["type-id"]) if "type-id" in node.attrib else ""
        match node.tag:
            case "pointer-type-def":
                return inner + "*"
            case "qualified-type-def":
                return " ".join([inner, *(q for q, v in node.items() if v == "yes")])
            case "array-type-def":
                return inner + "".join(f"[{r.attrib['length']}]" for r in node)
            case "function-type":
                *given, result = (self.spell(p.attrib["type-id"]) for p in node)
                return f"{result}({', '.join(given)})"
            case "class-decl":
                return "struct " + node.attrib["name"]
            case "enum-decl":
                return "enum " + node.attrib["name"]
        return node.attrib["name"]

    def keep(self, type_id: str) -> str:
        spelling = self.spell(type_id)
        if spelling not in self.kept:
            node = self.given[type_id]
            if node.tag == "class-decl" and node.attrib["name"] not in self.public:
                flags = {"is-struct": "yes", "is-declaration-only": "yes"}
                node = Element(node.tag, {"name": node.attrib["name"], **flags})
            self.kept[spelling] = node  # a struct may point to itself
            self.kept[spelling] = self.tidy(node)
            self.kept[spelling].set("id", spelling)
        return spelling

    def tidy(self, node: Element) -> Element:
        tidied = copy.deepcopy(node)
        for part in tidied.iter():
            part.text = part.tail = None
            for name in (*NEEDLESS, "id"):
                part.attrib.pop(name, None)
            if "type-id" in part.attrib:
                part.set("type-id", self.keep(part.attrib["type-id"]))
        return tidied


def abi_of(library: Path) -> Element:
    options = ["--exported-interfaces-only", "--no-show-locs", "--no-parameter-names"]
    whole = fromstring(subprocess.check_output(["abidw", *options, library]))
    names = sorted(s.attrib["name"] for s in whole.iter("elf-symbol"))
    functions = {f.get("elf-symbol-id"): f for f in whole.iter("function-decl")}
    if missing := [name for name in names if name not in functions]:
        sys.exit(f"{library} has no debug information for a function {missing[0]}")

    corpus = Element(whole.tag, version="2.1", soname=whole.attrib["soname"])
    SubElement(corpus, "elf-function-symbols").extend(
        sorted(whole.iter("elf-symbol"), key=lambda s: s.attrib["name"])
    )
    types = Types(whole)
    declarations = [types.tidy(functions[name]) for name in names]
    unit = SubElement(corpus, "abi-instr", {"address-size": "64", "path": "public"})
    unit.extend([types.kept[spelling] for spelling in sorted(types.kept)])
    unit.extend(declarations)
    return corpus


def write(corpus: Element, file: Path) -> None:
    """One line for each symbol, type and function."""
    corpus.text = "\n"
    for group in corpus:
        group.text = group.tail = "\n"
        for item in group:
            item.tail = "\n"
    file.write_text(tostring(corpus, encoding="unicode") + "\n")


def drop_additions(corpus: Element, record: Element) -> None:
    """Takes out what a later version may append, so that any other change is left to show.

    abidiff's own suppressions would also hide every other change to the same type.
    """
    recorded = {e.attrib["id"]: e for e in record.iterfind("abi-instr/*[@id]")}
    for node in corpus.iterfind("abi-instr/*[@id]"):
        old = recorded.get(node.attrib["id"])
        if old is None:
            continue
        if old.find("data-member[1]/var-decl[@name='struct_size']") is not None:
            # A field in the old struct's padding stays: an older caller leaves it unset.
            size = int(old.attrib["size-in-bits"])
            node[:] = [m for m in node if int(m.attrib["layout-offset-in-bits"]) < size]
            node.set("size-in-bits", str(min(size, int(node.attrib["size-in-bits"]))))
        elif node.tag == "enum-decl" and node.attrib["name"] != "cw_verdict":
            node[:] = node[: len(old)]


def is_compatible(corpus: Element, record: Path) -> bool:
    corpus = copy.deepcopy(corpus)
    drop_additions(corpus, parse(record).getroot())
    with tempfile.TemporaryDirectory() as folder:
        current = Path(folder, record.name)
        write(corpus, current)
        # A change that abidiff calls harmless, such as a new name, breaks builds.
        options = ["--no-default-suppression", "--no-added-syms", "--harmless"]
        status = subprocess.run(["abidiff", *options, record, current], check=False)
    print(f"{record.relative_to(ROOT)}: {'BROKEN' if status.returncode else 'kept'}")
    return status.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("check").add_argument("build", type=Path)
    record = commands.add_parser("record")
    record.add_argument("build", type=Path)
    record.add_argument("folder", type=Path)
    arguments = parser.parse_args()

    kept = True
    for name in LIBRARIES:
        corpus = abi_of(arguments.build / "lib" / f"{name}.so")
        if arguments.command == "record":
            write(corpus, arguments.folder / f"{name}.abi")
            continue
        records = sorted(ROOT.glob(f"tests/frozen/*/{name}.abi"))
        if not records:
            sys.exit(f"tests/frozen has no record of {name}")
        for file in records:
            kept &= is_compatible(corpus, file)
    return 0 if kept else 1


if __name__ == "__main__":
    sys.exit(main())
