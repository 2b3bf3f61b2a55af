"""The viewer, in a notebook or a file."""

from __future__ import annotations

import html
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from . import _core
from ._arrays import File, Floats, file_name
from ._errors import ArgumentError, FileError
from ._interrupt import interruptible

if TYPE_CHECKING:
    from ._checker import AnyMotion, Checker


class View:
    """The page of `clearway view`, which works offline. A notebook shows it as a cell's value.

    Attributes:
        html: The whole page.
        height: In a notebook, in pixels.
    """

    def __init__(self, page: str, height: int = 640) -> None:
        self.html, self.height = page, height

    def save_html(self, file: File) -> None:
        """Writes the page, for any browser."""
        try:
            Path(file).write_text(self.html, encoding="utf-8")
        except OSError as error:
            raise FileError(f"cannot write {file}: {error.strerror}") from None

    def _repr_html_(self) -> str:
        style = f"width: 100%; height: {self.height:d}px; border: 0"
        page = html.escape(self.html)
        return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe>'

    def __repr__(self) -> str:
        return "<View: a notebook shows it, and save_html(file) writes it for a browser>"


def view_of(checker: _core.Checker, motion: Floats | _core.Trajectory, subject: str) -> View:
    """The checker's world must be a copy of its own."""

    def make() -> str:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "page.html")
            if isinstance(motion, _core.Trajectory):
                _core.view_trajectory(checker, motion, subject, file_name(file))
            else:
                _core.view_path(checker, motion, subject, file_name(file))
            return file.read_text(encoding="utf-8")

    return View(interruptible(make))


class _Source(tuple["Checker", "AnyMotion | None"]):
    """A checker, and its motion if that is not the owner itself. It is left out of pickles."""

    __slots__ = ()

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple, ()


class Showable:
    """A checker's answer, which can be shown in its world."""

    __slots__ = ()

    def show(self) -> View:
        """As `Checker.show`, by the checker that gave this, in its world as that now is."""
        if not (source := getattr(self, "_source", None)):
            raise ArgumentError(
                "only what Checker.check (without movers), plan and time return can show itself, "
                "until it is pickled: use checker.show(motion)"
            )
        checker: Checker = source[0]
        return checker.show(self if source[1] is None else source[1])  # type: ignore[arg-type]


S = TypeVar("S", bound=Showable)


def given_by(checker: Checker, answer: S, motion: AnyMotion | None = None) -> S:
    """Lets an answer show itself, or the motion that it tells of."""
    object.__setattr__(answer, "_source", _Source((checker, motion)))
    return answer
