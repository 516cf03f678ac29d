"""Running a user's Python file, to take a class from it."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import invalidate_caches
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from os import PathLike
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from core.errors import InputError, unknown
from core.files import read_text
from core.options import split_options
from core.own.errors import FAILURES, blame
from core.own.isolation import TURNS, printing_aside
from core.text import listing

PREFIX = "valuelab_own_"
_siblings: set[str] = set()  # the modules that users' files have imported from their own folders


def split_spec(text: str) -> tuple[str, str, dict[str, str]] | None:
    """The file, class and options of `hw.py:MyQ:alpha=0.2`. None if it names no Python file."""
    match = re.fullmatch(r"(.+?\.py)(?:[:：]([^:：]*)(?:[:：](.*))?)?", text.strip(), re.IGNORECASE)
    if match is None:
        return None
    file, name, rest = match.groups("")
    return file, name.strip(), split_options(text, rest)


def load_class(path: str | PathLike[str], name: str = "") -> type:
    """The class of this name in the file as it is now. With no name, the file's only agent."""
    module = load_module(path)
    classes = {key: value for key, value in vars(module).items() if isinstance(value, type)}
    if name in classes:
        return classes[name]
    if name in vars(module):
        raise InputError(f"In {path}, {name} is not a class. Name the class itself.")
    own = [key for key, cls in classes.items() if cls.__module__ == module.__name__]
    agents = [key for key in own if hasattr(classes[key], "learn")]
    if not own:
        raise InputError(f"{path} defines no class. An agent is a class with act and learn.")
    if name:
        raise unknown(f"class in {path}:", name, own)
    if len(choices := agents or own) > 1:
        raise InputError(f"{path} has {listing(choices)}. Name one, as in {path}:{choices[0]}.")
    return classes[choices[0]]


def loaded_modules() -> list[ModuleType]:
    """Those that came from users' files. Another process could not import them as they were."""
    names = [name for name in list(sys.modules) if name.startswith(PREFIX) or name in _siblings]
    return [sys.modules[name] for name in names]


def load_module(path: str | PathLike[str]) -> ModuleType:
    """Run the file afresh, and the files beside it that it imports. Its main block is not run."""
    source, file = read_text(path), Path(path).resolve()
    # Not the file's bare name, which may be that of a library, such as random.py.
    module = ModuleType(f"{PREFIX}{re.sub(r'[^0-9A-Za-z]', '_', file.stem)}")
    module.__file__ = str(file)
    with TURNS.mine(), _importing_from(file.parent), printing_aside():
        sys.modules[module.__name__] = module  # dataclasses and pickle look for it there
        try:
            exec(compile(source, file, "exec", dont_inherit=True), vars(module))
        except FAILURES as error:
            raise blame(error) from error
    return module


class _FreshLoader(SourceFileLoader):
    """Python's bytecode cache misses an edit of the same length within the same second."""

    def get_code(self, fullname: str) -> CodeType:
        return self.source_to_code(self.get_data(self.path), self.path)


class _SiblingFinder:
    """Finds modules as Python does, and takes note of those that come from the user's folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path)
        if spec is None or spec.origin is None or not isinstance(spec.loader, SourceFileLoader):
            return None
        base, top = self.folder.joinpath(*name.split(".")), name.partition(".")[0]
        if Path(spec.origin) not in (base.with_suffix(".py"), base / "__init__.py"):
            return None
        if top in ("core", "tui"):  # valuelab itself, when the file lies in its folder
            return None
        _siblings.add(name)
        spec.loader = _FreshLoader(name, spec.origin)
        return spec


@contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    while _siblings:
        sys.modules.pop(_siblings.pop(), None)
    invalidate_caches()
    # The folder comes first while the file loads, as it does for `python hw.py`. Then it stays
    # last, for imports inside methods, where it cannot hide a library that valuelab needs.
    finder = _SiblingFinder(folder)
    sys.path.insert(0, str(folder))
    sys.meta_path.insert(sys.meta_path.index(PathFinder), finder)
    try:
        yield
    finally:
        sys.meta_path.remove(finder)
        sys.path.remove(str(folder))
        if str(folder) not in sys.path:
            sys.path.append(str(folder))
