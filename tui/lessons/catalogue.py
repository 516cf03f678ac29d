"""The built-in lessons by name, title and subject, without setting any of them up."""

from typing import NamedTuple

from core.toml_files import read_toml
from tui.lessons import BUILT_IN, lesson_path
from tui.lessons.schema import LessonFile, versions


class Listed(NamedTuple):
    name: str
    title: str
    about: str = ""


def catalogue(language: str) -> list[Listed]:
    files = {name: read_toml(lesson_path(name), LessonFile) for name in BUILT_IN}
    return [
        Listed(name, versions(file.title)[language], versions(file.about)[language])
        for name, file in files.items()
    ]
