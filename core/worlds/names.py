"""The names in users' files, and notes about them."""

import re
import unicodedata
from collections.abc import Iterable

from core.errors import InputError
from core.language import tr

# What a terminal would obey, what would turn the rest of a line around, and what SVG forbids.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_LONGEST_NAME = 200


def checked_name(given: str | int) -> str:
    """A name that is safe to print. Accents that look the same are made the same."""
    name = unicodedata.normalize("NFC", str(given))
    if _CONTROL.search(name):
        raise InputError(
            tr("{name!r} holds a control character, which a name cannot.", name=name[:60])
        )
    name = name.strip()  # as a CSV cell is, so that saved experience reads back
    if not 0 < len(name) <= _LONGEST_NAME:
        raise InputError(tr("A name needs from 1 to {most:,} characters.", most=_LONGEST_NAME))
    return name


def remark(fault: str, names: Iterable[str]) -> list[str]:
    """A note on the parts of a file that have no effect, if there are any."""
    quoted = [repr(name) for name in names]
    return [tr("{what}: {names:list}.", what=fault, names=quoted)] if quoted else []
