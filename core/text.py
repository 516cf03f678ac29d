"""Numbers as people read them. The screen, the trace and the tables all write them this way."""

import math
import unicodedata
from collections.abc import Sequence

undefined = "none"  # shown where no value exists. `core.language.use` translates it
SYMBOLS = {"alpha": "α", "epsilon": "ε", "lam": "λ", "gamma": "γ", "theta": "θ", "kappa": "κ"}


def fixed(x: float | None, places: int = 3, sign: bool = False) -> str:
    """For a column: 6.200, −∞. Very large and very small numbers keep their leading digits."""
    if x is None or math.isnan(x):
        return undefined
    if math.isinf(x):
        return "−∞" if x < 0 else "+∞"
    plus = "+" if sign else ""
    if abs(x) >= 1e7 or 1e-12 < abs(x) < 0.5 * 10.0**-places:
        return f"{x:{plus}.{2 if abs(x) > 1 else 0}e}".replace("e-0", "e-").replace("e+0", "e")
    return f"{x:{plus}z.{places if abs(x) < 1e4 else min(places, 1)}f}"


def short(x: float | None, places: int = 3, sign: bool = False) -> str:
    """For a sentence or a formula: 9.5, 10, 0.000213."""
    if x is not None and 1e-12 < abs(x) < 0.1:
        return f"{x:{'+' if sign else ''}.{places}g}".replace("e-0", "e-")
    text = fixed(x, places, sign)
    return text.rstrip("0").rstrip(".") if "." in text and "e" not in text else text


def setting(value: object) -> str:
    """A parameter or an option, with the digits that the user gave it."""
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:.6g}" if isinstance(value, float) else str(value)


def term(x: float) -> str:
    """A number that follows an operator: a negative one gets brackets."""
    text = short(x)
    return f"({text})" if text[0] in "-−" else text


def total(terms: Sequence[str], most: int = 6) -> str:
    """'a + b + c', with the middle of a long sum left out."""
    return " + ".join(terms if len(terms) <= most else [*terms[: most - 2], "…", terms[-1]])


def count(n: int, noun: str) -> str:
    return f"{n:,} {noun}{'' if n == 1 else 's'}"


def listing(names: Sequence[str], most: int = 8) -> str:
    """'1, 2 and 3', or the first few names and a count of the rest."""
    comma = "; " if any("," in name for name in names[:most]) else ", "  # as in a grid's "0,1"
    if len(names) > most:
        return f"{comma.join(names[:most])} and {len(names) - most:,} more"
    return f"{comma.join(names[:-1])} and {names[-1]}" if len(names) > 1 else "".join(names)


def exactly(value: object) -> str:
    """A setting as text that reads back as the very same value."""
    brief = setting(value)
    return repr(value) if isinstance(value, float) and float(brief) != value else brief


def tick_label(x: float) -> str:
    """0.01, 2.5, 40k, 3M."""
    for size, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if size <= abs(x) < 1e3 * size and len(f"{x / size:.10g}".lstrip("-")) <= 4:
            return f"{x / size:.10g}{suffix}"
    return f"{x:z.8g}".replace("e-0", "e-")


def clipped(text: str, most: int = 60) -> str:
    """A text of at most so many characters, with … where it is cut."""
    return text if len(text) <= most else f"{text[: most - 1]}…"


def printable(text: str) -> str:
    """A user's text with its control characters spelt out."""
    return "".join(c if c.isprintable() or c == "\u3000" else ascii(c)[1:-1] for c in text)


def columns_of(text: str) -> int:
    """Its width. A Japanese character takes two columns."""
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text)
