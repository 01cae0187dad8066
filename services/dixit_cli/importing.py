"""Importing a library without the optional ones that it would pull in."""

import sys
from importlib import import_module


def import_without(library: str, optional: str) -> None:
    """`library` finds `optional` missing. Whoever needs that can still import it later."""
    if optional in sys.modules:
        import_module(library)
        return
    sys.modules[optional] = None  # type: ignore[assignment]
    try:
        import_module(library)
    finally:
        del sys.modules[optional]
