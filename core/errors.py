"""The one error that means "the input was wrong", and helpers that word it."""

import difflib
import sys
from collections.abc import Iterable
from importlib.util import find_spec
from itertools import islice

from core.language import listed, tr
from core.text import clipped

_EXTRAS = {"gym": "gymnasium", "pandas": "pandas", "plot": "matplotlib", "web": "textual_serve"}


class InputError(ValueError):
    """Bad input. The message names the cause and is fit to show to a user as it is."""


def unknown(kind: str, name: str, choices: Iterable[str]) -> InputError:
    """The error for a name that is not among the choices, with the nearest one.

    A `kind` that is a constant is a key of the catalogue. Pass any other through `tr`.
    """
    known = list(islice(choices, 5000))  # a suggestion is not worth a wait in a huge world
    name = clipped(name)
    folded = {choice.casefold(): choice for choice in known}
    said = tr("Unknown {kind} {name!r}. ", kind=tr(kind), name=name)
    if nearest := difflib.get_close_matches(name.casefold(), folded, n=1):
        return InputError(said + tr("Did you mean {name!r}?", name=folded[nearest[0]]))
    if not known:
        return InputError(said + tr("There are none here."))
    return InputError(said + tr("The choices are {names}.", names=listed(known, most=18)))


def require_extra(purpose: str, extra: str) -> None:
    """Call this before importing an optional library, to say how to install it if it is missing."""
    if find_spec(_EXTRAS[extra]) is None:
        raise InputError(
            tr(
                '{purpose} needs the extra {extra!r}. In the valuelab folder, install ".[{extra}]" '
                'with uv or pipx if you used those, or else: {python} -m pip install ".[{extra}]"',
                purpose=purpose,
                extra=extra,
                python=sys.executable,
            )
        )
