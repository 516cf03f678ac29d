"""A form and a picker. Bad input is answered inside the dialog, which then stays open."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from typing import ClassVar, NamedTuple

from rich.cells import cell_len, set_cell_size
from rich.style import Style
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical
from textual.screen import ModalScreen
from textual.widgets import Input, Label, OptionList
from textual.widgets.option_list import Option

from core import InputError
from core.language import tr
from tui.glyphs import in_ascii, visible
from tui.keys import key
from tui.widgets.themed import ThemedApp

LONGEST = 10_000  # characters in one answer


class Field(NamedTuple):
    name: str
    label: str
    value: str
    hint: str = ""


class Choice(NamedTuple):
    name: str | None  # None for a heading
    about: str


class Dialog(ModalScreen[None]):
    DEFAULT_CSS = """
    Dialog { align: center middle; background: $background 55%; overflow: hidden; }
    Dialog > Vertical {
        width: 80; min-width: 40; max-width: 100%; height: auto; min-height: 5; max-height: 100%;
        padding: 0 1; border: round $primary; border-title-style: bold; background: $background;
    }
    Dialog > Vertical.ascii { border: ascii $primary; }
    Dialog Horizontal { height: 1; }
    Dialog Input, Dialog Input.-textual-compact { background: $panel; padding: 0 1; }
    Dialog Horizontal Input { width: 18; margin-right: 1; }
    Dialog .hint { color: $text-muted; }
    Dialog #note { width: 100%; margin-top: 1; color: $text-muted; }
    Dialog #note.refused { color: $error; text-style: bold; }
    Dialog OptionList {
        height: auto; max-height: 75vh; margin-top: 1; background: $background; scrollbar-size: 1 1;
        text-wrap: nowrap; text-overflow: ellipsis;
    }
    Dialog OptionList > .option-list--option-disabled { color: $primary; text-style: bold; }
    Dialog OptionList > .option-list--option-highlighted {
        color: $background; background: $foreground; text-style: bold;
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter", "accept", "", ""),
        key("escape", "dismiss", "", ""),
        key("up,shift+tab", "move(-1)", "", ""),
        key("down,tab", "move(1)", "", ""),
        key("pageup,pagedown", "page", "", ""),
    ]
    AUTO_FOCUS = None

    app: ThemedApp

    def __init__(self, title: str, note: str) -> None:
        super().__init__()
        self._title, self._note = title, note

    def words(self, text: str) -> Text:
        """Text that is never read as markup."""
        return Text(visible(in_ascii(text) if self.app.ascii_only else text))

    def compose(self) -> ComposeResult:
        with Vertical(classes="ascii" if self.app.ascii_only else "") as box:
            box.border_title = self.words(self._title)
            box.border_subtitle = self._keys()
            yield from self.content()
            yield Label(self.words(self._note), id="note")

    def _keys(self) -> Text:
        keys = self.words("")
        for name, words in (("enter", tr("Enter accepts")), ("escape", tr("Esc cancels"))):
            keys.append(self.words(" · " if keys else ""))
            keys.append(self.words(words).plain, Style(meta={"key": name}))
        return keys

    def on_click(self, event: events.Click) -> None:
        """For touch screens: a key on the border is pressed, and a tap outside the box cancels."""
        inside = self.query_one(Vertical).region.contains_point(event.screen_offset)
        if name := event.style.meta.get("key") if inside else "escape":
            self.app.simulate_key(name)

    def content(self) -> ComposeResult:
        raise NotImplementedError

    def accept(self) -> None:
        raise NotImplementedError

    def on_mount(self) -> None:
        for field in self.query(Input):
            field.cursor_blink = False  # so that an open dialog uses no CPU
        self.set_focus(self.query(Input).first())  # now, or keys typed ahead would be lost

    async def caught_up(self) -> None:
        """Wait until the letters typed so far are in their field. Enter would overtake them."""
        done = asyncio.Event()
        if self.focused is not None and self.focused.call_later(done.set):
            await done.wait()

    def action_page(self) -> None:
        """In a lesson, a presenter's remote leads back to the script from anywhere."""
        if resume := getattr(self.app.screen_stack[-2], "action_resume", None):
            resume()
            self.dismiss()

    def action_accept(self) -> None:
        try:
            self.accept()
        except InputError as error:
            note = self.query_one("#note", Label)
            note.update(self.words(str(error)))
            note.add_class("refused")
        else:
            self.dismiss()


class Form(Dialog):
    """`submit` is given each field's text by its name."""

    def __init__(
        self,
        title: str,
        fields: Sequence[Field],
        submit: Callable[[Mapping[str, str]], None],
        note: str = "",
        typing: bool = False,
    ) -> None:
        super().__init__(title, note)
        self._fields, self._submit, self._typing = fields, submit, typing

    def content(self) -> ComposeResult:
        labels = [self.words(field.label) for field in self._fields]
        width = min(20, max(label.cell_len for label in labels)) + 1
        for field, label in zip(self._fields, labels, strict=True):
            with Horizontal():
                yield Label(Text(set_cell_size(label.plain, width)))
                # Typing replaces a value that is offered, but goes on from one that was begun.
                box = Input(
                    field.value, compact=True, max_length=LONGEST, select_on_focus=not self._typing
                )
                if not field.hint:
                    box.styles.width = "1fr"
                yield box
                yield Label(self.words(field.hint), classes="hint")

    def accept(self) -> None:
        boxes = zip(self._fields, self.query(Input), strict=True)
        self._submit({field.name: box.value.strip() for field, box in boxes})

    def action_move(self, direction: int) -> None:
        (self.focus_next if direction > 0 else self.focus_previous)(Input)


class Picker(Dialog):
    """A line to type in. The arrows write a choice there: with `several`, over its last word."""

    def __init__(
        self,
        title: str,
        value: str,
        choices: Sequence[Choice],
        submit: Callable[[str], None],
        note: str,
        several: bool = False,
    ) -> None:
        super().__init__(title, note)
        self._value, self._choices, self._submit, self._several = value, choices, submit, several

    def content(self) -> ComposeResult:
        yield Input(self._value, compact=True, max_length=LONGEST)
        width = min(16, max(cell_len(choice.name or "") for choice in self._choices)) + 1

        def padded(name: str) -> str:  # a long name pushes along only its own line
            return set_cell_size(name, max(width, min(cell_len(name), 24) + 1))

        options = OptionList(
            *(
                Option(
                    self.words(about if name is None else f"{padded(name)}{about}"),
                    disabled=name is None,
                )
                for name, about in self._choices
            ),
            compact=True,
        )
        options.can_focus = False
        names = [choice.name for choice in self._choices]
        options.highlighted = names.index(self._value) if self._value in names else None
        yield options

    def accept(self) -> None:
        self._submit(self.query_one(Input).value.strip())

    def action_move(self, direction: int) -> None:
        options = self.query_one(OptionList)
        (options.action_cursor_down if direction > 0 else options.action_cursor_up)()
        self._write(options.highlighted or 0)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self._write(event.option_index)
        if not self._several and self.is_active:
            self.action_accept()

    def _write(self, index: int) -> None:
        line = self.query_one(Input)
        kept = (
            "".join(line.value.rpartition(" ")[:2])
            if self._several and line.selection.is_empty
            else ""
        )
        line.value = kept + (self._choices[index].name or "")
        line.cursor_position = len(line.value)
