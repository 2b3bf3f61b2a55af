"""Libraries that only some features need."""

from __future__ import annotations

import importlib
from typing import Any


def need(module: str, extra: str, purpose: str) -> Any:
    """Imports a module of an optional library, or says how to get it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        library = module.partition(".")[0]
        if (error.name or "").partition(".")[0] != library:
            raise
        raise ModuleNotFoundError(
            f"{purpose} needs {library}, which is Clearway's extra {extra!r}: "
            f"run 'pip install {library}'",
            name=library,
        ) from None
