"""The language of everything that users read. English is in the code, and is the catalogue's key.

The catalogue is the folder named for the language. Names that users type are never translated.
"""

import locale
import os
import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any

import core.text
from core.text import count, listing, short, term

LANGUAGES = ("en", "ja")
_chosen = "en"


def _of_the_locale() -> str:
    names = map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))
    name = next(filter(None, names), None) or locale.setlocale(locale.LC_CTYPE)
    return "ja" if name.lower().startswith(("ja_", "ja.", "japanese")) or name == "ja" else "en"


def use(language: str | None) -> None:
    """From now on, in every thread: one of LANGUAGES. None is the locale's language."""
    global _chosen
    _chosen = language or _of_the_locale()
    core.text.undefined = tr("none")


def current() -> str:
    return _chosen


def tr(english: str, /, **values: Any) -> str:
    """A whole sentence or label in the present language, with its values filled in.

    {x:short}, {x:term} and {x:signed} write a number, and {n:# step} gives "1 step" or "2 steps".
    {names:list} gives "a, b and c".
    Text that the catalogue lacks, such as the description of a user's world, stays as it is.
    """
    text = catalogue(_chosen).get(english, english)
    return _Numbers().format(text, **values) if values else text


def later(english: str) -> str:
    """Marks a constant for the catalogue. Pass it to `tr` where it is shown."""
    return english


def counted(n: int, noun: str) -> str:
    """'2 steps' in the present language. The catalogue's key is "{n:# step}"."""
    return tr("{n:# " + noun + "}", n=n)


def listed(names: Sequence[str], most: int = 8) -> str:
    """'1, 2 and 3' in the present language, or the first few names and a count of the rest."""
    if _chosen == "en":
        return listing(names, most)
    first = "、".join(names[:most])
    rest = len(names) - most
    return tr("{names} and {rest:,} more", names=first, rest=rest) if rest > 0 else first


@cache
def catalogue(language: str) -> dict[str, str]:
    files = sorted((Path(__file__).parent / language).glob("*.toml"))
    return {k: v for file in files for k, v in tomllib.loads(file.read_text("utf-8")).items()}


class _Numbers(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec.startswith("# "):
            return count(value, format_spec[2:])
        if format_spec == "list":
            return listed(value)
        if format_spec in ("short", "signed"):
            return short(value, sign=format_spec == "signed")
        return term(value) if format_spec == "term" else format(value, format_spec)
