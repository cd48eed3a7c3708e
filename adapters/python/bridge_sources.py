"""Finds the code that an adapter runs, so that a resume and watch mode notice a change in it."""

from __future__ import annotations

import ast
import importlib.util
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path

STANDARD_LIBRARY = Path(sysconfig.get_path("stdlib")).resolve()
INSTALL_FOLDERS = {"site-packages", "dist-packages"}


def find_sources(file: Path, preloaded: set[str]) -> list[str]:
    """The files and folders of the top-level modules that the loaded adapter has imported, and of
    those that it may import later, inside a function."""
    names = {name.partition(".")[0] for name in set(sys.modules) - preloaded}
    names.update(imported_names(file))
    pending = list(names)
    sources: set[Path] = set()
    while pending:
        for path in locate(pending.pop()):
            if is_installed(path):
                sources.add(path)
            elif STANDARD_LIBRARY not in path.parents:
                sources.add(path)
                files = path.rglob("*.py") if path.is_dir() else [path]
                found = {name for own in files for name in imported_names(own)} - names
                names.update(found)
                pending.extend(found)
    return sorted(map(str, sources))


def is_installed(path: Path) -> bool:
    return not INSTALL_FOLDERS.isdisjoint(path.parts)


def locate(name: str) -> list[Path]:
    """Where a top-level module lies. It is not imported."""
    try:
        spec = importlib.util.find_spec(name)
    except (ImportError, ValueError, AttributeError):
        return []
    if spec is None:
        return []
    file = [spec.origin] if spec.origin and spec.has_location else []
    return [Path(place).resolve() for place in spec.submodule_search_locations or file]


def imported_names(file: Path) -> Iterator[str]:
    try:
        tree = ast.parse(file.read_bytes())
    except (OSError, SyntaxError, ValueError):
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and node.level == 0:
            yield node.module.partition(".")[0]
