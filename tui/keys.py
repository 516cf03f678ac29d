"""The keys of the main screen, and how a key is recognised however it was typed."""

import re
from collections.abc import Iterator

from textual import events
from textual.binding import Binding
from textual.screen import Screen

from core.language import later, tr
from core.options import plain

# What a Japanese input method sends for the keys that we use
_JAPANESE = {"「": "[", "」": "]", "ー": "-", "。": ".", "・": "/", "え": "e", "お": "o"}
_NAMES = {" ": "space", "[": "left_square_bracket", "]": "right_square_bracket", "+": "plus",
          "-": "minus", "=": "equals_sign", "?": "question_mark"}  # fmt: skip


def key(keys: str, action: str, shown: str, about: str) -> Binding:
    """With priority, so that keys act in the order typed even when one of them opens a dialog."""
    return Binding(keys, action, about, key_display=shown, priority=True)


def bindings_of(screen: Screen[None]) -> list[Binding]:
    """A screen's table of keys. A subclass's come first, and override."""
    table: list[Binding] = []
    for kind in type(screen).__mro__[: type(screen).__mro__.index(Screen)]:
        taken = {name for binding in table for name in binding.key.split(",")}
        table += [b for b in vars(kind).get("BINDINGS", ()) if b.key.split(",")[0] not in taken]
    return table


def commands(screen: Screen[None]) -> Iterator[tuple[str, Binding]]:
    """Each action by name. A description such as "lower, raise p" names the next binding too.

    In Japanese, ／ parts the two names.
    """
    table = bindings_of(screen)
    for binding, following in zip(table, [*table[1:], None], strict=True):
        about = tr(binding.description)
        names = re.sub(r"^(\w+), (\w+)(.*)", r"\1\3／\2\3", about).split("／")
        if len(names) == 2 and following is not None and not following.description:
            yield from zip(names, (binding, following), strict=True)
        elif about:
            yield about, binding


def normalised(event: events.Key) -> events.Key:
    """The same key without Caps Lock or full-width input."""
    if not event.character or not (event.is_printable or event.character == "\u3000"):
        return event
    character = (_JAPANESE.get(event.character) or plain(event.character) or " ").lower()
    return events.Key(_NAMES.get(character, character), character)


def while_drawing(event: events.Key) -> events.Key:
    """Some keys mean something else on the map. There they go by names of their own."""
    name = _DRAWING_KEYS.get(event.character or "") or _DRAWING_KEYS.get(event.key)
    return event if name is None else events.Key(f"draw_{name}", None)


_DRAWING_KEYS = {"#": "wall", "w": "wall", ".": "floor", "s": "start", "g": "goal", "p": "pit",
                 "r": "reward", "enter": "reward", "backspace": "undo"}  # fmt: skip
_DRAWING = {"wall": "draw('#')", "floor": "draw('.')", "start": "draw('S')", "goal": "draw('goal')",
            "pit": "draw('pit')", "reward": "ask('cell')", "undo": "back"}  # fmt: skip

# Help and the command palette list the keys that have a description.
WATCH = [
    key("space", "toggle_play", "space", later("play or pause")),
    key("right", "arrow('right')", "→ n PgDn", later("one step")),
    key("n,pagedown", "step", "", ""),
    key("left", "arrow('left')", "← PgUp", later("back: undoes anything")),
    key("pageup", "back", "", ""),
    key("up", "arrow('up')", "", ""),
    key("down", "arrow('down')", "", ""),
    key("e", "finish_episode", "e", later("to the episode's end")),
    key("f", "toggle_fast", "f", later("fast-forward on or off")),
    key("g", "ask('episodes')", "g", later("run N episodes")),
    key("plus,equals_sign", "speed(1)", "+ -", later("faster, slower")),
    key("minus", "speed(-1)", "", ""),
    key("r", "restart", "r", later("restart")),
    key("u", "reload", "u", later("reload your agent's file")),
    key("m", "toggle_driving", "m", later("drive or type a path")),
    key("enter", "type_path('')", "", ""),
    *(key(digit, f"type_path('{digit}')", "", "") for digit in "0123456789"),
    key("left_square_bracket", "nudge(-1)", "[ ]", later("lower, raise p")),
    key("right_square_bracket", "nudge(1)", "", ""),
    key("p", "ask('settings')", "p", later("type p, γ, α, start …")),
    key("o", "ask('policy')", "o", later("choose the policy")),
    key("l", "ask('learners')", "l", later("choose the learners")),
    key("w", "ask('world')", "w", later("choose the world")),
    key("d", "toggle_drawing", "d", later("draw on the map")),
    *(key(f"draw_{name}", action, "", "") for name, action in _DRAWING.items()),
    key("v", "next_view", "v", later("next view")),
    key("z", "toggle_zoom", "z", later("the picture alone")),
    key("tab", "next_learner", "Tab", later("next learner in front")),
    key("s", "toggle_selecting", "s", later("select a state (or click)")),
    key("h", "toggle_secrets", "h", later("hide or reveal p and answer")),
    key("c", "compare", "c", later("compare over many seeds")),
    key("x", "export", "x", later("save screen, CSV, replay")),
    key("escape", "cancel", "", ""),
]

# Keys of every screen that is drawn on a canvas
COMMON = [
    key("t", "next_theme", "t", later("next theme")),
    key("ctrl+p", "app.command_palette", "Ctrl+P", later("every action by name")),
    key("question_mark", "app.help", "?", later("help")),
    key("q", "app.quit", "q Ctrl+C", later("quit")),
]
