"""ASCII for every symbol that we draw, for terminals and fonts that have nothing else."""

import sys
import unicodedata

# Spelt out where there is room, since a lone "a" for α would read as an action.
WORDS = {
    "α": "alpha", "γ": "gamma", "ε": "eps", "δ": "delta", "λ": "lambda", "π": "pi", "θ": "theta",
    "μ": "mu", "β": "beta", "Δ": "Delta", "Σ": "sum", "∞": "inf", "√": "sqrt", "←": "<-",
    "→": "->", "…": "...", "≈": "~", "≤": "<=", "≥": ">=", "±": "+/-", "²": "^2", "∇": "grad ",
    "ρ": "rho", "σ": "sigma", "κ": "kappa", "τ": "tau", "Π": "prod",
    "\u0302": "^",  # the hat of an estimate
}  # fmt: skip

_LOOKALIKES = {
    "-": "−–—─━╌┄╴╶╺╸▔", "|": "│┃┆╎╵╷╻╹▏▎▍▕↕", "+": "┌┐└┘╭╮╰╯├┤┬┴┼┏┓┗┛╔╗╚╝┷┯╧╤┸┰✛┣┫╋┻", "=": "═≡",
    "#": "║█▉▊▋▌▐▓▒■▘▝▖▗▞▚▛▜▙▟",
    "'": "′’‘▀", '"': "“”", "*": "×•◆★✓", "@": "●", "o": "○◦◇°", ".": "·░▁▪",
    "<": "←◀◄‹", ">": "→⇒➔➜⟶▶►›▸", "^": "↑▲", "v": "↓▼", "x": "✗", "~": "≈↺↔",
    "/": "⁄╱↗↙", "\\": "╲↖↘",
    "_": "▂", ",": "▃", ":": "▄…", "%": "▅▆", "$": "▇",
}  # fmt: skip
CELLS = {symbol: plain for plain, symbols in _LOOKALIKES.items() for symbol in symbols}

_SPELT = str.maketrans({**CELLS, **WORDS})


def prints_unicode() -> bool:
    return sys.stdout.encoding.lower().startswith("utf")


def in_ascii(text: str) -> str:
    """Our symbols in ASCII. Users' own words, in whatever script, stay as they are."""
    return text.translate(_SPELT)


def visible(text: str) -> str:
    """Text with its control characters written out, so that none can steer the terminal."""
    if text.isprintable():
        return text
    return "".join(
        ascii(c)[1:-1] if c != "\n" and unicodedata.category(c) in ("Cc", "Cs") else c for c in text
    )
