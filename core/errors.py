"""The one error that means "the input was wrong", and helpers that word it."""

import difflib
import sys
from collections.abc import Iterable, Sequence
from itertools import islice


class InputError(ValueError):
    """Bad input. The message names the cause and is fit to show to a user as it is."""


def listing(names: Sequence[str], most: int = 8) -> str:
    """'1, 2 and 3', or the first few names and a count of the rest."""
    comma = "; " if any("," in name for name in names[:most]) else ", "  # as in a grid's "0,1"
    if len(names) > most:
        return f"{comma.join(names[:most])} and {len(names) - most:,} more"
    return f"{comma.join(names[:-1])} and {names[-1]}" if len(names) > 1 else "".join(names)


def unknown(kind: str, name: str, choices: Iterable[str]) -> InputError:
    """The error for a name that is not among the choices, with the nearest one."""
    known = list(islice(choices, 5000))  # a suggestion is not worth a wait in a huge world
    name = name if len(name) <= 60 else f"{name[:60]}…"
    folded = {choice.casefold(): choice for choice in known}
    if nearest := difflib.get_close_matches(name.casefold(), folded, n=1):
        return InputError(f"Unknown {kind} {name!r}. Did you mean {folded[nearest[0]]!r}?")
    hint = f"The choices are {listing(known, most=18)}." if known else "There are none here."
    return InputError(f"Unknown {kind} {name!r}. {hint}")


def missing_extra(purpose: str, extra: str) -> InputError:
    """The error for a feature whose optional library is not installed."""
    return InputError(
        f'{purpose} needs the extra {extra!r}. In the valuelab folder, install ".[{extra}]" with '
        f'uv or pipx if you used those, or else: {sys.executable} -m pip install ".[{extra}]"'
    )
