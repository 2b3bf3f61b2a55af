"""Expands xacro with its own library, and finds packages without ROS."""

from __future__ import annotations

import contextlib
import os
import shutil
import tempfile
import threading
import warnings
import weakref
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias
from xml.etree import ElementTree

from ._arrays import File, file_name, suffix
from ._errors import FileError, FormatError, LoadWarning
from ._extras import need

Mappings: TypeAlias = Mapping[str, str | float | bool | os.PathLike[str]]
Folders: TypeAlias = File | Sequence[File]

_turn = threading.Lock()  # xacro keeps its state in globals


def expand_xacro(
    file: File, mappings: Mappings | None = None, *, package_path: Folders | None = None
) -> str:
    """The text of the URDF or SRDF that a xacro file makes. It needs the extra `xacro`, and no ROS.

    `Robot.load` calls this itself. Save the text for the `clearway` command or another program.
    Xacro evaluates Python expressions, so expand only files that you trust.

    Args:
        mappings: The values of its arguments, by name.
        package_path: Folders in which `$(find PACKAGE)` is sought first, as `package://` is.
    """
    arguments = _Arguments(mappings)
    text = _expand(file, arguments, _search_path(file, package_path))
    arguments.warn_of_unused(file)
    return text


def expand_in_place(fields: dict[str, Any]) -> Copies | None:
    """Points the fields of a URDF to expanded copies, which last as long as the folder returned."""
    files = {key: os.fsdecode(fields[key]) for key in ("urdf_file", "srdf_file") if fields.get(key)}
    urdf, mappings = files.get("urdf_file", ""), fields.pop("mappings", None)
    wanted = [key for key, file in files.items() if suffix(file) == ".xacro"]
    if mappings is not None and "urdf_file" not in wanted:
        wanted.append("urdf_file")
    if not wanted:
        return None
    folders = _search_path(urdf, os.fsdecode(fields.get("package_path") or ""))
    arguments = _Arguments(mappings)
    texts = {key: _expand(files[key], arguments, folders) for key in wanted}
    arguments.warn_of_unused(urdf)
    copies = Copies()
    for key, text in texts.items():
        copy = Path(copies.name, f"{Path(files[key]).name}.{key.removesuffix('_file')}")
        copy.write_text(text, encoding="utf-8")
        fields[key] = file_name(copy)
    fields["package_path"] = b":".join(map(file_name, folders))
    return copies


class Copies:
    """A temporary folder, which goes once nothing refers to this."""

    def __init__(self) -> None:
        self.name = tempfile.mkdtemp(prefix="expanded-")
        weakref.finalize(self, shutil.rmtree, self.name, ignore_errors=True)


class _Arguments(dict[str, str]):
    """Mappings that note which of them xacro reads, since it ignores a misspelt one."""

    def __init__(self, mappings: Mappings | None) -> None:
        super().__init__()
        self.given = {
            name: str(value).lower() if isinstance(value, bool) else str(value)
            for name, value in (mappings or {}).items()
        }
        self.unused = set(self.given)

    def __contains__(self, name: object) -> bool:
        self.unused -= {name}
        return super().__contains__(name)

    def __getitem__(self, name: str) -> str:
        self.unused -= {name}
        return super().__getitem__(name)

    def reset(self) -> _Arguments:
        """Without the defaults that an earlier file added."""
        self.clear()
        self.update(self.given)
        return self

    def warn_of_unused(self, file: File) -> None:
        for name in sorted(self.unused):
            message = (
                f"{file} has no argument {name!r}: it has {', '.join(self._known()) or 'none'}"
            )
            warnings.warn(message, LoadWarning, stacklevel=3)

    def _known(self) -> list[str]:
        return sorted(self.keys() - self.unused)


def _search_path(file: File, package_path: Folders | None) -> list[Path]:
    """The folders in which the library would seek `package://` for a URDF in the file's place."""
    given = [package_path] if isinstance(package_path, str | os.PathLike) else package_path or []
    lists = [os.fspath(folder) for folder in given]
    lists += [os.environ.get(name, "") for name in ("ROS_PACKAGE_PATH", "AMENT_PREFIX_PATH")]
    folders = [Path(folder).absolute() for each in lists for folder in each.split(":") if folder]
    own = Path(file).parent.resolve()
    return [*folders, own, *own.parents]


def _manifest_name(folder: Path) -> str | None:
    try:
        return ElementTree.parse(folder / "package.xml").findtext("name", "").strip()
    except (OSError, ElementTree.ParseError):
        return None


def _find(package: str, folders: Sequence[Path]) -> str:
    for folder in folders:
        if _manifest_name(folder) == package:
            return str(folder)
        for place in folder / package, folder / "share" / package:
            if os.path.isdir(place):
                return str(place)
        if folder.name == package:
            return str(folder)
    raise FileError(f"the package {package!r} is not found: put its folder in package_path")


@contextlib.contextmanager
def _finding_in(folders: Sequence[Path]) -> Iterator[None]:
    """Has `$(find PACKAGE)` look there. Xacro has no option for it, and would ask ROS."""
    try:
        module = need("xacro.substitution_args", "xacro", "a xacro file")
    except ModuleNotFoundError:  # ROS 1's xacro, which asks roslaunch
        yield
        return
    theirs = module._eval_find
    module._eval_find = module._eval_dict["find"] = lambda package: _find(package, folders)
    try:
        yield
    finally:
        module._eval_find = module._eval_dict["find"] = theirs


def _expand(file: File, arguments: _Arguments, folders: Sequence[Path]) -> str:
    xacro = need("xacro", "xacro", "a xacro file")
    whole = Path(file).absolute()
    with _turn, _finding_in(folders):
        try:
            document = xacro.process_file(str(whole), mappings=arguments.reset())
        except Exception as error:
            raise _explained(error, file, xacro.filestack) from None
    for mesh in document.getElementsByTagName("mesh"):  # the text may be put in any folder
        name = mesh.getAttribute("filename").removeprefix("file://")
        if name and "://" not in name:
            mesh.setAttribute("filename", str(whole.parent / name))
    return str(document.toprettyxml(indent="  "))


def _explained(error: Any, file: File, includes: Sequence[str] | None) -> Exception:
    where = f"{file}, in {includes[-1]}" if includes and len(includes) > 1 else str(file)
    cause = error
    while getattr(cause, "exc", None) is not None:
        cause = cause.exc
    if isinstance(cause, OSError):
        return FileError(f"{where}: {cause}")
    if type(cause).__name__ == "ArgException":
        return FormatError(
            f"{where}: the argument {str(cause)!r} has no value: give it in mappings"
        )
    return FormatError(f"{where}: {error}")
