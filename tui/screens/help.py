"""What the screen beneath means, and then its keys."""

import math
from typing import ClassVar

from textual.binding import BindingType

from core.language import later, tr
from tui.keys import bindings_of, key
from tui.screens.base import CanvasScreen
from tui.view.draw.canvas import Canvas, Span
from tui.view.panels.bars import Hint, footer, title

INDENT = 10  # columns for a term or a key


class HelpScreen(CanvasScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        key(
            "escape,question_mark,space,enter,q,pageup,pagedown",
            "dismiss",
            "Esc",
            later("close help"),
        ),
        key("down", "move(1)", "↓ ↑", later("next, previous page")),
        key("up", "move(-1)", "", ""),
    ]

    def __init__(self, beneath: CanvasScreen) -> None:
        super().__init__()
        self._terms, self._text = beneath.terms(), beneath.help_text()
        self._keys = [
            (b.key_display or b.key, tr(b.description))
            for b in bindings_of(beneath)
            if b.description
        ]
        self._top = 0

    def draw(self, canvas: Canvas) -> None:
        title(canvas, (tr("Words and keys") if self._terms else tr("Keys"), "bold"))
        width = min(canvas.width - 2, 100)
        page = canvas.part((canvas.width - width) // 2, 1, width, canvas.height - 2)
        lines = self._lines(page)
        self._top = max(0, min(self._top, len(lines) - page.height))
        page.write(lines[self._top :])
        hints = [Hint("Esc", tr("back"), "dismiss")]
        hints += [Hint("↑", tr("up"), "move(-1)")] * (self._top > 0)
        hints += [Hint("↓", tr("more"), "move(1)")] * (self._top + page.height < len(lines))
        footer(canvas.part(0, canvas.height - 1), hints)

    def _lines(self, page: Canvas) -> list[list[Span]]:
        def entry(name: str, about: str, width: int = 0) -> list[Span]:
            before = " " * (INDENT - page.measure(name))
            after = " " * (width - INDENT - 2 - page.measure(about))
            return [(f"{before}{name}  ", "accent bold"), (about + after, "")]

        lines: list[list[Span]] = []
        for term, meaning in self._terms.items():
            wrapped = page.wrap(meaning, page.width - max(INDENT, page.measure(term)) - 2)
            lines += [entry("" if i else term, line) for i, line in enumerate(wrapped)]
        lines.append([])
        rows = math.ceil(len(self._keys) / 2)
        widths = [INDENT + 2 + page.measure(about) for _, about in self._keys]
        left, right = max(widths[:rows]), max(widths[rows:], default=0)
        if left + right > page.width:
            rows = len(self._keys)
        left = min(max(left, page.width // 2), page.width - right)
        for y in range(rows):
            first, *second = self._keys[y::rows]
            lines.append(entry(*first, left) + (entry(*second[0]) if second else []))
        return [*lines, [], *([(line, "dim")] for line in page.wrap(self._text))]

    def action_move(self, pages: int) -> None:
        self._top += pages * max(1, self.size.height - 4)
