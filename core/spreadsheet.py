"""Names in CSV files: a spreadsheet must show them as text, and we must get them back."""

import re

_FORMULA = re.compile(r"""[\s'"=+\-@＝＋－＠]""")  # as the first character
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_ESCAPED = re.compile(r"\\x([0-9a-f]{2})")


def to_cell(name: str) -> str:
    """The name, behind an apostrophe if a spreadsheet would run it or a terminal obey it.

    Pass the result to `csv.writer`, which takes care of separators and quotes.
    """
    if not (_FORMULA.match(name) or _CONTROL.search(name)):
        return name
    return "'" + _CONTROL.sub(lambda c: f"\\x{ord(c[0]):02x}", name.replace("\\", r"\x5c"))


def from_cell(cell: str) -> str:
    """Undo `to_cell`. A cell that it cannot have written is returned as it is."""
    name = _ESCAPED.sub(lambda code: chr(int(code[1], 16)), cell[1:])
    return name if to_cell(name) == cell else cell
