"""TOML files that people write by hand, read into msgspec structs.

Every failure is a message that names the file, the place and the cause.
"""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from core import limits
from core.errors import InputError, unknown
from core.files import read_text
from core.language import later, tr
from core.options import plain

FORMAT = 1
LONGEST_TEXT = 3 * limits.STATES  # room for the largest map, with its walls and indentation
_BYTES_A_CHARACTER = 17  # at the peak, measured over reading a long table and solving it
Struct = TypeVar("Struct", bound=msgspec.Struct)

_KINDS = {
    "str": later("text in quotes"),
    "int": later("a whole number"),
    "float": later("a number"),
    "bool": later("true or false"),
    "array": later("a [list]"),
    "object": later("a {table}"),
}


@contextmanager
def at(place: object) -> Iterator[None]:
    """Put a place in front of any InputError raised inside. Places nest, the widest first."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def entry(number: int) -> str:
    """A place in a list."""
    return tr("entry {number}", number=number)


def read_toml(path: str | PathLike[str], shape: type[Struct]) -> Struct:
    """Read a file whose keys are the fields of `shape`, in any letter case, and `format`."""
    text = read_text(path)
    with at(path):
        data = _parse(text)
        for key in [key for key in data if _fold(key) == "format"]:
            _check_format(data.pop(key))
        return convert(data, shape)


def convert(data: object, shape: type[Struct]) -> Struct:
    """Check data against a struct. A table with free keys can be read an entry at a time so."""
    top = inspect.type_info(shape)
    assert isinstance(top, inspect.StructType)
    try:
        return msgspec.convert(_Keys(top).spelt(data, top, ""), shape)
    except msgspec.ValidationError as error:
        raise InputError(_reworded(str(error))) from None


def _parse(text: str) -> dict[str, Any]:
    # tomllib reads a long text slowly, so a map far past the limit is refused before it starts.
    longest = max(map(len, text.split('"""')[1::2]), default=0)
    limits.check("characters in one text", longest, LONGEST_TEXT)
    limits.check_memory("a file of this length", len(text) * _BYTES_A_CHARACTER)
    if re.search(r"[=\[,]\s*0[xob]\w{1000}", text):  # tomllib bounds only decimal numbers
        raise InputError("It holds a number too long to read.")
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(
            tr("This is not valid TOML. {error}.", error=error) + _hint(text, str(error))
        ) from None
    except (RecursionError, ValueError):
        raise InputError("It nests too deeply, or holds a number too long to read.") from None


def _hint(text: str, message: str) -> str:
    """The likely cause of a syntax error, judged from its line."""
    number = re.search(r"at line (\d+)", message)
    line = text.split("\n")[int(number[1]) - 1][:1000] if number else ""
    for pattern, hint in (
        (r"[“”‘’]", later(' Use straight quotes (") in place of curly ones.')),
        (r"\u00a0", later(" Retype the spaces on that line: one is a no-break space.")),
        (
            r"[　＝，｛｝［］＂]",
            later(" Spaces and punctuation outside quotes must be half-width."),
        ),
        (r"=\s*-?\d+,\d", later(" Write decimals with a point: 0.5.")),
        (r"=\s*-?\d+\s*/\s*\d", later(' Put a fraction in quotes: "1/3".')),
        (r"=\s*-?\.\d", later(" Write a digit before the point: 0.5.")),
        (r"=\s*(True|False|TRUE|FALSE)\b", later(" Write true and false in lower case.")),
        (r"=\s*(?!true|false)[^\W\d]", later(" Put names in quotes.")),
        (r"(^|[{,])\s*[^\x00-\x7f]+\s*=", later(" Put a key in quotes unless it is plain ASCII.")),
    ):
        if re.search(pattern, line):
            return tr(hint)
    return ""


def _check_format(given: object) -> None:
    if type(given) is int and given > FORMAT:
        raise InputError(
            tr(
                "It is in format {given}, and this valuelab reads only format {known}.",
                given=given,
                known=FORMAT,
            )
        )
    if type(given) is not int or given != FORMAT:
        raise InputError(f"format must be {FORMAT}, not {given!r:.40}.")


def _fold(key: str) -> str:
    return re.sub(r"[-\s]", "_", plain(key).casefold())


class _Keys:
    """Checks the keys of every table, since msgspec's own message suggests no spelling."""

    def __init__(self, top: inspect.StructType) -> None:
        self.top_level = {"format", *(field.encode_name for field in top.fields)}

    def spelt(self, data: Any, kind: inspect.Type, place: str) -> Any:
        """The data, with each key and each fixed word spelt as the struct has it."""
        for one in kind.types if isinstance(kind, inspect.UnionType) else (kind,):
            if isinstance(data, str) and isinstance(one, inspect.LiteralType):
                if _fold(data) not in one.values:
                    raise InputError(f"{place}{unknown('choice', data, map(str, one.values))}")
                return _fold(data)
            if isinstance(data, list) and isinstance(one, inspect.CollectionType):
                return [
                    self.spelt(item, one.item_type, f"{place}{entry(i)}: ")
                    for i, item in enumerate(data, 1)
                ]
            if isinstance(data, dict) and isinstance(one, inspect.DictType):
                return {
                    k: self.spelt(v, one.value_type, f"{place}{k!r:.60}: ") for k, v in data.items()
                }
            if isinstance(data, dict) and isinstance(one, inspect.StructType):
                return self._fields(data, one, place)
        return data

    def _fields(self, data: dict[str, Any], kind: inspect.StructType, place: str) -> Any:
        fields = {field.encode_name: field.type for field in kind.fields}
        result = {}
        for key, value in data.items():
            name = key if key in fields else _fold(key)
            if name in result:
                raise InputError(place + tr("The key {name!r} is given twice.", name=name))
            if name not in fields:
                if name in self.top_level:
                    raise InputError(
                        place + tr("{name} belongs at the top, above every [heading].", name=name)
                    )
                raise InputError(f"{place}{unknown('key', key, fields)}")
            result[name] = self.spelt(value, fields[name], f"{place}{name}: ")
        return result


def _reworded(message: str) -> str:
    """msgspec's "Expected `str`, got `int` - at `$.rows[0].to`", in a file's own terms."""
    cause, _, path = message.partition(" - at `$")
    steps = re.findall(r"\.(\w+)|\[(\d+)\]", path)
    place = "".join(f"{key or entry(int(i) + 1)}: " for key, i in steps)
    if missing := re.fullmatch(r"Object missing required field `(.*)`", cause):
        return place + tr("The key {name!r} is missing.", name=missing[1])
    if wrong := re.fullmatch(r"Expected `(.*)`, got `(.*)`", cause):
        wanted, found = map(_in_words, wrong.groups())
        return place + tr("Expected {wanted}, got {found}.", wanted=wanted, found=found)
    return f"{place}{cause}."


def _in_words(kinds: str) -> str:
    names = [name for name in kinds.split(" | ") if name != "null"]
    if "float" in names and "int" in names:
        names.remove("int")
    return tr(" or ").join(tr(_KINDS.get(name, f"a {name}")) for name in names)
